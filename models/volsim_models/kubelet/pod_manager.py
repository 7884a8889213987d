"""The pod manager: the pods that the API server has given this kubelet."""

from collections.abc import Callable
from typing import Protocol

from volsim_models.api.objects import Pod, PodStatus
from volsim_models.core.causes.base import Causes


class PodManager:
    def __init__(self) -> None:
        self.by_uid: dict[str, Pod] = {}
        self.ready = False  # sourcesReady: whether the API server's first list has arrived
        self.listeners: list[Callable[[str], None]] = []

    def touch(self, uid: str) -> None:
        """Something about this pod has changed: its object, its status or its worker's state."""
        for listener in self.listeners:
            listener(uid)


class PodStates(Protocol):
    """What the pod workers tell the rest of the kubelet."""

    def should_containers_be_terminating(self, pod: Pod) -> bool:
        """If so, no more volumes are added for it."""

    def should_runtime_be_removed(self, uid: str) -> bool:
        """If so, its volumes may go."""

    def could_have_running_containers(self, uid: str) -> bool:
        """If so, its phase in the API may not be a terminal one yet."""

    def why_not_deleted(self, pod: Pod, status: PodStatus) -> list[Causes]:
        """canBeDeleted, with reasons: none if the deleted pod's object may go."""
