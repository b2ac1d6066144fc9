"""Grade each example solution and each stub of an Exercism track.

Usage: python benchmarks/exercism.py TRACK [SLUG...]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from reviewer.bench.task import Grade, Task
from reviewer.bench.tasks.exercism import listed_files
from reviewer.bench.tasks.find import find_tasks

SECONDS = 60


def grade_with(task: Task, answers: dict[str, Path]) -> Grade:
    with tempfile.TemporaryDirectory() as folder:
        task.lay_out(Path(folder))
        for name, answer in answers.items():
            shutil.copyfile(answer, Path(folder, name))
        return task.grade(Path(folder), SECONDS)


def main(track: Path, slugs: list[str]) -> None:
    tasks = [task for task in find_tasks(track) if not slugs or task.name in slugs]
    examples = stubs = 0
    for task in tasks:
        exercise = track / "exercises/practice" / task.name
        listed = listed_files(exercise)
        answers = {name: exercise / path for name, path in zip(listed.solution, listed.example, strict=False)}
        example, stub = grade_with(task, answers), grade_with(task, {})
        examples += example.status == "pass"
        stubs += stub.status == "pass"
        print(
            f"{task.name}: example {example.status} ({example.tests_passed} passed), stub {stub.status}",
            flush=True,
        )
        if example.status != "pass":
            print(example.output[-1500:], file=sys.stderr, flush=True)
    print(f"Of {len(tasks)} exercises, {examples} examples and {stubs} stubs pass.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
