"""Builds the scenario for a diagnosis: all the manifests, or of a dump what bears on one pod."""

from attrs import evolve

from volsim._errors import InputError
from volsim._scenario.reading.document import Value, value_of
from volsim._scenario.scenario import Overrides, Scenario, build
from volsim._tools.diagnose.subject import Subject
from volsim._tools.objects import Item, Objects


class NotSimulatedError(Exception):
    """The input is sound, but the model cannot run it. The message says why."""


def scenario_for(
    documents: list[Value], objects: Objects, subject: Subject, name: str, overrides: Overrides
) -> Scenario:
    is_dump = any(each.uid for each in objects.all("Pod")) and not objects.all("Scenario")
    if not objects.all("Scenario") and not subject.maker:
        # It is built only to report mistakes in the input.
        unversioned = evolve(overrides, kubernetes=None)
        build([] if is_dump else documents, name, name, unversioned, needs_pod=False)
        raise NotSimulatedError("the input has no pod that the symptom is about")
    if is_dump:
        wanted = {(each.kind, each.namespace, each.name) for each in _around(subject, objects)}
        documents = [_before_deletion(each) for each in documents if _key(each) in wanted]
    try:
        return build(documents, name, name, overrides)
    except InputError as error:
        if not (is_dump or _is_about_the_release(documents, name, overrides)):
            raise
        raise NotSimulatedError(str(error)) from None


def _before_deletion(document: Value) -> Value:
    """A diagnosis asks how the dump came about, so its runs start before any pod is deleted."""
    if document.peek("kind") != "Pod" or not document.peek("metadata", "deletionTimestamp"):
        return document
    return document.merged(value_of({"metadata": {"deletionTimestamp": None}}, document.file))


def _key(document: Value) -> tuple[object, ...]:
    namespace = document.peek("metadata", "namespace") or "default"
    return tuple(map(str, (document.peek("kind"), namespace, document.peek("metadata", "name"))))


def _is_about_the_release(documents: list[Value], name: str, overrides: Overrides) -> bool:
    """Whether the manifests are refused only on the release that was named."""
    if not overrides.kubernetes or overrides.fixes or overrides.reverts:
        return False
    try:
        build(documents, name, name, evolve(overrides, kubernetes=None))
    except InputError:
        return False
    return True


def _around(subject: Subject, objects: Objects) -> list[Item]:
    """Returns the pod, the pods that share its claims, and what all of those refer to."""
    claims = [each.claim for each in subject.volumes if each.claim.name]
    pods = [subject.maker, *(pod for claim in claims for pod in objects.users_of(claim))]
    found = [*pods, *objects.all("StorageClass", "CSIDriver", "PriorityClass")]
    for pod in pods:
        found.append(objects.find("Node", pod.node))
        for name in pod.claim_names:
            claim = objects.find("PersistentVolumeClaim", name, pod.namespace)
            found += [claim, objects.volume_of(claim)]
    configuration = objects.all("Secret", "ConfigMap", "Endpoints")
    found += [each for each in configuration if each.namespace == subject.maker.namespace]
    return found if subject.maker.node else found + objects.all("Node")
