"""From a pod's volume to its spec and its plugin."""

from attrs import evolve

from volsim_models.api.binding import waits_for_consumer
from volsim_models.api.ephemeral import check_is_for_pod
from volsim_models.api.klog import quote
from volsim_models.api.migration import migrated
from volsim_models.api.objects import Claim, PersistentVolume, Pod
from volsim_models.api.server import ApiError
from volsim_models.api.specs import (
    BLOCK,
    AwsEbsSource,
    ClaimSource,
    CsiSource,
    EmptyDirSource,
    FilesSource,
    GcePdSource,
    GlusterfsSource,
    HostPathSource,
    LocalSource,
    NfsSource,
    RemovedSource,
    Source,
    name_for,
)
from volsim_models.core.causes.devices import WrongVolumeMode
from volsim_models.core.causes.objects import ClaimDeleted, ClaimUnbound, SchedulerBypassed
from volsim_models.core.causes.plugins import NoPlugin
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Steps
from volsim_models.core.releases import Change
from volsim_models.csi.endpoint import Endpoint
from volsim_models.kubelet.selinux import SELinux
from volsim_models.kubelet.volumemanager.cache import PodVolume
from volsim_models.volume.cloud_disks import AwsEbsPlugin, GcePdPlugin
from volsim_models.volume.csi_block import CsiBlockMapper
from volsim_models.volume.csi_plugin import CsiPlugin, inline_handle
from volsim_models.volume.git_repo import GitRepoPlugin
from volsim_models.volume.local import EmptyDirPlugin, HostPathPlugin, LocalPlugin
from volsim_models.volume.network import GlusterfsPlugin, NfsPlugin
from volsim_models.volume.plugin import VolumeHost, VolumePlugin, VolumeSpec
from volsim_models.volume.projected import FilesPlugin

_FILES_PLUGINS = ("secret", "configmap", "projected", "downward-api")


def _kind_of(source: Source) -> object:
    if isinstance(source, FilesSource):
        return source.plugin
    return source.kind if isinstance(source, RemovedSource) else type(source)


class Plugins:
    """VolumePluginMgr."""

    def __init__(self, host: VolumeHost, endpoints: dict[str, Endpoint]) -> None:
        self._component, release = host.component, host.component.release
        self._storage = host.storage
        self._selinux = release.patched(SELinux)(host) if host.selinux else None
        csi = release.patched(CsiPlugin)(host, endpoints)
        self.block = release.patched(CsiBlockMapper)(host, csi)
        self.by_source: dict[object, VolumePlugin] = {
            CsiSource: csi,
            HostPathSource: HostPathPlugin(host),
            EmptyDirSource: release.patched(EmptyDirPlugin)(host),
            LocalSource: release.patched(LocalPlugin)(host),
            NfsSource: release.patched(NfsPlugin)(host),
            GcePdSource: GcePdPlugin(host),
            AwsEbsSource: AwsEbsPlugin(host),
            "gitRepo": GitRepoPlugin(host),
            **{name: release.patched(FilesPlugin)(host, name) for name in _FILES_PLUGINS},
        }
        if Change.GLUSTERFS_REMOVED not in release:
            self.by_source[GlusterfsSource] = GlusterfsPlugin(host)

    def all(self) -> list[VolumePlugin]:
        return list(self.by_source.values())

    def create_pod_volume(
        self, pod: Pod, name: str, source: Source | ClaimSource
    ) -> Steps[PodVolume]:
        log = self._component.log
        try:
            spec = yield from self._create_volume_spec(pod, name, source)
            if self._selinux:
                spec = evolve(spec, selinux_label=self._selinux.get_mount_label(pod, name, spec))
        except Failure as error:
            plain = f"Error processing volume {quote(name)} for pod {quote(pod.described)}: {error}"
            log.error_s(plain, "Error processing volume", error, pod=pod, volumeName=name)
            raise
        is_mapped = spec.is_block and CsiSource in self.by_source
        if plugin := self.block if is_mapped else self.by_source.get(_kind_of(spec.source)):
            return PodVolume(plugin.unique_name(spec, pod.uid), name, spec, plugin, pod)
        failure = Failure(
            f'failed to get Plugin from volumeSpec for volume "{spec.name}" '
            "err=no volume plugin matched",
            NoPlugin(spec.name),
        )
        text = "Failed to add volume to desiredStateOfWorld"
        pairs = {"pod": pod, "volumeName": name, "volumeSpecName": spec.name}
        log.error_s(f"{text}: {failure}", text, failure, **pairs)
        raise failure

    def _create_volume_spec(
        self, pod: Pod, name: str, source: Source | ClaimSource
    ) -> Steps[VolumeSpec]:
        """createVolumeSpec: the claim, then its volume, both from the API server."""
        release = self._component.release
        if isinstance(source, CsiSource) and source.inline:
            source = evolve(source, handle=inline_handle(pod.uid, name))
        if not isinstance(source, ClaimSource):
            known_as = self._storage.known_as(migrated(source, release), name_for(source, name))
            read_only = getattr(source, "read_only", False)
            return VolumeSpec(name, migrated(source, release), read_only, known_as=known_as)
        try:
            claim = yield from self._get_pvc_extract_pv(pod, source.claim)
            try:
                pv = yield from self._component.client.get(PersistentVolume, ("", claim.volume))
            except ApiError as error:
                raise error.within(f"failed to fetch PV {claim.volume} from API server") from None
        except Failure as error:
            raise error.within(f"error processing PVC {pod.namespace}/{source.claim}") from None
        if source.template:
            check_is_for_pod(claim, pod)
        _check_volume_mode(pod, name, claim, pv)
        return VolumeSpec(
            pv.name,
            migrated(pv.source, release),
            source.read_only,  # the PV's own readOnly counts only for its attachment
            pv.access_modes,
            pv.mount_options,
            pv.node_terms,
            known_as=self._storage.known_as(migrated(pv.source, release), pv.name),
            is_block=pv.volume_mode == BLOCK
            and isinstance(migrated(pv.source, release), CsiSource),
            claim=claim,
            capacity=pv.capacity,
            group=pv.group,
            is_provisioned=bool(pv.provisioned_by),
        )

    def _get_pvc_extract_pv(self, pod: Pod, name: str) -> Steps[Claim]:
        try:
            claim = yield from self._component.client.get(Claim, (pod.namespace, name))
        except ApiError as error:
            raise error.within("failed to fetch PVC from API server") from None
        if claim.deleting and Change.PROTECTED_CLAIM_USABLE not in self._component.release:
            cause = ClaimDeleted(name).at(
                self._component.client.server.history.deleted_at(claim.uid)
            )
            raise Failure("PVC is being deleted", cause)
        if claim.phase != "Bound":
            is_delayed = waits_for_consumer(self._component.client.server, claim)
            is_bypassed = pod.spec.node_name and is_delayed and not claim.selected_node
            unbound = SchedulerBypassed if is_bypassed else ClaimUnbound
            raise Failure("PVC is not bound", unbound(*claim.key))
        return claim


def _check_volume_mode(pod: Pod, name: str, claim: Claim, volume: PersistentVolume) -> None:
    mode, containers = volume.volume_mode, pod.spec.all_containers
    if mode == BLOCK:
        field, wrong = "volumeMounts", [m.volume for each in containers for m in each.mounts]
    else:
        field, wrong = "volumeDevices", [d.volume for each in containers for d in each.devices]
    if name in wrong:
        text = f"volume {name} has volumeMode {mode}, but is specified in {field}"
        raise Failure(text, WrongVolumeMode(claim.name, mode, field))
