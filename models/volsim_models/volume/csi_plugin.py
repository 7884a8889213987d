"""The kubelet's CSI plugin: pkg/volume/csi."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256

from volsim_models.api.csi_driver import CsiDriver, as_declared
from volsim_models.api.klog import go_list, quote
from volsim_models.api.objects import Key, PersistentVolume, Pod, Secret, VolumeAttachment
from volsim_models.api.server import ApiError, NotFoundError
from volsim_models.api.specs import CsiSource, DriverSpec
from volsim_models.core import layout
from volsim_models.core.causes.attachments import AttachmentGoing, AttachmentNotReady
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.components import NodePluginDown
from volsim_models.core.causes.drivers import LifecycleModeRefused
from volsim_models.core.causes.volume_manager import UnstageSkipped
from volsim_models.core.errors import Failure, TransientFailure, UncertainProgress
from volsim_models.core.extension import helper, overridable
from volsim_models.core.protocol import MINUTE, Pause, Steps
from volsim_models.core.releases import Change, Phrase
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Call, RpcError, Server
from volsim_models.csi.endpoint import Endpoint
from volsim_models.csi.requests import (
    OPEN_ENDED,
    AccessMode,
    Code,
    Method,
    Request,
    VolumeCapability,
)
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.files import patiently
from volsim_models.volume import volume_data
from volsim_models.volume.kubelet_files import fail_by_fault
from volsim_models.volume.ownership import give_to_group, set_volume_ownership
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


def csi_source(spec: VolumeSpec) -> CsiSource:
    assert isinstance(spec.source, CsiSource)
    return spec.source


class CsiPlugin(DevicePlugin):
    """The kubelet's side of CSI. It has `mounter`, `files` and `client`."""

    name = NAME

    def __init__(self, host: VolumeHost, endpoints: dict[str, Endpoint]) -> None:
        super().__init__(host)
        self._endpoints = endpoints

    def unique_name(self, spec: VolumeSpec, uid: str) -> str:
        source = csi_source(spec)
        return super().unique_name(spec, uid) if source.inline else source.unique_name

    def can_attach(self, spec: VolumeSpec) -> bool:
        return self._declared(spec).attach and self.can_device_mount(spec)

    def can_device_mount(self, spec: VolumeSpec) -> bool:
        return not csi_source(spec).inline

    def requires_remount(self, spec: VolumeSpec) -> bool:
        return self._declared(spec).republish

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        source = volume_data.load(self.process, f"{path}/mount")
        label = self.files.load_volume_data(path).get(volume_data.LABEL, "")
        known_as = self.host.storage.known_as(source, name)
        return VolumeSpec(name, source, known_as=known_as, selinux_label=label)

    @helper
    def construct_device_spec(self, global_mount_path: str) -> VolumeSpec:
        """Gives as much of a spec as the vol_data.json beside a staging path tells."""
        source = volume_data.load(self.process, global_mount_path)
        folder = layout.parent(global_mount_path).rpartition("/")[2]
        known_as = self.host.storage.known_as(source, folder)
        by_handle = Change.STAGING_BY_HANDLE in self.release
        return VolumeSpec(known_as if by_handle else folder, source, known_as=known_as)

    @helper
    def get_path(self, spec: VolumeSpec, uid: str) -> str:
        return f"{super().get_path(spec, uid)}/mount"

    @helper
    def get_device_mount_path(self, spec: VolumeSpec) -> str:
        source = csi_source(spec)
        by_handle = Change.STAGING_BY_HANDLE in self.release
        folder = f"{source.driver}/{_digest(source.handle)}" if by_handle else f"pv/{spec.name}"
        return f"{self.host.root}/plugins/{NAME}/{folder}/globalmount"

    @overridable("WaitForAttach")
    def wait_for_attach(self, spec: VolumeSpec) -> Steps[None]:
        source, node = csi_source(spec), self.host.node
        name = attachment_name(source, node)
        cause: Cause = AttachmentNotReady(node, spec.known_as)
        try:
            attachment = yield from self.host.component.client.get(VolumeAttachment, ("", name))
        except ApiError as error:
            failed = f"attacher.WaitForAttach failed for volume [{source.handle}]"
            if not isinstance(error, NotFoundError):
                cause = error.causes[-1]
            self.log.error(f"{NAME}: {failed} (will continue to try): {error}", (cause,))
            text = f"volume {source.handle} has GET error for volume attachment {name}: {error}"
            raise Failure(text, cause) from None
        if attachment.deleting:
            cause = AttachmentGoing(node, spec.known_as)
            text = "has deletion timestamp, will not continue to wait for attachment"
            self.log.error(f"{NAME}: VolumeAttachment [{name}] {text}", (cause,))
            raise Failure("volume attachment is being deleted", cause)
        if not attachment.attached:
            text = f"volume {source.handle} is not attached for volume attachment {name}"
            if Change.WAIT_FOR_ATTACH_ONCE not in self.release:  # a node may not watch those
                refusal = "unknown (get volumeattachments.storage.k8s.io)"
                text = f"watch error:{refusal} for volume {source.handle}"
            elif not attachment.attach_error:
                failed = f"attacher.WaitForAttach failed for volume [{source.handle}] attached"
                self.log.error(f"{NAME}: {failed} (will continue to try)", (cause,))
            raise Failure(attachment.attach_error or text, cause)

    @overridable("MountDevice")
    def mount_device(self, spec: VolumeSpec) -> Steps[None]:
        path, endpoint = self.get_device_mount_path(spec), self.endpoint_of(spec)
        if (yield from self._prepare_target(path)):
            return
        if Change.CAPABILITIES_FIRST in self.release:
            self._ask_before_staging(endpoint)
        secret = csi_source(spec).secrets.node_stage if endpoint.driver.stage else None
        secrets = yield from self.fetch_secret(secret, "fetching NodeStageSecretRef {} failed")
        yield from self._make_directory(path, "attacher.MountDevice")
        if not endpoint.driver.stage and Change.NO_STAGING_DATA in self.release:
            return
        self.save_volume_data(spec, path)
        try:
            self._ask_before_staging(endpoint)
            if endpoint.driver.stage:
                request = self.mount_request(spec, path, "", secrets)
                yield from self.forward(spec, Method.NODE_STAGE, request)
        except (UncertainProgress, TransientFailure):
            raise
        except Failure as error:
            self.log.error(f"{NAME}: attacher.MountDevice failed: {error}", error.causes)
            yield from self._tidy_up(path)
            raise

    @overridable("UnmountDevice")
    def unmount_device(self, spec: VolumeSpec) -> Steps[None]:
        path, endpoint = self.get_device_mount_path(spec), self.endpoint_of(spec)
        try:
            volume_data.load(self.process, path)
        except Failure as error:
            if Change.MISSING_STAGING_DATA_IS_FINE not in self.release:
                yield from self._find_volume_by_path(path, error)
            elif isinstance(error, SyscallError) and error.errno is Errno.ENOENT:
                why = UnstageSkipped().after(error.causes)
                self.host.component.notes.write(Topic.STILL_MOUNTED, self.host.node, path, why)
                return
            else:
                text = "attacher.UnmountDevice failed to get driver and volume name from device"
                self.log.error(f"{NAME}: {text} mount path: {error}", error.causes)
                raise
        self.new_client(endpoint, "attacher.UnmountDevice failed to create newCsiDriverClient")
        try:
            self.get_capabilities(endpoint)
        except RpcError as error:
            text = "attacher.UnmountDevice failed to check whether STAGE_UNSTAGE_VOLUME set"
            raise error.within(f"{NAME}: {text}") from None
        try:
            if endpoint.driver.stage:
                request = Request(csi_source(spec).handle, staging_target_path=path)
                yield from self.call(spec, Method.NODE_UNSTAGE, request)
        except RpcError as error:
            raise error.within(f"{NAME}: attacher.UnmountDevice failed") from None
        try:
            yield from self.remove_mount_dir(path)
        except Failure as error:
            raise error.within(f"{NAME}: failed to clean up global mount {path}") from None

    def new_mounter(self, spec: VolumeSpec, pod: Pod) -> None:
        if Change.MODE_CHECKED_IN_SETUP not in self.release:
            self._check_lifecycle_mode(spec)
        if Change.VOLUME_DATA_SAVED_IN_SETUP not in self.release:
            self.save_volume_data(spec, self.get_path(spec, pod.uid))

    @overridable("SetUpAt")
    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        path, endpoint = self.get_path(spec, pod.uid), self.endpoint_of(spec)
        if (yield from self._prepare_target(path)):
            return
        self.new_client(endpoint, "mounter.SetUpAt failed to get CSI client", TransientFailure)
        try:
            self._check_lifecycle_mode(spec)
        except Failure as error:
            text = f"{NAME}: mounter.SetupAt failed to check volume lifecycle mode"
            raise error.within(text) from None
        self._ask_before_publishing(spec, endpoint)
        secret = csi_source(spec).secrets.node_publish
        if secret and csi_source(spec).inline:
            secret = pod.namespace, secret[1]
        secrets = yield from self.fetch_secret(secret, "fetching NodePublishSecretRef {} failed")
        by_driver = Change.DRIVER_MAKES_TARGET in self.release
        yield from self._make_directory(
            layout.parent(path) if by_driver else path, "mounter.SetUpAt"
        )
        if Change.VOLUME_DATA_SAVED_IN_SETUP in self.release:
            self.save_volume_data(spec, path)
        stages = endpoint.driver.stage and self.can_device_mount(spec)
        staging = self.get_device_mount_path(spec) if stages else ""
        request = self.mount_request(spec, staging, path, secrets, pod)
        try:
            yield from self.forward(spec, Method.NODE_PUBLISH, request, pod.name)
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
                saved_here = Change.VOLUME_DATA_SAVED_IN_SETUP in self.release
                if saved_here and Change.LATE_ERROR_KEEPS_VOLUME_DATA not in self.release:
                    yield from self._tidy_up(path)
                text = f"applyFSGroup failed for vol {csi_source(spec).handle}: {error}"
                unseen = self.host.component.notes.read(Topic.NOT_MOUNTED, self.host.node, path)
                raise UncertainProgress(text, *(error.causes or unseen)) from None
        elif pod.spec.fs_group is not None and self._delegates_fs_group(spec):
            with suppress(SyscallError, WouldBlock):  # the driver has mounted it with that gid
                give_to_group(self.process.resolve(path).inode, pod.spec.fs_group)

    @overridable("NewUnmounter")
    def new_unmounter(self, spec: VolumeSpec, uid: str) -> None:
        path = self.get_path(spec, uid)
        try:
            volume_data.load(self.process, path)
        except Failure as error:
            text = f"{NAME}: unmounter failed to load volume data file [{path}]"
            raise error.within(text) from None

    @overridable("TearDownAt")
    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        path, endpoint = self.get_path(spec, pod.uid), self.endpoint_of(spec)
        who = self.release.says(Phrase.CSI_UNMOUNTER)
        no_client = f"{self.release.says(Phrase.CSI_NO_CLIENT)} failed to get CSI client"
        self.new_client(endpoint, no_client)
        request = Request(csi_source(spec).handle, target_path=path)
        try:
            yield from self.call(spec, Method.NODE_UNPUBLISH, request, pod.name)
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

    def endpoint_of(self, spec: VolumeSpec) -> Endpoint:
        return self._endpoints[csi_source(spec).driver]

    def _declared(self, spec: VolumeSpec) -> DriverSpec:
        return as_declared(self.client.server, self.endpoint_of(spec).driver)

    def _check_lifecycle_mode(self, spec: VolumeSpec) -> None:
        """supportsVolumeLifecycleMode."""
        driver = self._declared(spec)
        mode = "Ephemeral" if csi_source(spec).inline else "Persistent"
        if mode not in driver.lifecycle_modes:
            supported = go_list([quote(each) for each in driver.lifecycle_modes])
            refusal = f'volume mode "{mode}" not supported by driver {driver.name}'
            cause = LifecycleModeRefused(driver.name, mode)
            key, api = ("", driver.name), self.client.server
            if driver.has_object and not api.find(CsiDriver, key):
                missing = api.history.why_missing(CsiDriver, key)
                raise TransientFailure(f"{refusal} (no CSIDriver object)", missing)
            raise TransientFailure(f"{refusal} (only supports {supported})", cause)

    def has_exhausted_resource(self, spec: VolumeSpec) -> bool:
        """VerifyExhaustedResource."""
        key = "", attachment_name(csi_source(spec), self.host.node)
        attachment = self.client.server.find(VolumeAttachment, key)
        code = attachment.attach_error_code if attachment and not attachment.attached else ""
        return self.endpoint_of(spec).driver.updates_limit and code == Code.RESOURCE_EXHAUSTED

    def _delegates_fs_group(self, spec: VolumeSpec) -> bool:
        is_capable = self._declared(spec).sets_mount_group
        return is_capable and Change.MOUNT_GROUP_DELEGATED in self.release

    def _supports_fs_group(self, spec: VolumeSpec) -> bool:
        """supportsFSGroup."""
        if self._delegates_fs_group(spec):
            return False
        policy = self._declared(spec).fs_group_policy
        if policy != "ReadWriteOnceWithFSType":
            return policy == "File"
        source = csi_source(spec)
        once = "ReadWriteOnce" in spec.access_modes or (
            "ReadWriteOncePod" in spec.access_modes and Change.SINGLE_POD_FS_GROUP in self.release
        )
        return bool(source.fs_type) and (once or source.inline)

    def new_client(self, endpoint: Endpoint, failed: str, kind: type[Failure] = Failure) -> None:
        """newCsiDriverClient."""
        if not endpoint.registered:
            name = endpoint.driver.name
            raise kind(
                f"{NAME}: {failed}: driver name {name} not found in the list of registered CSI "
                "drivers",
                *endpoint.why_unregistered(),
            )

    def _ask_before_staging(self, endpoint: Endpoint) -> None:
        """Either failure was final at first, which forgets a device that may be staged."""
        kind = TransientFailure if Change.MISSING_DRIVER_TRANSIENT in self.release else Failure
        self.new_client(endpoint, "attacher.MountDevice failed to create newCsiDriverClient", kind)
        try:
            self.get_capabilities(endpoint)
        except RpcError as error:
            if Change.CAPABILITY_ERROR_UNCERTAIN in self.release:
                raise UncertainProgress(error.message, *error.causes) from None
            raise

    def _ask_before_publishing(self, spec: VolumeSpec, endpoint: Endpoint) -> None:
        """Asks for the driver's capabilities.

        For a PV a failure is final, so the kubelet forgets a mount that was uncertain.
        """
        try:
            self.get_capabilities(endpoint)
        except RpcError as error:
            failed = f"{NAME}: mounter.SetUpAt failed to"
            if not csi_source(spec).inline:
                text = f"{failed} check for STAGE_UNSTAGE_VOLUME capability: {error}"
                raise Failure(text, *error.causes) from None
            if Change.SINGLE_POD_ACCESS in self.release:  # which came with mount groups
                text = f"{failed} determine if the node service has VOLUME_MOUNT_GROUP capability"
                raise TransientFailure(f"{text}: {error}", *error.causes) from None

    def get_capabilities(self, endpoint: Endpoint) -> Server:
        """NodeGetCapabilities, which fails only as any call to a dead socket does."""
        if endpoint.server:
            return endpoint.server
        socket = f"{self.host.root}/plugins/{endpoint.driver.name}/csi.sock"
        refusal = f"dial unix {socket}: connect: connection refused"
        cause = NodePluginDown(self.host.node).at(endpoint.down_since)
        raise RpcError(
            Code.UNAVAILABLE, self.release.says(Phrase.DIAL_ERROR).format(refusal), cause
        )

    def fetch_secret(self, key: Key | None, failed: str) -> Steps[Mapping[str, str]]:
        """getCredentialsFromSecret. `failed` begins its error, and has a place for the name."""
        if key is None:
            return {}
        try:
            return (yield from self.host.component.client.get(Secret, key)).data
        except ApiError as error:
            namespace, name = key
            raise TransientFailure(
                f"{failed.format(f'{namespace}/{name}')}: {NAME}: failed to find the "
                f"secret {name} in the namespace {namespace} with error: {error}",
                *error.causes,
            ) from None

    def mount_request(
        self,
        spec: VolumeSpec,
        staging: str,
        target: str,
        secrets: Mapping[str, str],
        pod: Pod | None = None,
    ) -> Request:
        """The request of a stage, or with a pod that of a publish."""
        source, mode = csi_source(spec), AccessMode.for_node(spec.access_modes)
        context, flags = dict(source.attributes), spec.mount_options
        if spec.selinux_label:
            flags = *flags, f'context="{spec.selinux_label}"'
        if pod and self._declared(spec).pod_info_on_mount:
            context |= {
                "csi.storage.k8s.io/pod.name": pod.name,
                "csi.storage.k8s.io/pod.namespace": pod.namespace,
                "csi.storage.k8s.io/pod.uid": pod.uid,
                "csi.storage.k8s.io/ephemeral": "true" if source.inline else "false",
            }
        return Request(
            source.handle,
            staging,
            target,
            VolumeCapability(mode, is_block=True)
            if spec.is_block
            else VolumeCapability(mode, source.fs_type, flags),
            pod is not None and spec.read_only,
            self._get_publish_context(spec, "mounter.SetUpAt" if pod else ""),
            context,
            secrets,
        )

    def _get_publish_context(self, spec: VolumeSpec, caller: str) -> Mapping[str, str]:
        """getPublishContext. It fails if the VolumeAttachment has gone since WaitForAttach."""
        if not self.can_attach(spec):
            return {}
        key = "", attachment_name(csi_source(spec), self.host.node)
        try:
            return dict(self.client.server.get(VolumeAttachment, key).publish_context)
        except NotFoundError as error:
            failed = f"{NAME}: {caller} failed to fetch publishContext: " if caller else ""
            cause = AttachmentNotReady(self.host.node, spec.known_as)
            raise TransientFailure(f"{failed}{error}", cause) from None

    def call(
        self, spec: VolumeSpec, method: Method, request: Request, pod: str = ""
    ) -> Steps[None]:
        yield Pause(f"{method}.request")
        server = self.get_capabilities(self.endpoint_of(spec))
        call = Call(method, csi_source(spec).driver, self.host.node, spec.known_as, request, pod)
        yield from server.call(self.host.component, call, CSI_TIMEOUT)

    def forward(
        self, spec: VolumeSpec, method: Method, request: Request, pod: str = ""
    ) -> Steps[None]:
        """Makes a stage or a publish, whose failure may leave the mount uncertain."""
        try:
            yield from self.call(spec, method, request, pod)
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
            if error.errno.is_corruption:
                return False
            raise

    def _make_directory(self, path: str, caller: str) -> Steps[None]:
        yield Pause("mkdir")
        try:
            fail_by_fault(self.host.component.actor, "mkdir", path)
            yield from patiently(files.mkdir_all, self.process, path)
        except SyscallError as error:
            corrupted = error.errno.is_corruption or error.errno is Errno.EEXIST
            if Change.DRIVER_MAKES_TARGET in self.release or not corrupted:
                text = f'{NAME}: {caller} failed to create dir "{path}"'
                raise Failure(f"{text}:  {error}", *error.causes) from None

    def _is_dir_mounted(self, path: str) -> Steps[bool]:
        try:
            return not (yield from patiently(self.mounter.is_likely_not_mount_point, path))
        except SyscallError as error:
            if error.errno is Errno.ENOENT:
                return False
            raise

    def save_volume_data(self, spec: VolumeSpec, path: str) -> None:
        source, node = csi_source(spec), self.host.node
        fail_by_fault(self.host.component.actor, "write", volume_data.file_beside(path))
        attachment = attachment_name(source, node)
        volume_data.save(self.process, path, spec.name, source, attachment, spec.selinux_label)

    def _find_volume_by_path(self, path: str, lost: Failure) -> Steps[None]:
        """getDriverAndVolNameFromDeviceMountPath, which takes the folder's name for a PV's."""
        folder = layout.parent(path)
        text = f"UnmountDevice failed to load volume data file [{folder}]"
        self.log.error(f"{NAME}: {text}: {lost}", lost.causes)
        try:
            yield from self.client.get(PersistentVolume, ("", folder.rpartition("/")[2]))
        except ApiError as error:
            text = "failed to get driver and volume name from device mount path"
            self.log.error(f"{NAME}: attacher.UnmountDevice {text}: {error}", lost.causes)
            raise Failure(error.message, *lost.causes) from None

    @overridable("removeMountDir")
    def remove_mount_dir(self, path: str) -> Steps[None]:
        """A path that still looks mounted is left alone, and that is success."""
        yield Pause("removeMountDir")
        if (yield from self._is_dir_mounted(path)):
            return
        for action, each in (
            ("remove dir", path),
            ("delete volume data file", volume_data.file_beside(path)),
            ("delete volume path", layout.parent(path)),
        ):
            try:
                fail_by_fault(self.host.component.actor, "remove", each)
                files.remove(self.process, each, missing_ok=True)
            except SyscallError as error:
                self.process.kernel.explain_deletion(volume_data.file_beside(path), error.causes)
                raise error.within(f"{NAME}: failed to {action} [{each}]") from None

    def _tidy_up(self, path: str) -> Steps[None]:
        try:
            yield from self.remove_mount_dir(path)
        except Failure as error:
            self.log.error(f"{NAME}: failed to remove mount dir after error [{path}]: {error}")
