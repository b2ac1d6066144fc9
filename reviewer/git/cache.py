"""Where a repository's caches lie."""

from pathlib import Path

from reviewer.git.repository import Repository


def cache_folder(repository: Repository) -> Path:
    return repository.common_dir / "reviewer"
