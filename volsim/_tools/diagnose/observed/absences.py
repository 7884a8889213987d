"""An object that a waiting pod needs, and that a dump lacks though it lists that kind."""

from collections.abc import Iterator

from volsim._tools.diagnose.explanation import Explanation
from volsim._tools.diagnose.observed.case import Case, observed
from volsim._tools.objects import Item

_ROOT_CA = "kube-root-ca.crt"  # which every namespace has
_NOT_STARTED = frozenset(("ContainerCreating", "PodInitializing"))
_SANDBOX = "PodReadyToStartContainers"
_PROVISIONER = "kubernetes.io/storage-provisioner"  # the end of two annotations, one of them beta


def configuration(case: Case) -> Iterator[Explanation]:
    pod = case.subject.pod
    if not _awaits_volumes(pod) or any(each.is_telling for each in case.errors.standing):
        return
    for kind in ("Secret", "ConfigMap"):
        listed = {e.name for e in case.objects.all(kind) if e.uid and e.namespace == pod.namespace}
        absent = [name for name in _needed(pod, kind) if name not in listed]
        if listed and absent and not _is_partial(case, kind, listed):
            yield observed(
                f"missing-{kind.lower()}",
                case.timeouts,
                [
                    f"pod {pod.name} waits for its volumes, and none of its containers has started",
                    f'there is no {kind} "{absent[0]}" in the namespace {pod.namespace}',
                ],
                case.check(
                    f"kubectl get {kind.lower()} -n {{namespace}}",
                    f"it does not list {absent[0]}",
                    namespace=pod.namespace,
                ),
                f"Create the {kind} there, correct the name, or mark the volume optional.",
                doubt=f"that the dump has every {kind} of that namespace",
            )


def _awaits_volumes(pod: Item) -> bool:
    """The kubelet makes a pod's sandbox only once all of its volumes are mounted."""
    status = pod.at("status")
    containers = status.each("initContainerStatuses") + status.each("containerStatuses")
    reasons = {each.text("state", "waiting", "reason") for each in containers}
    has_sandbox = status.text("podIP") or pod.condition(_SANDBOX).is_true("status")
    is_pending = pod.node and status.text("phase") == "Pending" and not pod.is_deleted
    return bool(is_pending) and reasons <= _NOT_STARTED and not has_sandbox


def _needed(pod: Item, kind: str) -> Iterator[str]:
    """Yields the objects of that kind which the pod mounts, and which are not optional."""
    field = "secret" if kind == "Secret" else "configMap"
    used = (each.each("volumeMounts") for each in pod.containers)
    mounted = {mount.text("name") for mounts in used for mount in mounts}
    for volume in (each for each in pod.pod_spec.each("volumes") if each.text("name") in mounted):
        for source in (each.at(field) for each in (volume, *volume.each("projected", "sources"))):
            if source and not source.is_true("optional"):
                yield source.text("secretName") or source.text("name")


def _is_partial(case: Case, kind: str, listed: set[str]) -> bool:
    """Whether the dump also lacks an object that exists, as one made with a selector does."""
    pod = case.subject.pod
    neighbours = (each for each in case.objects.all("Pod") if each.namespace == pod.namespace)
    running = (each for each in neighbours if each.text("status", "phase") == "Running")
    existing = {name for each in running for name in _needed(each, kind)}
    existing |= {_ROOT_CA} & set(_needed(pod, kind))
    return not existing <= listed


def storage_class(case: Case) -> Iterator[Explanation]:
    """Explains a Pending claim by a StorageClass that the dump lacks.

    A bundle is known to have every class, and is left to the rule for unbound claims.
    """
    objects, errors = case.objects, case.errors.of_kind("unbound-claim")
    is_listed = any(each.uid for each in objects.all("StorageClass"))
    is_told = any(each.is_telling and each not in errors for each in case.errors.standing)
    if is_told or not is_listed or "StorageClass" in objects.whole_kinds:
        return
    served = {each.text("spec", "storageClassName") for each in objects.all("PersistentVolume")}
    for volume in case.subject.volumes:
        claim, name = volume.claim, volume.claim.text("spec", "storageClassName")
        annotations = claim.mapping("metadata", "annotations")
        is_taken_up = any(each.endswith(_PROVISIONER) for each in annotations)  # by its class
        is_waiting = claim.text("status", "phase") == "Pending" and not is_taken_up
        is_static = claim.text("spec", "volumeName") or name in served
        if is_waiting and name and not (volume.storage_class or is_static):
            yield observed(
                "missing-storageclass",
                errors,
                [f"{claim.name} is not bound", f'the StorageClass "{name}" does not exist'],
                case.check("kubectl get storageclasses,pv", "it has no such class, nor a PV of it"),
                "Create the class or a PV of it, or make the claim again with a class that exists.",
                doubt="that the dump has every class and PV",
            )
