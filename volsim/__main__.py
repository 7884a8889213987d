"""The volsim process."""

import gc
import signal
import sys

from volsim._collector import keeping_everything, tune_collector
from volsim._streams import guard_streams


def main() -> None:
    stdout = guard_streams()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # it acts as Ctrl-C does
    with keeping_everything():
        from volsim import _cli
    tune_collector()
    try:
        _cli.main()
    finally:
        gc.freeze()  # so that the exit does not look through it all once more
        sys.stdout.flush()
        if stdout.error and not isinstance(stdout.error, BrokenPipeError):
            print(f"Error: standard output: {stdout.error.strerror}", file=sys.stderr)
            sys.exit(2)


if __name__ == "__main__":
    main()
