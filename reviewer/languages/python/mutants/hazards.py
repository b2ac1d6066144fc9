"""Calls that delete or overwrite files, start commands or send requests."""

import ast
import re
from collections.abc import Iterable

from reviewer.languages.python.nodes import argument, dotted

# A file without any of these has no such call.
WORDS = (
    *("os", "shutil", "subprocess", "open", "unlink", "rmdir", "rmtree", "write_text", "write_bytes"),
    *("pathlib", "requests", "httpx", "aiohttp", "urllib", "urllib3", "socket", "smtplib", "boto3"),
    *("client", "session", "post", "request", "asyncio", "anyio", "trio", "pexpect", "sh", "send_mail"),
)
_HAZARD = re.compile(
    r"os\.(remove|removedirs|renames?|replace|system|popen|kill|killpg|exec\w+|spawn\w+|posix_spawnp?|open)"
    r"|(shutil\.(move|copy\w*|unpack_archive)|subprocess\.(run|call|get\w*output)|pexpect\.\w+|sh\.\w+)"
    r"|(requests|httpx|aiohttp|urllib3)\.(get|head|put|delete|patch|stream)"
    r"|(webbrowser\.open\w*|click\.(launch|edit))"
    r"|.*(?i:client|session|http|api)\.(get|head|put|delete|patch|stream|send)"
    r"|(.*\.)?("
    r"unlink|rmdir|rmtree|write_text|write_bytes|truncate|chmod|chown|extractall|send2trash"
    r"|Popen|check_call|check_output|create_subprocess_\w+|open_process|run_process"
    r"|post|request|urlopen|urlretrieve|sendall|sendto|send_?mail|create_connection"
    r"|put_object|delete_objects?|upload_file\w*"
    r")"
)


def imported_names(statements: Iterable[ast.stmt]) -> dict[str, str]:
    """Map the names that a file imports to their full ones."""
    names = {}
    for node in statements:
        if isinstance(node, ast.ImportFrom):
            names.update({alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names})
        elif isinstance(node, ast.Import):
            names.update({alias.asname: alias.name for alias in node.names if alias.asname})
    return names


def is_hazard(call: ast.Call, imported: dict[str, str]) -> bool:
    first, dot, rest = dotted(call).partition(".")
    name = imported.get(first, first) + dot + rest
    last = name.rpartition(".")[2]
    if _HAZARD.fullmatch(name):
        return True
    if last in ("rename", "replace"):
        # A path's takes one argument, and a string's takes two.
        return len(call.args) == 1 and not call.keywords
    return last == "open" and _may_write(call, is_method=bool(dot))


def _may_write(call: ast.Call, is_method: bool) -> bool:
    mode = argument(call, "mode", 1)
    if mode is None and is_method and call.args and isinstance(call.args[0], ast.Constant):
        mode = call.args[0]
    if isinstance(mode, ast.Constant):
        return re.fullmatch(r"[rbt]*[wax+][bt+]*(:\w*)?", str(mode.value)) is not None
    return mode is not None
