"""What the installed script runs, by path: a project's own `hooks` or `reviewer` may come first by name."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

# Not 1, which is also how Python reports a crash.
EXIT_STOP = 10
EXIT_INTERRUPTED = 130


def _import_from_this_installation(name: str) -> None:
    spec = PathFinder.find_spec(name, [str(Path(__file__).parents[1])])
    if spec is None or spec.loader is None:
        raise ImportError(f"No module named {name!r}")
    sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])


def main(remote: str) -> int:
    try:
        for package in ("reviewer", "hooks"):
            _import_from_this_installation(package)
        from hooks.push import may_push
        from reviewer.startup import own_process
    except ImportError as error:
        print(f"reviewer: {error}, so this push is not reviewed. Install reviewer again.", file=sys.stderr)
        return 0
    own_process()
    try:
        return 0 if may_push(remote) else EXIT_STOP
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
