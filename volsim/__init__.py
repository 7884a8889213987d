"""A deterministic simulator of the Kubernetes volume lifecycle. docs/api.md is the manual.

The names below, `volsim.strategies`, `volsim.stateful` and `volsim.model` are public. Every other
module is private.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from volsim._api import (
        Check,
        Departure,
        Fault,
        Finding,
        InputError,
        Link,
        NodeState,
        PodState,
        Property,
        Result,
        Scenario,
        Schedule,
        Search,
        Simulation,
        State,
        always,
        check,
        eventually,
        explore,
        load,
        loads,
        replay,
        run,
    )

__all__ = [
    "Check", "Departure", "Fault", "Finding", "InputError", "Link", "NodeState", "PodState",
    "Property", "Result", "Scenario", "Schedule", "Search", "Simulation", "State", "always",
    "check", "eventually", "explore", "load", "loads", "replay", "run",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """The command imports this package too, and must not wait for the search's libraries."""
        if name not in __all__:
            raise AttributeError(f"module 'volsim' has no attribute {name!r}")
        from volsim import _api

        return getattr(_api, name)

    def __dir__() -> list[str]:
        return [*__all__, "model", "stateful", "strategies"]
