"""Notes where a remedy has pods placed, and steers them to other nodes."""

from collections.abc import Sequence
from typing import NamedTuple

from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import SleepStep
from volsim._scenario.steps.kubectl import PatchStep
from volsim._sim.simulation import Simulation
from volsim_models.api.objects import ApiObject, Node, Pod
from volsim_models.core.protocol import MINUTE


class Placement(NamedTuple):
    node: str
    after: int  # how long after the remedy began


def watch_placements(simulation: Simulation) -> list[Placement]:
    """Returns a list that gains an entry whenever the scheduler binds a pod, from now on."""
    placements, began = list[Placement](), simulation.now

    def changed(old: ApiObject | None, new: ApiObject | None) -> None:
        if isinstance(old, Pod) and isinstance(new, Pod) and new.node and not old.node:
            placements.append(Placement(new.node, simulation.now - began))

    simulation.cluster.api.observers.append(changed)
    return placements


def avoiding(placements: Sequence[Placement], steps: Sequence[Step]) -> list[Step]:
    """Returns the steps, with those nodes cordoned until after the pod would have gone there.

    A pod that fits no other node only waits for that long.
    """

    def cordons(is_on: bool) -> list[Step]:
        merge = {"spec": {"unschedulable": is_on}}
        return [PatchStep((Node.kind, each.node), merge) for each in placements]

    wait = SleepStep(max(each.after for each in placements) + MINUTE)
    return [*cordons(is_on=True), *steps, wait, *cordons(is_on=False)]
