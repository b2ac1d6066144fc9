"""Code that a test run took from somewhere other than the commit."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Leaks:
    # Where each process appends the suspect files that it loads.
    log: Path
    # Each working copy, with what git ignores there: build outputs and environments are no leak.
    working_copies: Mapping[Path, Collection[str]]
    # Files of an installed copy that the commit should have supplied.
    installed: Collection[Path]

    def found(self) -> list[str]:
        loaded = self.log.read_bytes().split(b"\0")[:-1] if self.log.exists() else []
        names = {self._name(Path(os.fsdecode(path))) for path in set(loaded)}
        return sorted(filter(None, names))

    def _name(self, path: Path) -> str | None:
        if path in self.installed:
            return str(path)
        copy = next((copy for copy in self.working_copies if path.is_relative_to(copy)), None)
        if copy is None or "site-packages" in path.parts:
            return None
        relative = path.relative_to(copy)
        entries = (relative.as_posix(), *(f"{folder.as_posix()}/" for folder in relative.parents))
        return None if any(entry in self.working_copies[copy] for entry in entries) else relative.as_posix()
