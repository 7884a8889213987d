"""Which classes a fix may subclass, and which of their methods are public."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from volsim import model
from volsim_models.core.extension import HELPERS, OVERRIDABLE


class Method(NamedTuple):
    owner: type
    name: str
    go_name: str  # empty for a helper

    @property
    def function(self) -> Callable[..., Any]:
        return getattr(self.owner, self.name)  # type: ignore[no-any-return]

    def __str__(self) -> str:
        return f"{self.owner.__name__}.{self.name}"


def _marked(owner: type, marks: Collection[str]) -> dict[str, Method]:
    return {
        name: Method(owner, name, OVERRIDABLE.get(qualified, ""))
        for base in reversed(owner.__mro__)
        for name in vars(base)
        if (qualified := f"{base.__name__}.{name}") in marks
    }


def overridable_in(owner: type) -> dict[str, Method]:
    return _marked(owner, OVERRIDABLE)


def helpers_in(owner: type) -> dict[str, Method]:
    return _marked(owner, HELPERS)


def offered_classes() -> list[type]:
    return [each for name in model.__all__ if isinstance(each := getattr(model, name), type)]


def patchable_classes() -> list[type]:
    return [each for each in offered_classes() if overridable_in(each)]


def introduced_by(owner: type) -> list[Method]:
    """Its public methods, without those that it inherits from another class that is offered."""
    parents = [each for each in owner.__mro__[1:] if each in offered_classes()]
    methods = (overridable_in(owner) | helpers_in(owner)).values()
    return [each for each in methods if not any(hasattr(parent, each.name) for parent in parents)]


def overridable_methods() -> list[Method]:
    return [each for owner in patchable_classes() for each in introduced_by(owner) if each.go_name]
