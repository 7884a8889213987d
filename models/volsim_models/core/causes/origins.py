"""Who made a mount. Each mount keeps one of these, and its copies share it."""

from typing import ClassVar, Protocol

from volsim_models.core.causes.base import Cause, Link, on_node
from volsim_models.core.causes.kernel import MOUNTS


class DriverCall(Protocol):
    """A CSI call, as far as a mount needs to remember it."""

    @property
    def method(self) -> str: ...

    @property
    def volume(self) -> str: ...

    @property
    def path(self) -> str: ...

    @property
    def abandoned(self) -> Cause | None:
        """Why its caller stopped waiting, if it has."""


class Origin(Link):
    kind = "mounted"
    serves_node: ClassVar[bool] = False  # whether it must go with the node's last use of a volume


class MountedAsRoot(Origin):
    sentence = "it was mounted as the root"


class MountedByHand(Origin):
    sentence = "it was mounted by hand"


class Automounted(Origin):
    sentence = "it was mounted by the kernel, as the server has another filesystem there"


class MountedByCall(Origin):
    sentence = "it was mounted by {call.method}"
    serves_node = True
    call: DriverCall

    def _identity(self) -> tuple[object, ...]:
        return type(self), self.origin, self.call.method, self.call.path


class BoundByCall(MountedByCall):
    sentence = "it was bound by {call.method}"


class BoundByDriver(Origin):
    sentence = "it was bound by the driver"


class RemountedByFuse(Origin):
    sentence = "it was mounted again by a FUSE daemon that restarted after its last use"
    serves_node = True


class ReboundByFuse(Origin):
    sentence = "it was bound over a dead mount when the FUSE daemon restarted"


class ReboundAfterTimeout(Origin):
    sentence = "the driver took a live mount for dead when its `stat` timed out, and bound over it"


class MountedByKubelet(Origin):
    sentence = "it was mounted by the kubelet"


class MountedForNode(Origin):
    sentence = "it was mounted by the kubelet for all of the node's pods"
    serves_node = True


class BoundByKubelet(Origin):
    sentence = "it was bound by the kubelet"


class BoundForSubPath(Origin):
    sentence = "it was bound for a subPath"


class BoundBeforeAutomount(Origin):
    kind = "automount-stacked"
    sentence = "the kubelet bound the subPath before its automount had been triggered"
    explains = True
    check = on_node(MOUNTS, "the subPath is listed twice, with two sources")


class BoundByRuntime(Origin):
    sentence = "it was bound into {container} by the runtime"
    container: str
    uid: str  # of that container's pod


class BoundForTerminationLog(BoundByRuntime):
    sentence = "it was bound into {container} by the runtime, for its termination message"
