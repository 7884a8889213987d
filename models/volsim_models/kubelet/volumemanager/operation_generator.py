"""The bodies of the kubelet's volume operations. The actual state changes only after each call."""

from collections.abc import Callable
from functools import partial

from volsim_models.api.component import Component
from volsim_models.api.klog import go_list
from volsim_models.api.objects import Node
from volsim_models.api.placement import matches_node
from volsim_models.api.server import ApiError
from volsim_models.core.causes.attachments import NotListedAsAttached
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.plugins import DevicePathBlanked, SubPathCleanupFails
from volsim_models.core.causes.scheduling import VolumeAffinityMismatch
from volsim_models.core.causes.volume_manager import (
    CleansUnreconstructed,
    DeviceOpen,
    DroppedDuringMount,
    FailedMountForgotten,
    MountNotRecorded,
    NotReportedInUse,
    OperationFails,
    OtherReference,
    SinglePodMount,
)
from volsim_models.core.errors import Failure, StepError, TransientFailure, UncertainProgress
from volsim_models.core.extension import overridable
from volsim_models.core.protocol import Pause, Steps
from volsim_models.core.releases import Change, Phrase
from volsim_models.core.topics import Topic
from volsim_models.kubelet.volumemanager.cache import (
    ActualState,
    AttachedVolume,
    PodVolume,
    device_key,
    for_mount,
)
from volsim_models.kubelet.volumemanager.node_expander import NodeExpander
from volsim_models.volume.plugin import DevicePlugin, MountKey, Occasion, VolumeHost
from volsim_models.volume.subpath import Subpather


def for_unmount(use: PodVolume) -> str:
    pod = f'pod "{use.pod.uid}" (UID: "{use.pod.uid}")'
    by_unique_name = Change.UNMOUNT_NAMES_UNIQUE in use.plugin.release
    name = use.name if by_unique_name else use.outer_name
    return f'for volume "{name}" (UniqueName: "{use.name}") {pod}'


def for_device(volume: AttachedVolume, node: str) -> str:
    return f'for volume "{volume.spec.name}" (UniqueName: "{volume.name}") on node "{node}"'


class OperationGenerator:
    """The kubelet's operations. It has `actual`, `mounter`, `files` and `client`."""

    def __init__(
        self, component: Component, host: VolumeHost, actual: ActualState, subpather: Subpather
    ) -> None:
        self._component, self._release, self._log = component, component.release, component.log
        self._host, self.actual, self._subpather = host, actual, subpather
        self.mounter, self.files, self.client = host.mounter, host.files, component.client
        self.expander = self._release.patched(NodeExpander)(component, host.node, actual)

    @overridable("GenerateVerifyControllerAttachedVolumeFunc")
    def verify_controller_attached_volume(self, use: PodVolume, reported: bool) -> Steps[None]:
        """Once the volume is reported in use, it reads whether the node's status lists it."""
        if use.attachable:
            if not reported:
                text = "Volume has not been added to the list of VolumesInUse in the node's volume"
                raise Failure(f"{text} status {for_mount(use)} ", NotReportedInUse())
            name = self._host.node
            try:
                node = yield from self._component.client.get(Node, ("", name))
            except ApiError as error:
                text = "VerifyControllerAttachedVolume failed fetching node from API server"
                raise error.within(f"{text} {for_mount(use)} ") from None
            if use.name not in node.volumes_attached:
                text = "Volume not attached according to node status"
                raise Failure(
                    f"{text} {for_mount(use)} ", NotListedAsAttached(name, use.spec.known_as)
                )
            self._log.info(f'Controller attach succeeded {for_mount(use)} device path: ""')
            yield Pause("MarkVolumeAsAttached")
        self.actual.mark_volume_as_attached(use)
        self.expander.initialize_claim_size(use)

    @overridable("GenerateMountVolumeFunc")
    def mount_volume(self, use: PodVolume, remount: bool) -> Steps[None]:
        step = "NodeAffinity check"
        try:
            self.check_node_affinity(use)
            step = "NewMounter initialization"
            use.plugin.new_mounter(use.spec, use.pod)
            step = "SetUp"
            self.check_read_write_once_pod(use)
            if plugin := use.device_plugin:
                if use.attachable:
                    step = "WaitForAttach"
                    volume = self.actual.volumes.get(use.name)
                    plugin.check_device_path(
                        use.spec, volume.device_path_blanked if volume else None
                    )
                    yield from plugin.wait_for_attach(use.spec)
                step = "MountDevice"
                if (yield from self._mount_device(use, plugin)):
                    step = "MarkDeviceAsMounted"
                    yield Pause(step)
                    mark = partial(self.actual.mark_device, use.name)
                    self.mark_mounted(use, device_key(plugin, use.spec), mark)
            step = "SetUp"
            yield from self._set_up(use, remount)
        except Failure as error:
            self._component.notes.write(Topic.MOUNT_FAILED, *use.key, *error.causes)
            failed = f"MountVolume.{step} failed"
            if isinstance(error, StepError):
                failed = error.failed
            text = f'{failed} for volume "{use.spec.name}" : {error}'
            self._log.warning_event(use.pod, "FailedMount", text, error.causes)
            raise error.within(
                f"{failed} {for_mount(use)} ", OperationFails(f"MountVolume.{step}")
            ) from None
        self._component.notes.write(Topic.MOUNT_FAILED, *use.key)
        if not remount:
            self._log.info(f"MountVolume.SetUp succeeded {for_mount(use)}")

    @overridable("GenerateUnmountVolumeFunc")
    def unmount_volume(self, use: PodVolume) -> Steps[None]:
        """If the subPaths will not go, the driver is never called."""
        try:
            yield from self._subpather.clean_subpaths(use.pod.uid, use.spec.name)
        except Failure as error:
            text = f"error cleaning subPath mounts {for_unmount(use)} "
            raise error.within(text, SubPathCleanupFails()) from None
        try:
            yield from use.plugin.tear_down(use.spec, use.pod)
        except Failure as error:
            if Change.FAILED_UNMOUNT_UNCERTAIN in self._release:
                known = self.actual.find(use)
                event = "unmount failed" if known else "outcome unknown"
                self._mark_after_unmount(use, event, "MarkVolumeMountAsUncertain")
            text = f"UnmountVolume.TearDown failed {for_unmount(use)} "
            raise error.within(text, OperationFails("UnmountVolume.TearDown")) from None
        outer = f' (OuterVolumeSpecName: "{use.outer_name}")'
        if Change.UNMOUNT_NAMES_UNIQUE in self._release:
            outer = ""
        self._log.info(
            f'UnmountVolume.TearDown succeeded for volume "{use.name}"{outer} pod "{use.pod.uid}" '
            f'(UID: "{use.pod.uid}"). InnerVolumeSpecName "{use.spec.name}". PluginName '
            f'"{use.plugin.name}", VolumeGidValue ""'
        )
        self.actual.look_again(use.name)  # a pass in the gap that follows finds the files gone
        yield Pause("MarkVolumeAsUnmounted")
        if self.actual.find(use) or use.name not in self.actual.volumes:
            self._mark_after_unmount(use, "unmounted", "MarkVolumeAsUnmounted")

    @overridable("GenerateUnmountDeviceFunc")
    def unmount_device(self, volume: AttachedVolume) -> Steps[None]:
        plugin, node = volume.plugin, self._host.node
        assert isinstance(plugin, DevicePlugin)
        path, described = plugin.get_device_mount_path(volume.spec), for_device(volume, node)
        if references := (yield from self.mounter.get_mount_refs(path)):
            raise Failure(
                f"GetDeviceMountRefs check failed {described} : "
                f'{self._release.says(Phrase.DEVICE_PATH)} "{path}" '
                f"is still mounted by other references {go_list(references)}",
                OtherReference(node, references[0]),
            )
        try:
            yield from plugin.unmount_device(volume.spec)
        except Failure as error:
            if Change.FAILED_UNMOUNT_UNCERTAIN in self._release:
                self.actual.mark_device(volume.name, "unmount failed")
            text = f"UnmountDevice failed {described} "
            raise error.within(text, OperationFails("UnmountDevice")) from None
        if plugin.is_device_opened(volume.spec):
            if Change.OPEN_DEVICE_UNCERTAIN in self._release:
                self.actual.mark_device(volume.name, "unmount failed")
            text = "the device is in use when it was no longer expected to be in use"
            cause = DeviceOpen(node, volume.spec.known_as)
            raise Failure(f"UnmountDevice failed {described} : {text}", cause)
        self._log.info(f"UnmountDevice succeeded {described}")
        yield Pause("MarkDeviceAsUnmounted")
        if Change.DEVICE_PATH_KEPT not in self._release:
            blanked = DevicePathBlanked(volume.spec.known_as)
            volume.device_path_blanked = blanked.at(self._component.actor.now)
        self.actual.mark_device(volume.name, "unmounted")

    @overridable("markDeviceErrorState")
    def mark_device_error_state(self, use: PodVolume, error: Failure) -> None:
        """What the kubelet believes of a device after a failed MountDevice."""
        state, keeps = self.actual.device_state(use.name), Change.FOUND_DEVICE_STAYS_UNCERTAIN
        kept = keeps in self._release and self.actual.is_device_reconstructed(use.name)
        if not (kept and state == "uncertain"):
            _mark_error_state(error, state, partial(self.actual.mark_device, use.name))

    @overridable("markVolumeErrorState")
    def mark_volume_error_state(self, use: PodVolume, error: Failure) -> None:
        """What it believes of a pod's mount after a failed SetUp."""
        mount, state = self.actual.find(use), self.actual.pod_state(use)
        if not (mount and mount.reconstructed):
            _mark_error_state(error, state, partial(self.actual.mark_pod, use))

    def _mark_after_unmount(self, use: PodVolume, event: str, function: str) -> None:
        """A volume that could not be reconstructed is unmounted without being in the state."""
        try:
            self.actual.mark_pod(use, event)
        except Failure as error:
            cause = CleansUnreconstructed()
            self._log.error(
                f"UnmountVolume.{function} failed {for_unmount(use)} : {error}", (cause,)
            )

    def check_node_affinity(self, use: PodVolume) -> None:
        """checkNodeAffinity, which catches a pod that the scheduler did not place."""
        name, terms = self._host.node, use.spec.node_terms
        node = terms and self._component.client.informer(Node, name).find(("", name))
        if node and not matches_node(terms, name, node.labels):
            cause = VolumeAffinityMismatch(name, use.spec.name)
            raise Failure("no matching NodeSelectorTerms", cause)

    def check_read_write_once_pod(self, use: PodVolume) -> None:
        volume = self.actual.volumes.get(use.name)
        if volume and "ReadWriteOncePod" in use.spec.access_modes:
            for uid in volume.pods:
                if uid != use.pod.uid:
                    raise Failure(
                        "volume uses the ReadWriteOncePod access mode and is already in use by "
                        "another pod",
                        SinglePodMount(uid, use.spec.name),
                    )

    def _mount_device(self, use: PodVolume, plugin: DevicePlugin) -> Steps[bool]:
        """Returns whether it asked the plugin."""
        staged = self.actual.device_state(use.name) == "mounted"
        if staged and Change.DRIVER_MAKES_TARGET in self._release:
            return False  # before that change, each pod's mount asked the plugin again
        self._host.tracking.begin(key := device_key(plugin, use.spec))
        mark_device = partial(self.actual.mark_device, use.name)
        try:
            yield from plugin.mount_device(use.spec)
        except Failure as error:
            self._host.tracking.end(key)
            self.mark_device_error_state(use, error)
            self.note_failure(use, key, "MountDevice", self.actual.device_state(use.name), error)
            raise
        path = plugin.get_device_mount_path(use.spec)
        self._log.info(
            f'MountVolume.MountDevice succeeded {for_mount(use)} device mount path "{path}"'
        )
        try:
            yield from self.expander.after_staging(use)
        except StepError:
            self._mark_unexpanded(key, self.actual.device_state(use.name), mark_device)
            raise
        return True

    def _set_up(self, use: PodVolume, remount: bool) -> Steps[None]:
        mount, occasion = self.actual.find(use), Occasion.REMOUNT if remount else Occasion.FIRST
        if mount and mount.reconstructed:
            occasion = Occasion.FOUND
        self._host.tracking.begin(use.key)
        try:
            yield from use.plugin.set_up(use.spec, use.pod, occasion)
        except Failure as error:
            self._host.tracking.end(use.key)
            self.mark_volume_error_state(use, error)
            self.note_failure(use, use.key, "SetUp", self.actual.pod_state(use), error)
            raise
        try:
            yield from self.expander.after_publishing(use)
        except StepError as error:
            state = self.actual.pod_state(use)
            if Change.UNEXPANDED_MOUNT_UNCERTAIN in self._release:
                self._mark_unexpanded(use.key, state, partial(self.actual.mark_pod, use))
            else:
                self._host.tracking.end(use.key)
                self.note_failure(use, use.key, "NodeExpandVolume", state, error)
            raise
        yield Pause("MarkVolumeAsMounted")
        self.rename_found_mount(use)
        self.mark_mounted(use, use.key, partial(self.actual.mark_pod, use))

    def rename_found_mount(self, use: PodVolume) -> None:
        """AddPodToVolume's update of an uncertain mount, which was once behind the wrong gate."""
        release = self._release
        is_on = (
            Change.FOUND_MOUNTS_RENAMED in release
            or Change.SELINUX_MOUNT_SINGLE_POD in release
            or Change.RECONSTRUCTION_GATED_APART not in release
        )
        if is_on and Change.NEW_RECONSTRUCTION in release:
            self.actual.sync_reconstructed_volume(use)

    def mark_mounted(self, use: PodVolume, key: MountKey, mark: Callable[[str], None]) -> None:
        """Marking fails if the volume has left the actual state while it was being mounted."""
        self._host.tracking.end(key)
        try:
            mark("mounted")
        except Failure:
            self._host.tracking.drop(key, DroppedDuringMount(use.spec.known_as))
            raise

    def _mark_unexpanded(self, key: MountKey, state: str, mark: Callable[[str], None]) -> None:
        """A mount whose expansion has failed is uncertain, so that it is tried again or undone."""
        self._host.tracking.end(key)
        if state == "not mounted":
            mark("outcome unknown")

    def note_failure(
        self, use: PodVolume, key: MountKey, operation: str, state: str, error: Failure
    ) -> None:
        """Notes a failed mount of which the actual state keeps nothing."""
        if state == "not mounted" and not isinstance(error, TransientFailure):
            forgotten: Cause = FailedMountForgotten(operation).after(error.causes)
            forgotten = self._component.notes.with_origin(forgotten)
            self._host.tracking.drop(key, MountNotRecorded(use.spec.known_as), forgotten)


def _mark_error_state(error: Failure, state: str, mark: Callable[[str], None]) -> None:
    """A final error means no teardown is owed."""
    if isinstance(error, UncertainProgress):
        if state == "not mounted":
            mark("outcome unknown")
    elif state == "uncertain" and not isinstance(error, TransientFailure):
        mark("failed for good")
