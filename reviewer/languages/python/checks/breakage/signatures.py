"""Whether a call fits a function's parameters."""

import ast

from reviewer.languages.python.checks.breakage.resolver import dotted
from reviewer.languages.python.edits import Function
from reviewer.prose import code

_KEEP_THE_SIGNATURE = {"staticmethod", "classmethod", "abstractmethod", "cache", "contextmanager"}


def _decorators(function: Function) -> set[str]:
    return {"".join(dotted(decorator)[-1:]) for decorator in function.decorator_list}


def has_plain_signature(function: Function) -> bool:
    return _decorators(function) <= _KEEP_THE_SIGNATURE


def may_break_calls(old: Function, new: Function) -> bool:
    before, after = old.args, new.args
    was, now = _positional(before), _positional(after)
    is_compatible = (
        now[: len(was)] == was
        and len(after.posonlyargs) <= len(before.posonlyargs)
        and {a.arg for a in before.kwonlyargs} <= {a.arg for a in (*after.args, *after.kwonlyargs)}
        and set(_required(after, 0)) <= set(_required(before, 0))
        and (after.vararg or not before.vararg)
        and (after.kwarg or not before.kwarg)
    )
    return not is_compatible and has_plain_signature(old) and has_plain_signature(new)


def _positional(arguments: ast.arguments) -> list[str]:
    return [argument.arg for argument in (*arguments.posonlyargs, *arguments.args)]


def _required(arguments: ast.arguments, given: int) -> list[str]:
    """What a call must name, after it has given so many arguments by position."""
    positional = _positional(arguments)
    named = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    return positional[given : len(positional) - len(arguments.defaults)] + [
        a.arg for a, default in named if not default
    ]


def misfit(function: Function, call: ast.Call, on_instance: bool) -> str | None:
    """What is wrong with the call, if anything certainly is."""
    arguments, decorators = function.args, _decorators(function)
    implicit = "classmethod" in decorators or (on_instance and "staticmethod" not in decorators)
    given = implicit + sum(not isinstance(argument, ast.Starred) for argument in call.args)
    positional = _positional(arguments)
    keywords = [keyword.arg for keyword in call.keywords if keyword.arg]
    if given > len(positional) and not arguments.vararg:
        return "passes too many arguments"
    for keyword in keywords:
        if keyword in positional[len(arguments.posonlyargs) : given]:
            return f"passes {code(keyword)} twice"
        if not arguments.kwarg and all(keyword != a.arg for a in (*arguments.args, *arguments.kwonlyargs)):
            return f"still passes {code(keyword)}"
    if len(keywords) < len(call.keywords) or given - implicit < len(call.args):
        return None
    required = _required(arguments, given)
    return next((f"does not pass {code(name)}" for name in required if name not in keywords), None)
