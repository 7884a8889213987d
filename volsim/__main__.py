"""The volsim process."""

import gc

from volsim._collector import tune_collector


def main() -> None:
    gc.disable()  # imports keep all that they make
    from volsim import _cli

    gc.freeze()
    gc.enable()
    tune_collector()
    try:
        _cli.main()
    finally:
        gc.freeze()  # so that the exit does not look through it all once more


if __name__ == "__main__":
    main()
