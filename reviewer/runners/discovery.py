"""Questions about a change that several runners' discoveries ask."""

from reviewer.reading.reading import Reading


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
