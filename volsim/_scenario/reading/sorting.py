"""Sorts documents into those that are simulated, those that are not modelled, and the rest."""

import re
from collections.abc import Iterator
from typing import Any, NoReturn

from attrs import Factory, define

from volsim._errors import InputError
from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.document import MOST_OBJECTS, Value
from volsim._scenario.reading.dumps import Dump, Manifest, Member
from volsim._scenario.reading.immutable import immutable_difference
from volsim._scenario.reading.kinds import (
    ATTACHED_VOLUME,
    ATTACHMENT_ERRORS,
    CRON_JOB,
    READ_KINDS,
    VOLUME_PATHS,
    is_custom,
    is_read,
)
from volsim._scenario.reading.kustomizations import is_kustomization
from volsim._scenario.reading.manifests import READERS, UNMODELLED_KINDS, name_of, read_manifest
from volsim._scenario.reading.unread import note_unread
from volsim._scenario.reading.validation import note_invalid
from volsim._scenario.reading.windows import without_windows
from volsim._text import did_you_mean
from volsim_models.api.objects import (
    ApiObject,
    DaemonSet,
    Pod,
    pod_spec_of,
)

MOST_PODS = 10_000
# Kinds that are not read, though they can make, refuse or end pods.
_ASSUMED_IDLE = {
    "HorizontalPodAutoscaler": "that no autoscaler changes a workload",
    "VerticalPodAutoscaler": "that no autoscaler changes a workload",
    "ScaledObject": "that no autoscaler changes a workload",
    "RuntimeClass": "that no runtime class keeps a pod off a node",
    "ResourceQuota": "that quotas and limit ranges admit every pod and claim",
    "LimitRange": "that quotas and limit ranges admit every pod and claim",
}


@define
class Sorted:
    header: Value = Factory(lambda: Value(None, "", 0))  # the Scenario
    manifests: list[tuple[Value, ApiObject]] = Factory(list)
    # Each manifest that was read, and what of it is not modelled.
    members: list[tuple[Member, list[str]]] = Factory(list)
    csi_drivers: list[Value] = Factory(list)
    csi_nodes: list[Value] = Factory(list)
    priority_classes: list[Value] = Factory(list)
    kept: list[Value] = Factory(list)  # all of those, and what is not modelled

    def plain(self) -> list[Any]:
        return [each.plain() for each in self.kept]


def sort_documents(documents: list[Value], notes: Notes) -> Sorted:
    found, manifests = Sorted(), dict[tuple[str, ...], Manifest]()
    attachments, replaced, unmodelled = [], set(), dict[int, list[str]]()
    documents = without_windows(documents, notes)
    for document in _without_idle_cron_jobs(documents, notes):
        kind = document["kind"].text()
        if kind == "Scenario":
            if first := found.header:
                document.fail(f"a second Scenario; the first is at {first.file}:{first.line}")
            document["apiVersion"].one_of(["volsim/v1"], "apiVersion")
            found.header = document.only("apiVersion", "kind", "metadata", "spec")
        elif kind in ("CSIDriver", "PriorityClass") and is_read(document):
            note_unread(document, kind, _described(document), notes)
            (found.csi_drivers if kind == "CSIDriver" else found.priority_classes).append(document)
        elif kind == "CSINode" and not is_custom(document):
            found.csi_nodes.append(document)
        elif kind in READERS and is_read(document):
            item, unmodelled[id(document)] = _read(document, notes)
            if earlier := manifests.get((item.kind, *item.key)):
                _check_repeat(earlier, Manifest(document, item), notes)
                replaced.add(id(earlier.document))
                del manifests[(item.kind, *item.key)]  # so that it stands where it is saved
            manifests[(item.kind, *item.key)] = Manifest(document, item)
        elif kind == "VolumeAttachment" and document.peek("metadata", "uid"):
            attachments.append(document)
            continue
        elif not _note_other_kind(document, notes):
            continue
        found.kept.append(document)
    notes.skipped[:] = dict.fromkeys(notes.skipped)
    _note_attachments(attachments, notes)
    dump = Dump(list(manifests.values()), found.header["spec"], notes)
    found.manifests = list(dump.manifests)
    found.members = [(dump.family_of(e), unmodelled[id(e.document)]) for e in manifests.values()]
    replaced |= dump.unused
    found.kept = [each for each in found.kept if id(each) not in replaced]
    return found


def _read(document: Value, notes: Notes) -> tuple[ApiObject, list[str]]:
    """Reads a manifest, and also returns what of it is not modelled."""
    item = read_manifest(document, own := Notes())
    note_invalid(document, item, own)
    for text in own.assumed:
        notes.assume(text)
    for text in own.unmodelled:
        notes.leave_out(text)
    return item, own.unmodelled


def _note_attachments(attachments: list[Value], notes: Notes) -> None:
    """Notes that dumped VolumeAttachments start over, so that a run lacks their errors."""
    if attachments:
        notes.assume("that the cluster makes each VolumeAttachment of the dump anew")
    for error in ATTACHMENT_ERRORS:
        failing = (each for each in attachments if each.peek("status", error))
        if volumes := [str(each.peek(*ATTACHED_VOLUME) or _described(each)) for each in failing]:
            notes.leave_out(f"the {error} of {some_of(volumes)} (`volsim diagnose` reads it)")


def _check_repeat(earlier: Manifest, later: Manifest, notes: Notes) -> None:
    """As with `kubectl apply`, a later file's object replaces an earlier one's, if it may."""
    first, second, item = earlier.document, later.document, later.item
    name, place = f"{item.kind}/{item.name}", f"{first.file}:{first.line}"
    if first.file == second.file:
        second.fail(f"{name} is also given at {place}")
    if part := immutable_difference(earlier, later):
        advice = "it cannot replace that one, so give only one of the files"
        second.fail(f"{name} is also given at {place}, and differs in its {part}; {advice}")
    if item != earlier.item:
        notes.assume(f"that {name} of {second.file} replaces that of {first.file}")


def check_object_count(documents: list[Value]) -> None:
    if len(documents) > MOST_OBJECTS:
        documents[MOST_OBJECTS].fail(f"the input has over {MOST_OBJECTS:,} objects; give fewer")


def check_pod_count(manifests: list[tuple[Value, ApiObject]], nodes: int) -> None:
    pods = 0
    for document, item in manifests:
        if pod_spec_of(item) and not (isinstance(item, Pod) and item.has_dumped_owner):
            pods += nodes if isinstance(item, DaemonSet) else getattr(item, "replicas", 1)
        if pods > MOST_PODS:
            text = f"with {item.kind}/{item.name}, the input makes over {MOST_PODS:,} pods"
            document.fail(f"{text}; lower `replicas`, or give fewer workloads")


def refuse_podless(documents: list[Value], origin: str, notes: Notes) -> NoReturn:
    advice = "add the Pod or the workload that uses the volumes, in this file or another"
    if any(map(is_kustomization, documents)):
        advice = "volsim opens no other folder, so give it the output of `kustomize build`"
    if not documents:
        raise InputError(f"{origin}:1: nothing here makes a pod, as it has no manifest; {advice}")
    kinds = some_of(list(dict.fromkeys(map(_kind_of, documents))))
    left_out = "".join(f"; {text} is not modelled" for text in notes.unmodelled[:3])
    start = Value(None, documents[0].file, documents[0].line)
    start.fail(f"nothing here makes a pod, as it has only {kinds}{left_out}; {advice}")


def _without_idle_cron_jobs(documents: list[Value], notes: Notes) -> Iterator[Value]:
    """Leaves out a dump's CronJobs, whose Jobs it has. Renames one whose name a Job has taken."""
    has_pods = any(each.peek("kind") == "Pod" for each in documents)
    jobs = (each for each in documents if each.peek("kind") == "Job" and not _is_cron_job(each))
    taken = {str(each.peek("metadata", "name")) for each in jobs}
    for document in documents:
        if _is_cron_job(document):
            if has_pods and document.peek("metadata", "uid"):
                notes.assume("that no CronJob of the dump starts another Job")
                continue
            if (name := document["metadata"]["name"]).text() in taken:
                document["metadata"].mapping()["name"] = name.replaced(f"{name.text()}-cron")
        yield document


def _is_cron_job(document: Value) -> bool:
    return bool(document.peek("metadata", "annotations", CRON_JOB))


def _note_other_kind(document: Value, notes: Notes) -> bool:
    """Notes a document that is not read. Says whether a replay needs it."""
    kind = document["kind"].text()
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9-]*", kind):
        hint = did_you_mean(kind, (*READERS, "Scenario"), "a kind has only letters and digits")
        document["kind"].fail(f'unknown kind "{kind[:60]}"{hint}')
    if not is_custom(document):
        _refuse_misspelt_kind(document)
    has_volumes = any(document.peek(*path) for path in VOLUME_PATHS)
    if has_volumes or (kind in UNMODELLED_KINDS and kind != "CronJob"):
        notes.leave_out(f"{_kind_of(document).lower()}/{name_of(document)}")
        return True
    if kind in _ASSUMED_IDLE:
        notes.assume(_ASSUMED_IDLE[kind])
    if not is_kustomization(document):  # the assumptions tell of it
        notes.skipped.append(_described(document))
    return kind == "PodDisruptionBudget"


def _described(document: Value) -> str:
    return f"{_kind_of(document).lower()}/{document.peek('metadata', 'name') or '?'}"


def _kind_of(document: Value) -> str:
    """Returns its kind, with the group if it is a custom one named as one that is read."""
    kind, group = document["kind"].text(), str(document.peek("apiVersion")).partition("/")[0]
    return f"{kind}.{group}" if kind in READ_KINDS and is_custom(document) else kind


def _refuse_misspelt_kind(document: Value) -> None:
    """Refuses an unknown kind of volsim's API group, and a misspelling of a kind that is read."""
    kind = document["kind"].text()
    if str(document["apiVersion"].content).startswith("volsim/"):
        document["kind"].one_of(["Scenario"], "kind")
    for known in (*READERS, "Scenario"):
        if kind.lower().removesuffix("s") == known.lower().removesuffix("s") and kind != "Endpoint":
            document["kind"].fail(f'unknown kind "{kind}"; did you mean "{known}"?')
