"""Whether a call fits a function's parameters."""

import ast

from reviewer.checks.python_edits import Function
from reviewer.checks.resolver import dotted
from reviewer.prose import code

_KEEP_THE_SIGNATURE = {"staticmethod", "classmethod", "abstractmethod", "cache", "contextmanager"}


def _decorators(function: Function) -> set[str]:
    return {"".join(dotted(decorator)[-1:]) for decorator in function.decorator_list}


def has_plain_signature(function: Function) -> bool:
    return _decorators(function) <= _KEEP_THE_SIGNATURE


def may_break_calls(old: Function, new: Function) -> bool:
    def outline(arguments: ast.arguments) -> object:
        groups = (arguments.posonlyargs, arguments.args, arguments.kwonlyargs)
        optional = len(arguments.defaults), [default is None for default in arguments.kw_defaults]
        return (
            [[a.arg for a in group] for group in groups],
            optional,
            not arguments.vararg,
            not arguments.kwarg,
        )

    return has_plain_signature(old) and has_plain_signature(new) and outline(old.args) != outline(new.args)


def misfit(function: Function, call: ast.Call, on_instance: bool) -> str | None:
    """What is wrong with the call, if anything certainly is."""
    arguments, decorators = function.args, _decorators(function)
    implicit = "classmethod" in decorators or (on_instance and "staticmethod" not in decorators)
    given = implicit + sum(not isinstance(argument, ast.Starred) for argument in call.args)
    positional = [argument.arg for argument in (*arguments.posonlyargs, *arguments.args)]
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
    required = positional[given : len(positional) - len(arguments.defaults)]
    required += [
        a.arg for a, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if not default
    ]
    return next((f"does not pass {code(name)}" for name in required if name not in keywords), None)
