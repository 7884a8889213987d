"""A whole run: from time 0 until nothing more can change."""

from collections.abc import Collection

from volsim._collector import collecting_rarely
from volsim._engine.choices import Chooser, Plan, Point, Survey
from volsim._scenario.scenario import Scenario
from volsim._sim.overrides import with_deciding_overrides
from volsim._sim.result import Result
from volsim._sim.simulation import Simulation


def run(
    scenario: Scenario,
    chooser: Chooser | None = None,
    recording: bool = True,
    polling: bool = False,
) -> Result:
    with collecting_rarely():
        return with_deciding_overrides(_settled(scenario, chooser, recording, polling).result())


def _settled(
    scenario: Scenario, chooser: Chooser | None, recording: bool, polling: bool = False
) -> Simulation:
    simulation = Simulation(scenario, chooser, recording, polling)
    simulation.settle()
    return simulation


def quiet_run(scenario: Scenario, plan: Plan) -> Result:
    """A run without a trace, which is quicker."""
    return run(scenario, Chooser(plan), recording=False)


def recorded(result: Result) -> Result:
    """The same run, with its trace."""
    return result if result.trace else run(result.scenario, Chooser(result.plan))


def survey(scenario: Scenario, plan: Plan, fault_kinds: Collection[str] = ()) -> list[Point]:
    """The choices that come up under a plan, in order."""
    with collecting_rarely():
        _settled(scenario, chooser := Survey(plan, fault_kinds), recording=False)
    return chooser.points
