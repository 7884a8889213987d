"""The errors that a dump has of a pod: its events, its states, and those of its attachments."""

from collections.abc import Iterator

from volsim._tools.diagnose.records import Form, Record, shortened
from volsim._tools.diagnose.subject import Subject
from volsim._tools.objects import Item, Objects


def records_of(subject: Subject, objects: Objects) -> Iterator[Record]:
    about = {("pod", subject.name)}
    for volume in subject.volumes:
        about |= {("persistentvolumeclaim", volume.claim_name)}
        about |= {("persistentvolume", volume.known_as)}
    for event in events_in(objects):
        is_near = event.kind == "persistentvolume" or event.namespace in ("", subject.namespace)
        if is_near and (event.kind, event.name) in about:
            yield event
    yield from _states(subject.pod)
    yield from errors_of(attachments_of(subject, objects))


def errors_of(attachments: list[Item]) -> Iterator[Record]:
    """Words the errors in their status as the controller logs them."""
    for attachment in attachments:
        name = attachment.text("spec", "source", "persistentVolumeName")
        about = f'for volume "{name}" on node "{attachment.text("spec", "nodeName")}"'
        for field, operation in (("attachError", "Attach"), ("detachError", "Detach")):
            if message := attachment.text("status", field, "message"):
                text = f"{operation}Volume.{operation} failed {about} : {message}"
                yield Record(Form.LOG, _tidy(text))


def events_in(objects: Objects) -> Iterator[Record]:
    """Yields the Event objects of either API group, the latest last."""

    def time(event: Item) -> str:
        series = event.text("series", "lastObservedTime")
        return series or event.text("lastTimestamp") or event.text("eventTime")

    for event in sorted(objects.all("Event"), key=time):
        target = event.at("involvedObject") or event.at("regarding")
        text = _tidy(event.text("message") or event.text("note"))
        about = target.kind.lower(), target.text("name"), target.text("namespace")
        uids = {objects.find(target.kind, *about[1:]).uid, target.text("uid")} - {""}
        if len(uids) < 2:  # or it is about an earlier object of that name
            is_info = event.text("type") == "Normal"
            yield Record(Form.EVENT, text, event.text("reason"), is_info, *about, table=-1)


def attachments_of(subject: Subject, objects: Objects) -> list[Item]:
    names = {each.known_as for each in subject.volumes if each.claim_name}
    attachments = objects.all("VolumeAttachment")
    return [a for a in attachments if a.text("spec", "source", "persistentVolumeName") in names]


def _states(pod: Item) -> Iterator[Record]:
    def record(form: Form, text: str, reason: str) -> Record:
        return Record(
            form, _tidy(text), reason, kind="pod", name=pod.name, namespace=pod.namespace, table=-1
        )

    status = pod.at("status")
    words = ["Terminating"] if pod.is_deleted else []
    if message := status.text("message"):
        yield record(Form.EVENT, message, status.text("reason"))
    if message := pod.condition("PodScheduled").text("message"):
        yield record(Form.EVENT, message, "FailedScheduling")
    for container in status.each("initContainerStatuses") + status.each("containerStatuses"):
        if container.at("state", "running"):
            continue
        for state in (container.at("lastState", "terminated"), container.at("state", "waiting")):
            words.append(state.text("reason"))
            if message := state.text("message"):
                yield record(Form.TEXT, message, "")
    for word in dict.fromkeys(filter(None, words or [status.text("phase")])):
        yield record(Form.STATUS, f"Reason: {word}", word)


def _tidy(text: str) -> str:
    return shortened(" ".join(text.split()))
