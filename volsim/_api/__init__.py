"""What `import volsim` offers."""

from volsim._api.functions import check, explore, load, loads, replay, run
from volsim._api.inputs import Fault, Property, Scenario, Schedule, always, eventually
from volsim._api.results import Check, Finding, Link, Result, Search
from volsim._api.simulation import Simulation
from volsim._errors import InputError
from volsim._properties.state import NodeState, PodState, State
from volsim._search.departures import Departure

__all__ = [
    "Check", "Departure", "Fault", "Finding", "InputError", "Link", "NodeState", "PodState",
    "Property", "Result", "Scenario", "Schedule", "Search", "Simulation", "State", "always",
    "check", "eventually", "explore", "load", "loads", "replay", "run",
]  # fmt: skip
