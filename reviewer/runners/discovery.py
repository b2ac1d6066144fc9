"""Questions about a change that several runners' discoveries ask."""

import re

from reviewer.reading.reading import Reading

_DATA = (".json", ".yaml", ".yml", ".csv", ".xml")


def changed_paths(reading: Reading) -> tuple[str, ...]:
    return tuple(file.path for file in reading.files)


def changed_families(reading: Reading) -> set[str]:
    return {file.family for file in reading.files if file.family}


def has_tests_in(reading: Reading, family: str) -> bool:
    """Whether the head has a test file in this family of languages."""
    for path, _ in reading.change.head.blobs():
        language = reading.language_of(path)
        if language and language.family == family and reading.roles.by_name(path) == "test":
            return True
    return False


def is_data_file(reading: Reading, path: str) -> bool:
    """Whether code in any language may read a file by its name."""
    is_tooling = re.search(r"(^|/)(\.|package(-lock)?\.json|[jt]sconfig|pnpm-)", path) is not None
    return path.endswith(_DATA) and not is_tooling and reading.roles.by_name(path) != "docs"
