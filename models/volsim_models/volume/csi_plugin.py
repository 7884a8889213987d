"""The kubelet's CSI plugin: pkg/volume/csi."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256

from attrs import define

from volsim_models.api.objects import Pod, VolumeAttachment
from volsim_models.api.server import ApiError
from volsim_models.api.specs import CsiSource
from volsim_models.backend.cloud import Store
from volsim_models.core import layout
from volsim_models.core.errors import Cause, Failure, TransientFailure, UncertainProgress
from volsim_models.core.extension import helper, overridable
from volsim_models.core.protocol import MINUTE, Pause, Steps
from volsim_models.core.releases import Change, Phrase
from volsim_models.csi.calls import OPEN_ENDED, Call, RpcError, Server
from volsim_models.csi.drivers.plain import NodeService, stray_files
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.files import patiently
from volsim_models.volume.mount_utils import is_corrupted_mnt
from volsim_models.volume.ownership import set_volume_ownership
from volsim_models.volume.plugin import DevicePlugin, Occasion, VolumeHost, VolumeSpec

CSI_TIMEOUT = 2 * MINUTE
NAME = "kubernetes.io/csi"
# The changes from which a failed publish no longer deletes the files of an earlier one.
_KEEPS_FILES = {
    Occasion.FOUND: Change.FOUND_VOLUME_DATA_KEPT,
    Occasion.REMOUNT: Change.REPUBLISHED_VOLUME_DATA_KEPT,
}


@lru_cache(maxsize=1024)
def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def attachment_name(source: CsiSource, node: str) -> str:
    return f"csi-{_digest(source.handle + source.driver + node)}"


def inline_handle(uid: str, name: str) -> str:
    """makeVolumeHandle."""
    return f"csi-{_digest(uid + name)}"


@define
class Endpoint:
    """A driver's socket on a node."""

    service: NodeService
    server: Server | None = None  # None while the node plugin is down
    registered: bool = False  # with the kubelet that is running now


def _source(spec: VolumeSpec) -> CsiSource:
    assert isinstance(spec.source, CsiSource)
    return spec.source


def _data_file(mount_path: str) -> str:
    return f"{layout.parent(mount_path)}/vol_data.json"


class CsiPlugin(DevicePlugin):
    """The kubelet's side of CSI. It has `mounter`."""

    name = NAME

    def __init__(self, host: VolumeHost, endpoints: dict[str, Endpoint]) -> None:
        super().__init__(host)
        self._endpoints = endpoints

    def unique_name(self, spec: VolumeSpec, uid: str) -> str:
        source = _source(spec)
        return super().unique_name(spec, uid) if source.inline else source.unique_name

    def can_attach(self, spec: VolumeSpec) -> bool:
        return self._endpoint(spec).service.spec.attach and self.can_device_mount(spec)

    def can_device_mount(self, spec: VolumeSpec) -> bool:
        return not _source(spec).inline

    def requires_remount(self, spec: VolumeSpec) -> bool:
        return self._endpoint(spec).service.spec.republish

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        store = self.host.cloud.stores[self._load_volume_data(f"{path}/mount")]
        return VolumeSpec(name, store.source, known_as=store.name)

    @helper
    def get_path(self, spec: VolumeSpec, uid: str) -> str:
        return f"{super().get_path(spec, uid)}/mount"

    @helper
    def get_device_mount_path(self, spec: VolumeSpec) -> str:
        source = _source(spec)
        by_handle = Change.STAGING_BY_HANDLE in self.release
        folder = f"{source.driver}/{_digest(source.handle)}" if by_handle else f"pv/{spec.name}"
        return f"{layout.PLUGINS}/{NAME}/{folder}/globalmount"

    @overridable("WaitForAttach")
    def wait_for_attach(self, spec: VolumeSpec) -> Steps[None]:
        source, node = _source(spec), self.host.node
        name = attachment_name(source, node)
        text = "the VolumeAttachment does not say that the volume is attached"
        cause = Cause(
            text, "not-attached", ("attachment", spec.known_as), ("attach", node, spec.known_as)
        )
        try:
            attachment = yield from self.host.component.client.get(VolumeAttachment, ("", name))
        except ApiError as error:
            failed = f"attacher.WaitForAttach failed for volume [{source.handle}]"
            self.log.error(f"{NAME}: {failed} (will continue to try): {error}", (cause,))
            text = f"volume {source.handle} has GET error for volume attachment {name}: {error}"
            raise Failure(text, cause) from None
        if attachment.deleting:
            goal = "attacher", node, spec.known_as
            cause = cause._replace(text="its VolumeAttachment is being deleted", waits_for=goal)
            text = "has deletion timestamp, will not continue to wait for attachment"
            self.log.error(f"{NAME}: VolumeAttachment [{name}] {text}", (cause,))
            raise Failure("volume attachment is being deleted", cause)
        if not attachment.attached:
            raise Failure(
                attachment.attach_error or f"volume {source.handle} is not attached", cause
            )

    @overridable("MountDevice")
    def mount_device(self, spec: VolumeSpec) -> Steps[None]:
        path, endpoint = self.get_device_mount_path(spec), self._endpoint(spec)
        if (yield from self._prepare_target(path)):
            return
        if Change.CAPABILITIES_FIRST in self.release:
            self._ask_before_staging(endpoint)
        yield from self._make_directory(path)
        self._save_volume_data(spec, path)
        try:
            self._ask_before_staging(endpoint)
            if endpoint.service.spec.stage:
                call = Call("NodeStageVolume", self.host.node, spec.known_as, path)
                stage = endpoint.service.node_stage_volume
                yield from self._forward(spec, call, lambda store: stage(call, store, path))
        except (UncertainProgress, TransientFailure):
            raise
        except Failure as error:
            self.log.error(f"{NAME}: attacher.MountDevice failed: {error}", error.causes)
            yield from self._tidy_up(path)
            raise

    @overridable("UnmountDevice")
    def unmount_device(self, spec: VolumeSpec) -> Steps[None]:
        path, endpoint = self.get_device_mount_path(spec), self._endpoint(spec)
        try:
            self._load_volume_data(path)
        except Failure as error:
            if Change.MISSING_STAGING_DATA_IS_FINE in self.release:
                return
            self._find_volume_by_path(path, error)
        self._new_client(endpoint, "attacher.UnmountDevice failed to create newCsiDriverClient")
        try:
            self._get_capabilities(endpoint)
        except RpcError as error:
            text = "attacher.UnmountDevice failed to check whether STAGE_UNSTAGE_VOLUME set"
            raise error.within(f"{NAME}: {text}") from None
        try:
            if endpoint.service.spec.stage:
                call = Call("NodeUnstageVolume", self.host.node, spec.known_as, path)
                unstage = endpoint.service.node_unstage_volume
                yield from self._call(spec, call, lambda store: unstage(call, store, path))
        except RpcError as error:
            raise error.within(f"{NAME}: attacher.UnmountDevice failed") from None
        try:
            yield from self.remove_mount_dir(path)
        except Failure as error:
            raise error.within(f"{NAME}: failed to clean up global mount {path}") from None

    def new_mounter(self, spec: VolumeSpec, pod: Pod) -> None:
        if Change.VOLUME_DATA_SAVED_IN_SETUP not in self.release:
            self._save_volume_data(spec, self.get_path(spec, pod.uid))

    @overridable("SetUpAt")
    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        path, endpoint = self.get_path(spec, pod.uid), self._endpoint(spec)
        if (yield from self._prepare_target(path)):
            return
        self._new_client(endpoint, "mounter.SetUpAt failed to get CSI client", TransientFailure)
        try:
            self._get_capabilities(endpoint)
        except RpcError as error:
            text = f"{NAME}: mounter.SetUpAt failed to check for STAGE_UNSTAGE_VOLUME capability"
            raise TransientFailure(f"{text}: {error}", *error.causes) from None
        by_driver = Change.DRIVER_MAKES_TARGET in self.release
        yield from self._make_directory(layout.parent(path) if by_driver else path)
        if Change.VOLUME_DATA_SAVED_IN_SETUP in self.release:
            self._save_volume_data(spec, path)
        stages = endpoint.service.spec.stage and self.can_device_mount(spec)
        staging = self.get_device_mount_path(spec) if stages else ""
        call = Call("NodePublishVolume", self.host.node, spec.known_as, path, pod.name)
        publish, read_only = endpoint.service.node_publish_volume, spec.read_only
        try:
            yield from self._forward(
                spec, call, lambda store: publish(call, store, staging, path, read_only)
            )
        except RpcError as error:
            if not (occasion in _KEEPS_FILES and _KEEPS_FILES[occasion] in self.release):
                yield from self._tidy_up(path)
            if Change.UNCERTAIN_MOUNTS not in self.release:
                error.within(f"{NAME}: mounter.SetupAt failed")
            raise
        if self._supports_fs_group(spec):
            try:
                yield from set_volume_ownership(self.host, spec, pod, path)
            except SyscallError as error:
                text = f"applyFSGroup failed for vol {_source(spec).handle}: {error}"
                raise UncertainProgress(text, *error.causes) from None

    def new_unmounter(self, spec: VolumeSpec, uid: str) -> None:
        path = self.get_path(spec, uid)
        try:
            self._load_volume_data(path)
        except Failure as error:
            text = f"{NAME}: unmounter failed to load volume data file [{path}]"
            raise error.within(text) from None

    @overridable("TearDownAt")
    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        path, endpoint = self.get_path(spec, pod.uid), self._endpoint(spec)
        who = self.release.says(Phrase.CSI_UNMOUNTER)
        no_client = f"{self.release.says(Phrase.CSI_NO_CLIENT)} failed to get CSI client"
        self._new_client(endpoint, no_client)
        unpublish = endpoint.service.node_unpublish_volume
        call = Call("NodeUnpublishVolume", self.host.node, spec.known_as, path, pod.name)
        try:
            yield from self._call(spec, call, lambda store: unpublish(call, store, path))
        except RpcError as error:
            raise error.within(f"{NAME}: {who}.TearDownAt failed") from None
        try:
            yield from self.remove_mount_dir(path)
        except Failure as error:
            text = f"{NAME}: {who}.TearDownAt failed to clean mount dir [{path}]"
            raise error.within(text) from None

    @overridable("isFinalError")
    def is_final_error(self, error: RpcError) -> bool:
        """Whether a stage or a publish surely did nothing. Before uncertain mounts, always."""
        return error.code not in OPEN_ENDED or Change.UNCERTAIN_MOUNTS not in self.release

    def _endpoint(self, spec: VolumeSpec) -> Endpoint:
        return self._endpoints[_source(spec).driver]

    def _supports_fs_group(self, spec: VolumeSpec) -> bool:
        """supportsFSGroup."""
        policy = self._endpoint(spec).service.spec.fs_group_policy
        if policy != "ReadWriteOnceWithFSType":
            return policy == "File"
        source = _source(spec)
        once = any(mode.startswith("ReadWriteOnce") for mode in spec.access_modes)
        return bool(source.fs_type) and (once or source.inline)

    def _new_client(self, endpoint: Endpoint, failed: str, kind: type[Failure] = Failure) -> None:
        """newCsiDriverClient."""
        if not endpoint.registered:
            name, node = endpoint.service.spec.name, self.host.node
            raise kind(
                f"{NAME}: {failed}: driver name {name} not found in the list of registered CSI "
                "drivers",
                Cause(f"the driver has not registered with {node}'s kubelet", "driver-down"),
            )

    def _ask_before_staging(self, endpoint: Endpoint) -> None:
        """Either failure was final at first, which forgets a device that may be staged."""
        kind = TransientFailure if Change.MISSING_DRIVER_TRANSIENT in self.release else Failure
        self._new_client(endpoint, "attacher.MountDevice failed to create newCsiDriverClient", kind)
        try:
            self._get_capabilities(endpoint)
        except RpcError as error:
            if Change.CAPABILITY_ERROR_UNCERTAIN in self.release:
                raise UncertainProgress(error.message, *error.causes) from None
            raise

    def _get_capabilities(self, endpoint: Endpoint) -> Server:
        """NodeGetCapabilities, which fails only as any call to a dead socket does."""
        if endpoint.server:
            return endpoint.server
        socket = f"{layout.PLUGINS}/{endpoint.service.spec.name}/csi.sock"
        refusal = f"dial unix {socket}: connect: connection refused"
        cause = Cause(f"the driver's node plugin on {self.host.node} is down", "driver-down")
        raise RpcError("Unavailable", self.release.says(Phrase.DIAL_ERROR).format(refusal), cause)

    def _call(
        self, spec: VolumeSpec, call: Call, work: Callable[[Store], Steps[None]]
    ) -> Steps[None]:
        yield Pause(f"{call.method}.request")
        source, server = _source(spec), self._get_capabilities(self._endpoint(spec))
        store = self.host.cloud.store(source, spec.name)
        call.handle, call.inline, call.store = store.handle, source.inline, source.unique_name
        yield from server.call(self.host.component, call, lambda: work(store), CSI_TIMEOUT)

    def _forward(
        self, spec: VolumeSpec, call: Call, work: Callable[[Store], Steps[None]]
    ) -> Steps[None]:
        """A stage or a publish."""
        try:
            yield from self._call(spec, call, work)
        except RpcError as error:
            if not self.is_final_error(error):
                raise UncertainProgress(error.message, *error.causes) from None
            raise

    def _prepare_target(self, path: str) -> Steps[bool]:
        """Older kubelets skip the call if the path looks mounted and well."""
        if Change.DRIVER_MAKES_TARGET in self.release:
            return False
        try:
            return (yield from self._is_dir_mounted(path))
        except SyscallError as error:
            if is_corrupted_mnt(error):
                return False
            raise

    def _make_directory(self, path: str) -> Steps[None]:
        yield Pause("mkdir")
        try:
            yield from patiently(files.mkdir_all, self.process, path)
        except SyscallError as error:
            if Change.DRIVER_MAKES_TARGET in self.release or not error.causes:
                text = f'{NAME}: attacher.MountDevice failed to create dir "{path}"'
                raise Failure(f"{text}:  {error}", *error.causes) from None

    def _is_dir_mounted(self, path: str) -> Steps[bool]:
        try:
            return not (yield from patiently(self.mounter.is_likely_not_mount_point, path))
        except SyscallError as error:
            if error.errno is Errno.ENOENT:
                return False
            raise

    def _save_volume_data(self, spec: VolumeSpec, path: str) -> None:
        files.mkdir_all(self.process, layout.parent(path))
        self.host.cloud.store(_source(spec), spec.name)  # where the name will be looked up
        self.process.write(_data_file(path), _source(spec).unique_name)

    def _load_volume_data(self, path: str) -> str:
        try:
            return self.process.read(_data_file(path))
        except SyscallError as error:
            cause = Cause(
                f"{_data_file(path)} has been deleted", "volume-data-lost", ("mount", path)
            )
            text = f"{NAME}: failed to open volume data file [{_data_file(path)}]"
            raise error.within(text, cause) from None

    def _find_volume_by_path(self, path: str, lost: Failure) -> None:
        """getDriverAndVolNameFromDeviceMountPath, which takes the folder's name for a PV's."""
        folder = layout.parent(path)
        text = f"UnmountDevice failed to load volume data file [{folder}]"
        self.log.error(f"{NAME}: {text}: {lost}", lost.causes)
        if Change.STAGING_BY_HANDLE in self.release:
            missing = f'persistentvolumes "{folder.rpartition("/")[2]}" not found'
            text = "failed to get driver and volume name from device mount path"
            self.log.error(f"{NAME}: attacher.UnmountDevice {text}: {missing}", lost.causes)
            raise Failure(missing, *lost.causes)

    @overridable("removeMountDir")
    def remove_mount_dir(self, path: str) -> Steps[None]:
        """A path that still looks mounted is left alone, and that is success."""
        yield Pause("removeMountDir")
        if (yield from self._is_dir_mounted(path)):
            return
        for each in (path, _data_file(path), layout.parent(path)):
            try:
                files.remove(self.process, each, missing_ok=True)
            except SyscallError as error:
                causes = () if error.causes else (stray_files(each),)
                raise error.within(f"{NAME}: failed to remove dir [{each}]", *causes) from None

    def _tidy_up(self, path: str) -> Steps[None]:
        try:
            yield from self.remove_mount_dir(path)
        except Failure as error:
            self.log.error(f"{NAME}: failed to remove mount dir after error [{path}]: {error}")
