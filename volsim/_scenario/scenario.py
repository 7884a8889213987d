"""A checked scenario, and how it is put together from documents."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve, frozen

from volsim._errors import InputError
from volsim._scenario.assumptions import Context
from volsim._scenario.document import Value, did_you_mean
from volsim._scenario.manifests import READERS, UNMODELLED_KINDS, name_of, read_manifest
from volsim._scenario.notes import Notes
from volsim._scenario.pod_specs import absolute_path, read_name
from volsim._scenario.secrets import Redactor
from volsim._scenario.sources import read_sources
from volsim._scenario.steps import Reference, Step, StepReader, read_reference
from volsim_models import releases
from volsim_models.objects import ApiObject, Node, pod_spec_of
from volsim_models.releases import BY_PR, MINORS, Release
from volsim_models.specs import DriverSpec, HostPathSource, NodeSpec
from volsim_models.storage.calls import CSI_FAULTS

VERDICTS = ("unsafe", "stuck", "leak", "slow", "undecided", "ok")  # worst first
_UNMODELLED_FAULTS = (
    *("api-error", "restart-kubelet", "restart-controller", "restart-driver", "restart-fuse"),
    *("reboot-node", "partition-node", "hang-storage", "crash-node", "hold-open"),
    *("kill-container", "force-delete"),
)
_FIELDS = (
    "kubernetes",
    "revert",
    "missing",
    "nodes",
    "drivers",
    "steps",
    "deadline",
    "faults",
    "expect",
)


class Expectation(NamedTuple):
    verdict: str = "ok"
    signature: str = ""


@frozen
class Overrides:
    """What the command line changes. Each value knows its flag, for errors."""

    kubernetes: Value | None = None
    fixes: tuple[Value, ...] = ()
    reverts: tuple[Value, ...] = ()
    faults: tuple[Value, ...] | None = None


@frozen
class Scenario:
    name: str
    release: Release
    fixes: tuple[int, ...]
    reverts: tuple[int, ...]
    nodes: tuple[NodeSpec, ...]
    drivers: tuple[DriverSpec, ...]
    objects: tuple[ApiObject, ...]
    deferred: frozenset[Reference]  # they wait for an `apply`
    steps: tuple[Step, ...] | None
    deadline: int | None
    most_faults: int
    fault_kinds: tuple[str, ...]
    expect_run: Expectation
    expect_explore: Expectation
    notes: Notes
    documents: list[Any]  # all that a replay needs of the input, without Secret values


def load(sources: Sequence[str], overrides: Overrides | None = None) -> Scenario:
    documents = read_sources(sources)
    name = "stdin" if sources[0] == "-" else Path(sources[0]).resolve().stem
    return build(documents, name, ", ".join(sources), overrides or Overrides())


def build(documents: list[Value], name: str, origin: str, overrides: Overrides) -> Scenario:
    notes, redactor = Notes(), Redactor()
    for document in documents:
        redactor.redact(document)
    header, manifests, attach_required = _sort_documents(documents, notes)
    if not any(pod_spec_of(item) for _, item in manifests):
        left_out = "".join(f"; {text} is not modelled" for text in notes.unmodelled[:3])
        raise InputError(f"{origin}: nothing here makes a pod{left_out}")
    spec = header["spec"].only(*_FIELDS)
    nodes = _read_nodes(spec["nodes"], manifests, notes)
    manifests = [(document, item) for document, item in manifests if not isinstance(item, Node)]
    reader = StepReader(manifests, [node.name for node in nodes], notes)
    steps = reader.read(spec["steps"]) if spec["steps"] else None
    missing = {read_reference(item) for item in spec["missing"].items()}
    context = Context([item for _, item in manifests], reader.patched_objects, missing, notes)
    drivers = context.drivers(
        [_read_driver(each) for each in spec["drivers"].items()], attach_required
    )
    if not spec["nodes"]:
        nodes = [evolve(node, paths=context.host_paths()) for node in nodes]
        has = " has every hostPath and" if context.host_paths() else ""
        notes.assumed.insert(0, f"one node, {nodes[0].name}, which{has} matches every selector")
    fixes = tuple(map(_read_pull_request, overrides.fixes))
    reverts = tuple(map(_read_pull_request, (*spec["revert"].items(), *overrides.reverts)))
    release = releases.release(
        *_read_version(overrides.kubernetes or spec["kubernetes"]), fixes, reverts
    )
    faults = spec["faults"].only("max", "kinds")
    kinds = _read_faults(faults["kinds"].items() if overrides.faults is None else overrides.faults)
    expect = spec["expect"].only("verdict", "signature", "explore")
    expect_run = _read_expectation(expect, Expectation())
    expect_explore = _read_expectation(expect["explore"].only("verdict", "signature"), expect_run)
    if overrides != Overrides():
        expect_run = expect_explore = Expectation()
    return Scenario(
        name=header["metadata"]["name"].text(name),
        release=release,
        fixes=fixes,
        reverts=reverts,
        nodes=tuple(nodes),
        drivers=tuple(drivers),
        objects=tuple(context.objects),
        deferred=frozenset(key for key, verb in reader.first_mentions.items() if verb == "apply"),
        steps=steps,
        deadline=spec["deadline"].duration() if spec["deadline"] else None,
        most_faults=max(faults["max"].number(1, most=100), bool(overrides.faults)) if kinds else 0,
        fault_kinds=kinds,
        expect_run=expect_run,
        expect_explore=expect_explore,
        notes=notes,
        documents=[each.plain() for each in documents if _is_read(each["kind"].text())],
    )


def _is_read(kind: str) -> bool:
    return kind in (*READERS, *UNMODELLED_KINDS, "Scenario", "CSIDriver")


def _sort_documents(
    documents: list[Value], notes: Notes
) -> tuple[Value, list[tuple[Value, ApiObject]], dict[str, bool]]:
    """The Scenario, the manifests that are modelled, and each CSIDriver's attachRequired."""
    header = Value(None, "", 0)
    manifests: dict[tuple[str, ...], tuple[Value, ApiObject]] = {}
    attach_required = {}
    for document in documents:
        kind = document["kind"].text()
        if kind == "Scenario":
            if header:
                document.fail(f"a second Scenario; the first is at {header.file}:{header.line}")
            document["apiVersion"].one_of(["volsim/v1"], "apiVersion")
            header = document.only("apiVersion", "kind", "metadata", "spec")
        elif kind == "CSIDriver":
            attach_required[document["metadata"]["name"].text()] = document["spec"][
                "attachRequired"
            ].flag(True)
        elif kind in READERS:
            item = read_manifest(document, notes)
            first, _ = manifests.setdefault((item.kind, *item.key), (document, item))
            if first is not document:
                document.fail(f"{item.kind}/{item.name} is also given at {first.file}:{first.line}")
        elif kind in UNMODELLED_KINDS:
            notes.leave_out(f"{kind.lower()}/{name_of(document)}")
        else:
            _refuse_misspelt_kind(document)
            notes.skipped.append(f"{kind.lower()}/{document['metadata']['name'].content or '?'}")
    return header, list(manifests.values()), attach_required


def _refuse_misspelt_kind(document: Value) -> None:
    """Every kind in volsim's own API group is known, and so is the spelling of those it reads."""
    kind = document["kind"].text()
    if str(document["apiVersion"].content).startswith("volsim/"):
        document["kind"].one_of(["Scenario"], "kind")
    for known in (*READERS, "Scenario"):
        if kind.lower().removesuffix("s") == known.lower().removesuffix("s") and kind != "Endpoint":
            document["kind"].fail(f'unknown kind "{kind}"; did you mean "{known}"?')


def _read_nodes(
    given: Value, manifests: list[tuple[Value, ApiObject]], notes: Notes
) -> list[NodeSpec]:
    nodes = [_read_node(item) for item in given.items()]
    if given and len(nodes) != 1:
        given.fail(f"volsim models exactly one node, but this lists {len(nodes)}")
    for document, item in manifests:
        spec = pod_spec_of(item)
        name = item.name if isinstance(item, Node) else spec.node_name if spec else ""
        if name and not nodes:
            nodes.append(NodeSpec(name))
        elif name and name != nodes[0].name:
            document.fail(
                f'this names the node "{name}", but volsim models only one: "{nodes[0].name}"'
            )
    return nodes or [NodeSpec("node-1")]


def _read_node(item: Value) -> NodeSpec:
    item.only("name", "labels", "rootFilesystem", "missingMountHelpers", "directories")
    name = read_name(item["name"])
    labels = {
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
    }
    return NodeSpec(
        name,
        labels | item["labels"].text_mapping(),
        item["rootFilesystem"].one_of(("ext4", "overlay"), "filesystem", "ext4"),
        tuple(
            each.one_of(("glusterfs", "nfs"), "helper")
            for each in item["missingMountHelpers"].items()
        ),
        tuple(HostPathSource(absolute_path(each)) for each in item["directories"].items()),
    )


def _read_driver(item: Value) -> DriverSpec:
    item.only("name", "kind", "attach", "stage", "recover", "lock")
    kind = item["kind"].one_of(("disk", "network", "fuse"), "kind of driver", "disk")
    recover = item["recover"].one_of(("none", "rebind"), "recovery", "none")
    if recover != "none" and kind != "fuse":
        item["recover"].fail("only a driver of kind fuse recovers")
    attach, stage = item["attach"].flag(kind == "disk"), item["stage"].flag(True)
    return DriverSpec(item["name"].text(), kind, attach, stage, recover, item["lock"].flag())


def _read_version(value: Value) -> tuple[int, int | None]:
    if not value:
        return MINORS[-1], None
    found = re.fullmatch(r"v?1\.([0-9]{1,3})(?:\.([0-9]{1,3}))?(?:[-+].*)?", value.text())
    modelled = ", ".join(f"1.{minor}" for minor in MINORS)
    if not found:
        value.fail(f"{value.text()[:40]!r} is not a Kubernetes release; volsim models {modelled}")
    minor = int(found[1])
    if minor not in MINORS:
        nearest = min(MINORS, key=lambda each: abs(each - minor))
        value.fail(
            f"Kubernetes 1.{minor} is not modelled; the nearest is 1.{nearest} (of {modelled})"
        )
    return minor, int(found[2]) if found[2] else None


def _read_pull_request(value: Value) -> int:
    known = sorted(map(str, BY_PR), key=int)
    return int(value.replaced(value.text().lstrip("#")).one_of(known, "upstream pull request"))


def _read_faults(values: Sequence[Value]) -> tuple[str, ...]:
    for value in values:
        if value.text() in _UNMODELLED_FAULTS:
            value.fail(f'the fault "{value.text()}" is not modelled{did_you_mean("", CSI_FAULTS)}')
    return tuple(dict.fromkeys(value.one_of(CSI_FAULTS, "fault") for value in values))


def _read_expectation(value: Value, default: Expectation) -> Expectation:
    if not (value["verdict"] or value["signature"]):
        return default
    return Expectation(
        value["verdict"].one_of(VERDICTS, "verdict", ""), value["signature"].text("")
    )
