"""Any cluster, steps and faults: no crash, no illegal transition, and an exact replay."""

from hypothesis import HealthCheck, Phase, given, note, seed, settings
from hypothesis import strategies as st

from tests.helpers import scenario_of
from tests.worlds import generate
from volsim._engine.choices import Chooser
from volsim._search.schedule import RandomChooser
from volsim._sim.runs import run
from volsim._views.result_json import result_json
from volsim._views.timeline import timeline


def check(text, schedule):
    scenario = scenario_of(text)
    found = run(scenario, RandomChooser(schedule), recording=False)
    replayed = run(scenario, Chooser(found.plan))
    assert (replayed.findings, replayed.departures) == (found.findings, found.departures)
    assert (replayed.ended, replayed.events) == (found.ended, found.events)
    assert result_json(replayed)["verdict"] == timeline(replayed).verdict == found.verdict
    return found


@seed(0)
@settings(
    max_examples=80,
    phases=[Phase.generate],
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.integers(0, 2**48))
def test_a_generated_run_ends_and_replays_exactly(number):
    text, schedule = generate(number)
    note(f"{text}\n{schedule}")
    check(text, schedule)
