"""What a generated workload consists of. In each field, the default is the simplest value."""

from collections.abc import Iterator
from typing import Any, TypeVar

from attrs import NOTHING, evolve, fields, frozen

from volsim_models.core.releases import Change

T = TypeVar("T")

CSI_DISKS = (
    *("disk", "locking-disk", "single-pod-disk", "xfs-disk", "raw-disk"),
    *("rbd-disk", "pd-disk", "many-readers-disk"),
)
CSI_SHARES = ("network", "unstaged", "fuse", "juicefs", "attached-share")
ATTACHED = (*CSI_DISKS, "attached-share")
OTHER_PERSISTENT = ("nfs", "gce-pd", "local")
IN_POD = ("secret", "config-map", "projected", "empty-dir", "inline-csi")

ACTIONS = (
    *("delete", "create", "force-delete", "replace", "move", "kill", "drain", "update", "none"),
    *("resize", "resize-unused", "reclaim"),
)
EXPANSIONS = ("online", "offline", "controller", "node")
# What a driver does with a call.
INJECTIONS = ("fails", "times-out", "fails-after-work", "is-slow", "outlasts", "does-nothing")
REFUSALS = ("is-refused", "is-out-of-range")  # codes after which a resize is not simply retried
# The other answers after which a call may be going on, though only with the first it is.
OPEN_ENDS = ("hangs-up", "is-aborted", "times-out-idle", "is-exhausted")
OUTAGES = ("kubelet", "controller-manager", "node", "network", "driver", "attacher", "storage")
MISHAPS = (
    *("fuse", "out-of-service", "holder", "unmounted", "detached", "claim-deleted", "slow"),
    *("object-missing", "attachment-deleted", "volume-data-damaged"),
    *("device-gone", "device-held", "disk-full", "filesystem-failed"),
    *("node-deleted", "attach-no-longer-required", "driver-object-changed", "volume-removed"),
)
# Outages of the parts that only some volumes or actions need.
SERVER_OUTAGES = ("server", "export", "dns", "credentials")
SIDECAR_OUTAGES = ("registrar", "provisioner", "resizer")
PLAIN_DISK = "disk.example.com"
DRIVER_OBJECT_CHANGES = {
    "attach-no-longer-required": {"attachRequired": False},
    "driver-object-changed": {"podInfoOnMount": True},
}
STAGES = ("attach", "stage", "publish")


@frozen
class Mount:
    volume: int = 0
    container: int = 0
    sub_path: str = ""
    read_only: bool = False
    has_read_only_source: bool = False  # whether the pod's volume says readOnly too
    is_named_again: bool = False  # whether the pod has a second volume for the same claim


@frozen
class App:
    """A pod, a Job, or a workload with one replica."""

    mounts: tuple[Mount, ...] = (Mount(),)
    owner: str = "Pod"
    node: int = 0  # of a bare pod
    ignores_sigterm: bool = False
    has_fs_group: bool = False
    has_init_container: bool = False
    never_restarts: bool = False  # of a bare pod


@frozen
class Scene:
    """One thing that is done to an app, and what goes wrong meanwhile."""

    app: int = 0
    action: str = "delete"
    trouble: str = "none"
    stage: str = "attach"  # whose CSI call the trouble and the reversal are timed by
    at_undoing: bool = False  # for an action that brings about both, which of the stage's calls
    begins_at_call: bool = False  # whether the trouble waits for that call
    is_reversed: bool = False  # whether the pod is deleted, or comes back, at that call
    length: int = 0  # of the trouble, from 0 to 4
    rest: int = 0  # how long it is until the next scene, from 0 to 2
    also: str = "none"  # an injection or an outage, which begins before the trouble
    code: str = ""  # with which an injected trouble answers, in place of its own


@frozen
class Workload:
    volumes: tuple[str, ...] = ("disk",)
    apps: tuple[App, ...] = (App(),)
    scenes: tuple[Scene, ...] = ()
    nodes: int = 1
    uptime_hours: int = 0  # before the first scene
    has_similar_names: bool = False  # such as pv-1 and pv-10
    has_late_claims: bool = False  # which are created only after the first pods
    is_provisioned: bool = False  # whether a provisioner makes the volumes of CSI drivers
    keeps_running: bool = False  # or else everything is deleted at the end
    driver: str = ""  # a name for the first volume's CSI driver, in place of the usual one
    expansion: str = "online"  # how the plain drivers resize a provisioned volume
    has_selinux: bool = False  # whether each app mounts with a level of its own
    needs: Change | None = None  # without which it is unsafe by design, and is not run

    def node_name(self, index: int) -> str:
        return f"node-{self._number(index % self.nodes)}"

    def volume_name(self, index: int) -> str:
        """Gives the name of its PV."""
        if self.provisions(index):
            return f"pvc-{self.claim_name(index)}"
        return f"pv-{self._number(index)}"

    def provisions(self, index: int) -> bool:
        return self.is_provisioned and self.volumes[index] in (*CSI_DISKS, *CSI_SHARES)

    def claim_name(self, index: int) -> str:
        """Gives the name of its claim, which is its name in a pod too."""
        return f"data-{self._number(index)}" if index else "data"

    def app_name(self, index: int) -> str:
        return "a" * (index + 1) if self.has_similar_names else "abcdefgh"[index]

    def _number(self, index: int) -> int:
        return 10**index if self.has_similar_names else index + 1


def simpler(workload: Workload) -> Iterator[Workload]:
    """Yields workloads that lack one part of this one, or have one field at its default."""
    for scenes in _without_one(workload.scenes):
        yield evolve(workload, scenes=scenes)
    last = len(workload.apps) - 1
    if last and all(scene.app != last for scene in workload.scenes):
        yield evolve(workload, apps=workload.apps[:last])
    for index, app in enumerate(workload.apps):
        fewer = (evolve(app, mounts=mounts) for mounts in _without_one(app.mounts) if mounts)
        plainer = (evolve(app, mounts=mounts) for mounts in _with_one_reset(app.mounts))
        for other in (*fewer, *plainer):
            yield evolve(workload, apps=replaced(workload.apps, index, other))
    yield from (evolve(workload, apps=each) for each in _with_one_reset(workload.apps))
    yield from (evolve(workload, scenes=each) for each in _with_one_reset(workload.scenes))
    for index, kind in enumerate(workload.volumes):
        if kind != "disk":
            yield evolve(workload, volumes=replaced(workload.volumes, index, "disk"))
    yield from _resets(workload)


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def _without_one(items: tuple[T, ...]) -> Iterator[tuple[T, ...]]:
    return ((*items[:index], *items[index + 1 :]) for index in reversed(range(len(items))))


def _with_one_reset(items: tuple[T, ...]) -> Iterator[tuple[T, ...]]:
    for index, item in enumerate(items):
        yield from (replaced(items, index, other) for other in _resets(item))


def _resets(item: Any) -> Iterator[Any]:
    """Yields it with one of its single values at the default."""
    for field in fields(type(item)):
        value = getattr(item, field.name)
        if field.default not in (NOTHING, value) and not isinstance(value, tuple):
            yield evolve(item, **{field.name: field.default})
