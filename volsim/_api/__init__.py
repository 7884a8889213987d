"""What `import volsim` offers."""

from volsim._api.functions import check, explore, load, loads, replay, run
from volsim._api.inputs import Fault, Property, Scenario, Schedule, always, eventually
from volsim._api.results import Check, Finding, Result, Search
from volsim._errors import InputError
from volsim._properties.own import NodeState, PodState, State

__all__ = [
    "Check", "Fault", "Finding", "InputError", "NodeState", "PodState", "Property", "Result",
    "Scenario", "Schedule", "Search", "State", "always", "check", "eventually", "explore", "load",
    "loads", "replay", "run",
]  # fmt: skip
