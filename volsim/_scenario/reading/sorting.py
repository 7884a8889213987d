"""Sorts documents into those that are simulated, those that are not modelled, and the rest."""

from typing import Any, NoReturn

from attrs import Factory, define

from volsim._errors import InputError
from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.document import MOST_OBJECTS, Value
from volsim._scenario.reading.dumps import without_derived
from volsim._scenario.reading.manifests import READERS, UNMODELLED_KINDS, name_of, read_manifest
from volsim_models.api.objects import ApiObject, DaemonSet, pod_spec_of

MOST_PODS = 10_000
_TEMPLATE_VOLUMES = ("spec", "template", "spec", "volumes")


@define
class Sorted:
    header: Value = Factory(lambda: Value(None, "", 0))  # the Scenario
    manifests: list[tuple[Value, ApiObject]] = Factory(list)
    csi_drivers: list[Value] = Factory(list)
    kept: list[Value] = Factory(list)  # all of those, and what is not modelled

    def plain(self) -> list[Any]:
        return [each.plain() for each in self.kept]


def sort_documents(documents: list[Value], notes: Notes) -> Sorted:
    if len(documents) > MOST_OBJECTS:
        documents[MOST_OBJECTS].fail(f"the input has over {MOST_OBJECTS:,} objects; give fewer")
    found, firsts = Sorted(), dict[tuple[str, ...], Value]()
    for document in without_derived(documents, notes):
        kind, custom = document["kind"].text(), _is_custom(document)
        if kind == "Scenario":
            if first := found.header:
                document.fail(f"a second Scenario; the first is at {first.file}:{first.line}")
            document["apiVersion"].one_of(["volsim/v1"], "apiVersion")
            found.header = document.only("apiVersion", "kind", "metadata", "spec")
        elif kind == "CSIDriver":
            found.csi_drivers.append(document)
        elif kind in READERS and not custom:
            item = read_manifest(document, notes)
            if (first := firsts.setdefault((item.kind, *item.key), document)) is not document:
                document.fail(f"{item.kind}/{item.name} is also given at {first.file}:{first.line}")
            found.manifests.append((document, item))
        else:
            if not custom:
                _refuse_misspelt_kind(document)
            if not _touches_volumes(document):
                notes.skipped.append(f"{kind.lower()}/{_name_as_written(document)}")
                continue
            notes.leave_out(f"{kind.lower()}/{name_of(document)}")
        found.kept.append(document)
    return found


def check_pod_count(manifests: list[tuple[Value, ApiObject]], nodes: int) -> None:
    pods = 0
    for document, item in manifests:
        if pod_spec_of(item):
            pods += nodes if isinstance(item, DaemonSet) else getattr(item, "replicas", 1)
        if pods > MOST_PODS:
            text = f"with {item.kind}/{item.name}, the input makes over {MOST_PODS:,} pods"
            document.fail(f"{text}; lower `replicas`, or give fewer workloads")


def refuse_podless(documents: list[Value], origin: str, notes: Notes) -> NoReturn:
    advice = "add the Pod or the workload that uses the volumes, in this file or another"
    if not documents:
        raise InputError(f"{origin}:1: nothing here makes a pod, as it has no manifest; {advice}")
    kinds = some_of(list(dict.fromkeys(each["kind"].text() for each in documents)))
    left_out = "".join(f"; {text} is not modelled" for text in notes.unmodelled[:3])
    start = Value(None, documents[0].file, documents[0].line)
    start.fail(f"nothing here makes a pod, as it has only {kinds}{left_out}; {advice}")


def _name_as_written(document: Value) -> str:
    name = document.peek("metadata", "name")
    return name if name and isinstance(name, str) else "?"


def _is_custom(document: Value) -> bool:
    """Says whether the kind is a custom one, which may share a name with one of Kubernetes'."""
    group, slash, _ = str(document.peek("apiVersion")).partition("/")
    return bool(slash) and "." in group and not group.endswith(".k8s.io") and "{{" not in group


def _touches_volumes(document: Value) -> bool:
    kind = document["kind"].text()
    if kind == "CronJob":
        return bool(document.peek("spec", "jobTemplate", *_TEMPLATE_VOLUMES))
    makes_claims = document.peek("spec", "volumeClaimTemplates")
    return bool(kind in UNMODELLED_KINDS or makes_claims or document.peek(*_TEMPLATE_VOLUMES))


def _refuse_misspelt_kind(document: Value) -> None:
    """Refuses an unknown kind of volsim's API group, and a misspelling of a kind that is read."""
    kind = document["kind"].text()
    if str(document["apiVersion"].content).startswith("volsim/"):
        document["kind"].one_of(["Scenario"], "kind")
    for known in (*READERS, "Scenario"):
        if kind.lower().removesuffix("s") == known.lower().removesuffix("s") and kind != "Endpoint":
            document["kind"].fail(f'unknown kind "{kind}"; did you mean "{known}"?')
