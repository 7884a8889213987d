"""Keeps what is not modelled from making a run `undecided` in which it plays no part."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.assumed_nodes import pods_to_make
from volsim._scenario.reading.dumps import Member
from volsim._scenario.reading.field_table import Occasion
from volsim._scenario.reading.manifests import has_foreign_finalizers
from volsim._scenario.reading.reach import Reach
from volsim._scenario.reading.unread import unread_fields
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    DaemonSet,
    PersistentVolume,
    Pod,
    StatefulSet,
    Workload,
    pod_spec_of,
)

_Key = tuple[str, ...]  # a kind, a namespace and a name


class Dormant:
    """Tells what is idle from what is in play, by what a dump shows and what the steps do."""

    def __init__(
        self,
        members: Sequence[tuple[Member, list[str]]],
        patched: Sequence[ApiObject],
        reach: Reach,
    ) -> None:
        """Each of `members` comes with what of it is not modelled."""
        self._members, self._reach = members, reach
        self._patched = {(each.kind, each.name) for each in patched}
        self._occasions: dict[_Key, set[Occasion]] = defaultdict(lambda: {Occasion.ALWAYS})
        for member, _ in members:
            self._occasions[_key(member.head)].update(self._occasions_from(member))
        in_play = [each.item for each, _ in members if not self._makes_no_pod(each)]
        self._claims = {key for item in (*in_play, *patched) for key in _claims_needed(item)}
        self._claims |= {e.item.key for e, _ in members if self._is_named_claim(e.item)}

    def withdraw(self, notes: Notes) -> None:
        """Makes an assumption of what plays no part, and names the rest once for a workload."""
        kept, said = set[str](), set[_Key]()
        dormant: dict[str, Occasion] = {}
        for member, texts in sorted(self._members, key=lambda each: _rank(each[0])):
            for text, gist, occasion in _with_occasions(member, texts):
                is_idle = self._is_idle(member)
                is_due = not is_idle and occasion in self._occasions[_key(member.head)]
                is_first = (entry := (*_key(member.head), gist, str(is_idle))) not in said
                said.add(entry)
                if (member.item.kind, member.item.name) in self._patched or (is_due and is_first):
                    kept.add(text)
                elif is_first and not dormant.get(text):
                    dormant[text] = Occasion.ALWAYS if is_idle else occasion
        withdrawn = {text for _, texts in self._members for text in texts} - kept
        notes.unmodelled[:] = [each for each in notes.unmodelled if each not in withdrawn]
        texts = [each for each in dormant if each in withdrawn]
        notes.dormant = [e for e in texts if dormant[e] in (Occasion.SCHEDULING, Occasion.STOP)]
        for group in ([each for each in texts if each not in notes.dormant], notes.dormant):
            if group:
                notes.assume(_assumption(group))

    def _occasions_from(self, member: Member) -> Iterator[Occasion]:
        """Yields what may befall the pods of its workload because of this manifest."""
        item, head = member.item, member.head
        is_outdated = isinstance(item, Pod) and _awaits_update(item, head)
        if is_outdated or (isinstance(item, Workload) and self._reach.writes(item)):
            yield Occasion.ROLLOUT
        if is_outdated or self._reach.touches(item) or not _is_settled(member):
            yield from (Occasion.SCHEDULING, Occasion.STOP)

    def _is_idle(self, member: Member) -> bool:
        """Says whether it is a dumped object that neither a pod nor a step has a use for."""
        document, item, _ = member
        is_dumped = document.peek("metadata", "uid") or document.peek("status")
        if not is_dumped or self._reach.names(item):
            return False
        if isinstance(item, Claim):
            return not self._is_needed(item.key)
        if isinstance(item, PersistentVolume):
            return item.claim is not None and not self._is_needed(item.claim)
        return self._makes_no_pod(member) and not has_foreign_finalizers(document)

    def _makes_no_pod(self, member: Member) -> bool:
        item = member.item
        if self._reach.writes(item):
            return False
        if isinstance(item, Workload):
            return not item.replicas
        return isinstance(item, Pod) and item.status.finished

    def _is_named_claim(self, item: ApiObject) -> bool:
        return isinstance(item, Claim) and self._reach.names(item)

    def _is_needed(self, claim: tuple[str, str]) -> bool:
        namespace, name = claim
        return claim in self._claims or (namespace, f"{name.rpartition('-')[0]}-#") in self._claims


def note_podless(members: Iterable[Member], reach: Reach, notes: Notes) -> None:
    """Tells of each written workload with volumes that makes no pod, and so goes untested."""
    names = [
        f"{item.kind}/{item.name}"
        for document, item, _ in members
        if isinstance(item, Workload) and not (item.replicas or reach.writes(item))
        if item.template.volumes or (isinstance(item, StatefulSet) and item.claim_templates)
        if not (document.peek("metadata", "uid") or document.peek("status"))
    ]
    if names:
        text = "(scaled to 0 or suspended), so that those volumes are not tried"
        notes.assume(f"that no pod is wanted of {some_of(names)} {text}")


def under_faults(notes: Notes, kinds: Sequence[str]) -> Notes:
    """Returns the notes for a search with those faults, which may stop or move any pod."""
    if not (kinds and notes.dormant):
        return notes
    woken = deepcopy(notes)
    woken.assumed.remove(_assumption(notes.dormant))
    woken.unmodelled += notes.dormant
    woken.dormant = []
    return woken


def _assumption(texts: Sequence[str]) -> str:
    return f"that nothing here depends on {some_of(texts)}, which volsim does not model"


def _with_occasions(member: Member, texts: list[str]) -> Iterator[tuple[str, str, Occasion]]:
    """Yields each text, the same without the manifest's name, and when it matters."""
    if texts:
        kind = member.document["kind"].text()
        owner = f"{kind.lower()}/{member.item.name}"
        fields = {words: f.occasion for f, words in unread_fields(member.document, kind, owner)}
        for text in texts:
            yield text, text.replace(owner, ""), fields.get(text, Occasion.ALWAYS)


def _is_settled(member: Member) -> bool:
    """Says whether the dump leaves it no pod to start or to stop."""
    document, item, head = member
    if isinstance(item, Pod):
        is_going = document.peek("metadata", "deletionTimestamp")
        is_running = item.dumped_phase == "Running" and bool(item.node) and not is_going
        is_replaced = isinstance(head, Workload) and bool(head.replicas)
        return is_running or (item.status.finished and not is_replaced)
    if isinstance(item, DaemonSet):
        return bool(item.dumped_pods)
    return item is not head or pods_to_make(item) == 0


def _awaits_update(pod: Pod, head: ApiObject) -> bool:
    return isinstance(head, Workload) and pod.has_dumped_owner and pod.revision != head.revision


def _claims_needed(item: ApiObject) -> Iterator[tuple[str, str]]:
    """Yields the claims that it uses or copies. In a name, # is a StatefulSet's ordinal."""
    spec = pod_spec_of(item)
    names = list(spec.for_pod(item.name).claims) if spec else []
    templates = item.claim_templates if isinstance(item, StatefulSet) else ()
    names += [f"{each.name}-{item.name}-#" for each in templates]
    names += [each.data_source for each in (item, *templates) if isinstance(each, Claim)]
    return ((item.namespace, name) for name in names)


def _rank(member: Member) -> tuple[bool, bool]:
    return member.item is not member.head, isinstance(member.item, Pod)


def _key(item: ApiObject) -> _Key:
    return item.kind, *item.key
