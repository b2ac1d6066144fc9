"""The tasks in a folder, told apart by their files."""

from pathlib import Path

from reviewer.bench.task import Task
from reviewer.bench.tasks.exercism import CONFIG, read_exercise
from reviewer.bench.tasks.mined import DESCRIPTION, read_mined_task
from reviewer.bench.tasks.plain import PROMPT, TESTS, read_folder_task
from reviewer.errors import ReviewerError
from reviewer.prose import code

SHIPPED = Path(__file__).parent.parent / "shipped"


def find_tasks(folder: Path | None, python: str | None = None) -> list[Task]:
    """`folder` is one task, a folder of them, or a track; None gives the shipped tasks."""
    root = (folder or SHIPPED).resolve()
    if not root.is_dir():
        raise ReviewerError(f"{code(str(folder))} is not a folder. Give --tasks a folder of tasks.")
    if (root / "exercises/practice").is_dir():
        root /= "exercises/practice"
    folders = [root] if _is_task(root) else sorted(path for path in root.glob("[!.]*") if _is_task(path))
    if not folders:
        raise ReviewerError(
            f"{code(str(root))} holds no tasks. Give --tasks an Exercism track, the output of "
            f"`reviewer bench mine`, or folders that each have {PROMPT} and {TESTS}."
        )
    return [_read(path, python) for path in folders]


def _is_task(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (DESCRIPTION, CONFIG, PROMPT, TESTS))


def _read(folder: Path, python: str | None) -> Task:
    if (folder / CONFIG).is_file():
        return read_exercise(folder)
    if (folder / DESCRIPTION).is_file() and not (folder / TESTS).is_file():
        return read_mined_task(folder, python)
    return read_folder_task(folder, folder.parent.name)
