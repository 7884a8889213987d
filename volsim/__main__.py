"""The volsim process."""

import gc


def tune_collector() -> None:
    gc.set_threshold(50_000)  # imports and large runs keep most of what they make


def main() -> None:
    tune_collector()
    from volsim import _cli

    try:
        _cli.main()
    finally:
        gc.freeze()  # so that the exit does not look through it all once more


if __name__ == "__main__":
    main()
