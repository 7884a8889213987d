"""Why a claim is not bound, or does not go, and why no node can have its volume."""

from collections.abc import Iterator
from itertools import combinations

from volsim._scenario.reading.scalars import quantity
from volsim._tools.diagnose.errors import Error
from volsim._tools.diagnose.explanation import Explanation
from volsim._tools.diagnose.observed.case import Case, observed
from volsim._tools.diagnose.observed.placement import demands, obstacle, selects
from volsim._tools.objects import Item
from volsim._tools.volumes import Volume
from volsim_models.core.causes.base import Check

_UNBOUND = (
    *("unbound-claim", "no-class-no-volume", "missing-storageclass", "no-local-volume"),
    *("volume-taken", "awaits-pod", "no-consumer"),
)
_SILENT = ("unbound-claim", "no-consumer")  # these do not say whether the class provisions
_AFFINITY = "spec", "nodeAffinity", "required"


def unbound(case: Case) -> Iterator[Explanation]:
    if not (errors := case.errors.of_kind(*_UNBOUND)):
        return
    for volume in case.subject.volumes if case.subject.maker else _lone_claim(case):
        if not volume.claim or volume.claim.text("status", "phase") == "Bound":
            continue
        is_late = volume.storage_class.text("volumeBindingMode") == "WaitForFirstConsumer"
        is_pinned = case.subject.maker.node and not volume.claim.text("spec", "volumeName")
        if is_late and is_pinned:
            yield _bypasses_scheduler(case, errors, volume)
        elif errors[0].kind != "awaits-pod":
            yield from _no_volume_fits(case, errors, volume)


def _lone_claim(case: Case) -> list[Volume]:
    """With no pod, an error is about the only claim that was given."""
    objects, claims = case.objects, case.objects.all("PersistentVolumeClaim")
    return [
        Volume("", Item(), each.name, each, objects.volume_of(each), objects.class_of(each), [])
        for each in claims
        if len(claims) == 1
    ]


def _bypasses_scheduler(case: Case, errors: list[Error], volume: Volume) -> Explanation:
    return observed(
        "claim-awaits-scheduler",
        errors,
        [
            f"the class of {volume.claim_name} is WaitForFirstConsumer, so the scheduler binds it",
            "the pod sets nodeName, which bypasses the scheduler",
        ],
        _describe(case, volume, "it is still waiting for its first consumer"),
        "Replace nodeName with a nodeSelector on kubernetes.io/hostname.",
    )


def _describe(case: Case, volume: Volume, confirms: str) -> Check:
    return case.check(
        "kubectl describe pvc {claim} -n {namespace}", confirms, claim=volume.claim_name
    )


def _no_volume_fits(case: Case, errors: list[Error], volume: Volume) -> Iterator[Explanation]:
    claim, objects = volume.claim, case.objects
    wanted, class_name = claim.text("spec", "volumeName"), claim.text("spec", "storageClassName")
    provisioner = volume.storage_class.text("provisioner")
    if provisioner not in ("", "kubernetes.io/no-provisioner") and not wanted:
        return
    others = (each for each in objects.all("PersistentVolumeClaim") if each.data is not claim.data)
    taken = {objects.volume_of(each).name for each in others}
    volumes = [
        each
        for each in objects.all("PersistentVolume")
        if (each.name == wanted if wanted else each.name not in taken)
    ]
    misfits = {each.name: _misfits(claim, each) for each in volumes}
    is_static = provisioner or wanted or not class_name or errors[0].kind not in _SILENT
    is_static = is_static or any(v.text("spec", "storageClassName") == class_name for v in volumes)
    if misfits and all(misfits.values()) and is_static:
        name = min(misfits, key=lambda each: len(misfits[each]))
        nearest = next(each for each in volumes if each.name == name)
        is_anothers = nearest.text("spec", "claimRef", "name") not in ("", claim.name)
        is_released = is_anothers or nearest.text("status", "phase") == "Released"
        yield observed(
            "released-volume" if is_released else "unbindable-claim",
            errors,
            [
                f"{volume.claim_name} is not bound",
                f"the PV {name} does not fit: {misfits[name][0]}",
            ],
            case.check("kubectl get pv {volume} -o yaml", "it is still so", volume=name),
            "Make the PV and the claim agree. A Released PV is free once its claimRef is removed.",
            doubt=""
            if "PersistentVolume" in objects.whole_kinds
            else "the cluster's other volumes",
        )
    elif class_name and not (provisioner or wanted) and "StorageClass" in objects.whole_kinds:
        yield observed(
            "missing-storageclass",
            errors,
            [
                f"{volume.claim_name} is not bound",
                f'the StorageClass "{class_name}" does not exist',
            ],
            case.check("kubectl get storageclasses", "it is not listed"),
            "Create the class, or make the claim again with one that exists.",
        )


def _misfits(claim: Item, volume: Item) -> list[str]:
    asked, has = claim.at("spec"), volume.at("spec")
    size, capacity = asked.text("resources", "requests", "storage"), has.text("capacity", "storage")
    classes = has.text("storageClassName"), asked.text("storageClassName")
    modes = [each for each in asked.texts("accessModes") if each not in has.texts("accessModes")]
    mode = has.text("volumeMode") or "Filesystem"
    holder = has.text("claimRef", "name")
    is_released = volume.text("status", "phase") == "Released"
    problems = {
        f"it is Released, and its claimRef names an earlier claim {holder}": is_released,
        f"its claimRef names the claim {holder}": holder not in ("", claim.name),
        "its claimRef has no namespace": bool(holder) and not has.text("claimRef", "namespace"),
        f'its storageClassName is "{classes[0]}", and the claim\'s "{classes[1]}"': (
            classes[0] != classes[1]
        ),
        f"its capacity is {capacity}, and the claim asks for {size}": (
            (quantity(capacity) or 0) < (quantity(size) or 0)
        ),
        f"it lacks the access mode {', '.join(modes)}": bool(modes),
        f"its volumeMode is {mode}": mode != (asked.text("volumeMode") or "Filesystem"),
        "it lacks the labels of the claim's selector": not (
            asked.mapping("selector", "matchLabels").items() <= volume.labels.items()
        ),
    }
    return [text for text, holds in problems.items() if holds]


def topology(case: Case) -> Iterator[Explanation]:
    if not (errors := case.errors.of_kind("volume-affinity", "no-local-volume")):
        return
    volumes = [each.persistent for each in case.subject.volumes if each.persistent.at(*_AFFINITY)]
    check = case.check(
        "kubectl get pv -o custom-columns=NAME:.metadata.name,AFFINITY:.spec.nodeAffinity",
        "it shows those demands",
    )
    advice = "Restore the data to a volume where the pod can run, or bring a node up where it is."
    for one, other in combinations(volumes, 2):
        first, second = demands(one.at(*_AFFINITY)), demands(other.at(*_AFFINITY))
        for key in (key for key in first if key in second and not {*first[key]} & {*second[key]}):
            places = f"{one.name} is in {first[key][0]}, and {other.name} in {second[key][0]}"
            why = (
                f"the pod's volumes are in different zones or nodes, so no node has both: {places}"
            )
            mend = "Copy one to a new claim beside the other, of a class with WaitForFirstConsumer."
            yield observed("volume-affinity", errors, [why], check, mend)
            return
    for volume in volumes:
        if why := _no_node_for(case, volume):
            wants = demands(volume.at(*_AFFINITY))
            where = ", ".join(f"{key}={'|'.join(values)}" for key, values in wants.items())
            chain = [f"the node affinity of {volume.name} ties it to {where or 'some nodes'}", why]
            yield observed("volume-affinity", errors, chain, check, advice)


def _no_node_for(case: Case, volume: Item) -> str:
    spec, nodes = case.subject.maker.pod_spec, case.objects.all("Node")
    for key, values in demands(volume.at(*_AFFINITY)).items():
        if (value := spec.text("nodeSelector", key)) and value not in values:
            return f"the pod's nodeSelector demands another zone or node, {key}={value}"
    near = [each for each in nodes if selects(volume.at(*_AFFINITY), each.labels)]
    if nodes and not near:
        return "no node is in that zone or has that name: none has those labels"
    if near and all(obstacle(spec, each) for each in near):
        return f"the pod can use no node there: {near[0].name} {obstacle(spec, near[0])}"
    return ""


def protected(case: Case) -> Iterator[Explanation]:
    """Finds the pods for which the protection finalizer of a deleted claim waits."""
    errors = case.errors.of_kind("claim-deleted")
    if any(each.is_telling for each in case.errors.standing) and not errors:
        return
    claims = [each.claim for each in case.subject.volumes]
    if not case.subject.maker:
        claims = case.objects.all("PersistentVolumeClaim")
    for claim in (each for each in claims if each.is_deleted):
        if users := [each.name for each in case.objects.users_of(claim) if each.node]:
            yield observed(
                "claim-deleted",
                errors,
                [
                    f"the claim {claim.name} has been deleted, and stays Terminating",
                    f"its finalizer kubernetes.io/pvc-protection waits for pod {', '.join(users)}",
                ],
                case.check(
                    "kubectl describe pvc {claim} -n {namespace}",
                    "Used By lists that pod",
                    claim=claim.name,
                    namespace=claim.namespace,
                ),
                "To keep the data, first set the PV's reclaim policy to Retain. Then delete "
                "that pod, even if it has completed; do not remove the finalizer.",
            )
