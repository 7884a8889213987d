"""What a user's fix or driver may build on, and how its classes take the place of the model's."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., object])

# Public methods by their qualified names. Their names and arguments hold in every later release.
OVERRIDABLE: dict[str, str] = {}  # and the Go function that each stands for
HELPERS: set[str] = set()


def overridable(go_name: str) -> Callable[[F], F]:
    """Marks a method that a fix may override, or call."""

    def mark(method: F) -> F:
        OVERRIDABLE[method.__qualname__] = go_name
        return method

    return mark


def helper(method: F) -> F:
    """Marks a method that a fix may call."""
    HELPERS.add(method.__qualname__)
    return method


def model_of(subclass: type) -> type:
    """The nearest of the model's own classes, or `object`."""
    own = (each for each in subclass.__mro__ if each.__module__.startswith("volsim_models."))
    return next(own, object)


@lru_cache(maxsize=256)
def compose(model: type, subclasses: tuple[type, ...], driver: str) -> type:
    """One class with all of the subclasses that concern `model`. A later one is called first."""
    fitting = [
        each
        for each in reversed(subclasses)
        if issubclass(model, model_of(each)) and getattr(each, "driver", driver) == driver
    ]
    if not fitting:
        return model
    bases = sorted([*fitting, model], key=lambda each: -len(model_of(each).__mro__))
    return type(model.__name__, tuple(bases), {})
