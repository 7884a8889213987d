"""What a run is given."""

from collections.abc import Callable

from attrs import field, frozen
from attrs.validators import ge, in_, le

from volsim._output import yaml_text
from volsim._properties.state import State
from volsim._scenario import scenario
from volsim._scenario.faults import FAULTS


class Scenario:
    """Checked input. `load`, `loads` and `strategies.workloads` make one."""

    def __init__(self, _checked: scenario.Scenario, _described: str = "") -> None:
        self._checked, self._described = _checked, _described

    @property
    def name(self) -> str:
        return self._checked.name

    @property
    def kubernetes(self) -> str:
        return self._checked.release.name

    def to_yaml(self) -> str:
        """Its documents as they were given, without Secret values."""
        return yaml_text(self._checked.documents, flow_style=None, width=80)

    def __repr__(self) -> str:
        return f"<Scenario {self._checked.title}{self._described}>"


@frozen
class Schedule:
    """How a run's delays and orders depart from the typical ones. The seed decides where."""

    seed: int = 0
    density: float = field(default=0, validator=[ge(0), le(1)])  # the share of pauses that are long
    slow_sites: float = field(default=0, validator=[ge(0), le(1)])  # and of sites that always are


@frozen
class Fault:
    """`when` picks among the chances that the kind has in the run, from the first to the last."""

    kind: str = field(validator=in_(FAULTS))
    when: float = field(default=0, validator=[ge(0), le(1)])


@frozen
class Property:
    """Make one with `always` or `eventually`."""

    _own: scenario.Property

    def __call__(self, state: State) -> bool:
        return bool(self._own.holds(state))


def always(holds: Callable[[State], object], name: str = "") -> Property:
    """It must be true after each change to a mount, disk or API object, or the run is unsafe."""
    return Property(scenario.Property(name or _name_of(holds), holds, always=True))


def eventually(holds: Callable[[State], object], name: str = "") -> Property:
    """It must be true once nothing more can change, or the run is stuck."""
    return Property(scenario.Property(name or _name_of(holds), holds, always=False))


def _name_of(function: object) -> str:
    return str(getattr(function, "__name__", "property")).strip("<>").replace("_", "-")
