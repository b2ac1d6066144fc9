"""Whether a call fits a function's parameters."""

import ast

from reviewer.languages.python.edits import Function
from reviewer.languages.python.nodes import last_name
from reviewer.prose import code

_KEEP_THE_SIGNATURE = {"staticmethod", "classmethod", "abstractmethod", "cache", "contextmanager"}


def may_break_calls(old: Function, new: Function) -> bool:
    if _is_compatible(old.args, new.args):
        return False
    # Any other decorator may change what the function accepts.
    return (_decorators(old) | _decorators(new)) <= _KEEP_THE_SIGNATURE


def mismatch(function: Function, call: ast.Call, on_instance: bool) -> str | None:
    """Say what is wrong with a call, if anything certainly is."""
    parameters = function.args
    decorators = _decorators(function)
    plain_arguments = [argument for argument in call.args if not isinstance(argument, ast.Starred)]
    keywords = [keyword.arg for keyword in call.keywords if keyword.arg]
    given = len(plain_arguments)
    if "classmethod" in decorators or (on_instance and "staticmethod" not in decorators):
        given += 1

    positional = _positional(parameters)
    if given > len(positional) and not parameters.vararg:
        return "passes too many arguments"
    for keyword in keywords:
        if keyword in positional[len(parameters.posonlyargs) : given]:
            return f"passes {code(keyword)} twice"
        if keyword not in _nameable(parameters) and not parameters.kwarg:
            return f"still passes {code(keyword)}"
    is_unpacking = len(keywords) < len(call.keywords) or len(plain_arguments) < len(call.args)
    if is_unpacking:
        return None
    for name in _required(parameters, given):
        if name not in keywords:
            return f"does not pass {code(name)}"
    return None


def _is_compatible(old: ast.arguments, new: ast.arguments) -> bool:
    old_positional = _positional(old)
    if _positional(new)[: len(old_positional)] != old_positional:
        return False
    if len(new.posonlyargs) > len(old.posonlyargs):
        return False
    if (old.vararg and not new.vararg) or (old.kwarg and not new.kwarg):
        return False
    if not {parameter.arg for parameter in old.kwonlyargs} <= _nameable(new):
        return False
    return set(_required(new)) <= set(_required(old))


def _decorators(function: Function) -> set[str]:
    return set(map(last_name, function.decorator_list))


def _positional(parameters: ast.arguments) -> list[str]:
    return [parameter.arg for parameter in parameters.posonlyargs + parameters.args]


def _nameable(parameters: ast.arguments) -> set[str]:
    return {parameter.arg for parameter in parameters.args + parameters.kwonlyargs}


def _required(parameters: ast.arguments, given: int = 0) -> list[str]:
    """List what a call must name, after it has given so many arguments by position."""
    positional = _positional(parameters)
    required = positional[given : len(positional) - len(parameters.defaults)]
    for parameter, default in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True):
        if default is None:
            required.append(parameter.arg)
    return required
