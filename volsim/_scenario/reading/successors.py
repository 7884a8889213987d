"""Tells of dumped pods that a step removes, and whose successors the model cannot make."""

from collections.abc import Iterable

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.dumps import Member
from volsim._scenario.reading.kinds import READ_KINDS, is_custom
from volsim._scenario.reading.reach import Reach
from volsim_models.api.objects import ApiObject, Pod, StatefulSet


def note_successors(members: Iterable[Member], reach: Reach, notes: Notes) -> None:
    """Passes over a pod that has ended, and one that a step applies again."""
    unreplaced = []
    for document, pod, head in members:
        if not isinstance(pod, Pod) or pod.status.finished or pod.deleting:
            continue
        if not reach.removes(pod) or reach.writes(pod):
            continue
        if _is_held_back(pod, head):
            notes.leave_out(f"the earlier template from which pod/{pod.name} is made again")
        owners = document["metadata"]["ownerReferences"].items()
        if head is not pod or not pod.spec.claims:
            continue
        for owner in owners:
            kind, name = str(owner.peek("kind")), owner.peek("name")
            if is_custom(owner) or kind not in READ_KINDS:
                notes.leave_out(f"how {kind.lower()}/{name} replaces pod/{pod.name}")
            else:
                unreplaced.append(f"pod/{pod.name}")
    if unreplaced:
        notes.assume(f"that nothing replaces {some_of(unreplaced)}, whose owner the input lacks")


def _is_held_back(pod: Pod, head: ApiObject) -> bool:
    """Says whether a StatefulSet's partition keeps the pod on an earlier revision."""
    if not (isinstance(head, StatefulSet) and pod.has_dumped_owner):
        return False
    ordinal = int(pod.name.rpartition("-")[2])
    return pod.revision != head.revision and ordinal < head.first_ordinal + head.partition
