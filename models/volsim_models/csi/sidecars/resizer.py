"""external-resizer: grows the disk of a claim that asks for more, and hands over to the kubelet."""

from collections import defaultdict
from collections.abc import Mapping

from attrs import define

from volsim_models.api.component import Component
from volsim_models.api.expansion import (
    CONTROLLER_ERROR,
    FILESYSTEM_PENDING,
    ON_THE_NODE,
    RESIZING,
    ResizeStatus,
    with_condition,
)
from volsim_models.api.migration import migrated
from volsim_models.api.objects import Claim, Key, PersistentVolume, Pod
from volsim_models.api.specs import CsiSource, DriverSpec
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.causes.resizes import OfflineExpansionOnly
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import ResizeClaim
from volsim_models.core.protocol import Purpose, Steps, Timer
from volsim_models.core.releases import Change
from volsim_models.csi.calls import Call, RpcError, Server
from volsim_models.csi.requests import INFEASIBLE, OPEN_ENDED, Code, ExpandVolumeRequest, Method
from volsim_models.csi.sidecars.provisioner import FIRST_RETRY, LONGEST_RETRY
from volsim_models.csi.sidecars.secrets import read_secret


@define
class _Memory:
    """What the resizer has in memory of one claim."""

    last_code: Code | None = None  # of its last call, if that failed
    slow_since: int | None = None  # when it was found infeasible
    slow_retry: Timer | None = None


class Resizer:
    """external-resizer. The driver's controller service shares its fate. It has `client`."""

    def __init__(
        self, component: Component, drivers: Mapping[str, DriverSpec], server: Server
    ) -> None:
        self._component, self._drivers, self._server = component, drivers, server
        self.client = component.client
        self._recovers = Change.RESIZE_RECOVERY in component.release
        self._memory: dict[Key, _Memory] = defaultdict(_Memory)
        self._queue = WorkQueue(component.actor, self._sync, FIRST_RETRY, LONGEST_RETRY)
        self.client.informer(Claim).subscribe(self._claim_changed)

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        """updatePVC. A change of the conditions alone does not wake it."""
        if new and (not old or _sizes(old) != _sizes(new)):
            self._queue.add(new.key)

    def _sync(self, key: Key) -> Steps[None]:
        api, waits = self.client.server, self._component.waits
        claim = api.find(Claim, key)
        volume = api.find(PersistentVolume, ("", claim.volume)) if claim else None
        if claim and volume and volume.claim_uid == claim.uid and self._driver_of(volume):
            try:
                yield from self.sync_claim(claim, volume)
            except Failure as error:
                waits.fail(ResizeClaim(*key), error.causes)
                raise

    def _driver_of(self, volume: PersistentVolume) -> DriverSpec | None:
        source = migrated(volume.source, self._component.release)
        driver = self._drivers[source.driver] if isinstance(source, CsiSource) else None
        return driver if driver and driver.expansion != "none" else None

    @overridable("syncPVC")
    def sync_claim(self, claim: Claim, volume: PersistentVolume) -> Steps[None]:
        """Expands the volume if the claim asks for more than it has. A failure is retried."""
        if volume.pre_resize_capacity and claim.capacity >= volume.capacity:
            volume = yield from self.client.patch(volume, pre_resize_capacity=0)
        if claim.phase != "Bound" or not 0 < claim.capacity < claim.request:
            return
        if self._recovers:
            yield from self._expand_and_recover(claim, volume)
        elif volume.capacity < claim.request or FILESYSTEM_PENDING not in claim.conditions:
            claim = yield from self.client.update(claim, conditions=(RESIZING,))
            yield from self._expand(claim, volume, claim.request)

    def _expand_and_recover(self, claim: Claim, volume: PersistentVolume) -> Steps[None]:
        """expandAndRecover. A size that was infeasible twice is tried again every 5 min."""
        actor, memory = self._component.actor, self._memory[claim.key]
        wait = 0 if memory.slow_since is None else memory.slow_since + LONGEST_RETRY - actor.now
        if wait <= 0:
            is_infeasible = claim.resize_status == ResizeStatus.CONTROLLER_INFEASIBLE
            memory.slow_since = actor.now if is_infeasible else None
        if not (size := self.size_to_try(claim, volume)):
            return
        if size != claim.allocated:
            claim = yield from self.client.update(
                claim,
                conditions=(RESIZING,),
                allocated=size,
                resize_status=ResizeStatus.CONTROLLER_IN_PROGRESS,
                skips_node_expansion=False,
            )
        elif wait > 0:
            if memory.slow_retry:
                memory.slow_retry.cancel()
            memory.slow_retry = actor.after(wait, lambda: self._queue.add(claim.key), Purpose.RETRY)
            return
        else:
            conditions = with_condition(claim, RESIZING)
            claim = yield from self.client.update(claim, conditions=conditions)
        yield from self._expand(claim, volume, size)

    @overridable("expandAndRecover")
    def size_to_try(self, claim: Claim, volume: PersistentVolume) -> float:
        """From 1.32, picks the request or the size that is allocated. 0 waits for the node."""
        allocated, status = claim.allocated or claim.request, claim.resize_status
        is_grown = volume.capacity >= claim.request
        if status in ON_THE_NODE:
            return 0 if is_grown or volume.capacity >= allocated else allocated
        if status == ResizeStatus.NODE_INFEASIBLE:
            driver = self._driver_of(volume)
            return (
                claim.request if is_grown and driver and driver.expansion == "node" else allocated
            )
        if is_grown:
            return allocated
        has_failed = self._memory[claim.key].last_code not in (None, *OPEN_ENDED)
        is_in_progress = status == ResizeStatus.CONTROLLER_IN_PROGRESS and not has_failed
        return allocated if is_in_progress else claim.request

    def _expand(self, claim: Claim, volume: PersistentVolume, size: float) -> Steps[None]:
        """callResizeOnPlugin, with the check and the events around it."""
        log, memory, driver = self._component.log, self._memory[claim.key], self._driver_of(volume)
        assert driver
        try:
            if memory.last_code is Code.FAILED_PRECONDITION:
                self._check_unused(claim, driver)
            log.event(claim, "Resizing", f"External resizer is resizing volume {volume.name}")
            try:
                needs_node = yield from self._call(volume, driver, size)
            except Failure as error:
                yield from self._note_failure(claim, error)
                text = f'resize volume "{volume.name}" by resizer "{driver.name}" failed'
                raise error.within(text) from None
        except Failure as error:
            log.warning_event(claim, "VolumeResizeFailed", error.message, error.causes)
            raise
        memory.last_code = memory.slow_since = None
        yield from self.update_volume(claim, volume, size, needs_node)
        yield from self._hand_over(claim) if needs_node else self._finish(claim, size)
        self._component.waits.clear(ResizeClaim(*claim.key))

    def _check_unused(self, claim: Claim, driver: DriverSpec) -> None:
        for pod in users_of(self.client.cached_list(Pod), claim):
            raise Failure(
                f"Unable to expand {'/'.join(claim.key)} because CSI driver {driver.name} only "
                "supports offline expansion and volume is currently in-use",
                OfflineExpansionOnly(pod.uid),
            )

    def _call(self, volume: PersistentVolume, driver: DriverSpec, size: float) -> Steps[bool]:
        """Returns whether the node must expand it too. Some drivers have only that part."""
        if driver.expansion == "node":
            return True
        source = migrated(volume.source, self._component.release)
        assert isinstance(source, CsiSource)
        request = ExpandVolumeRequest(
            source.handle,
            volume_context=dict(source.attributes),
            secrets=(yield from read_secret(self.client, source.secrets.controller_expand)),
            required_bytes=round(size),
        )
        call = Call(Method.CONTROLLER_EXPAND, driver.name, "", volume.name, request)
        yield from self._server.call(self._component, call, driver.provisioner_timeout)
        return call.needs_node_expansion

    def _note_failure(self, claim: Claim, error: Failure) -> Steps[None]:
        """An error that is not gRPC's counts as one after which the work may be going on."""
        memory = self._memory[claim.key]
        memory.last_code = code = error.code if isinstance(error, RpcError) else Code.UNAVAILABLE
        status = ResizeStatus.CONTROLLER_INFEASIBLE if code in INFEASIBLE else claim.resize_status
        if code not in INFEASIBLE:
            memory.slow_since = None
        if self._recovers and code not in OPEN_ENDED:
            conditions = with_condition(claim, CONTROLLER_ERROR)
            yield from self.client.patch(claim, conditions=conditions, resize_status=status)

    @overridable("updatePVCapacity")
    def update_volume(
        self, claim: Claim, volume: PersistentVolume, size: float, needs_node: bool
    ) -> Steps[None]:
        """Writes the volume's new `capacity`, and from 1.37 its `pre_resize_capacity`."""
        before = volume.pre_resize_capacity
        if needs_node and Change.PRE_RESIZE_CAPACITY_KEPT in self._component.release:
            before = before or claim.capacity
        capacity = max(size, volume.capacity)
        yield from self.client.patch(volume, capacity=capacity, pre_resize_capacity=before)

    def _hand_over(self, claim: Claim) -> Steps[None]:
        if self._recovers:
            conditions = with_condition(claim, FILESYSTEM_PENDING)
            status = ResizeStatus.NODE_PENDING
            yield from self.client.update(claim, conditions=conditions, resize_status=status)
        else:
            yield from self.client.update(claim, conditions=(FILESYSTEM_PENDING,))
        text = "Require file system resize of volume on node"
        self._component.log.event(claim, "FileSystemResizeRequired", text)

    def _finish(self, claim: Claim, size: float) -> Steps[None]:
        yield from self.client.update(
            claim,
            capacity=size,
            conditions=(),
            resize_status="",
            skips_node_expansion=self._recovers,
        )
        self._component.log.event(claim, "VolumeResizeSuccessful", "Resize volume succeeded")


def users_of(pods: list[Pod], claim: Claim) -> list[Pod]:
    """Returns those that name the claim, have a node and have not finished."""
    near = (pod for pod in pods if pod.node and pod.namespace == claim.namespace)
    return [pod for pod in near if claim.name in pod.spec.claims and not pod.status.finished]


def _sizes(claim: Claim) -> tuple[object, ...]:
    return claim.uid, claim.request, claim.capacity, claim.resize_status
