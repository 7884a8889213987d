"""Finds the objects and the nodes that a Scenario's steps act on."""

from collections.abc import Iterable

from volsim._scenario.reading.reach import Reach
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import flattened
from volsim._scenario.steps.failures import StopStep
from volsim._scenario.steps.kubectl import ApplyStep, DeleteStep, DrainStep, PatchStep, TaintStep
from volsim._scenario.steps.nodes import KillStep
from volsim_models.api.objects import Node, Pod
from volsim_models.world.components import Part

REACHING = ApplyStep | PatchStep | DeleteStep | DrainStep | TaintStep | StopStep | KillStep


def reach_of(steps: Iterable[Step]) -> Reach:
    reach = Reach()
    for step in flattened(steps):
        if isinstance(step, ApplyStep | PatchStep):
            reach.written.add(step.reference)
            if isinstance(step, ApplyStep):
                reach.applied.add(step.reference)
        elif isinstance(step, DeleteStep):
            reach.deleted.add(step.reference)
        elif isinstance(step, DrainStep) or (
            isinstance(step, TaintStep) and step.effect == "NoExecute"
        ):
            reach.drained.add(step.node)
        elif isinstance(step, StopStep):
            reach.stopped.add((Node.kind, step.component.node))
            if step.component.part is Part.NETWORK:
                reach.cut_off.add(step.component.node)
        elif isinstance(step, KillStep):
            reach.stopped.add((Pod.kind, step.pod))
    return reach
