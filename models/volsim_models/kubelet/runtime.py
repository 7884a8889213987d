"""The container runtime. Each container gets a mount namespace of its own."""

from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from attrs import define, field

from volsim_models.api.klog import quote
from volsim_models.api.objects import Pod
from volsim_models.api.specs import Container, Source
from volsim_models.core import layout
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.devices import NotADevice
from volsim_models.core.causes.origins import BoundByRuntime, BoundForTerminationLog
from volsim_models.core.causes.pods import MountsMultiply, RuntimeCannotBind, RuntimeCannotStat
from volsim_models.core.causes.registration import MountNotShared
from volsim_models.core.causes.symptoms import MountsStacked
from volsim_models.core.errors import Failure, RunawayError
from volsim_models.core.protocol import SECOND, Actor, Pause, Signal, Spread, Steps, Until
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.files import patiently
from volsim_models.linux.inodes import DIRECTORY, Inode, Kind
from volsim_models.linux.kernel import Kernel
from volsim_models.linux.mounts import Place
from volsim_models.linux.permissions import ROOTS_FOLDER, User
from volsim_models.linux.process import Process
from volsim_models.linux.propagation import Propagation

SANDBOX = Spread(100, 100, 3 * SECOND)
CONTAINER = Spread(50, 50, 3 * SECOND)
LOST_SANDBOX = Spread(0, 0, 30 * SECOND)  # its network is torn down once that plugin is up again
SHORT_RUN = SECOND  # how long a container that does not idle runs
MOST_STACKED = 40  # mounts at one path; a real node goes on doubling them up to fs.mount-max
KILLED, START_FAILED, LOST = 137, 128, 255
_TASKS = "/run/containerd/io.containerd.runtime.v2.task/k8s.io"
_PROPAGATIONS: dict[str, Propagation] = {"HostToContainer": "slave", "Bidirectional": "shared"}


class ContainerMount(NamedTuple):
    volume: str  # empty for the termination log
    source: str
    target: str
    read_only: bool
    propagation: str
    volume_source: Source | None = None
    volume_path: str = ""  # where the whole volume is, which differs from `source` for a subPath


class ContainerDevice(NamedTuple):
    """A raw block volume. The container gets a device node of its own, and no mount."""

    volume: str
    source: str
    target: str


class ContainerState(NamedTuple):
    """The newest of the containers that have borne one name."""

    attempt: int
    running: bool = True
    exit_code: int = 0
    finished_at: int = 0
    why: Causes = ()  # it exited, if that is known

    @property
    def reason(self) -> str:
        return {0: "Completed", START_FAILED: "StartError", LOST: "Unknown"}.get(
            self.exit_code, "Error"
        )


class RuntimeStatus(NamedTuple):
    sandbox: bool
    containers: dict[str, ContainerState]

    @property
    def running(self) -> bool:
        return any(state.running for state in self.containers.values())


NOTHING = RuntimeStatus(False, {})


@define
class RunningContainer:
    spec: Container
    mounts: list[ContainerMount]
    processes: list[Process]  # its first process, then those that joined it
    terminated: Signal = field(factory=Signal)  # by SIGTERM
    devices: dict[ContainerDevice, Inode] = field(factory=dict)  # and the host's node of each


@define
class RuntimePod:
    pod: Pod
    status: RuntimeStatus = NOTHING
    running: dict[str, RunningContainer] = field(factory=dict)
    has_lost_sandbox: bool = False  # with the power, and the kubelet has yet to stop it
    has_lost_containers: bool = False  # likewise, and it has had no sandbox since


class Runtime:
    def __init__(self, actor: Actor, kernel: Kernel) -> None:
        self.pods: dict[str, RuntimePod] = {}
        self.observers: list[Callable[[RuntimePod, RunningContainer], None]] = []  # of each start
        self.made_sources: set[Inode] = set()  # the empty folders that stand for missing ones
        self._listeners: list[Callable[[str], None]] = []
        self._actor, self.kernel = actor, kernel
        self._starting: dict[Process, None] = {}

    def subscribe(self, listener: Callable[[str], None]) -> None:
        """Tell the kubelet the UID of each pod that changes."""
        self._listeners.append(listener)

    def hang_up(self) -> None:
        """The kubelet has died, and its calls are cancelled."""
        self._listeners.clear()
        while self._starting:
            self._starting.popitem()[0].exit()

    def lose_power(self) -> None:
        """Its records are on disk, and say no more than that each container has gone."""
        for uid, entry in self.pods.items():
            for name in list(entry.running):
                self.end(uid, name, LOST)
            entry.has_lost_sandbox |= entry.status.sandbox
            if entry.status.sandbox and entry.status.containers:
                entry.has_lost_containers = True
            self._set_sandbox(entry, False)

    def digest(self) -> Hashable:
        """What counts as a change here, for telling when a run has come to rest."""
        return tuple((uid, *entry.running) for uid, entry in self.pods.items())

    def get_pod_status(self, uid: str) -> RuntimeStatus:
        return self.pods[uid].status if uid in self.pods else NOTHING

    def run_pod_sandbox(self, pod: Pod) -> Steps[None]:
        yield Pause("RunPodSandbox", SANDBOX)
        entry = self.pods.setdefault(pod.uid, RuntimePod(pod))
        entry.has_lost_containers = False
        self._set_sandbox(entry, True)

    def stop_pod_sandbox(self, uid: str) -> Steps[None]:
        if self.get_pod_status(uid).sandbox:
            yield Pause("StopPodSandbox", CONTAINER)
            if entry := self.pods.get(uid):
                for name in list(entry.running):
                    self.end(uid, name, KILLED)
                self._set_sandbox(entry, False)
        elif (entry := self.pods.get(uid)) and entry.has_lost_sandbox:
            yield Pause("StopPodSandbox", LOST_SANDBOX)
        if entry := self.pods.get(uid):
            entry.has_lost_sandbox = False

    def remove_containers(self, uid: str, names: Collection[str]) -> None:
        entry = self.pods[uid]
        kept = {name: each for name, each in entry.status.containers.items() if name not in names}
        self._set_status(entry, entry.status.sandbox, kept)

    def remove_pod(self, uid: str) -> None:
        self.pods.pop(uid, None)

    def container_id(self, pod: Pod, name: str) -> str:
        return sha256(f"{pod.uid}/{name}/{self._actor.now}".encode()).hexdigest()

    def create_container(
        self, pod: Pod, name: str, mounts: list[ContainerMount], devices: list[ContainerDevice]
    ) -> Steps[None]:
        """CreateContainer. A source that is missing is made, as a directory."""
        yield Pause("CreateContainer")
        host = self.kernel.init
        for mount in mounts:
            try:
                if not (yield from patiently(files.exists, host, mount.source)):
                    files.mkdir_all(host, mount.source)
                    self.made_sources.add(made := host.resolve(mount.source).inode)
                    made.owner = made.owner or ROOTS_FOLDER
                if mount.propagation in _PROPAGATIONS:
                    self._check_propagation(pod, name, mount)
            except SyscallError as error:
                raise error.within(
                    f'failed to generate container "{self.container_id(pod, name)}" spec: '
                    f"failed to generate spec: failed to stat {quote(mount.source)}",
                    RuntimeCannotStat(mount.source),
                ) from None
        for device in devices:
            if not self._device_node(device):
                raise Failure(
                    f'failed to generate container "{self.container_id(pod, name)}" spec: '
                    "failed to generate spec: not a device node",
                    NotADevice(self.kernel.init.stat(device.source, follow=False).inode.data),
                )

    def start_container(
        self,
        pod: Pod,
        container: Container,
        mounts: list[ContainerMount],
        exits: bool,
        devices: list[ContainerDevice],
        level: str,
    ) -> Steps[None]:
        """StartContainer: a new root, and a recursive bind of each source into it."""
        yield Pause("StartContainer", CONTAINER)
        entry, name = self._with_sandbox(pod), container.name
        before = entry.status.containers.get(name)
        attempt = before.attempt + 1 if before else 0
        owner = f'container "{name}" of pod {pod.name}'
        namespace = self.kernel.new_namespace(owner, self.kernel.new_filesystem("overlay"))
        process = Process(self.kernel, f"{pod.name}/{name}", namespace)
        if any(each.propagation == "Bidirectional" for each in mounts):
            self._check_stacks(owner)
        self._starting[process] = None
        try:
            for mount in sorted(mounts, key=lambda each: each.target.rstrip("/").count("/")):
                yield from self._bind_into(process, mount, pod, name)
            self._with_sandbox(pod)  # which may have been stopped while slow storage was bound
        except Failure as error:
            del self._starting[process]
            process.exit()
            failed = ContainerState(attempt, False, START_FAILED, self._actor.now, error.causes)
            self._set_state(entry, name, failed)
            raise
        del self._starting[process]
        volumes = [each for each in mounts if each.volume]
        entry.running[name] = RunningContainer(container, volumes, [process])
        for device in devices:
            if node := self._device_node(device):
                entry.running[name].devices[device] = node
                with suppress(SyscallError):
                    files.mkdir_all(process, layout.parent(device.target))
                    process.create(device.target, Kind.BLOCK_DEVICE)
        process.user, process.level = (
            User(container.security.user, container.security.groups),
            level,
        )
        self._set_state(entry, name, ContainerState(attempt))
        for observer in self.observers:
            observer(entry, entry.running[name])
        if exits:
            timer = self._actor.after(SHORT_RUN, lambda: self.end(pod.uid, name, 0))
            process.exited.listeners.append(timer.cancel)

    def stop_container(self, uid: str, name: str, grace: int) -> Steps[None]:
        """StopContainer. One with a command ignores SIGTERM, and is killed when `grace` is up."""
        if running := self.running(uid, name):
            process = running.processes[0]
            running.terminated.fire()
            if not running.spec.command:
                delay = self._actor.choose(uid, "SIGTERM", CONTAINER)
                timer = self._actor.after(delay, lambda: self.end(uid, name, 0))
                process.exited.listeners.append(timer.cancel)
            if not (yield Until(process.exited, grace)):  # which ends with its caller
                self.end(uid, name, KILLED)

    def running(self, uid: str, name: str) -> RunningContainer | None:
        return self.pods[uid].running.get(name) if uid in self.pods else None

    def end(self, uid: str, name: str, exit_code: int, why: Causes = ()) -> None:
        """The container's processes exit, and its mount namespace goes with the last."""
        entry = self.pods[uid]
        for process in reversed(entry.running.pop(name).processes):
            process.exit()
        attempt = entry.status.containers[name].attempt
        self._set_state(
            entry, name, ContainerState(attempt, False, exit_code, self._actor.now, why)
        )

    def _with_sandbox(self, pod: Pod) -> RuntimePod:
        entry = self.pods.get(pod.uid)
        if entry is None or not entry.status.sandbox:
            raise Failure("sandbox container is not running")
        return entry

    def _check_propagation(self, pod: Pod, name: str, mount: ContainerMount) -> None:
        """ensureShared and ensureSharedOrSlave."""
        under, is_both_ways = (
            self.kernel.init.resolve(mount.source).mount,
            mount.propagation == "Bidirectional",
        )
        if not (under.group or (under.master and not is_both_ways)):
            raise Failure(
                f'failed to generate container "{self.container_id(pod, name)}" spec: failed to '
                f"generate spec: path {quote(mount.source)} is mounted on {quote(under.point)} but "
                f"it is not a {'shared' if is_both_ways else 'shared or slave'} mount",
                MountNotShared(self.kernel.name, under.point, mount.propagation),
            )

    def _device_node(self, device: ContainerDevice) -> Inode | None:
        with suppress(SyscallError):
            node = self.kernel.init.resolve(device.source).inode
            return node if node.kind is Kind.BLOCK_DEVICE else None
        return None

    def _check_stacks(self, owner: str) -> None:
        points = self.kernel.host.points
        if points[point := max(points, key=points.__getitem__)] > MOST_STACKED:
            raise RunawayError(MountsStacked(points[point], point), MountsMultiply(owner, point))

    def _bind_into(
        self, process: Process, mount: ContainerMount, pod: Pod, name: str
    ) -> Steps[None]:
        call = f"mount {mount.source}:{mount.target} (via /proc/self/fd/6), flags: 0x5001"
        try:
            yield from patiently(self.kernel.init.stat, mount.source)
            source = self.kernel.init.automount(self.kernel.init.resolve(mount.source))
            yield from patiently(self._make_mount_point, process, source, mount.target)
            bound_for = BoundByRuntime if mount.volume else BoundForTerminationLog
            origin = bound_for(process.namespace.owner, pod.uid)
            bound = process.bind(source, mount.target, origin, recursive=True)
        except SyscallError as error:
            if error.call in ("mkdir", "open"):  # of the mount point
                root = f"{_TASKS}/{self.container_id(pod, name)}/rootfs"
                call = f"{error.call} {root}{error.path}"
                if error.errno is Errno.ENOTDIR:  # runc makes only one that stat misses
                    call = f"open o_path procfd: open {root}{mount.target}"
            raise Failure(
                "failed to create containerd task: failed to create shim task: OCI runtime create "
                "failed: runc create failed: unable to start container process: error during "
                f"container init: error mounting {quote(mount.source)} to rootfs at "
                f"{quote(mount.target)}: {call}: {error.errno.value}: unknown",
                *error.behind(RuntimeCannotBind(mount.source, error.errno.name)),
            ) from None
        self.kernel.propagator.change(bound.tree(), _PROPAGATIONS.get(mount.propagation, "private"))
        bound.read_only |= mount.read_only

    @staticmethod
    def _make_mount_point(process: Process, source: Place, target: str) -> None:
        is_directory = source.inode.kind is DIRECTORY
        files.mkdir_all(process, target if is_directory else layout.parent(target))
        try:
            if not is_directory:
                process.create(target)
        except SyscallError as error:
            if error.errno is not Errno.EEXIST:
                raise

    def _set_state(self, entry: RuntimePod, name: str, state: ContainerState) -> None:
        self._set_status(entry, entry.status.sandbox, {**entry.status.containers, name: state})

    def _set_sandbox(self, entry: RuntimePod, ready: bool) -> None:
        self._set_status(entry, ready, entry.status.containers)

    def _set_status(
        self, entry: RuntimePod, sandbox: bool, containers: dict[str, ContainerState]
    ) -> None:
        entry.status = RuntimeStatus(sandbox, containers)
        for listener in self._listeners:
            listener(entry.pod.uid)
