"""A live cluster, to drive from Python."""

from collections.abc import Iterable, Mapping
from typing import Any

from volsim._api.functions import Fix, prepared
from volsim._api.inputs import Property, Scenario
from volsim._api.results import File, Result
from volsim._properties.own import State, current_state
from volsim._scenario.reading.document import read_documents
from volsim._scenario.scenario import with_steps
from volsim._scenario.steps.control import SleepStep
from volsim._sim import simulation
from volsim._sim.overrides import with_deciding_overrides
from volsim_models.api.klog import go_duration


class Simulation:
    """A cluster in which time passes only when a method makes it.

    The scenario's own steps are performed at once. If it has none, the cluster stands at time 0,
    and nothing is deleted by default.
    """

    def __init__(
        self,
        scenario: Scenario | File,
        *,
        fixes: Iterable[Fix] = (),
        properties: Iterable[Property] = (),
    ) -> None:
        given = prepared(scenario, fixes, properties)
        self._steps = given.written_steps
        self._live = simulation.Simulation(with_steps(given, self._steps))
        self._live.finish_steps()
        self._last_step_ended = self._live.now

    @property
    def state(self) -> State:
        """The cluster as it is now."""
        return current_state(self._live.cluster, self._live.pods)

    @property
    def scenario(self) -> Scenario:
        """A scenario with every step so far, which `volsim.run` replays."""
        return Scenario(self._live.scenario)

    def do(self, step: Mapping[str, Any] | str) -> str | None:
        """Performs one step, given as a Scenario has it: as a mapping, or as a line of YAML.

        Returns why the step timed out, was false or could not be done, or else None. A step that
        the reader refuses raises InputError, and changes nothing.
        """
        live = self._live
        added: list[Any] = [_read(step) if isinstance(step, str) else step]
        if idle := live.now - self._last_step_ended:  # `settle` has let that time pass
            added.insert(0, SleepStep(idle).data)
        extended = with_steps(live.scenario, [*self._steps, *added])
        assert extended.steps
        if live.cut_short:
            return f"the run has ended: {live.cut_short.sentences()[0]}"
        live.adopt(extended)
        first = len(live.performed)
        live.perform(extended.steps[-1])
        self._steps, self._last_step_ended = extended.written_steps, live.now
        return next((each.error.message for each in live.performed[first:] if each.error), None)

    def advance(self, duration: str | float) -> None:
        """Lets time pass: a duration such as "30s", or a number of seconds."""
        self.do({"sleep": duration})

    def settle(self) -> Result:
        """Runs until nothing more can change, and judges the run so far. It may go on after."""
        self._live.settle()
        return Result(with_deciding_overrides(self._live.result()))

    def __repr__(self) -> str:
        return f"<Simulation of {self._live.scenario.title}, at {go_duration(self._live.now)}>"


def _read(text: str) -> Any:
    documents = read_documents(text.encode(errors="replace"), "step")
    return documents[0].plain() if len(documents) == 1 else text
