"""Any cluster, steps and faults: no crash, no illegal transition, and an exact replay."""

import os

from hypothesis import HealthCheck, assume, given, seed, settings

from tests.helpers import scenario_of
from tests.worlds import scenarios, schedules
from volsim._errors import InputError
from volsim._run.choices import Chooser
from volsim._run.run import run
from volsim._search.schedule import RandomChooser
from volsim._views.result_json import result_json
from volsim._views.timeline import timeline


def check(text, schedule):
    try:
        scenario = scenario_of(text)
    except InputError as error:
        assume("lacks" not in str(error))  # a revert took out a feature that it uses
        raise
    found = run(scenario, RandomChooser(schedule), recording=False)
    replayed = run(scenario, Chooser(found.plan))
    assert (replayed.findings, replayed.deviations) == (found.findings, found.deviations)
    assert (replayed.ended, replayed.events) == (found.ended, found.events)
    assert result_json(replayed)["verdict"] == timeline(replayed).verdict == found.verdict
    return found


@seed(int(os.environ.get("VOLSIM_SEED", "0")))
@settings(
    max_examples=int(os.environ.get("VOLSIM_EXAMPLES", "300")),
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(scenarios(), schedules())
def test_a_generated_run_ends_and_replays_exactly(text, schedule):
    check(text, schedule)
