"""What a tree says that it depends on, and which modules that may bring."""

import re
import sys
from collections.abc import Iterable

from reviewer.gate.missing_modules import DISTRIBUTIONS, MANIFEST, REQUIREMENT

# With what other versions of Python have, so that the answer is the same whichever one runs us.
STANDARD_LIBRARY = sys.stdlib_module_names | {
    *("annotationlib", "compression", "profiling", "_typeshed", "__main__", "test", "distutils", "imp"),
    *("aifc", "asynchat", "asyncore", "audioop", "cgi", "cgitb", "chunk", "crypt", "imghdr", "lib2to3"),
    *("mailcap", "msilib", "nis", "nntplib", "ossaudiodev", "pipes", "smtpd", "sndhdr", "spwd", "sunau"),
    *("telnetlib", "uu", "xdrlib"),
}
_UNLIKE = DISTRIBUTIONS | {
    "fitz": "pymupdf",
    "crypto": "pycryptodome",
    "cryptodome": "pycryptodomex",
    "grpc": "grpcio",
    "google": "protobuf",
    "mysqldb": "mysqlclient",
    "bson": "pymongo",
    "gridfs": "pymongo",
    "rest_framework": "djangorestframework",
    "mpl_toolkits": "matplotlib",
    "pylab": "matplotlib",
    "pkg_resources": "setuptools",
    "gi": "pygobject",
    "wx": "wxpython",
    "skopt": "scikit_optimize",
    **dict.fromkeys(("win32api", "win32con", "win32com", "win32file", "pywintypes"), "pywin32"),
}
# Libraries that their carrier's own manual tells people to import.
_CARRIED_BY = {
    "starlette": ("fastapi",),
    "pydantic": ("fastapi",),
    "pydantic_core": ("pydantic",),
    "typing_extensions": (
        "pydantic",
        "fastapi",
        "anyio",
        "sqlalchemy",
        "openai",
        "anthropic",
        "mcp",
        "torch",
    ),
    "botocore": ("boto3",),
    "pluggy": ("pytest",),
    "urllib3": ("requests",),
    "werkzeug": ("flask",),
    "jinja2": ("flask", "sphinx"),
    "markupsafe": ("flask", "jinja2"),
    "docutils": ("sphinx",),
    "asgiref": ("django",),
}
_OTHER_MANIFEST = re.compile(r"(^|/)(environment[^/]*\.ya?ml|tox\.ini|noxfile\.py|pixi\.toml)$")
_LOCK = re.compile(r"(^|/)((uv|poetry|pdm|Pipfile|pixi)\.lock|pylock[^/]*\.toml)$")


def is_manifest(path: str) -> bool:
    return bool(MANIFEST.search(path) or _OTHER_MANIFEST.search(path))


def is_lock(path: str) -> bool:
    return _LOCK.search(path) is not None


def requirements_in(text: str) -> set[str]:
    """Errs towards too many, since any word that stands as a requirement does is taken for one."""
    bare = re.sub(r"(?m)^[ \t]*(- |deps[ \t]*=|# )|[ \t]+(?=\()", "", text).replace("(", "[")
    names = [*REQUIREMENT.findall(bare), *re.findall(r"(?:egg=|git\+\S{1,200}/)([\w-]+)", text)]
    return {re.sub(r"[-.]", "_", name.lower()) for name in names}


def provides(requirements: Iterable[str], module: str) -> bool:
    name = module.lower().strip("_")
    names = "|".join(map(re.escape, (name, _UNLIKE.get(name, name), *_CARRIED_BY.get(name, ()))))
    # As in PyYAML, python-dateutil, GitPython, psycopg2-binary and django-cors-headers.
    pattern = re.compile(rf"(.+_)?(py|python|django)?({names})(py|python|s|\d+)?(_.+)?")
    return any(
        pattern.fullmatch(requirement)
        or (len(name) > 5 and name.replace("_", "") in requirement.replace("_", ""))
        for requirement in requirements
    )
