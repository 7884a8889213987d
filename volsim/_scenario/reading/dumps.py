"""Takes a dump as a cluster that stands: its pods keep their names, nodes, owners and phases."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.cleaning import creation_error
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.mentions import names_in
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    DaemonSet,
    Deployment,
    Job,
    Key,
    PersistentVolume,
    Pod,
    ReplicaSet,
    StatefulSet,
    Workload,
    pod_spec_of,
)

_Key = tuple[str, str, str]  # a kind in lower case, a namespace and a name
_REVISION = "deployment.kubernetes.io/revision"


class Manifest(NamedTuple):
    document: Value
    item: ApiObject


class Member(NamedTuple):
    document: Value
    item: ApiObject
    head: ApiObject  # the topmost of its owners that the input has, or else itself


class Dump:
    """Ties the objects of a dump together. Manifests that come from no dump pass unchanged."""

    def __init__(self, manifests: list[Manifest], spec: Value, notes: Notes) -> None:
        """`spec` is the Scenario's, if there is one."""
        self._given = {_key(each.item): each for each in manifests}
        self._items = {key: each.item for key, each in self._given.items()}
        self._namesakes = Counter((kind, name) for kind, _, name in self._given)
        self._nodes = {str(each.peek("name")) for each in spec["nodes"].items()}
        self._deleted_by_steps = set(names_in(spec["steps"], "delete"))
        staying = (each for each in manifests if not _is_terminating(each.document))
        self._ties_of_staying = {tie for each in staying for tie in _ties(each)}
        self._claims_of_started = {
            (item.namespace, name)
            for _, item in manifests
            if isinstance(item, Pod) and item.dumped_phase in ("Running", "Succeeded")
            for name in _ephemeral_claims(item, item.name)
        }
        self._phases_of_users: dict[Key, set[str]] = defaultdict(set)  # by claim
        for _, item in manifests:
            if isinstance(item, Pod):
                for name in item.spec.claims:
                    self._phases_of_users[item.namespace, name].add(item.dumped_phase or "Pending")
        self._afresh: list[str] = []
        self._remade: list[str] = []
        self._undeleted: list[ApiObject] = []
        self._held_up: list[str] = []  # deletions that wait for something that the dump lacks
        self._reclaimed: list[str] = []  # claims with no UID, for which a claimRef has one
        self.unused: set[int] = set()  # the ids of the documents that play no part
        self._pods: dict[_Key, list[Manifest]] = defaultdict(list)  # by their workload
        self._sets: dict[_Key, list[Manifest]] = defaultdict(list)  # by their Deployment
        for manifest in manifests:
            self._sort(manifest)
        for key in {**self._pods, **self._sets}:
            self._hand_over(key)
        self._tell(notes)

    @property
    def manifests(self) -> list[Manifest]:
        """Returns them with Pending and new pods last, so that a pod that ran keeps its disks."""
        given = [Manifest(self._given[key].document, item) for key, item in self._items.items()]
        if any(_has_phase(each.item, "Running") for each in given):
            given.sort(key=lambda each: _has_phase(each.item, "Pending", ""))
        return given

    def family_of(self, manifest: Manifest) -> Member:
        """Returns a manifest as the dump leaves it, with the workload that it belongs to."""
        document, item = manifest
        workload = self._workload_of(manifest) if isinstance(item, Pod | ReplicaSet) else None
        item = self._items.get(_key(item), item)
        return Member(
            document, item, self._items.get(_key(workload), workload) if workload else item
        )

    def _sort(self, manifest: Manifest) -> None:
        document, item = manifest
        workload = self._workload_of(manifest) if isinstance(item, Pod | ReplicaSet) else None
        if isinstance(item, ReplicaSet) and isinstance(workload, Deployment):
            self._sets[_key(workload)].append(manifest)
            del self._items[_key(item)]
        elif isinstance(item, Pod) and workload and _may_own(workload, item):
            self._pods[_key(workload)].append(manifest)
        elif isinstance(item, Claim) and self._is_ephemeral(manifest):
            self._leave_to_the_cluster(manifest)
        else:
            if isinstance(item, PersistentVolume) and self._is_released(manifest):
                self._items[_key(item)] = evolve(item, claim_uid="<earlier>", phase="Released")
            if _is_terminating(document):
                self._sort_terminating(manifest)

    def _sort_terminating(self, manifest: Manifest) -> None:
        item = manifest.item
        is_storage = isinstance(item, Claim | PersistentVolume)
        if isinstance(item, Pod) and self._gives_way(manifest):
            self._items[_key(item)] = _going(item)
        elif not is_storage or item.name in self._deleted_by_steps:
            self._undeleted.append(item)
        else:
            self._sort_terminating_storage(item)

    def _sort_terminating_storage(self, item: ApiObject) -> None:
        """Takes a terminating claim or volume as not yet deleted, as being deleted, or as held up.

        A running pod's volumes are set up anew, which cannot be done while they are deleted.
        """
        claim = item.claim if isinstance(item, PersistentVolume) else item.key
        phases = self._phases_of_users.get(claim, set()) if claim else set()
        if "Running" in phases and "Pending" not in phases:
            self._undeleted.append(item)
        elif isinstance(item, Claim) and phases and "Running" not in phases:
            self._items[_key(item)] = evolve(item, deleting=True)
        else:
            self._held_up.append(self._described(item))

    def _gives_way(self, pod: Manifest) -> bool:
        """Says whether a terminating pod has a successor, or a claim that another pod needs.

        Any other is what its dump was taken for, as is one that a step deletes.
        """
        assert isinstance(pod.item, Pod)
        may_go = bool(pod.item.node) and pod.item.name not in self._deleted_by_steps
        return may_go and not self._ties_of_staying.isdisjoint(_ties(pod))

    def _workload_of(self, manifest: Manifest) -> Workload | None:
        """Returns the topmost of its owners that the input has."""
        for kind, namespace, name in _owners(manifest):
            owner = self._given.get((kind, namespace, name))
            if not owner and kind == ReplicaSet.kind:  # it is named for its Deployment and a hash
                owner = self._given.get((Deployment.kind, namespace, name.rpartition("-")[0]))
            if owner and isinstance(owner.item, Workload):
                is_set = isinstance(manifest.item, Pod) and isinstance(owner.item, ReplicaSet)
                top = self._workload_of(owner) if is_set else None
                return top if isinstance(top, Deployment) else owner.item
        return None

    def _is_ephemeral(self, claim: Manifest) -> bool:
        """Says whether it was made for a pod: its owner, or one that could not have run without."""
        namespace, name = claim.item.key
        if (namespace, name) in self._claims_of_started:
            return True
        for kind, _, pod in _owners(claim):
            of_set = self._given.get((StatefulSet.kind, namespace, pod.rpartition("-")[0]))
            maker = self._given.get((Pod.kind, namespace, pod), of_set)
            if kind == Pod.kind and maker and name in _ephemeral_claims(maker.item, pod):
                return True
        return False

    def _is_released(self, volume: Manifest) -> bool:
        """Says whether its claimRef names a claim that has gone, whatever has that name now."""
        assert isinstance(volume.item, PersistentVolume)
        if not volume.item.claim:
            return False
        claim = self._given.get((Claim.kind, *volume.item.claim))
        if claim and (named := volume.document.peek("spec", "claimRef", "uid")):
            if not (uid := claim.document.peek("metadata", "uid")):
                self._reclaimed.append(self._described(claim.item))
            elif uid != named:
                return True
        if claim and isinstance(claim.item, Claim) and claim.item.volume:
            return claim.item.volume != volume.item.name
        return volume.document.peek("status", "phase") in ("Released", "Failed")

    def _leave_to_the_cluster(self, manifest: Manifest) -> None:
        self._items.pop(_key(manifest.item), None)
        self.unused.add(id(manifest.document))
        self._remade.append(self._described(manifest.item))

    def _hand_over(self, key: _Key) -> None:
        """Gives a workload its dumped pods."""
        workload, pods = self._items[key], self._pods[key]
        assert isinstance(workload, Workload)
        for manifest in pods:
            self._items[_key(manifest.item)] = self._as_owned(manifest, workload)
        if isinstance(workload, Deployment):
            workload = evolve(workload, dumped_sets=tuple(self._replica_sets(workload)))
        else:
            workload = evolve(workload, dumped_pods=tuple(each.item.name for each in pods))
        if isinstance(workload, Job):
            counted = self._given[key].document["status"]["succeeded"].number(0)
            present = sum(self._pod(each).status.phase == "Succeeded" for each in pods)
            completions = workload.completions - max(0, counted - present)
            workload = evolve(workload, completions=max(0, completions))
        self._items[key] = workload
        if not isinstance(workload, StatefulSet):
            self._give_aliases(workload, list(map(self._pod, pods)))

    def _as_owned(self, manifest: Manifest, workload: Workload) -> Pod:
        pod = self._pod(manifest)
        node = pod.node if not self._nodes or pod.node in self._nodes else ""
        spec = evolve(pod.spec, node_name=node, completes=workload.template.completes)
        revision = self._revision_of(pod, workload)
        pod = evolve(pod, spec=spec, node=node, has_dumped_owner=True, revision=revision)
        if _is_terminating(manifest.document):
            if node and not isinstance(workload, StatefulSet):  # its successor may be there too
                return _going(pod)
            self._undeleted.append(pod)
        if not pod.status.finished:
            self._afresh.append(self._described(pod))
        return pod

    def _revision_of(self, pod: Pod, workload: Workload) -> str:
        """Returns that of its workload, unless a StatefulSet has yet to update the pod."""
        wanted = self._given[_key(workload)].document.peek("status", "updateRevision")
        own = pod.spec.labels.get("controller-revision-hash")
        return own if own and wanted and own != wanted else workload.revision

    def _replica_sets(self, deployment: Deployment) -> Iterator[ReplicaSet]:
        """Yields the sets that have pods. All but the newest are taken to be on their way out."""
        given = {each.item.name: each for each in self._sets[_key(deployment)]}
        members: dict[str, list[Manifest]] = defaultdict(list)
        for member in self._pods[_key(deployment)]:
            members[next(_owners(member))[2]].append(member)

        def newness(name: str) -> tuple[int, str]:
            annotated = given[name].document["metadata"]["annotations"] if name in given else None
            times = (str(p.document.peek("metadata", "creationTimestamp")) for p in members[name])
            return annotated[_REVISION].number(0) if annotated else 0, min(times, default="")

        with_pods = list(members)
        newest = max({**members, **given}, key=newness)
        for name, manifest in given.items():
            if not with_pods:
                self._leave_to_the_cluster(manifest)
            elif name not in with_pods and name != newest:
                self.unused.add(id(manifest.document))
        for name in with_pods:
            pods = list(map(self._pod, members[name]))
            revision = deployment.revision if name == newest else name
            for pod in pods:
                self._items[_key(pod)] = evolve(pod, revision=revision)
            template = deployment.template if name == newest else evolve(pods[0].spec, node_name="")
            yield ReplicaSet(
                name=name,
                namespace=deployment.namespace,
                replicas=sum(not (pod.deleting or pod.status.finished) for pod in pods),
                template=template,
                revision=revision,
                pod_prefix=deployment.name,
                dumped_pods=tuple(pod.name for pod in pods),
            )

    def _give_aliases(self, workload: Workload, pods: list[Pod]) -> None:
        """Numbers the pods as the workload would have numbered its own."""
        if isinstance(workload, DaemonSet):
            pods = sorted(pods, key=lambda pod: pod.node)
        keeps_finished = isinstance(workload, Job)
        live = [p for p in pods if not p.deleting and (keeps_finished or not p.status.finished)]
        for number, pod in enumerate(live, 1):
            alias = f"{workload.name}-{number}"
            if (Pod.kind, pod.namespace, alias) not in self._given:
                self._items[_key(pod)] = evolve(pod, alias=alias)

    def _pod(self, manifest: Manifest) -> Pod:
        pod = self._items[_key(manifest.item)]
        assert isinstance(pod, Pod)
        return pod

    def _described(self, item: ApiObject) -> str:
        """Returns KIND/NAME, with the namespace between them if another has that name too."""
        is_shared = self._namesakes[item.kind, item.name] > 1
        return "/".join(_key(item) if is_shared else (item.kind, item.name))

    def _tell(self, notes: Notes) -> None:
        staying = (each for each in self._items.values() if not each.deleting)
        if pending := [self._described(each) for each in staying if _has_phase(each, "Pending")]:
            notes.assume(
                f"that the reason why the dump shows {some_of(pending)} Pending is in its "
                "manifests or has passed (`volsim diagnose` also reads events)"
            )
        failing = (each for each in self._given.values() if creation_error(each.document["status"]))
        if pods := [
            self._described(each.item) for each in failing if _has_phase(each.item, "Running")
        ]:
            notes.assume(
                f"that the reason why the dump shows a container of {some_of(pods)} failing to "
                "start is in its manifests or has passed (`volsim diagnose` reads the error)"
            )
        if self._held_up:
            held_up = some_of(self._held_up)
            notes.leave_out(f"the deletion of {held_up}, which is under way in the dump")
        if self._afresh:
            notes.assume(f"that the volumes of {some_of(self._afresh)} are set up anew at time 0")
        if self._remade:
            made = some_of(self._remade)
            notes.assume(f"that the cluster makes {made} anew from the other manifests")
        if self._undeleted:
            deleted = some_of(list(map(self._described, self._undeleted)))
            notes.assume(text := f"that the deletion of {deleted} has not yet begun at time 0")
            notes.of_pods = {each.key: text for each in self._undeleted if isinstance(each, Pod)}
        if self._reclaimed:
            notes.assume(
                f"that {some_of(self._reclaimed)} has the UID in its volume's claimRef, "
                "which a claim that is made anew would not"
            )


def _may_own(workload: Workload, pod: Pod) -> bool:
    """Says whether the workload can take the dumped pod for one of its own.

    A pod that outlives a scale to 0 is likely why the dump was taken, and so runs on its own.
    """
    if isinstance(workload, StatefulSet):
        stem, _, ordinal = pod.name.rpartition("-")
        if stem != workload.name or not ordinal.isdigit():
            return False
    return bool(workload.replicas) or pod.status.finished


def _ephemeral_claims(item: ApiObject, pod_name: str) -> set[str]:
    """Returns the names of the claims that are made for the ephemeral volumes of such a pod."""
    spec = pod_spec_of(item)
    return {f"{pod_name}-{outer}" for outer in spec.ephemeral} if spec else set()


def _going(pod: Pod) -> Pod:
    return evolve(pod, deleting=True, deletion_grace=pod.spec.grace_period)


def _ties(manifest: Manifest) -> Iterator[_Key]:
    """Yields the claims of a manifest's live pods, and the owners that replace a pod at once."""
    item = manifest.item
    is_live = not item.status.finished if isinstance(item, Pod) else getattr(item, "replicas", 0)
    if is_live and (spec := pod_spec_of(item)):
        yield from ((Claim.kind, item.namespace, name) for name in spec.claims if name)
        if isinstance(item, Pod):
            yield from (owner for owner in _owners(manifest) if owner[0] != StatefulSet.kind)


def _key(item: ApiObject) -> _Key:
    return item.kind, item.namespace, item.name


def _has_phase(item: ApiObject, *phases: str) -> bool:
    """Says whether it is a pod with one of those phases in the dump. Any other pod's is empty."""
    return isinstance(item, Pod) and item.dumped_phase in phases


def _is_terminating(document: Value) -> bool:
    return bool(document.peek("metadata", "deletionTimestamp"))


def _owners(manifest: Manifest) -> Iterator[_Key]:
    for reference in manifest.document["metadata"]["ownerReferences"].items():
        kind, name = str(reference.peek("kind")), str(reference.peek("name"))
        yield kind.lower(), manifest.item.namespace, name
