"""The steps that stop components, and that make drivers and disks misbehave."""

from typing import TYPE_CHECKING

from attrs import frozen

from volsim._scenario.reading.document import Value
from volsim._scenario.steps import arguments as types
from volsim._scenario.steps.base import Step, argument
from volsim_models.csi.requests import Code, Method
from volsim_models.world.components import ComponentName

if TYPE_CHECKING:
    from volsim._scenario.steps.reader import StepReader


@frozen
class ComponentStep(Step):
    short = "component"
    component: ComponentName = argument(types.COMPONENT)


@frozen
class StopStep(ComponentStep):
    """Stop a component abruptly."""

    verb = "stop"
    example = "node/node-1"


@frozen
class StartStep(ComponentStep):
    """Start a component that was stopped."""

    verb = "start"
    example = "node/node-1"


@frozen
class RestartStep(ComponentStep):
    """Stop a component abruptly, and start it again."""

    verb = "restart"
    example = "kubelet/node-1"


@frozen
class InjectStep(Step):
    """Make the driver answer a call with a gRPC code, after a delay, with or without its effect."""

    verb = "inject"
    example = "{call: NodeStageVolume, code: DeadlineExceeded, effect: true, times: 1}"
    call: Method = argument(types.METHOD)
    code: Code = argument(types.CODE, Code.OK)
    delay: int = argument(types.DURATION, 0)
    effect: bool | None = argument(types.FLAG, None)
    times: int | None = argument(types.COUNT, None)
    node: str = argument(types.NODE, "")
    volume: str = argument(types.VOLUME, "")

    def checked(self, reader: "StepReader", value: Value) -> Step:
        if self.node and not self.call.has_node:
            value["node"].fail(f"{self.call} is about no node; narrow it with `volume`")
        if self.call is Method.NODE_GET_INFO:
            value.only("call", "code", "delay", "times", "node")
        return self

    @property
    def has_effect(self) -> bool:
        """Says whether the driver does the work. By default it does only if it answers OK."""
        return self.code is Code.OK if self.effect is None else self.effect


@frozen
class HealStep(Step):
    """End the injections for a call."""

    verb = "heal"
    example = "NodeStageVolume"
    short = "call"
    call: Method = argument(types.METHOD)


@frozen
class DetachStep(Step):
    """Detach a disk in the cloud's console."""

    verb = "detach"
    example = "{volume: pv-1, node: node-1}"
    volume: str = argument(types.VOLUME)
    node: str = argument(types.NODE)
