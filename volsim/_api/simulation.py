"""A live cluster, to drive from Python."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from volsim._api.functions import Fix, prepared
from volsim._api.inputs import Property, Scenario
from volsim._api.results import File, Result
from volsim._properties.state import State, current_state
from volsim._scenario.reading.document import read_documents
from volsim._scenario.scenario import Scenario as CheckedScenario
from volsim._scenario.scenario import header_for, with_steps
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import CheckpointStep, ParallelStep, SleepStep
from volsim._scenario.steps.kubectl import ApplyStep, PatchStep
from volsim._scenario.steps.nodes import OpenStep, UnshareStep
from volsim._scenario.steps.reach import REACHING
from volsim._sim import simulation
from volsim._sim.overrides import with_deciding_overrides
from volsim_models.api.klog import go_duration

_REFERRED_TO = ApplyStep | PatchStep | OpenStep | UnshareStep | CheckpointStep | ParallelStep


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
        self._live = simulation.Simulation(with_steps(given, given.written_steps))
        self._live.finish_steps()
        self._last_step_ended = self._live.now

    @property
    def state(self) -> State:
        """The cluster as it is now."""
        return current_state(self._live.cluster, self._live.pods, self._live.trace)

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
        extended, read = self._extended(_read(step) if isinstance(step, str) else step)
        if live.cut_short:
            return f"the run has ended: {live.cut_short.sentences()[0]}"
        live.adopt(extended)
        first = len(live.performed)
        live.perform(read)
        self._last_step_ended = live.now
        return next((each.error.message for each in live.performed[first:] if each.error), None)

    def _extended(self, data: Any) -> tuple[CheckedScenario, Step]:
        """Gives the scenario with one more step, and that step as it was read.

        Only the earlier steps that a later one can refer to, or that move pods, are read again.
        """
        scenario = self._live.scenario
        steps = list(scenario.steps or ())
        if idle := self._live.now - self._last_step_ended:  # `settle` has let that time pass
            steps.append(SleepStep(idle))
        earlier = [each.data for each in steps if isinstance(each, _REFERRED_TO | REACHING)]
        read = with_steps(scenario, [*earlier, data])
        assert read.steps
        steps.append(read.steps[-1])
        header = header_for(read.written_spec | {"steps": [each.data for each in steps]}, read.name)
        return evolve(read, steps=tuple(steps), documents=[header, *read.manifests]), steps[-1]

    def advance(self, duration: str | float) -> None:
        """Lets time pass: a duration such as "30s", or a number of seconds."""
        self.do({"sleep": duration})

    def so_far(self) -> Result:
        """Judges the run as it stands. Only safety can be judged before it has come to rest."""
        return Result(with_deciding_overrides(self._live.result()))

    def settle(self) -> Result:
        """Runs until nothing more can change, and judges the run so far. It may go on after."""
        self._live.settle()
        return self.so_far()

    def __repr__(self) -> str:
        return f"<Simulation of {self._live.scenario.title}, at {go_duration(self._live.now)}>"


def _read(text: str) -> Any:
    documents = read_documents(text.encode(errors="replace"), "step")
    return documents[0].plain() if len(documents) == 1 else text
