"""The steps that act on a disk and on its device."""

from attrs import frozen

from volsim._scenario.steps import arguments as types
from volsim._scenario.steps.base import Step, argument
from volsim_models.world.disks import DiskState


@frozen
class DiskStep(Step):
    """Make a disk full, damaged, unreadable or healthy, or fail its mounted filesystem."""

    verb = "disk"
    example = "{volume: pv-1, state: full}"
    volume: str = argument(types.VOLUME)
    state: str = argument(types.one_of([each.value for each in DiskState], "state"))


@frozen
class HoldStep(Step):
    """Start a process that takes a disk's device for itself when it can, as multipathd does."""

    verb = "hold"
    example = "{as: multipathd, node: node-1, volume: pv-1}"
    name: str = argument(types.NEW_PROCESS, key="as")
    node: str = argument(types.NODE)
    volume: str = argument(types.VOLUME)
