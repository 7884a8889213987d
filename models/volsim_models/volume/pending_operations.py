"""nestedpendingoperations: one operation at a time for each key, and back-off after a failure."""

from collections.abc import Callable
from typing import NamedTuple

from attrs import define

from volsim_models.api.component import Component
from volsim_models.api.klog import go_duration, go_time, quote
from volsim_models.core.causes.drivers import DriverLockLost
from volsim_models.core.causes.volume_manager import (
    OperationInFlight,
    OtherOperation,
    RetryInFlight,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import NodeVolumeGoal, PodVolumeGoal
from volsim_models.core.lifecycles import OPERATION, Machine
from volsim_models.core.protocol import MILLISECOND, MINUTE, SECOND, Pause, Purpose, Steps
from volsim_models.core.records import FailedAttempt, OperationStarted, OperationSucceeded
from volsim_models.core.releases import Change

FIRST_BACKOFF = 500 * MILLISECOND
LONGEST_BACKOFF = 2 * MINUTE + 2 * SECOND


class OperationKey(NamedTuple):
    """An empty pod or node matches any."""

    volume: str
    pod: str = ""
    node: str = ""

    def __str__(self) -> str:
        return f"{{volumeName:{self.volume} podName:{self.pod} nodeName:{self.node}}}"


class Operation(NamedTuple):
    name: str  # as upstream's functions have it: MountVolume
    key: OperationKey
    goal: PodVolumeGoal | NodeVolumeGoal
    subject: str  # for the labels of its choices
    body: Callable[[], Steps[None]]
    is_remount: bool = False


@define(eq=False)
class _Record:
    operation: Operation
    backoff_name: str  # upstream leaves it stale when a different operation follows a lapsed delay
    machine: Machine
    delay: int = 0
    not_before: int = -1

    @property
    def running(self) -> bool:
        return self.machine.state == "running"


class PendingOperations:
    """nestedpendingoperations, in both the kubelet and the attach/detach controller."""

    def __init__(self, component: Component, look_again: Callable[[str], None]) -> None:
        """`look_again` is told of a volume whenever one of its operations or back-offs ends."""
        self._component, self._look_again = component, look_again
        self._records: dict[str, list[_Record]] = {}
        self.exclusive: dict[str, Operation] = {}  # by volume: a running one with no pod or node

    @overridable("IsOperationPending")
    def is_operation_pending(self, key: OperationKey) -> bool:
        record = self._find(key)
        return bool(record and record.running)

    @overridable("IsOperationSafeToRetry")
    def is_safe_to_retry(self, key: OperationKey, name: str) -> bool:
        record = self._find(key)
        return not record or not self._refuses(record, name)

    @overridable("isOperationExists")
    def excludes(self, one: OperationKey, other: OperationKey) -> bool:
        """Whether two operations on one volume keep each other out. Keys have `pod` and `node`."""
        same_pod = not one.pod or not other.pod or one.pod == other.pod
        return same_pod and (not one.node or not other.node or one.node == other.node)

    def run(self, operation: Operation) -> bool:
        """Run. Nothing queues: a refused operation is simply not started."""
        actor, waits = self._component.actor, self._component.waits
        record = self._find(operation.key)
        if record is None:
            machine = Machine(actor, OPERATION, operation.subject)
            record = _Record(operation, operation.name, machine)
            self._records.setdefault(operation.key.volume, []).append(record)
        elif self._refuses(record, operation.name):
            if (other := record.operation).goal != operation.goal:
                cause = OtherOperation(operation.name, other.name, other.subject, other.goal)
                waits.block(operation.goal, (cause,))
            return False
        elif actor.now <= record.not_before:
            record.backoff_name, record.delay = operation.name, 0
        record.operation = operation
        if not (operation.key.pod or operation.key.node):
            self.exclusive[operation.key.volume] = operation
        if actor.recording:
            name, subject = operation.name, operation.subject
            actor.record(OperationStarted(name, subject, operation.is_remount, operation.goal))
        record.machine.fire("started")
        in_flight = OperationInFlight(operation.name, operation.goal.volume)
        if failure := waits.last_failure(operation.goal):
            in_flight = RetryInFlight(operation.name, operation.goal.volume).after(failure)
        waits.block(operation.goal, (in_flight.at(actor.now),))
        actor.start(operation.subject, self._perform(record))
        return True

    def _refuses(self, record: _Record, name: str) -> bool:
        backing_off = self._component.actor.now <= record.not_before
        return record.running or (backing_off and record.backoff_name == name)

    def _find(self, key: OperationKey) -> _Record | None:
        """A running match, else an exact one, else the first."""
        found = None
        for record in self._records.get(key.volume, ()):
            if self.excludes(record.operation.key, key):
                if record.running:
                    return record
                if found is None or record.operation.key == key:
                    found = record
        return found

    def _perform(self, record: _Record) -> Steps[None]:
        operation, volume = record.operation, record.operation.key.volume
        yield Pause(f"{operation.name}.start")
        try:
            yield from operation.body()
        except Failure as error:
            self._back_off(record, error)
            return
        yield Pause(f"{operation.name}.complete")
        record.machine.fire("succeeded")
        self.exclusive.pop(volume, None)
        if self._component.actor.recording:
            self._component.actor.record(OperationSucceeded(operation.name, operation.goal))
        self._records[volume].remove(record)
        if not self._records[volume]:
            del self._records[volume]
        self._component.waits.clear(operation.goal)
        self._look_again(volume)

    def _back_off(self, record: _Record, error: Failure) -> None:
        component, operation = self._component, record.operation
        actor, volume = component.actor, operation.key.volume
        record.machine.fire("failed")
        self.exclusive.pop(volume, None)
        record.delay = min(2 * record.delay or FIRST_BACKOFF, LONGEST_BACKOFF)
        record.not_before = actor.now + record.delay
        # Losing a driver's lock by chance hides nothing of why the attempts before have failed.
        by_chance = any(isinstance(cause, DriverLockLost) for cause in error.causes)
        earlier = component.waits.last_failure(operation.goal) if by_chance else ()
        component.waits.fail(operation.goal, earlier or error.causes)
        self._look_again(volume)
        actor.after(record.delay, lambda: self._look_again(volume), Purpose.RETRY)
        if actor.recording:
            actor.record(FailedAttempt(operation.name, operation.goal, error.causes))
            text = error if Change.ERRORS_UNQUOTED in component.release else quote(error)
            component.log.error(
                f'Operation for "{operation.key}" failed. No retries permitted until '
                f"{go_time(record.not_before)} (durationBeforeRetry {go_duration(record.delay)}). "
                f"Error: {text}",
                error.causes,
            )
