"""The volsim process."""

import gc

from volsim._collector import tune_collector


def main() -> None:
    tune_collector()
    from volsim import _cli

    try:
        _cli.main()
    finally:
        gc.freeze()  # so that the exit does not look through it all once more


if __name__ == "__main__":
    main()
