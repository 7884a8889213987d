"""Who has a disk that a pod waits for, and why they keep it."""

from collections.abc import Iterator

from volsim._tools.diagnose.dumped import attachments_of
from volsim._tools.diagnose.errors import Error
from volsim._tools.diagnose.explanation import Explanation
from volsim._tools.diagnose.observed.case import Case, observed
from volsim._tools.objects import Item

_PODS = "kubectl get pods -n {namespace} -o wide"


def other_node(case: Case) -> Iterator[Explanation]:
    errors = case.errors.of_kind("attached-elsewhere", "attachment-lingers")
    if not errors:
        return
    subject, objects = case.subject, case.objects
    claims = [each.claim for each in subject.volumes_in(errors[0].line) if each.claim]
    users = [pod for claim in claims for pod in objects.users_of(claim) if not pod.has_ended]
    others = [each for each in users if each.node not in ("", subject.node)]
    others = [each for each in others if each.name != subject.name]
    attached = [
        each for each in attachments_of(subject, objects) if each.is_true("status", "attached")
    ]
    nodes = [each.node for each in others] + [each.text("spec", "nodeName") for each in attached]
    for name in (each for each in nodes if each != subject.node):
        node = objects.find("Node", name)
        if node.is_unready or (not node and "Node" in objects.whole_kinds):
            yield node_down(case, errors, name, [f"the volume is still attached to {name}"])
            return
    live = [each for each in others if not each.is_deleted]
    if live or not (others or errors[0].facts & {"other-terminating", "node-down"}):
        yield from _wanted_twice(case, errors, live[0] if live else Item())


def node_down(case: Case, errors: list[Error], name: str, chain: list[str]) -> Explanation:
    state = "is not ready" if case.objects.find("Node", name) else "is no longer in the cluster"
    return observed(
        "node-down",
        errors,
        [*chain, f"node {name} {state}: it is down or cut off, and cannot confirm an unmount"],
        case.check("kubectl get node {node}", "it is still NotReady, or gone", node=name),
        f"Bring {name} back. Only if it is surely powered off, taint it "
        "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute; "
        "on a live node that risks the data.",
    )


def _wanted_twice(case: Case, errors: list[Error], other: Item) -> Iterator[Explanation]:
    """A Deployment's pods are named for it, a hash of their template, and a suffix."""
    maker, name = case.subject.maker, other.name or errors[0].names.get("other", "")
    own, theirs = case.subject.name.rsplit("-", 2), name.rsplit("-", 2)
    are_siblings = len(own) == len(theirs) == 3 and own[0] == theirs[0]
    holder = f"pod {name} on {other.node or 'another node'} has the ReadWriteOnce volume"
    check = case.check(_PODS, f"{name or 'the other pod'} is Running on another node")
    doubt = "" if other else "that the other pod is still running"
    is_recreated = maker.text("spec", "strategy", "type") == "Recreate"
    if are_siblings and own[1] != theirs[1] and not is_recreated:
        why = (
            "a rolling update keeps the old pod until the new one is ready, which needs the volume"
        )
        advice = (
            "Set the Deployment's strategy to Recreate. For now, scale its old ReplicaSet to 0."
        )
        yield observed("rolling-update", errors, [holder, why], check, advice, doubt)
    elif (
        name and maker.kind == "Deployment" and maker.text("spec", "replicas") not in ("", "0", "1")
    ):
        why = f"the replicas of {maker.name} share one claim, and run on different nodes"
        advice = "Use a StatefulSet with a claim for each replica, or a ReadWriteMany volume."
        yield observed("wanted-elsewhere", errors, [holder, why], check, advice, doubt)
    elif other:
        why = "two pods on different nodes use one claim, and its disk attaches to one node only"
        advice = "Keep the pods on one node with pod affinity, or use a ReadWriteMany volume."
        yield observed("wanted-elsewhere", errors, [holder, why], check, advice)
