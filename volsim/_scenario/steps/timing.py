"""The steps that make things slow."""

from attrs import frozen

from volsim._scenario.steps import arguments as types
from volsim._scenario.steps.base import Step, argument


@frozen
class DelayStep(Step):
    """Make the pause at a site take that long, as a search would. Stories name the sites."""

    verb = "delay"
    example = "{site: UnmountDevice.start, duration: 2s, times: 1}"
    site: str = argument(types.TEXT)
    duration: int = argument(types.DURATION)
    times: int | None = argument(types.COUNT, None)


@frozen
class SlowStep(Step):
    """Make each answer of a volume's server take that long. With 0s, it is quick again."""

    verb = "slow"
    example = "{volume: pv-1, latency: 2s}"
    volume: str = argument(types.VOLUME)
    latency: int = argument(types.DURATION)
