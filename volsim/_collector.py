"""Settings of Python's garbage collector for the command and its workers."""

import gc


def tune_collector() -> None:
    """Collects less often, since imports and large runs keep most of what they make."""
    gc.set_threshold(50_000)
