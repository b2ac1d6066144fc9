"""Hold the fast path against the plain one, on every change of a first-parent history.

python benchmarks/fast_path.py PATH [PATH...]
"""

import sys
from functools import partial
from itertools import pairwise

from reviewer.cores import spread
from reviewer.git.history import first_parent_line
from reviewer.git.repository import Repository
from reviewer.measurement.changes import read_change
from reviewer.measurement.measure import measure_change
from reviewer.measurement.roles import assign_roles
from reviewer.startup import own_process


def compare(repository: Repository, commits: tuple[str, str]) -> tuple[int, bool]:
    """How many files were measured, and whether every number, line and fingerprint agrees."""
    change = read_change(repository, commits[1], commits[0])
    roles = assign_roles(change, {})
    fast = measure_change(change, roles)
    agrees = fast == measure_change(change, roles, whole_files=True)
    if not agrees:
        print(f"{commits[0]} differs", flush=True)
    return sum(file.churn is not None for file in fast.files), agrees


def main(paths: list[str]) -> None:
    own_process()
    for path in paths:
        repository = Repository.open(path)
        changes = list(pairwise(first_parent_line(repository, "HEAD", 10**9)))
        files, agreed = zip(*spread(partial(compare, repository), changes, [1] * len(changes)), strict=True)
        print(
            f"{path}: {sum(agreed):,} of {len(changes):,} changes agree; {sum(files):,} files were measured."
        )


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
