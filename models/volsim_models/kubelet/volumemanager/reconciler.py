"""The volume manager's reconciler. It only starts operations; they finish on their own."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from volsim_models.api.component import Component
from volsim_models.api.csi_driver import CsiDriver
from volsim_models.api.objects import Node
from volsim_models.core.causes.attachments import (
    AttachRequiredUnseen,
    NoLongerAttachable,
    NotListedAsAttached,
)
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.permissions import MountedWithOtherLabel
from volsim_models.core.causes.volume_manager import (
    NotReportedInUse,
    OtherOperation,
    UnmountCannotStart,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import helper, overridable
from volsim_models.core.goals import ExpandFilesystem, SetUp, TearDown, Unstage
from volsim_models.core.loops import Loop, map_order
from volsim_models.core.protocol import MILLISECOND, Pause, Purpose, Steps, whole_milliseconds
from volsim_models.core.releases import Change
from volsim_models.core.topics import Topic
from volsim_models.kubelet.volumemanager.block_operations import BlockOperations
from volsim_models.kubelet.volumemanager.cache import (
    ActualState,
    AttachedVolume,
    DesiredState,
    PodVolume,
    for_mount,
)
from volsim_models.kubelet.volumemanager.found_volumes import Recovery
from volsim_models.kubelet.volumemanager.operation_generator import (
    OperationGenerator,
    for_device,
    for_unmount,
)
from volsim_models.volume.pending_operations import Operation, OperationKey, PendingOperations
from volsim_models.volume.plugin import DevicePlugin

PERIOD = 100 * MILLISECOND
MOST_REPEATS = 30  # of a line that upstream logs on every pass


def _subject(use: PodVolume) -> str:
    return f"{use.spec.name} of {use.pod.name}"


class Reconciler:
    """The kubelet's reconciler. It has `desired`, `actual`, `operations` and `client`."""

    def __init__(
        self,
        component: Component,
        node: str,
        caches: tuple[DesiredState, ActualState],
        generators: tuple[OperationGenerator, BlockOperations],
        recovery: Recovery,
    ) -> None:
        self._recovery = recovery
        recovery.look_again.listeners.append(self._look_at_everything)
        self._component, self._node = component, node
        self._generator, self._block = generators
        self.desired, self.actual = caches
        self.loop = Loop(component.actor, "reconciler", PERIOD, 80, self._all_volumes)
        self.operations = component.release.patched(PendingOperations)(component, self.loop.mark)
        self.client = component.client
        self._refusals: Counter[str] = Counter()  # how often each has been logged
        self._in_line: set[PodVolume] = set()
        self._ahead: dict[str, Operation] = {}  # by volume: what its line last waited for
        self._nodes = component.client.informer(Node, node)
        self._nodes.subscribe(self._node_changed)
        component.actor.start("reconciler", self._reconcile())

    def _node_changed(self, old: Node | None, new: Node | None) -> None:
        for name in self.desired.volumes.keys() - self.actual.volumes.keys():
            self.loop.mark(name)

    def _all_volumes(self) -> list[str]:
        return [*self.desired.volumes, *self.actual.volumes]

    def _look_at_everything(self) -> None:
        self.loop.clock.poke()
        for name in self._all_volumes():
            self.loop.mark(name)

    def _driver_changed(self, old: CsiDriver | None, new: CsiDriver | None) -> None:
        """MarkVolumeAttachability, which never makes a volume attachable again."""
        for name, volume in self.desired.volumes.items():
            if volume.attachable != any(use.attachable for use in volume.pods.values()):
                disk = next(iter(volume.pods.values())).spec.known_as
                why = NoLongerAttachable(disk) if volume.attachable else AttachRequiredUnseen(disk)
                volume.attachable = False
                self._component.notes.write(Topic.NOT_IN_USE, self._node, disk, why)
                self.loop.mark(name)

    def _reconcile(self) -> Steps[None]:
        """reconcile."""
        if Change.ATTACHABILITY_FOLLOWED in self._component.release:
            self._component.client.informer(CsiDriver).subscribe(self._driver_changed)
        yield from self._recovery.before_first_pass()
        self.loop.clock.poke()
        while True:
            names = yield from self.loop.next_pass()
            ready = self.ready_to_unmount()
            if ready:
                yield from self.unmount_volumes(names)
            yield from self.mount_or_attach_volumes(names)
            if ready:
                yield from self.unmount_detach_devices(names)
            for orphan in (yield from self._recovery.after_pass()):
                yield from self.unmount_volume(orphan)  # cleanupMounts

    @helper
    def look_again(self, name: str, after: int = 0) -> None:
        """A pass visits only the volumes that changed. A guard that waits for a time asks here."""
        self._component.actor.after(whole_milliseconds(after), lambda: self.loop.mark(name))

    @overridable("readyToUnmount")
    def ready_to_unmount(self) -> bool:
        """Whether a starting kubelet knows enough of its pods to take anything down."""
        return self._recovery.ready_to_unmount

    @overridable("ReportedInUse")
    def is_reported_in_use(self, use: PodVolume) -> bool:
        """The kubelet's half of the handshake: whether the node's status marks it in use."""
        return use.name in self.desired.volumes and self.desired.volumes[use.name].reported_in_use

    @overridable("unmountVolumes")
    def unmount_volumes(self, names: list[str]) -> Steps[None]:
        """`names` are the unique names of the volumes that have changed since the last pass."""
        unwanted: list[PodVolume] = []
        for name in names:
            mounts, uses = self.actual.pods_of(name), self.desired.pods_of(name)
            if self._is_mislabelled(name):
                uses = {}
            unwanted += [mount.use for uid, mount in mounts.items() if uid not in uses]
        for use in map_order(self._component.actor, "reconciler", "unmountVolumes", unwanted):
            yield from self.unmount_volume(use)

    @overridable("mountOrAttachVolumes")
    def mount_or_attach_volumes(self, names: list[str]) -> Steps[None]:
        wanted: list[PodVolume] = []
        for name in names:
            if self._is_mislabelled(name):
                self._report_other_label(name)
                continue
            mounts = self.actual.pods_of(name)
            for uid, use in self.desired.pods_of(name).items():
                if uid not in mounts or not mounts[uid].mounted or mounts[uid].remount_required:
                    wanted.append(use)
        for use in map_order(self._component.actor, "reconciler", "mountOrAttachVolumes", wanted):
            if use.name not in self.actual.volumes:
                self._in_line.discard(use)
                yield from self.wait_for_volume_attach(use)
            elif not self._waits_in_line(use):
                yield from self.mount_attached_volume(use)
        for name in names:
            if (volume := self.actual.volumes.get(name)) and volume.sizes.is_behind:
                yield from self.expand_volume(volume)

    def _is_mislabelled(self, name: str) -> bool:
        """Says whether the volume is wanted with another SELinux label than it is mounted with."""
        wanted, volume = self.desired.volumes.get(name), self.actual.volumes.get(name)
        return bool(wanted and volume and volume.has_other_label(wanted.selinux_label))

    def _is_wanted(self, name: str) -> bool:
        return self.desired.volume_exists(name) and not self._is_mislabelled(name)

    def _report_other_label(self, name: str) -> None:
        text = (
            f'waiting for unmount of volume "{name}", because it is already mounted to a different '
            "pod with a different SELinux label"
        )
        for uid, use in self.desired.pods_of(name).items():
            cause = MountedWithOtherLabel(self._node, use.spec.known_as)
            self._component.waits.block(SetUp(*use.key), (cause,))
            self.desired.pod_errors.setdefault(uid, {})[use.outer_name] = Failure(text, cause)
            self.actual.pod_changed[uid].fire()

    @overridable("expandVolume")
    def expand_volume(self, volume: AttachedVolume) -> Steps[None]:
        """Starts an expansion for the first pod that has the volume mounted for writing."""
        expand = self._generator.expander.expand_in_use_volume
        for uid, use in self.desired.pods_of(volume.name).items():
            if uid in volume.pods and volume.pods[uid].mounted and not use.spec.read_only:
                key, goal = OperationKey(use.name), ExpandFilesystem(*use.key)
                body = partial(expand, use)
                yield from self._run(Operation("ExpandInUseVolume", key, goal, _subject(use), body))
                return

    def _waits_in_line(self, use: PodVolume) -> bool:
        """Says whether another operation holds the whole volume, so that a mount would be refused.

        A thousand pods may wait for one volume, and this spares each pass their attempts. With a
        fix, every attempt is made.
        """
        name, other = use.name, self.operations.exclusive.get(use.name)
        if other and use in self._in_line:
            self._ahead[name] = other
        elif other and other.goal != SetUp(*use.key) and not self._component.release.subclasses:
            self._ahead[name] = other
            self._in_line.add(use)
            self._component.waits.guard(SetUp(*use.key), lambda: self._why_in_line(name))
        else:
            self._in_line.discard(use)
        return use in self._in_line

    def _why_in_line(self, name: str) -> list[Causes]:
        other = self._ahead[name]
        return [(OtherOperation("MountVolume", other.name, other.subject, other.goal),)]

    @overridable("unmountDetachDevices")
    def unmount_detach_devices(self, names: list[str]) -> Steps[None]:
        unused = [
            (volume, volume.device_may_be_mounted)
            for name in names
            if (volume := self.actual.volumes.get(name))
            and not volume.pods
            and not self._is_wanted(name)
        ]
        for volume, may_be_mounted in unused:
            if isinstance(volume.plugin, DevicePlugin):
                yield Pause("unmountDetachDevices", subject=volume.spec.name)
            pending = self.operations.is_operation_pending(OperationKey(volume.name))
            waits = may_be_mounted or Change.DROP_AFTER_OPERATION in self._component.release
            if (pending and waits) or self._is_wanted(volume.name):
                continue
            if Change.DEVICE_STATE_REREAD in self._component.release:
                may_be_mounted = volume.device_may_be_mounted
            if may_be_mounted:
                self.unmount_device(volume)
            else:
                self.actual.mark_volume_as_detached(volume.name)
                self._component.log.info(f"Volume detached {for_device(volume, self._node)}")

    @overridable("waitForVolumeAttach")
    def wait_for_volume_attach(self, use: PodVolume) -> Steps[None]:
        reported = self.is_reported_in_use(use)
        if self._waits_in_vain(use):
            self._component.waits.block(SetUp(*use.key), (NoLongerAttachable(use.spec.known_as),))
            return
        if use.attachable and Change.IN_USE_WAIT_WITHOUT_BACKOFF in self._component.release:
            node = self._nodes.find(("", self._node))
            if not reported or (node and use.name not in node.volumes_attached):
                not_listed = NotListedAsAttached(self._node, use.spec.known_as)
                cause = not_listed if reported else NotReportedInUse()
                self._component.waits.block(SetUp(*use.key), (cause,))
                return
        verify = self._generator.verify_controller_attached_volume
        yield from self._start(
            "VerifyControllerAttachedVolume", use, "", lambda: verify(use, reported)
        )

    def _waits_in_vain(self, use: PodVolume) -> bool:
        """Says whether the kubelet has missed that the volume's driver no longer attaches."""
        if Change.ATTACHABILITY_FOLLOWED in self._component.release or use.attachable:
            return False
        wanted, node = self.desired.volumes.get(use.name), self._nodes.find(("", self._node))
        return bool(wanted and wanted.attachable and node and use.name not in node.volumes_attached)

    @overridable("mountAttachedVolumes")
    def mount_attached_volume(self, use: PodVolume) -> Steps[None]:
        """A shared volume's mount excludes everything else on the volume."""
        mount = self.actual.find(use)
        remount = mount is not None and mount.mounted
        if mount and remount and not mount.remount_required:
            return
        pod = "" if use.device_plugin else use.pod.uid
        body = partial(self._generator.mount_volume, use, remount)
        if use.spec.is_block:
            body = partial(self._block.map_volume, use)
        yield from self._start("MountVolume", use, pod, body, remount)

    def _start(
        self,
        name: str,
        use: PodVolume,
        pod: str,
        body: Callable[[], Steps[None]],
        is_remount: bool = False,
    ) -> Steps[None]:
        key = OperationKey(use.name, pod)
        operation = Operation(name, key, SetUp(*use.key), _subject(use), body, is_remount)
        if (yield from self._run(operation)) and not is_remount:
            self._component.log.info(f"operationExecutor.{name} started {for_mount(use)}")

    @overridable("UnmountVolume")
    def unmount_volume(self, use: PodVolume) -> Steps[None]:
        """Starts the operation, unless another is in its way."""
        log, uid = self._component.log, use.pod.uid
        goal, key = TearDown(*use.key), OperationKey(use.name, uid)
        try:
            use.plugin.new_unmounter(use.spec, uid)
        except Failure as error:
            self._component.waits.fail(goal, (UnmountCannotStart(), *error.causes))
            step = "UnmapVolume.NewUnmapper" if use.spec.is_block else "UnmountVolume.NewUnmounter"
            error.within(f"{step} failed {for_unmount(use)} ")
            failed = "operationExecutor.UnmountVolume failed (controllerAttachDetachEnabled true)"
            if not use.outer_name:
                failed = "volumeHandler.UnmountVolumeHandler for UnmountVolume failed"
            self._flood_log(use, f"{failed} {for_unmount(use)} : {error}", error)
            return
        unmount = self._block.unmap_volume if use.spec.is_block else self._generator.unmount_volume
        operation = Operation("UnmountVolume", key, goal, _subject(use), lambda: unmount(use))
        why = self._recovery.populator.why_unwanted(uid)
        if (yield from self._run(operation)):
            for name in {use.spec.name, use.spec.known_as}:
                self._component.notes.write(Topic.UNMOUNT_BEGUN, uid, name, *why)
            log.info(f"operationExecutor.UnmountVolume started {for_unmount(use)}")

    def _flood_log(self, use: PodVolume, text: str, error: Failure) -> None:
        """Logs an error that upstream meets on every pass, with no back-off, for some passes."""

        def log_again() -> None:
            try:
                use.plugin.new_unmounter(use.spec, use.pod.uid)
            except Failure:
                if self.actual.find(use):
                    log()

        def log() -> None:
            self._component.log.error_s(text, text, error)
            self._refusals[text] += 1
            if self._refusals[text] < MOST_REPEATS:
                self._component.actor.after(PERIOD, log_again, Purpose.REPEAT)

        if not self._refusals[text]:
            log()

    @overridable("UnmountDevice")
    def unmount_device(self, volume: AttachedVolume) -> None:
        """Starts the operation, unless another is in its way."""
        name, unmount = volume.spec.known_as, self._generator.unmount_device
        if volume.spec.is_block:
            unmount = self._block.unmap_device
        key, goal = OperationKey(volume.name), Unstage(self._node, name)
        if self.operations.run(
            Operation("UnmountDevice", key, goal, name, lambda: unmount(volume))
        ):
            self.loop.mark(volume.name)  # upstream's next pass copies the state while it runs
            described = for_device(volume, self._node)
            self._component.log.info(f"operationExecutor.UnmountDevice started {described}")

    def _run(self, operation: Operation) -> Steps[bool]:
        if self.operations.is_safe_to_retry(operation.key, operation.name):
            yield Pause(operation.name, subject=operation.subject)
        return self.operations.run(operation)
