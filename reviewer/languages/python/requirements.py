"""The distributions that a commit declares, and the modules that they provide."""

import re
import tomllib
from collections.abc import Iterable
from posixpath import dirname, join, normpath
from typing import TYPE_CHECKING, NamedTuple

from packaging.utils import canonicalize_name

from reviewer.git.snapshot import Snapshot
from reviewer.reading.version import text_of

if TYPE_CHECKING:
    from packaging.requirements import Requirement

_MANIFEST = re.compile(
    r"(^|/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|environment[^/]*\.ya?ml|tox\.ini|noxfile\.py|pixi\.toml)$"
    r"|requirements.*\.(txt|in)$"
)
_LOCK_FILE = re.compile(r"(^|/)((uv|poetry|pdm|Pipfile|pixi)\.lock|pylock[^/]*\.toml)$")
# The first key of `setup()` or of `[metadata]`, where it is nearly always written.
_SETUP_NAME = re.compile(r"""(?:setup\(|\[metadata\])\s*name\s*[:=]\s*["']?([\w.-]+)""")
# Modules whose distribution has an unrelated name.
_DISTRIBUTIONS = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "bson": "pymongo",
    "crypto": "pycryptodome",
    "cffi-backend": "cffi",
    "cryptodome": "pycryptodomex",
    "cv2": "opencv",
    "distutils-hack": "setuptools",
    "fitz": "pymupdf",
    "functorch": "torch",
    "gi": "pygobject",
    "google": "protobuf",
    "gridfs": "pymongo",
    "grpc": "grpcio",
    "isympy": "sympy",
    "mpl-toolkits": "matplotlib",
    "mysqldb": "mysqlclient",
    "pil": "pillow",
    "pkg-resources": "setuptools",
    "plotly-utils": "plotly",
    "py": "pytest",
    "pylab": "matplotlib",
    "pythoncom": "pywin32",
    "pyximport": "cython",
    "pywintypes": "pywin32",
    "rest-framework": "djangorestframework",
    "servicemanager": "pywin32",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "skopt": "scikit-optimize",
    "tlz": "toolz",
    "torchgen": "torch",
    **dict.fromkeys(("win32api", "win32clipboard", "win32com", "win32con", "win32event"), "pywin32"),
    **dict.fromkeys(("win32file", "win32gui", "win32job", "win32pipe", "win32process"), "pywin32"),
    **dict.fromkeys(("win32security", "win32service", "win32serviceutil", "winerror"), "pywin32"),
    "wx": "wxpython",
}
# Libraries that come with another, whose own manual tells people to import them.
_COMES_WITH = {
    "asgiref": ["django"],
    "botocore": ["boto3"],
    "docutils": ["sphinx"],
    "jinja2": ["flask", "sphinx"],
    "markupsafe": ["flask", "jinja2"],
    "pluggy": ["pytest"],
    "pydantic": ["fastapi"],
    "pydantic-core": ["pydantic"],
    "starlette": ["fastapi"],
    "typing-extensions": [
        "anthropic",
        "anyio",
        "fastapi",
        "mcp",
        "openai",
        "pydantic",
        "sqlalchemy",
        "torch",
    ],
    "urllib3": ["requests"],
    "werkzeug": ["flask"],
}
# A shorter name stands inside another by chance.
_MIN_DISTINCTIVE_LENGTH = 6


class Declared(NamedTuple):
    # Spelled as in the manifests.
    distributions: frozenset[str]
    # The manifests that could not be read. They may declare anything.
    unreadable: tuple[str, ...]
    # The distributions whose versions or markers are known.
    requirements: tuple["Requirement", ...]
    # Local projects, as in `-e ../lib`.
    folders: tuple[str, ...]


def is_manifest(path: str) -> bool:
    return _MANIFEST.search(path) is not None


def is_lock_file(path: str) -> bool:
    return _LOCK_FILE.search(path) is not None


def declared_in(commit: Snapshot, manifests: Iterable[str] | None = None) -> Declared:
    """Read these manifests, or all that the commit has, and the files that they include."""
    # Most reviews read no manifest, and need not import the parsers.
    from reviewer.languages.python.manifests import UnreadableManifest, read_manifest

    if manifests is None:
        manifests = [path for path, _ in commit.blobs() if is_manifest(path)]
    distributions: set[str] = set()
    unreadable = []
    requirements = []
    folders = []
    pending = list(manifests)
    seen = set()
    while pending:
        path = pending.pop()
        content = commit.read(path)
        if path in seen or content is None:
            continue
        seen.add(path)
        try:
            manifest = read_manifest(path, content)
        except UnreadableManifest:
            unreadable.append(path)
            continue
        distributions |= manifest.distributions
        requirements += manifest.requirements
        folders += manifest.folders
        pending += [normpath(join(dirname(path), include)) for include in manifest.includes]
    return Declared(frozenset(distributions), tuple(sorted(unreadable)), tuple(requirements), tuple(folders))


def project_name(commit: Snapshot, folder: str) -> str | None:
    """Return the name of the distribution that is built from a folder."""

    def text(name: str) -> str:
        return text_of(commit.blob(normpath(join(folder, name))))

    try:
        document = tomllib.loads(text("pyproject.toml"))
        name = document.get("project", {}).get("name") or document.get("tool", {}).get("poetry", {}).get(
            "name"
        )
    except (ValueError, AttributeError, RecursionError):
        name = None
    if name:
        return str(name)
    in_setup = _SETUP_NAME.search(text("setup.cfg") + text("setup.py"))
    return in_setup[1] if in_setup else None


def provider_of(module: str, distributions: Iterable[str]) -> str | None:
    """Return the distribution that is named after a module, or is known to hold it."""
    name = _top_level_name(module)
    wanted = re.escape(_DISTRIBUTIONS.get(name, name))
    # As in PyYAML, python-dateutil, GitPython and psycopg2-binary.
    pattern = re.compile(rf"(py|python-)?{wanted}(python|-.+)?")
    matches = [candidate for candidate in distributions if pattern.fullmatch(canonicalize_name(candidate))]
    # `pytest` comes before `pytest-cov`.
    return min(sorted(matches), key=len, default=None)


def may_provide(module: str, distributions: Iterable[str]) -> bool:
    """Whether installing these could bring the module. Unlike `provider_of`, it errs towards yes."""
    name = _top_level_name(module)
    names = [name, _DISTRIBUTIONS.get(name, name), *_COMES_WITH.get(name, [])]
    any_name = "|".join(map(re.escape, names))
    pattern = re.compile(rf"(.+-)?(py|python|django)?({any_name})(py|python|s|\d+)?(-.+)?")
    for distribution in map(canonicalize_name, distributions):
        if pattern.fullmatch(distribution):
            return True
        # As `corsheaders` is in django-cors-headers.
        if len(name) >= _MIN_DISTINCTIVE_LENGTH and name.replace("-", "") in distribution.replace("-", ""):
            return True
    return False


def _top_level_name(module: str) -> str:
    return canonicalize_name(module.partition(".")[0].strip("_"))
