"""Build outputs that a checkout borrowed, and whether the change has made them out of date."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
from reviewer.runners.python.interpreter import Interpreter, installed_versions


class _Kind(NamedTuple):
    output: re.Pattern[str]
    source: re.Pattern[str]


_COMPILED = _Kind(
    re.compile(r"\.(so(\.\d+)*|pyd|dylib|dll|node|wasm)$"),
    re.compile(
        r"\.(c|cc|cpp|cxx|h|hh|hpp|hxx|pyx|pxd|pxi|rs|cu|f|f90|m|mm|zig)(\.in|\.tp)?$"
        r"|(^|/)(Cargo\.(toml|lock)|CMakeLists\.txt|meson\.build|binding\.gyp)$"
    ),
)
_PROTOBUF = _Kind(re.compile(r"_pb2(_grpc)?\.py$"), re.compile(r"\.proto$"))
_BUNDLED = _Kind(
    re.compile(r"(^|/)(dist|build|out|lib)/.*\.[cm]?js$"), re.compile(r"\.([cm]?[jt]sx?|vue|svelte)$")
)
_KINDS = (_COMPILED, _PROTOBUF, _BUNDLED)
_STALE = "The tests used an earlier build of "
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}


def is_built(path: str) -> bool:
    return any(kind.output.search(path) for kind in _KINDS)


def module_of(path: str) -> str:
    """Return a file's name without its endings, which for an extension differ by interpreter."""
    return PurePosixPath(path).name.partition(".")[0]


def stale_note(reading: Reading, outputs: Collection[str], interpreter: Interpreter | None) -> str | None:
    """Say which of these borrowed outputs have a source that the change touches, and what to set."""
    stale = []
    for kind in _KINDS:
        of_kind = sorted(output for output in outputs if kind.output.search(output))
        if of_kind and _changes_a_source(reading, kind, of_kind):
            stale += of_kind
    if not stale:
        return None
    if reading.settings.setup_command:
        remedy = "make `setup_command` build it"
    else:
        command = _build_for(reading, stale[0], interpreter) or "<your build command>"
        remedy = f"add {code(f'setup_command = {json.dumps(command)}')} to the settings"
    return (
        f"{_STALE}{listing([code(path) for path in stale], 2)}, not one from the changed sources; {remedy}."
    )


def find_stale_note(notes: Iterable[str]) -> str | None:
    return next((note for note in notes if note.startswith(_STALE)), None)


def evident_build(reading: Reading, interpreter: Interpreter | None = None) -> str | None:
    """Return the command that builds the project, where its files leave little doubt."""
    return _extension_build(reading, interpreter) or _script_build(reading) or _protobuf_build(reading)


def _changes_a_source(reading: Reading, kind: _Kind, outputs: Collection[str]) -> bool:
    modules = {module_of(output) for output in outputs}
    # Cython and mypyc also compile plain Python, into a file beside it.
    compiled_python = {PurePosixPath(output).with_name(f"{module_of(output)}.py") for output in outputs}
    for file in reading.files:
        if kind is _COMPILED and PurePosixPath(file.path) in compiled_python:
            return True
        is_product = file.role not in ("test", "docs") or module_of(file.path) in modules
        if is_product and (kind.source.search(file.path) or kind.source.search(file.old_path)):
            return True
    return False


def _build_for(reading: Reading, output: str, interpreter: Interpreter | None) -> str | None:
    if _PROTOBUF.output.search(output):
        return _protobuf_build(reading)
    if _BUNDLED.output.search(output):
        return _script_build(reading)
    return _extension_build(reading, interpreter)


def _extension_build(reading: Reading, interpreter: Interpreter | None) -> str | None:
    head = reading.change.head
    pyproject = head.read("pyproject.toml") or b""
    if re.search(rb"""build-backend\s*=\s*["']maturin""", pyproject):
        return "maturin develop"
    if re.search(rb"ext_modules|rust_extensions", head.read("setup.py") or b""):
        if interpreter and "setuptools" not in installed_versions(interpreter):
            # Since Python 3.12 a new environment has none. An installer brings what the build needs.
            return _editable_install(interpreter)
        return "python setup.py build_ext --inplace"
    if re.search(rb"mesonpy|scikit_build_core|ext-modules", pyproject):
        return _editable_install(interpreter)
    return None


def _editable_install(interpreter: Interpreter | None) -> str:
    # uv makes environments without pip.
    if interpreter and "pip" not in installed_versions(interpreter):
        return "uv pip install --no-deps -e ."
    return "pip install --no-deps -e ."


def _script_build(reading: Reading) -> str | None:
    head = reading.change.head
    if not re.search(rb'"build"\s*:\s*"', head.read("package.json") or b""):
        return None
    manager = next((name for lock, name in _LOCK_FILES.items() if lock in head), "npm")
    return f"{manager} run build"


def _protobuf_build(reading: Reading) -> str | None:
    if not any(path.endswith(".proto") for path, _ in reading.change.head.blobs()):
        return None
    return "python -m grpc_tools.protoc -I. --python_out=. $(git ls-files '*.proto')"
