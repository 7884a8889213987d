"""Grows a CSI volume's filesystem: while it is mounted for a pod, or while the pod runs."""

from volsim_models.api.component import Component
from volsim_models.api.expansion import NODE_ERROR, ON_THE_NODE, ResizeStatus, with_condition
from volsim_models.api.objects import Claim
from volsim_models.api.server import ApiError
from volsim_models.api.specs import LocalSource
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.resizes import (
    EphemeralExpandsOnlyAtMount,
    FinishedResizeIsError,
    NodeExpandsOnlyAtMount,
    ReadOnlyWarnedNeedlessly,
)
from volsim_models.core.errors import Failure, StepError, TransientFailure
from volsim_models.core.extension import overridable
from volsim_models.core.protocol import Steps
from volsim_models.core.releases import Change, Phrase
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import RpcError
from volsim_models.csi.requests import INFEASIBLE, Code
from volsim_models.kubelet.volumemanager.cache import ActualState, PodVolume, Sizes, for_mount
from volsim_models.volume.csi_block import csi_of
from volsim_models.volume.csi_expander import NotSupportedError, node_expand
from volsim_models.volume.csi_plugin import CsiPlugin


class NodeExpander:
    """The kubelet's part of a resize. It has `actual` and `client`."""

    def __init__(self, component: Component, node: str, actual: ActualState) -> None:
        self._component, self._release, self._node = component, component.release, node
        self.actual, self.client = actual, component.client
        # Before this, it expands after staging, and goes by the claim's status alone.
        self._remembers_sizes = Change.EXPANDS_AFTER_PUBLISH in component.release

    def check_size(self, use: PodVolume) -> None:
        """checkVolumeFSResize, for each use that the populator processes."""
        claim, volume = use.spec.claim, self.actual.volumes.get(use.name)
        if claim and volume and csi_of(use.plugin) and not use.spec.read_only:
            skips_ephemeral = Change.EPHEMERAL_EXPANDED_IN_USE not in self._release
            if skips_ephemeral and use.outer_name in use.pod.spec.ephemeral:
                if claim.capacity < use.spec.capacity and not self._why_failed(use):
                    notes, cause = self._component.notes, EphemeralExpandsOnlyAtMount()
                    notes.write(Topic.EXPANSION_FAILED, self._node, use.spec.name, cause)
                return
            sizes = volume.sizes
            if not (self._remembers_sizes and sizes.actual):
                sizes.actual = claim.capacity
            if sizes.desired != use.spec.capacity or sizes.is_behind:
                sizes.desired = use.spec.capacity
                if sizes.is_behind:
                    self.actual.look_again(use.name)

    def initialize_claim_size(self, use: PodVolume) -> None:
        """InitializeClaimSize. An expansion during the mount leaves it, so another follows."""
        claim = use.spec.claim and self.client.server.find(Claim, use.spec.claim.key)
        if claim and self._remembers_sizes and csi_of(use.plugin):
            sizes = self._sizes(use)
            sizes.actual = sizes.actual or claim.capacity
            self.check_size(use)

    def after_staging(self, use: PodVolume) -> Steps[None]:
        if self._remembers_sizes or not isinstance(plugin := use.plugin, CsiPlugin):
            return
        if plugin.endpoint_of(use.spec).driver.stage:
            try:
                yield from self.expand_during_mount(use, plugin.get_device_mount_path(use.spec))
            except Failure as error:
                failed = "MountVolume.MountDevice failed while expanding volume"
                raise StepError(failed, error) from None

    def after_publishing(self, use: PodVolume) -> Steps[None]:
        volume = self.actual.volumes.get(use.name)
        was_refused = volume and volume.sizes.is_refused and not self._remembers_sizes
        if csi_of(use.plugin) and not was_refused:
            try:
                yield from self.expand_during_mount(use, use.path)
            except Failure as error:
                raise StepError("MountVolume.Setup failed while expanding volume", error) from None
        elif isinstance(use.spec.source, LocalSource):
            self._warn_needlessly(use)

    @overridable("expandVolumeDuringMount")
    def expand_during_mount(self, use: PodVolume, path: str) -> Steps[None]:
        """Expands the volume at that path if its claim has less than its PV. A failure blocks
        the pod. The request for the claim is skipped when it could change nothing.
        """
        if not (seen := use.spec.claim):
            return
        latest = self.client.server.find(Claim, seen.key)
        if latest and self.client.link.up and not 0 < latest.capacity < use.spec.capacity:
            self._warn_needlessly(use)
            return
        try:
            claim = yield from self._get_claim(seen)
            is_behind = 0 < claim.capacity < use.spec.capacity
            if is_behind and use.spec.read_only:
                self._warn_of_read_only(use, claim, ())
            elif is_behind:
                yield from self._expand(use, claim, path, use.spec.capacity)
        except Failure as error:
            text = f"MountVolume.NodeExpandVolume failed with {error}"
            self._component.log.error(text, error.causes)
            raise

    @overridable("GenerateExpandInUseVolumeFunc")
    def expand_in_use_volume(self, use: PodVolume) -> Steps[None]:
        """The operation for a mounted volume whose PV has grown. The pod runs on if it fails."""
        log, sizes, failed = self._component.log, self._sizes(use), "NodeExpandVolume failed"
        assert use.spec.claim
        try:
            try:
                claim = yield from self._get_claim(use.spec.claim)
                size = yield from self._expand_in_use(use, claim, sizes)
            except Failure as error:
                which = self._release.says(Phrase.EXPANDED_VOLUME).format(volume=for_mount(use))
                log.error(f"NodeExpandVolume.{failed}{which} : {error}", error.causes)
                raise
            if size:
                sizes.actual = size
            elif Change.UNEXPANDABLE_IS_NO_ERROR not in self._release:
                failed += " to resize volume"
                causes = self._why_failed(use) or (FinishedResizeIsError(),)
                raise Failure("volume resizing failed for unknown reason", *causes)
            else:
                self._wait_for_change(use, claim, sizes)
        except Failure as error:
            text = f'NodeExpandVolume.{failed} for volume "{use.spec.name}" : {error}'
            log.warning_event(use.pod, "VolumeResizeFailed", text, error.causes)
            raise error.within(f"NodeExpandVolume.{failed} {for_mount(use)} ") from None

    def _expand_in_use(self, use: PodVolume, claim: Claim, sizes: Sizes) -> Steps[float]:
        if not self._remembers_sizes and claim.capacity >= sizes.desired:
            return sizes.desired
        return (yield from self._expand(use, claim, use.path, sizes.desired))

    def _expand(self, use: PodVolume, claim: Claim, path: str, size: float) -> Steps[float]:
        """Returns the size that the volume now counts as having, or 0 if it must wait."""
        if claim.allocated:
            return (yield from self.expand_on_plugin(use, claim, path))
        yield from self.legacy_expand_on_plugin(use, claim, path, size)
        return size

    @overridable("legacyCallNodeExpandOnPlugin")
    def legacy_expand_on_plugin(
        self, use: PodVolume, claim: Claim, path: str, size: float
    ) -> Steps[None]:
        """For a claim with no allocated size, as before 1.32: it always calls the driver."""
        try:
            yield from self._call(use, claim, path, size)
        except Failure as error:
            is_unsupported = isinstance(error, NotSupportedError)
            if is_unsupported and Change.UNSUPPORTED_EXPANSION_IS_FINE in self._release:
                return
            garbled = "failed with %!!(MISSING)v(MISSING)"  # a stray %v, formatted twice
            failed = "failed" if self._remembers_sizes else garbled
            if not self._is_refused_in_use(use, error, failed):
                error.message = self._release.says(Phrase.NODE_EXPAND_FAILED) + error.message
                raise
        else:
            if claim.capacity < size:
                yield from self._finish(claim, size, "PVC status failed ")

    @overridable("runPreCheck")
    def may_expand(self, claim: Claim) -> bool:
        """Says whether it is the node's turn. Each node expands a ReadWriteMany claim."""
        if _is_resized(claim) and "ReadWriteMany" in claim.access_modes:
            is_honored = Change.EXPANSION_NOT_REQUIRED_HONORED in self._release
            return not (is_honored and claim.skips_node_expansion)
        return claim.resize_status in ON_THE_NODE

    @overridable("expandOnPlugin")
    def expand_on_plugin(self, use: PodVolume, claim: Claim, path: str) -> Steps[float]:
        """Expands to the allocated size, and returns that. It returns 0 if it must wait."""
        size, is_resized = claim.allocated, _is_resized(claim)
        if not self.may_expand(claim):
            return size if is_resized and Change.UNEXPANDABLE_IS_NO_ERROR in self._release else 0
        gives_up = claim.request != size and self._sizes(use).has_failed
        if not is_resized:
            status = ResizeStatus.NODE_IN_PROGRESS
            claim = yield from self._patch_status(claim, resize_status=status)
        try:
            yield from self._call(use, claim, path, size)
        except Failure as error:
            is_needless = is_resized and isinstance(error, NotSupportedError)
            if is_needless and Change.UNSUPPORTED_SHARED_EXPANSION_IS_FINE in self._release:
                return size
            if not isinstance(error, TransientFailure):
                yield from self._mark_failed(use, claim, gives_up or _code(error) in INFEASIBLE)
            if self._is_refused_in_use(use, error, "failed with %v"):
                return 0
            raise
        if not is_resized:
            yield from self._finish(claim, size, "pvc status failed")
        return size

    def _sizes(self, use: PodVolume) -> Sizes:
        volume = self.actual.volumes.get(use.name)
        return volume.sizes if volume else Sizes()

    def _get_claim(self, seen: Claim) -> Steps[Claim]:
        try:
            return (yield from self.client.get(Claim, seen.key))
        except ApiError as error:
            raise error.within("mountVolume.NodeExpandVolume get PVC failed ") from None

    def _warn_needlessly(self, use: PodVolume) -> None:
        """For some releases the kubelet asks whether a mount is read-only before its size."""
        if use.spec.read_only and use.spec.claim:
            warns = Change.READ_ONLY_ALWAYS_WARNED in self._release
            if warns and Change.READ_ONLY_WARNED_IF_GROWN not in self._release:
                self._warn_of_read_only(use, use.spec.claim, (ReadOnlyWarnedNeedlessly(),))

    def _warn_of_read_only(self, use: PodVolume, claim: Claim, causes: Causes) -> None:
        log, failed = self._component.log, "MountVolume.NodeExpandVolume failed"
        log.warning(f"{failed} {for_mount(use)} requested read-only file system")
        text = f'{failed} for volume "{use.spec.name}" requested read-only file system'
        for subject in (use.pod, claim):
            log.warning_event(subject, "FileSystemResizeFailed", text, causes)

    def _call(self, use: PodVolume, claim: Claim, path: str, size: float) -> Steps[None]:
        csi = csi_of(use.plugin)
        assert csi
        log, notes = self._component.log, self._component.notes
        try:
            yield from node_expand(csi, use.spec, path, round(size))
        except Failure as error:
            notes.write(Topic.EXPANSION_FAILED, self._node, use.spec.name, *error.causes)
            raise
        notes.write(Topic.EXPANSION_FAILED, self._node, use.spec.name)
        succeeded = "MountVolume.NodeExpandVolume succeeded"
        text = f'{succeeded} for volume "{use.spec.name}" {self._node}'
        for subject in (use.pod, claim):
            log.event(subject, "FileSystemResizeSuccessful", text)
        log.info(f"{succeeded} {for_mount(use)} {self._node}")

    def _why_failed(self, use: PodVolume) -> Causes:
        return self._component.notes.read(Topic.EXPANSION_FAILED, self._node, use.spec.name)

    def _is_refused_in_use(self, use: PodVolume, error: Failure, failed: str) -> bool:
        """After FailedPrecondition it makes no more attempts while the volume stays mounted."""
        is_kept = Change.EXPANSION_REFUSAL_KEPT in self._release
        if not is_kept or _code(error) is not Code.FAILED_PRECONDITION:
            return False
        self._sizes(use).is_refused = True
        causes = (NodeExpandsOnlyAtMount(),)
        self._component.notes.write(Topic.EXPANSION_FAILED, self._node, use.spec.name, *causes)
        text = f"MountVolume.NodeExapndVolume {failed} {for_mount(use)} : {error}"  # sic
        self._component.log.error(text, causes)
        return True

    def _mark_failed(self, use: PodVolume, claim: Claim, is_infeasible: bool) -> Steps[None]:
        """Upstream wraps an uncertain error, and so takes that for a final one too."""
        self._sizes(use).has_failed = True
        changes: dict[str, object] = {"conditions": with_condition(claim, NODE_ERROR)}
        if is_infeasible:
            changes["resize_status"] = ResizeStatus.NODE_INFEASIBLE
        try:
            yield from self.client.patch(claim, **changes)
        except ApiError as error:
            text = "MountMount.NodeExpandVolume failed to mark node expansion as failed: %v"  # sic
            self._component.log.error(f"{text} {for_mount(use)}", error.causes)

    def _patch_status(self, claim: Claim, **changes: object) -> Steps[Claim]:
        """PatchPVCStatus. It fails if the claim has changed since it was read."""
        try:
            return (yield from self.client.update(claim, **changes))
        except ApiError as error:
            raise error.within(f'patchPVCStatus failed to patch PVC "{claim.name}"') from None

    def _finish(self, claim: Claim, size: float, failed: str) -> Steps[None]:
        try:
            yield from self._patch_status(claim, capacity=size, conditions=(), resize_status="")
        except ApiError as error:
            raise error.within(f"mountVolume.NodeExpandVolume update {failed}") from None

    def _wait_for_change(self, use: PodVolume, claim: Claim, sizes: Sizes) -> None:
        """Upstream reads the claim again on every pass. Here the next read waits for a change."""
        if self.client.server.find(Claim, claim.key) is claim:
            sizes.awaits_claim = True
            self.client.notice(Claim, claim.name, self._claim_changed)

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        for name, volume in self.actual.volumes.items():
            if volume.sizes.awaits_claim:
                volume.sizes.awaits_claim = False
                self.actual.look_again(name)


def _is_resized(claim: Claim) -> bool:
    return claim.capacity >= claim.allocated and not claim.resize_status


def _code(error: Failure) -> Code | None:
    return error.code if isinstance(error, RpcError) else None
