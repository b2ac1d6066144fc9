"""`python -I -m reviewer.action`, which only action.yml runs."""

import io
import sys
import traceback

from reviewer.action import runner
from reviewer.action.run import run
from reviewer.errors import EXIT_BUG, EXIT_INTERRUPTED, EXIT_USER, ReviewerError
from reviewer.github.events import NothingToReview
from reviewer.startup import own_process


def main() -> int:
    try:
        return run()
    except NothingToReview as reason:
        runner.log(f"Nothing to review: {reason}.")
        return 0
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except (ReviewerError, OSError) as error:
        runner.notify("error", str(error))
        return EXIT_USER
    except Exception:
        # A traceback may quote the change.
        for line in traceback.format_exc().splitlines():
            runner.log(line)
        runner.notify("error", "This is a bug in reviewer. Please report it, with the lines above.")
        return EXIT_BUG


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    own_process()
    sys.exit(main())
