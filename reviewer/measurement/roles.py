"""What part each file plays in its project."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from reviewer.git.change import Change, ChangedFile
from reviewer.globs import matcher
from reviewer.languages.table import is_source
from reviewer.measurement.samples import is_sample
from reviewer.model.results import Role
from reviewer.reading.generated import has_generated_header

_VENDORED = re.compile(
    r"(^|/)(_?vendor(ed)?|third[_-]?party|node_modules|site-packages|bower_components|\.?venv)/"
)
_MIGRATION = re.compile(r"(^|/)(migrations|alembic/versions|db/migrate)/")
_GENERATED = re.compile(
    r"(^|/)(_{0,2}generated_{0,2}/|dist/(?!.*\.pyi?$))|_pb2(_grpc)?\.pyi?$|[._]pb\.(go|js|ts|cc|h)$"
    r"|[._]generated\.\w+$|\.gen\.[jt]sx?$|\.d\.[cm]?ts$|(^|/)\.(next|nuxt|yarn)/.*\.[cm]?js$"
    r"|[.-]min\.([cm]?js|css)$|\.bundle\.[cm]?js$|\.(js|css)\.map$"
)
_TEST = re.compile(
    r"(^|/)(tests?|__tests__|__mocks__|__snapshots__|e2e|(unit|integration|e2e|functional)[_-]?tests?)/"
    r"|^(testing|spec|cypress)/|(^|/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$"
    r"|\.(test|spec)\.[cm]?[jt]sx?$|_test\.go$"
)
_DOCS_FOLDER = re.compile(r"(?:^|/)(docs?|docs_src|documentation|examples?|benchmarks?|changelog(\.d)?)(?=/)")
_DOCS = re.compile(
    r"\.(md|mdx|markdown|rst|adoc)$|(^|/)(README|LICEN[CS]E|COPYING|CHANGE(S|LOG)|AUTHORS|NOTICE|NEWS)(\.\w+)?$"
)
_CONFIG_SOURCE = re.compile(
    r"(^|/)(setup|noxfile|hatch_build)\.py$|(^|/)([\w.-]+\.config|\.\w+rc)\.[cm]?[jt]s$"
)
_CONFIG = re.compile(
    r"\.(toml|ini|cfg|ya?ml|lock|conf|tf)$|(^|/)(\.[^/]+|Makefile|Dockerfile[^/]*|[Jj]ustfile|MANIFEST\.in"
    r"|Pipfile|CODEOWNERS|(AGENTS|CLAUDE|GEMINI)\.md|[^/]*(requirements|constraints)[^/]*\.(txt|in)"
    r"|requirements/[^/]+|(package(-lock)?|[tj]sconfig[^/]*)\.json)$|^\.(github|circleci|vscode)/"
)
_ATTRIBUTE_LINE = re.compile(r'\s*(?:"([^"]+)"|([^\s#!]\S*))\s(.*linguist-.*)')
_ATTRIBUTE_ROLES: dict[str, Role] = {
    "linguist-vendored": "vendored",
    "linguist-generated": "generated",
    "linguist-documentation": "docs",
}


def is_migration(path: str) -> bool:
    return _MIGRATION.search(path) is not None


def assign_roles(change: Change, overrides: Mapping[Role, Sequence[str]]) -> dict[str, Role]:
    """Each changed file's role. Headers and attributes count from the base, so a change cannot hide."""
    globs = [(role, matcher(tuple(patterns))) for role, patterns in overrides.items()]

    @cache
    def attributes(folder: str) -> bytes:
        return change.base.read(f"{folder}/.gitattributes".lstrip("/")) or b""

    def is_package(folder: str) -> bool:
        return bool(folder) and any(f"{folder}/__init__.py" in side for side in (change.base, change.head))

    def role_of(file: ChangedFile) -> Role:
        for role, matches in globs:
            if matches(file.path):
                return role
        role = path_role(file.path, is_package)
        marks = _linguist_marks(file.path, attributes)
        for attribute, marked in _ATTRIBUTE_ROLES.items():
            if marks.get(attribute):
                return marked
            if attribute in marks and role == marked and is_source(file.path):
                return "implementation"
        if role != "implementation" or "linguist-generated" in marks or file.old is None:
            return role
        return "generated" if has_generated_header(file.old.start(1000)) else role

    return {file.path: role_of(file) for file in change.files}


def path_role(path: str, is_package: Callable[[str], bool] = lambda folder: False) -> Role:
    if _VENDORED.search(path):
        return "vendored"
    if _TEST.search(path):
        return "test"
    if _GENERATED.search(path) or is_migration(path):
        return "generated"
    source = is_source(path)
    # A package's own `setup.py` is a module like any other.
    if _CONFIG_SOURCE.search(path) and not is_package(path.rpartition("/")[0]):
        return "config"
    for folder in _DOCS_FOLDER.finditer(path):
        parent = path[: folder.start()]
        # Code that ships inside a package is implementation, whatever its folder is called.
        if not source or not ("src" in parent.split("/") or is_package(parent)):
            return "docs"
    if source:
        return "implementation"
    if _CONFIG.search(path):
        return "config"
    return "docs" if _DOCS.search(path) else "other"


def _linguist_marks(path: str, attributes: Callable[[str], bytes]) -> dict[str, bool]:
    marks = {}
    steps = path.split("/")
    for depth in range(len(steps)):
        for pattern, attribute, is_set in _linguist_rules(attributes("/".join(steps[:depth]))):
            if matcher((pattern,))("/".join(steps[depth:])):
                marks[attribute] = is_set
    return marks


@cache
def _linguist_rules(gitattributes: bytes) -> list[tuple[str, str, bool]]:
    rules = []
    for line in gitattributes.decode("utf-8-sig", "replace").splitlines():
        if rule := _ATTRIBUTE_LINE.match(line):
            pattern = rule[1] or rule[2]
            for word in rule[3].split():
                name, _, value = word.lstrip("-!").partition("=")
                rules.append((pattern, name, word[0] not in "-!" and value != "false"))
    return rules


class ChangeRoles:
    def __init__(self, change: Change, overrides: Mapping[Role, Sequence[str]]) -> None:
        self.of_changed_files = assign_roles(change, overrides)

    def of(self, path: str) -> Role:
        return self.of_changed_files.get(path) or path_role(path)

    def by_name(self, path: str) -> Role:
        return path_role(path)

    def is_sample(self, path: str) -> bool:
        return is_sample(path)

    def is_source(self, path: str) -> bool:
        return is_source(path)
