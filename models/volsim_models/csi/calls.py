"""CSI calls on the wire: their journal, their deadlines, and the faults that strike them."""

from collections.abc import Callable

from attrs import define, field

from volsim_models.api.component import Component
from volsim_models.core.errors import Cause, Causes, Failure
from volsim_models.core.protocol import (
    SECOND,
    Actor,
    Pause,
    Purpose,
    Signal,
    Sleep,
    Spread,
    Steps,
    Until,
)
from volsim_models.core.releases import Phrase

METHODS = (
    "ControllerPublishVolume",
    "NodeStageVolume",
    "NodePublishVolume",
    "NodeUnpublishVolume",
    "NodeUnstageVolume",
    "ControllerUnpublishVolume",
)
CSI_FAULTS = ("csi-error", "csi-timeout", "csi-late")
# isFinalError: after one of these, the work may still be going on.
OPEN_ENDED = ("Canceled", "DeadlineExceeded", "Unavailable", "ResourceExhausted", "Aborted")
CODES = (
    *OPEN_ENDED,
    *("OK", "Unknown", "InvalidArgument", "NotFound", "AlreadyExists", "PermissionDenied"),
    *("FailedPrecondition", "OutOfRange", "Unimplemented", "Internal", "DataLoss"),
    "Unauthenticated",
)
LATENESS = Spread(30 * SECOND, SECOND, 60 * SECOND, "timing")


class RpcError(Failure):
    def __init__(self, code: str, description: str, *causes: Cause) -> None:
        super().__init__(f"rpc error: code = {code} desc = {description}", *causes)
        self.code, self.description = code, description


@define(eq=False)
class Call:
    method: str
    node: str
    volume: str
    path: str = ""
    pod: str = ""
    handle: str = ""
    store: str = ""  # the volume's unique name
    inline: bool = False
    arrived: int = 0
    answered: int | None = None
    code: str | None = None
    description: str = ""
    causes: Causes = ()
    worked_at: int | None = None  # when it finished its work, if it did
    abandoned_at: int | None = None  # when its caller gave up, if it did
    over: bool = False  # whether it was answered, or died with the driver
    done: Signal = field(factory=Signal)

    @property
    def subject(self) -> str:
        return f"{self.volume} of {self.pod}" if self.pod else self.volume


@define(eq=False)
class Injection:
    method: str
    code: str = "OK"
    delay: int = 0
    effect: bool = True
    times: int | None = None
    node: str = ""
    volume: str = ""
    description: str = "injected fault"
    used: bool = False

    def matches(self, call: Call) -> bool:
        here = self.node in ("", call.node) and self.volume in ("", call.volume)
        return here and self.method == call.method


class Journal:
    """Every call that has reached a driver, and the injections that wait for more."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.arrived = Signal()
        self.observers: list[Callable[[Call], None]] = []  # told on arrival, and when it is over
        self.injections: list[Injection] = []
        self.delays_over = 0  # of those that do not come again with each retry

    def announce(self, call: Call) -> None:
        for observer in self.observers:
            observer(call)

    def take_injection(self, call: Call) -> Injection | None:
        injection = next((each for each in self.injections if each.matches(call)), None)
        if injection and injection.times is not None:
            injection.times -= 1
            if not injection.times:
                self.injections.remove(injection)
        return injection


class Server:
    """One life of a driver's gRPC endpoint. Its work goes on after a caller has given up."""

    def __init__(self, actor: Actor, journal: Journal, locks: bool = False) -> None:
        self.actor, self._journal, self._locks = actor, journal, locks
        self._running: dict[Call, None] = {}

    def call(
        self, component: Component, call: Call, work: Callable[[], Steps[None]], timeout: int
    ) -> Steps[None]:
        caller = component.actor
        call.arrived = caller.now
        self._journal.calls.append(call)
        self._running[call] = None
        self.actor.record(call)
        self.actor.start(call.subject, self._serve(call, work, timeout))
        self._journal.announce(call)
        self._journal.arrived.fire()
        if not (yield Until(call.done, timeout)):
            call.abandoned_at = caller.now
            text = f"the driver does not answer {call.method} within {timeout // SECOND} s"
            cause = Cause(text, "driver-timeout", ("volume", call.volume), ("answer", call.volume))
            raise RpcError("DeadlineExceeded", "context deadline exceeded", cause)
        if call.code is None:
            cause = Cause(f"the driver died during {call.method}", "driver-down")
            raise RpcError("Unavailable", component.release.says(Phrase.HUNG_UP), cause)
        yield Pause(f"{call.method}.answer")
        if call.code != "OK":
            raise RpcError(call.code, call.description, *call.causes)

    def hang_up(self) -> None:
        """The caller has died."""
        for call in self._running:
            if call.abandoned_at is None:
                call.abandoned_at = self.actor.now

    def stop(self) -> None:
        self.actor.stop()
        for call in self._running:
            self._finish(call)

    def _finish(self, call: Call) -> None:
        call.over = True
        self._journal.announce(call)
        call.done.fire()

    def _serve(self, call: Call, work: Callable[[], Steps[None]], timeout: int) -> Steps[None]:
        try:
            self._check_lock(call)
            yield from self._perform(call, work, timeout)
            call.code = "OK"
        except Failure as error:
            rpc = isinstance(error, RpcError) and error
            call.code = rpc.code if rpc else "Internal"
            call.description = rpc.description if rpc else error.message
            call.causes = error.causes
        call.answered = self.actor.now
        del self._running[call]
        self._finish(call)

    def _check_lock(self, call: Call) -> None:
        if not self._locks:
            return
        first = next(other for other in self._running if other.handle == call.handle)
        if first is not call:
            text = f"the driver's lock on {call.volume} is held by an earlier {first.method}"
            cause = Cause(text, "driver-lock", ("volume", call.volume), ("answer", call.volume))
            raise RpcError("Aborted", f"another call for {call.handle} is running", cause)

    def _perform(self, call: Call, work: Callable[[], Steps[None]], timeout: int) -> Steps[None]:
        injection = self._journal.take_injection(call) or self._fault(call, timeout)
        yield Pause(call.method, Spread(5, 5, timeout // 2))
        if injection and injection.delay:
            repeats = injection.used and injection.times is None
            injection.used = True
            yield Sleep(injection.delay, Purpose.REPEAT if repeats else Purpose.DEADLINE)
            self._journal.delays_over += not repeats
        if not injection or injection.effect:
            yield from work()
            call.worked_at = self.actor.now
        if injection and injection.code != "OK":
            did = "does its work but " if injection.effect else ""
            text = f"the driver {did}answers {call.method} with {injection.code}"
            cause = Cause(text, "driver-error", ("volume", call.volume))
            raise RpcError(injection.code, injection.description, cause)

    def _fault(self, call: Call, timeout: int) -> Injection | None:
        match self.actor.choose_fault(call.subject, f"{call.method}.fault", CSI_FAULTS):
            case "csi-error":
                return Injection(call.method, "Internal", effect=False)
            case "csi-timeout":
                late = "context deadline exceeded"
                return Injection(call.method, "DeadlineExceeded", description=late)
            case "csi-late":
                lateness = self.actor.choose(call.subject, f"{call.method}.lateness", LATENESS)
                return Injection(call.method, delay=timeout + lateness)
        return None
