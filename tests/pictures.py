"""Runs that the tests of pictures and pages share. Each is made once."""

from functools import cache

from tests.helpers import CASES, ROOT
from volsim._engine.choices import Chooser
from volsim._scenario.scenario import Overrides, load
from volsim._search.counterexample import load_counterexample
from volsim._sim.runs import run

COUNTEREXAMPLES = sorted(path.stem for path in (ROOT / "tests/counterexamples").glob("*.json"))
CAUSES = sorted(f"causes/{path.stem}" for path in (CASES / "causes").glob("*.yaml"))
PICTURES = sorted(f"pictures/{path.stem}" for path in (CASES / "pictures").glob("*.yaml"))


@cache
def run_of(name):
    """Gives the recorded run of FOLDER/NAME in tests/cases, or of a saved counterexample."""
    if "/" in name:
        return run(load([str(CASES / f"{name}.yaml")]))
    path = ROOT / f"tests/counterexamples/{name}.json"
    scenario, plan, *_ = load_counterexample(str(path), Overrides())
    return run(scenario, Chooser(plan))
