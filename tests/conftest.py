"""Settings for the whole suite."""

import gc

from volsim._collector import tune_collector


def pytest_collection_finish():
    """With Python's usual settings, the garbage collector takes a tenth of the suite's time."""
    gc.freeze()
    tune_collector()
