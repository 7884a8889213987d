"""external-provisioner: makes the volumes that the binder asks for."""

from contextlib import suppress

from attrs import define

from volsim_models.api.component import Component
from volsim_models.api.finalizers import CLONING_PROTECTION
from volsim_models.api.objects import Claim, Key, Node, PersistentVolume, StorageClass
from volsim_models.api.server import AlreadyExistsError, ApiServer, NotFoundError
from volsim_models.api.workqueue import WorkQueue
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.claims import (
    CreationGivenUp,
    CreationOvertaken,
    CreationUnanswered,
    EmptyAnswer,
    SelectedNodeGone,
)
from volsim_models.core.errors import Failure
from volsim_models.core.extension import overridable
from volsim_models.core.goals import ProvisionClaim
from volsim_models.core.protocol import MINUTE, SECOND, Purpose, Sleep, Steps
from volsim_models.core.releases import Change, Phrase
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Call, RpcError, Server
from volsim_models.csi.drivers.provisioning import check_access_modes, usual_volume
from volsim_models.csi.requests import OPEN_ENDED, Code, Method
from volsim_models.csi.sidecars.new_volumes import NODE_LOCAL, NewVolumes

__all__ = ["NODE_LOCAL", "Provisioner", "pending_copies"]

FIRST_RETRY, LONGEST_RETRY = SECOND, 5 * MINUTE


@define
class _Work:
    """What the provisioner has in memory of one claim."""

    claim: Claim  # as it last saw it
    in_progress: bool = False  # whether the last CreateVolume may still be going on
    unsaved: PersistentVolume | None = None
    is_done: bool = False
    failure: Causes = ()
    not_before: int = 0  # for a claim that is infeasible
    wait: int = FIRST_RETRY
    class_uid: str = ""


class Provisioner:
    """external-provisioner's work on claims. The driver's controller service shares its fate.

    It also stands for in-tree and node-local provisioners, which make no call. It has `client`.
    """

    def __init__(self, component: Component, server: Server, volumes: NewVolumes) -> None:
        self._component, self._server, self._volumes = component, server, volumes
        self.client = component.client
        self._work: dict[str, _Work] = {}  # by the claim's UID
        self._queue = WorkQueue(component.actor, self._sync, FIRST_RETRY, LONGEST_RETRY)
        self._originals = WorkQueue(component.actor, self._sync_original)
        self.client.informer(Claim).subscribe(self._claim_changed)

    @property
    def unfinished(self) -> list[Claim]:
        """The claims that it is still working on."""
        return [work.claim for work in self._work.values()]

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if new and self.should_enqueue(new):
            self._work.setdefault(new.uid, _Work(new))
            self._queue.add((new.uid, new.name))
        if new and CLONING_PROTECTION in new.finalizers:
            self._originals.add(new.key)
        if old and old.data_source:
            self._originals.add((old.namespace, old.data_source))

    @overridable("enqueueClaim")
    def should_enqueue(self, claim: Claim) -> bool:
        """Says whether a claim that has changed needs a sync: the binder has asked for a volume."""
        return bool(claim.provisioner) and not claim.volume

    def _sync(self, key: Key) -> Steps[None]:
        api = self.client.server
        if work := self._work.get(key[0]):
            yield from self._wait_while_infeasible(work)
        latest = api.by_uid.get(key[0])
        if isinstance(latest, Claim):
            work = self._work.setdefault(latest.uid, _Work(latest))
            work.claim = latest
        if work:
            yield from self.sync_claim(work.claim)
            if work.is_done:
                del self._work[work.claim.uid]

    @overridable("syncClaim")
    def sync_claim(self, claim: Claim) -> Steps[None]:
        """Makes the claim's volume and saves it, unless that is done. A failure is retried.

        A claim that has gone is served for as long as its last CreateVolume may still be going on.
        """
        api, work = self.client.server, self._work[claim.uid]
        name = self._volumes.name_for(claim)
        work.is_done = False
        if work.unsaved or api.find(PersistentVolume, ("", name)):
            yield from self._save(work)
        elif claim.volume:
            self._give_up(work, name, CreationOvertaken(claim.volume))
        elif not (claim.uid in api.by_uid or work.in_progress):
            self._give_up(work, name, CreationGivenUp().after(work.failure))
        else:
            yield from self._attempt(work, name)
            if work.unsaved:
                yield from self._save(work)

    def _attempt(self, work: _Work, name: str) -> Steps[None]:
        """provisionClaimOperation, up to the volume that is to be saved."""
        claim, component = work.claim, self._component
        goal = ProvisionClaim(*claim.key)
        try:
            storage_class = self.client.server.get(StorageClass, ("", claim.storage_class or ""))
        except NotFoundError as error:
            component.waits.fail(goal, error.causes)
            raise
        if not self.should_provision(claim, storage_class):
            return
        if cause := self._volumes.why_unserved(storage_class):
            component.waits.fail(goal, (cause,))
            return
        try:
            work.unsaved = yield from self.provision(claim, storage_class)
        except Failure as error:
            component.waits.fail(goal, error.causes)
            work.failure = component.waits.last_failure(goal)
            self._note_disk(name, CreationUnanswered(), *work.failure)
            if isinstance(error, RpcError):
                work.in_progress = self.may_be_in_progress(error)
            self._report(work, storage_class, error)
            if not (claim.selected_node and self.should_reschedule(claim, storage_class, error)):
                raise
            with suppress(NotFoundError):
                yield from self.client.patch(claim, selected_node="")

    @overridable("shouldProvision")
    def should_provision(self, claim: Claim, storage_class: StorageClass) -> bool:
        """Says whether to make the volume now. A claim that waits for a consumer needs a node."""
        return bool(claim.selected_node) or not storage_class.waits_for_consumer

    @overridable("Provision")
    def provision(self, claim: Claim, storage_class: StorageClass) -> Steps[PersistentVolume]:
        """Calls CreateVolume, and returns the PersistentVolume that is to be created."""
        self._check_node(claim)
        text = f'External provisioner is provisioning volume for claim "{"/".join(claim.key)}"'
        if driver := self._volumes.driver_of(storage_class):
            self._component.log.event(claim, "Provisioning", text)
        request = self._volumes.request(claim, storage_class)
        if not driver:
            check_access_modes(storage_class.provisioner, request)
            return self._volumes.volume(claim, storage_class, request, usual_volume(request, None))
        if request.source_volume:
            original = self.client.server.get(Claim, (claim.namespace, claim.data_source))
            yield from self.client.set_finalizer(original, CLONING_PROTECTION, True)
        call = Call(Method.CREATE_VOLUME, driver.name, "", request.name, request)
        yield from self._server.call(self._component, call, driver.provisioner_timeout)
        if not call.created:
            raise Failure("spec.csi.volumeHandle: Required value", EmptyAnswer())
        return self._volumes.volume(claim, storage_class, request, call.created)

    @overridable("checkError")
    def may_be_in_progress(self, error: RpcError) -> bool:
        """Says whether CreateVolume may go on. If so, it is retried even for a deleted claim."""
        return error.code in OPEN_ENDED and error.code is not Code.RESOURCE_EXHAUSTED

    @overridable("provisionVolumeErrorHandling")
    def should_reschedule(self, claim: Claim, storage_class: StorageClass, error: Failure) -> bool:
        """Says whether to take the selected node off the claim, so that another is picked."""
        if isinstance(error, RpcError):
            is_full = error.code is Code.RESOURCE_EXHAUSTED
            return is_full and bool(self._volumes.topologies(claim, storage_class))
        is_gone = any(isinstance(cause, SelectedNodeGone) for cause in error.causes)
        return is_gone and Change.MISSING_NODE_UNSELECTED in self._component.release

    def _check_node(self, claim: Claim) -> None:
        api, key = self.client.server, ("", claim.selected_node)
        if claim.selected_node and not api.find(Node, key):
            removal = api.history.removal_of(Node, key)
            cause = SelectedNodeGone(*claim.key, claim.selected_node)
            text = f'node "{claim.selected_node}" not found'
            if Change.MISSING_NODE_UNSELECTED not in self._component.release:
                text = f"failed to get target node: {text}"
            raise Failure(text, cause.at(removal.time if removal else None))

    def _report(self, work: _Work, storage_class: StorageClass, error: Failure) -> None:
        component = self._component
        prefix = component.release.says(Phrase.PROVISIONING_FAILED).format(name=storage_class.name)
        if any(isinstance(cause, SelectedNodeGone) for cause in error.causes):
            prefix = ""
        is_infeasible = isinstance(error, RpcError) and error.code is Code.INVALID_ARGUMENT
        if is_infeasible and Change.INFEASIBLE_RETRIED_SLOWLY in component.release:
            prefix = "Volume provisioning failed with infeasible error. Retries will be delayed. "
            work.not_before, work.class_uid = component.actor.now + LONGEST_RETRY, storage_class.uid
        component.log.warning_event(
            work.claim, "ProvisioningFailed", f"{prefix}{error}", error.causes
        )

    def _wait_while_infeasible(self, work: _Work) -> Steps[None]:
        """Lets the retries pass that delayProvisioningIfRecentlyInfeasible would skip."""
        known = self.client.server.by_uid
        while self._component.actor.now < work.not_before:
            if work.class_uid not in known or work.claim.uid not in known:
                return
            work.wait = min(2 * work.wait, LONGEST_RETRY)
            yield Sleep(work.wait, Purpose.POLL)

    def _save(self, work: _Work) -> Steps[None]:
        """StoreVolume. After a failure it is tried again, whatever has become of the claim."""
        if volume := work.unsaved:
            with suppress(AlreadyExistsError):
                yield from self.client.create(volume)
            text = f"Successfully provisioned volume {volume.name}"
            self._component.log.event(work.claim, "ProvisioningSucceeded", text)
        work.unsaved, work.is_done = None, True
        self._component.waits.clear(ProvisionClaim(*work.claim.key))

    def _give_up(self, work: _Work, name: str, why: Cause) -> None:
        """Only a claim that has failed here can have left a disk that no earlier note explains."""
        if work.failure:
            self._note_disk(name, why)
        work.is_done = True
        self._component.waits.clear(ProvisionClaim(*work.claim.key))

    def _note_disk(self, name: str, *causes: Cause) -> None:
        self._component.notes.write(Topic.DISK_LEFT, "", name, *causes)

    def _sync_original(self, key: Key) -> Steps[None]:
        """Lets a claim go again once no Pending claim is to be a copy of it."""
        api = self.client.server
        claim = api.find(Claim, key)
        if claim and CLONING_PROTECTION in claim.finalizers and not pending_copies(api, claim):
            with suppress(NotFoundError):
                yield from self.client.set_finalizer(claim, CLONING_PROTECTION, False)


def pending_copies(api: ApiServer, original: Claim) -> list[Claim]:
    copies = (each for each in api.all(Claim) if (each.namespace, each.data_source) == original.key)
    return [each for each in copies if each.phase == "Pending"]
