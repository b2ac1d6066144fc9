"""Files that look like code, but are material for tests or for a generator."""

from reviewer.measurement.names import looks_like_sample


def is_sample(path: str) -> bool:
    return looks_like_sample(path)
