"""A script that prints, as JSON, the commands and Python names of the reviewer that runs it."""

import inspect
import json
from importlib.metadata import entry_points
from unittest.mock import patch

import click
import msgspec

import reviewer


def top_command():
    """Start the installed program, and catch the command that it hands to click."""
    (program,) = entry_points(group="console_scripts", name="reviewer")
    with patch.object(click.Command, "main", autospec=True) as main:
        program.load()()
    return main.call_args.args[0]


def describe_commands(command, name, parent=None):
    context = click.Context(command, parent, **command.context_settings)
    found = {name: describe_flags(command, context)}
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            found |= describe_commands(command.get_command(context, child), f"{name} {child}", context)
    return found


def describe_flags(command, context):
    """Each flag by its spelling, and each argument by its position."""
    found = {}
    position = 0
    for parameter in command.get_params(context):
        if isinstance(parameter, click.Argument):
            position += 1
            found[f"argument {position}"] = parameter.to_info_dict()
        else:
            for spelling in parameter.opts + parameter.secondary_opts:
                found[spelling] = parameter.to_info_dict()
    return found


def describe_name(value):
    if inspect.isclass(value) and issubclass(value, BaseException):
        return {"parameters": {}, "fields": [], "bases": public_bases(value)}
    if inspect.isclass(value):
        fields = [field.name for field in msgspec.structs.fields(value)]
        return {"parameters": describe_parameters(value), "fields": fields, "bases": public_bases(value)}
    return {"parameters": describe_parameters(value), "fields": [], "bases": []}


def public_bases(cls):
    names = []
    for base in cls.__mro__:
        if base.__module__ == "builtins" or base.__name__ in reviewer.__all__:
            names.append(base.__name__)
    return names


def describe_parameters(function):
    found = {}
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        found[parameter.name] = {
            "position": None if parameter.kind is parameter.KEYWORD_ONLY else position,
            "required": parameter.default is parameter.empty,
            "default": repr(parameter.default),
        }
    return found


if __name__ == "__main__":
    names = {name: describe_name(getattr(reviewer, name)) for name in reviewer.__all__}
    print(json.dumps({"commands": describe_commands(top_command(), "reviewer"), "names": names}, default=str))
