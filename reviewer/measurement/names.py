"""What a file's path suggests about its role."""

import re
from collections.abc import Callable
from functools import lru_cache
from posixpath import dirname

from reviewer.languages.table import is_source, language_of
from reviewer.model.results import Role
from reviewer.reading.conventions import Conventions

# For the languages that we do not measure.
_NO_CONVENTIONS = Conventions()
_VENDORED = re.compile(
    r"(^|/)(_?vendor(ed)?|third[_-]?party|node_modules|site-packages|bower_components|\.?venv)/"
)
_MIGRATION = re.compile(r"(^|/)(migrations|alembic/versions|db/migrate)/")
_GENERATED = re.compile(
    r"(^|/)_{0,2}generated_{0,2}/|[._]pb\.(go|js|ts|cc|h)$|[._]generated\.\w+$|[.-]min\.css$|\.(js|css)\.map$"
)
_BUILD_FOLDER = re.compile(r"(^|/)dist/")
_TEST_FOLDER = re.compile(
    r"(^|/)(tests?|testdata|__tests__|__mocks__|__snapshots__|e2e"
    r"|(unit|integration|e2e|functional)[_-]?tests?)/"
    r"|^(testing|spec|cypress)/"
)
_DOCS_FOLDER = re.compile(
    r"(?:^|/)(docs?|docs_src|documentation|_?examples?|benchmarks?|changelog(\.d)?)(?=/)"
)
_DOCS = re.compile(
    r"\.(md|mdx|markdown|rst|adoc)$|(^|/)(README|LICEN[CS]E|COPYING|CHANGE(S|LOG)|AUTHORS|NOTICE|NEWS)(\.\w+)?$"
)
# Below these, folders are named for the job that they do: `.github/actions/test/` runs the tests.
_TOOL_FOLDER = re.compile(r"^\.(github|gitlab|circleci|buildkite|vscode)/")
_CONFIG = re.compile(
    r"\.(toml|ini|cfg|ya?ml|lock|conf|tf)$|(^|/)(\.[^/]+|Makefile|Dockerfile[^/]*|[Jj]ustfile|MANIFEST\.in"
    r"|Pipfile|CODEOWNERS|(AGENTS|CLAUDE|GEMINI)\.md|[^/]*(requirements|constraints)[^/]*\.(txt|in)"
    r"|go\.(mod|sum|work|work\.sum)|requirements/[^/]+|(package(-lock)?|[tj]sconfig[^/]*)\.json)$"
)
_TEST_MATERIAL = re.compile(
    r"(^|/)(fixtures?|test_?data|__snapshots__)/"
    r"|(^|/)test(s|ing)?/(.*/)?(data|cases|resources|samples|inputs?|example\w*)/"
)
_TEMPLATE_FOLDER = re.compile(r"(?:^|/)(templates?|snippets)(?=/)")

# Given a folder.
IsPackage = Callable[[str], bool]


def _no_packages(folder: str) -> bool:
    return False


def conventions_of(path: str) -> Conventions:
    language = language_of(path)
    return language.conventions if language else _NO_CONVENTIONS


def has_test_name(path: str) -> bool:
    return conventions_of(path).test_file.search(path) is not None


def is_in_test_folder(path: str) -> bool:
    return _TEST_FOLDER.search(path) is not None


def is_migration(path: str) -> bool:
    return _MIGRATION.search(path) is not None


def is_numbered_migration(path: str) -> bool:
    """Whether a file is one step of a schema's history, and not the code that runs the steps."""
    return is_migration(path) and re.search(r"\d", path.rpartition("migrations/")[2]) is not None


def is_placeholder(path: str) -> bool:
    """Whether a generator, such as cookiecutter, fills in this path."""
    return "{{" in path


def path_role(path: str, is_package: IsPackage = _no_packages) -> Role:
    """Guess a file's role from its path."""
    in_tool_folder = _TOOL_FOLDER.match(path) is not None
    if _VENDORED.search(path):
        return "vendored"
    if has_test_name(path) or (is_in_test_folder(path) and not in_tool_folder):
        return "test"
    if _is_generated(path):
        return "generated"
    if in_tool_folder and not is_source(path):
        return "config"
    # A package's own `setup.py` is a module like any other.
    if conventions_of(path).config_file.search(path) and not is_package(dirname(path)):
        return "config"
    if not in_tool_folder and _is_in_docs_folder(path, is_package):
        return "docs"
    if is_source(path):
        return "implementation"
    if _CONFIG.search(path):
        return "config"
    return "docs" if _DOCS.search(path) else "other"


def looks_like_sample(path: str, is_package: IsPackage = _no_packages) -> bool:
    """Guess from its path whether a file is material for tests or for a generator."""
    if is_placeholder(path) or _TEST_MATERIAL.search(path):
        return True
    for found in _TEMPLATE_FOLDER.finditer(path):
        folder = path[: found.end()]
        if is_in_test_folder(folder):
            # `tests/templates/test_render.py` tests the templates.
            if not has_test_name(path):
                return True
        elif not is_package(folder):
            return True
    return False


@lru_cache(maxsize=50_000)
def is_plainly_implementation(path: str) -> bool:
    """Whether nothing in a source file's path hints at another role."""
    return path_role(path) == "implementation" and not looks_like_sample(path)


def _is_generated(path: str) -> bool:
    conventions = conventions_of(path)
    if _GENERATED.search(path) or conventions.generated_file.search(path) or is_migration(path):
        return True
    # A language with packages ships its source, so there `dist` is a name like any other.
    return conventions.package_file is None and _BUILD_FOLDER.search(path) is not None


def _is_in_docs_folder(path: str, is_package: IsPackage) -> bool:
    for folder in _DOCS_FOLDER.finditer(path):
        parent = path[: folder.start()]
        # Code that ships inside a package is implementation, whatever its folder is called.
        ships = is_source(path) and ("src" in parent.split("/") or is_package(parent))
        if not ships:
            return True
    return False
