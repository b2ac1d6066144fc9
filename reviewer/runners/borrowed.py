"""The build outputs that one checkout has from the user's build, until it makes its own."""

from pathlib import Path

from reviewer.git.checkout import untracked_paths
from reviewer.runners.builds import is_built, module_of
from reviewer.runners.python.installed import installed_copies
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.workspace import Workspace, can_be_folder

# Compilers work here, and nothing is imported from here.
_WORK_FOLDERS = ("build/lib.", "build/temp.", "target/")


class Borrowed:
    def __init__(self, place: Workspace, interpreter: Interpreter | None, copies: list[Path]) -> None:
        self._checkout = place.checkout
        self._shelf = place.scratch / "borrowed"
        # Each output in the checkout, with the time at which it was built.
        self._times = {path: self._time_of(path) for path in self._outputs_in_checkout()}
        # An extension with no package around it is imported straight from the environment.
        self._installed: list[str] = []
        for copy in installed_copies(interpreter.sites if interpreter else (), copies, {}):
            for file in copy.files:
                has_copy = any(path.endswith(file) for path in self._times)
                is_committed = file.endswith((".py", ".js"))
                if is_built(file) and not has_copy and not is_committed:
                    self._installed.append(file)

    def set_aside(self) -> None:
        """Take the outputs out of the checkout, so that no build thinks its work is done."""
        for path in self._times:
            _move(self._checkout / path, self._shelf / path)

    def bring_back(self) -> None:
        """Put back the outputs that the build did not make."""
        own = {_without_endings(path) for path in self._outputs_in_checkout()}
        for path in self._times:
            target = self._checkout / path
            if _without_endings(path) not in own and can_be_folder(target.parent):
                _move(self._shelf / path, target)

    def in_use(self) -> list[str]:
        """Return the outputs for which the checkout has no build of its own."""
        if not self._times and not self._installed:
            return []
        untouched = []
        rebuilt = set()
        for path in self._outputs_in_checkout():
            if self._times.get(path) == self._time_of(path):
                untouched.append(path)
            elif not any(f"/{folder}" in f"/{path}" for folder in _WORK_FOLDERS):
                rebuilt.add(module_of(path))
        return untouched + [path for path in self._installed if module_of(path) not in rebuilt]

    def _outputs_in_checkout(self) -> list[str]:
        paths = untracked_paths(self._checkout)
        return [path for path in paths if is_built(path) and "node_modules/" not in path]

    def _time_of(self, path: str) -> int:
        return (self._checkout / path).lstat().st_mtime_ns


def _without_endings(path: str) -> Path:
    return Path(path).parent / module_of(path)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
