"""Reads all that was given: manifests, dumps, bundles and the symptom."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from volsim._errors import InputError
from volsim._json import Json
from volsim._scenario.reading.document import Value, value_of
from volsim._scenario.reading.sources import read_sources, read_text
from volsim._scenario.reading.versions import kubelet_version
from volsim._tools.collect.bundle import NodeSnapshot, is_bundle, read_bundle
from volsim._tools.diagnose import dumped
from volsim._tools.diagnose.records import Form, Record, records_in
from volsim._tools.diagnose.subject import Subject, subject_of
from volsim._tools.diagnose.symptom import Symptom, symptom_of, text_given
from volsim._tools.objects import Item, Objects

_RELEASE = re.compile(
    r"(?:Server Version:.*?|Kubelet Version: +|kubeletVersion\W+|\b(?:Not)?Ready\b.* )"
    r"(v1\.\d+\.\d+)"
)
_OBJECTS = re.compile(r"\s*(?:---\s+)?(?:apiVersion:|kind:|\{\s*\"(?:apiVersion|kind|items)\")")
_RECENT_KERNEL_LINES = 200
_MOST_OTHERS = 3


class Given(NamedTuple):
    documents: list[Value]
    objects: Objects
    symptom: Symptom
    subject: Subject
    snapshot: NodeSnapshot | None
    release: str  # as the evidence has it, if it does
    notes: list[str]  # on what a bundle lacks, and what was left aside


def read_given(sources: Sequence[str], symptom: str | None) -> Given:
    bundles = {each: read_bundle(Path(each)) for each in sources if is_bundle(Path(each))}
    cluster = next((each.cluster for each in bundles.values() if each.cluster), None)
    snapshot = next((each.node for each in bundles.values() if each.node), None)
    documents = read_sources([each for each in sources if each not in bundles])
    text = text_given(symptom) if symptom else ""
    pasted = _objects_in(text)
    documents += pasted + (value_of(cluster.items, "the bundle").items() if cluster else [])
    objects = Objects(map(_plain, documents), cluster.whole_kinds if cluster else ())
    records = [] if pasted else records_in(text)
    named = (cluster.pod, cluster.namespace) if cluster else ("", "")
    failures = [] if records or cluster else list(dumped.errors_of(objects.all("VolumeAttachment")))
    picking = symptom_of(records or [*dumped.events_in(objects), *failures])
    subject = subject_of(picking, objects, *named)
    if failures and _is_bystander(subject, objects):
        subject = Subject("", "", "", Item(), [])
        records += failures
    elif subject.maker:
        records += dumped.records_of(subject, objects)
    else:
        records += [*dumped.events_in(objects), *([] if subject.name else failures)]
    others = [each for each in failures if each not in records]
    if snapshot:
        records += _logged(snapshot, subject)
    seen = symptom_of(records)
    if not (
        bundles or records or any(each.is_deleted for each in objects.all("PersistentVolumeClaim"))
    ):
        if symptom is None:
            raise InputError(
                "give --symptom, a dump with statuses, or a bundle of `volsim collect`"
            )
        place = symptom[1:] if symptom.startswith("@") else "--symptom"
        raise InputError(f"{place}: no warning, error or pod status here; give the message you saw")
    notes = [note for each in (cluster, snapshot) if each for note in each.notes]
    notes += [
        f"an attachment that is not known to be the pod's says: {line.text}"
        for line in symptom_of(others).lines[-_MOST_OTHERS:]
    ]
    return Given(
        documents, objects, seen, subject, snapshot, _release(text, documents, subject), notes
    )


def _is_bystander(subject: Subject, objects: Objects) -> bool:
    """Whether it is a pod that runs, and of which the dump has no warning or error."""
    pod = subject.pod
    is_well = pod.condition("Ready").is_true("status") and not pod.is_deleted
    lines = symptom_of(list(dumped.records_of(subject, objects))).lines
    return is_well and not any(each.is_error for each in lines)


def _plain(document: Value) -> Json:
    """Returns a document as plain data. Nothing here needs the data of a Secret."""
    plain: Json = document.plain()
    return {key: value for key, value in plain.items() if key not in ("data", "stringData")}


def _objects_in(text: str) -> list[Value]:
    """Reads a symptom that is the output of `kubectl get` with `-o yaml` or `-o json`."""
    with suppress(InputError):
        return read_text(text, "--symptom") if _OBJECTS.match(text) else []
    return []


def _logged(snapshot: NodeSnapshot, subject: Subject) -> Iterator[Record]:
    """Yields what the node's logs have of the pod, or with no pod of any volume."""
    volumes = [each.known_as for each in subject.volumes if each.claim_name]
    own = [subject.pod.uid, f"{subject.namespace}/{subject.name}"] if subject.pod.uid else []
    for record in records_in("\n".join(snapshot.journal)):
        is_for_device = "MountDevice" in record.text or "UnmountDevice" in record.text
        words = own + volumes if is_for_device else own
        is_related = any(w in record.text for w in words) if own else "olume" in record.text
        if is_related and not record.is_info:
            yield record
    sources = _sources_of(snapshot, volumes)
    for record in records_in("\n".join(snapshot.kernel_log[-_RECENT_KERNEL_LINES:])):
        if record.form is Form.KERNEL and sources & set(re.findall(r"[\w.-]+", record.text)):
            yield record


def _sources_of(snapshot: NodeSnapshot, volumes: list[str]) -> set[str]:
    """Returns the devices and servers of the volumes, as the kernel's log names them."""
    rows = snapshot.mountinfo.get(snapshot.host_namespace, "").splitlines()
    sources = {row.split()[-1] for row in rows if any(f"/{name}/" in row for name in volumes)}
    for device in snapshot.devices:
        if sources & set(device.paths):
            sources |= set(device.paths)
    return {
        Path(each).name if each.startswith("/dev/") else each.partition(":")[0] for each in sources
    }


def _release(text: str, documents: list[Value], subject: Subject) -> str:
    found = _RELEASE.search(text)
    return kubelet_version(documents, subject.node) or (found[1] if found else "")
