"""How many runs each search makes, unless it is told. They stand apart so that --help is quick."""

EXPLORE_RUNS = 500
CHECK_RUNS = 200  # of each scenario, on each side
REGRESSION_FACTOR = 11  # times as many are made in the search for regressions
BISECT_RUNS = 60  # on each release
DIAGNOSE_RUNS = 800
