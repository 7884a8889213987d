"""CSI calls on the wire: their journal, their deadlines, and the faults that strike them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping

from attrs import define, field

from volsim_models.api.component import Component
from volsim_models.api.klog import go_duration
from volsim_models.api.specs import CsiSource
from volsim_models.core.causes.base import Cause, Causes, stamped
from volsim_models.core.causes.components import DriverDied
from volsim_models.core.causes.drivers import (
    CallerStopped,
    DriverError,
    DriverErrorAfterWork,
    DriverLock,
    DriverLockLost,
    DriverTimeout,
)
from volsim_models.core.errors import Failure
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
from volsim_models.csi.requests import Code, CreatedVolume, Method, Request

CSI_FAULTS = ("csi-error", "csi-timeout", "csi-late")
LATENESS = Spread(30 * SECOND, SECOND, 60 * SECOND, "timing")


class RpcError(Failure):
    """A gRPC status other than OK."""

    def __init__(self, code: str, description: str, *causes: Cause) -> None:
        self.code = code if isinstance(code, Code) else Code.spelt(code) or Code.UNKNOWN
        super().__init__(f"rpc error: code = {self.code} desc = {description}", *causes)
        self.description = description


@define(eq=False)
class Call:
    """One call to a driver. It is recorded on arrival, and its outcome is filled in later."""

    method: Method
    driver: str
    node: str
    volume: str  # as users know it
    request: Request
    pod: str = ""
    arrived: int = 0
    answered: int | None = None
    code: Code | None = None
    description: str = ""
    causes: Causes = ()
    publish_context: Mapping[str, str] = field(factory=dict)  # ControllerPublishVolume's response
    created: CreatedVolume | None = None  # CreateVolume's response
    needs_node_expansion: bool = False  # ControllerExpandVolume's response
    worked_at: int | None = None  # when it finished its work, if it did
    abandoned: Cause | None = None  # why and when its caller stopped waiting, if it did
    over: bool = False  # whether it was answered, or died with the driver
    done: Signal = field(factory=Signal)

    @property
    def subject(self) -> str:
        return f"{self.volume} of {self.pod}" if self.pod else self.volume

    @property
    def path(self) -> str:
        """The path that a node's call mounts or unmounts."""
        return self.request.target_path or self.request.staging_target_path

    @property
    def source(self) -> CsiSource:
        """The volume, as far as the request tells."""
        attributes = tuple(self.request.volume_context.items())
        return CsiSource(self.driver, self.request.volume_id, attributes=attributes)


Handler = Callable[[Call], Steps[None]]
LockOf = Callable[[Call], Hashable | None]


@define(eq=False)
class Injection:
    """What a driver is to do in place of its usual answer."""

    method: Method
    code: Code = Code.OK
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
        self.running: dict[Call, None] = {}
        self.arrived = Signal()
        self.observers: list[Callable[[Call], None]] = []  # told on arrival, and when it is over
        self.injections: list[Injection] = []
        self.injected: set[Method] = set()  # of the calls that have met one
        self.delays_over = 0  # of those that do not come again with each retry

    def announce(self, call: Call) -> None:
        """Tells the observers that a call has arrived, or is over."""
        if call.over:
            del self.running[call]
        else:
            self.running[call] = None
        for observer in self.observers:
            observer(call)

    def digest(self) -> Hashable:
        """What counts as a change here. A slow call that ends lets go of its lock."""
        return tuple(injection.times for injection in self.injections), self.delays_over

    def take_injection(self, call: Call) -> Injection | None:
        injection = next((each for each in self.injections if each.matches(call)), None)
        if injection:
            self.injected.add(call.method)
        if injection and injection.times is not None:
            injection.times -= 1
            if not injection.times:
                self.injections.remove(injection)
        return injection


class Server:
    """One life of a driver's gRPC endpoint. Its work goes on after a caller has given up."""

    def __init__(
        self, actor: Actor, journal: Journal, handler: Handler, lock_of: LockOf = lambda _: None
    ) -> None:
        """It refuses a call while another is running for which `lock_of` gives the same key."""
        self.actor, self._journal, self._handler, self._lock_of = actor, journal, handler, lock_of
        self._running: dict[Call, None] = {}
        self._wanting: dict[Hashable, dict[Call, None]] = defaultdict(dict)  # those, by their lock
        self._lock_holders: dict[Hashable, Call] = {}
        self._refused: set[str] = set()  # the paths of the calls that last met a lock

    def call(self, component: Component, call: Call, timeout: int) -> Steps[None]:
        """The caller's side: waits for the answer, and raises RpcError unless it is OK."""
        caller = component.actor
        call.arrived = caller.now
        self._journal.calls.append(call)
        self._running[call] = self._wanting[self._lock_of(call)][call] = None
        self.actor.record(call)
        self.actor.start(call.subject, self._serve(call, timeout))
        self._journal.announce(call)
        self._journal.arrived.fire()
        if not (yield Until(call.done, timeout)):
            cause = DriverTimeout(call.method, timeout // SECOND, call.volume).at(caller.now)
            call.abandoned = cause
            raise RpcError(Code.DEADLINE_EXCEEDED, "context deadline exceeded", cause)
        if call.code is None:
            raise RpcError(Code.UNAVAILABLE, component.release.says(Phrase.HUNG_UP), *call.causes)
        yield Pause(f"{call.method}.answer")
        if call.code is not Code.OK:
            raise RpcError(call.code, call.description, *call.causes)

    def hang_up(self) -> None:
        """The kubelet has died, and no longer waits for its calls."""
        now = self.actor.now
        for call in self._running:
            if not call.abandoned:
                elapsed = go_duration(round(now - call.arrived, -2) or now - call.arrived)
                call.abandoned = CallerStopped(call.method, elapsed).at(now)

    def stop(self) -> None:
        self.actor.stop()
        for call in self._running:
            call.causes = (DriverDied(call.method).at(self.actor.now),)
            self._finish(call)

    def _finish(self, call: Call) -> None:
        call.over = True
        self._journal.announce(call)
        call.done.fire()

    def _serve(self, call: Call, timeout: int) -> Steps[None]:
        try:
            self._check_lock(call)
            yield from self._perform(call, timeout)
            call.code = Code.OK
        except Failure as error:
            if isinstance(error, RpcError):
                call.code, call.description = error.code, error.description
            else:
                call.code, call.description = Code.INTERNAL, error.message
            causes = error.causes or (DriverError(call.method, call.code, call.volume),)
            call.causes = stamped(causes, self.actor.now)
        call.answered = self.actor.now
        del self._running[call], self._wanting[self._lock_of(call)][call]
        self._finish(call)

    def _check_lock(self, call: Call) -> None:
        """Of calls that arrive in one instant, the one that was refused last time wins.

        On a real node chance decides, so neither of two retries in step loses for ever.
        """
        if (lock := self._lock_of(call)) is None:
            return
        handle = call.request.volume_id
        holder = self._lock_holders.get(lock)
        if holder is None or holder.over:
            rivals = list(self._wanting[lock])
            holder = next((each for each in rivals if each.path in self._refused), rivals[0])
            self._lock_holders[lock] = holder
            self._refused.discard(holder.path)
        if holder is not call:
            self._refused.add(call.path)
            refusal = DriverLockLost if holder.arrived == call.arrived else DriverLock
            cause = refusal(call.volume, holder.method).at(holder.arrived)
            raise RpcError(Code.ABORTED, f"another call for {handle} is running", cause)

    def _perform(self, call: Call, timeout: int) -> Steps[None]:
        injection = self._journal.take_injection(call) or self._fault(call, timeout)
        yield Pause(call.method.value, Spread(5, 5, timeout // 2))
        if injection and injection.delay:
            repeats = injection.used and injection.times is None
            injection.used = True
            yield Sleep(injection.delay, Purpose.REPEAT if repeats else Purpose.DEADLINE)
            self._journal.delays_over += not repeats
        if not injection or injection.effect:
            yield from self._handler(call)
            call.worked_at = self.actor.now
        if injection and injection.code is not Code.OK:
            failure = DriverErrorAfterWork if injection.effect else DriverError
            cause = failure(call.method, injection.code, call.volume)
            raise RpcError(injection.code, injection.description, cause)

    def _fault(self, call: Call, timeout: int) -> Injection | None:
        match self.actor.choose_fault(call.subject, f"{call.method}.fault", CSI_FAULTS):
            case "csi-error":
                return Injection(call.method, Code.INTERNAL, effect=False)
            case "csi-timeout":
                late = "context deadline exceeded"
                return Injection(call.method, Code.DEADLINE_EXCEEDED, description=late)
            case "csi-late":
                lateness = self.actor.choose(call.subject, f"{call.method}.lateness", LATENESS)
                return Injection(call.method, delay=timeout + lateness)
        return None
