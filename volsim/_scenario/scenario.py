"""A checked scenario, and how it is put together from documents."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve, frozen

from volsim._fixes.patch import Patch
from volsim._json import Json
from volsim._scenario.faults import FAULTS
from volsim._scenario.notes import Notes
from volsim._scenario.reading.api_versions import note_removed_versions
from volsim._scenario.reading.document import Value, value_of
from volsim._scenario.reading.dormant import under_faults
from volsim._scenario.reading.secrets import Redactor
from volsim._scenario.reading.sorting import (
    Sorted,
    check_object_count,
    refuse_podless,
    sort_documents,
)
from volsim._scenario.reading.sources import read_sources
from volsim._scenario.reading.versions import (
    check_features,
    note_features,
    note_version_skew,
    read_feature_gates,
    read_pull_request,
    read_version,
    version_of_nodes,
)
from volsim._scenario.references import Reference, references_to
from volsim._scenario.setup import read_setup
from volsim._scenario.steps.base import Step
from volsim_models.api.objects import ApiObject, DaemonSet, Pod, pod_spec_of
from volsim_models.api.specs import ClusterSpec, DriverSpec
from volsim_models.core import releases
from volsim_models.core.releases import Release

VERDICTS = ("unsafe", "stuck", "leak", "slow", "undecided", "ok")  # worst first
FIELDS = (
    *("kubernetes", "revert", "missing", "deferred", "nodes", "drivers", "volumes"),
    *("disableForceDetachOnTimeout", "steps", "deadline", "faults", "expect", "featureGates"),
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
    patches: tuple[Patch, ...] = ()

    @property
    def sets_expect_aside(self) -> bool:
        fixed = self.fixes or any(patch.is_fix for patch in self.patches)
        return bool(self.kubernetes or fixed or self.reverts or self.faults is not None)


class Property(NamedTuple):
    """A property that the user has written."""

    name: str
    holds: Callable[[Any], object]
    always: bool  # or only once the run has come to rest


@frozen
class Scenario:
    name: str
    release: Release
    fixes: tuple[int, ...]
    reverts: tuple[int, ...]
    cluster: ClusterSpec
    objects: tuple[ApiObject, ...]
    patched: tuple[ApiObject, ...]  # each object as its `patch` step leaves it
    deferred: frozenset[Reference]  # they wait for an `apply`
    steps: tuple[Step, ...] | None
    deadline: int | None
    most_faults: int
    fault_kinds: tuple[str, ...]
    expect_run: Expectation
    expect_explore: Expectation
    notes: Notes
    documents: list[Any]  # all that a replay needs of the input, without passwords
    known_signature: str  # the one that `expect` names, whatever the overrides
    patches: tuple[Patch, ...] = ()
    properties: tuple[Property, ...] = ()
    is_audited: bool = False  # whether its results have lapses, handovers and checkpoints

    @property
    def title(self) -> str:
        fixes = (*self.fixes, *(patch.name for patch in self.patches if patch.is_fix))
        changes = [f"with {each}" for each in fixes] + [f"without {pr}" for pr in self.reverts]
        return " ".join([f"{self.name} on Kubernetes {self.release.name}", *changes])

    @property
    def manifests(self) -> list[Any]:
        """Returns its documents other than the Scenario."""
        return [each for each in self.documents if each["kind"] != "Scenario"]

    @property
    def aliases(self) -> dict[str, str]:
        """Returns the keys that results have for dumped pods, by the pods' real names."""
        pods = (each for each in self.objects if isinstance(each, Pod))
        return {pod.name: pod.alias for pod in pods if pod.alias}

    @property
    def written_steps(self) -> list[Json]:
        return [step.data for step in self.steps or ()]

    def daemon_sets_of(self, driver: DriverSpec) -> list[DaemonSet]:
        """Returns those that run its node plugin, as given and then as steps change them."""
        sets = (each for each in (*self.objects, *self.patched) if isinstance(each, DaemonSet))
        return [each for each in sets if each.key in driver.daemon_sets]

    def is_deferred(self, item: ApiObject) -> bool:
        return not self.deferred.isdisjoint(references_to(item))

    @property
    def written_spec(self) -> dict[str, Any]:
        """Returns its Scenario's spec, with the release and the reverts that are in force."""
        specs = (each.get("spec") for each in self.documents if each["kind"] == "Scenario")
        spec = (next(specs, None) or {}) | {"kubernetes": self.release.name}
        return spec | ({"revert": list(self.reverts)} if self.reverts else {})


def load(sources: Sequence[str], overrides: Overrides | None = None) -> Scenario:
    documents = read_sources(sources)
    origin = ", ".join("<stdin>" if each == "-" else each for each in sources)
    return build(documents, name_after(sources[0]), origin, overrides or Overrides())


def name_after(source: str) -> str:
    if source == "-":
        return "stdin"
    path = Path(source).resolve()
    return path.name if path.is_dir() else path.stem


def build(
    documents: list[Value], name: str, origin: str, overrides: Overrides, needs_pod: bool = True
) -> Scenario:
    check_object_count(documents)
    notes, redactor = Notes(), Redactor()
    redacted = redactor.redacted(documents)
    for remark in redactor.remarks:
        notes.assume(remark)
    return assemble(redacted, name, origin, overrides, notes, needs_pod)


def assemble(
    documents: list[Value],
    name: str,
    origin: str,
    overrides: Overrides,
    notes: Notes,
    needs_pod: bool = True,
) -> Scenario:
    """Builds a scenario from documents that have been checked and redacted."""
    found = sort_documents(documents, notes)
    if needs_pod and not any(pod_spec_of(item) for _, item in found.manifests):
        refuse_podless(documents, origin, notes)
    spec = found.header["spec"].only(*FIELDS)
    release, fixes, reverts = _read_release(spec, found, overrides, notes)
    setup = read_setup(spec, found, release, notes)
    faults = spec["faults"].only("max", "kinds")
    kinds = _read_faults(faults["kinds"].items() if overrides.faults is None else overrides.faults)
    expect = spec["expect"].only("verdict", "signature", "explore")
    expect_run = _read_expectation(expect, Expectation())
    expect_explore = _read_expectation(expect["explore"].only("verdict", "signature"), expect_run)
    known_signature = expect_explore.signature or expect_run.signature
    if overrides.sets_expect_aside:
        expect_run = expect_explore = Expectation()
    return Scenario(
        name=found.header["metadata"]["name"].text(name),
        release=release,
        fixes=fixes,
        reverts=reverts,
        cluster=setup.cluster,
        objects=setup.objects,
        patched=setup.patched,
        deferred=setup.deferred,
        steps=setup.steps,
        deadline=spec["deadline"].duration() if spec["deadline"] else None,
        most_faults=max(faults["max"].number(1, most=100), bool(overrides.faults)) if kinds else 0,
        fault_kinds=kinds,
        expect_run=expect_run,
        expect_explore=expect_explore,
        notes=under_faults(notes, kinds),
        documents=found.plain(),
        known_signature=known_signature,
        patches=tuple(sorted(overrides.patches, key=lambda patch: patch.is_fix)),
    )


def header_for(spec: dict[str, Any], name: str = "") -> dict[str, Any]:
    """Returns a Scenario document with that spec."""
    metadata = {"metadata": {"name": name}} if name else {}
    return {"apiVersion": "volsim/v1", "kind": "Scenario", **metadata, "spec": spec}


def from_data(documents: list[Any], name: str, overrides: Overrides) -> Scenario:
    """Builds a scenario from documents that are held as plain data."""
    return build(value_of(documents, name).items(), name, name, overrides)


def rebuilt(scenario: Scenario, documents: list[Any], minor: int | None = None) -> Scenario:
    """Builds the scenario with other documents or on another release. Fixes and faults stay."""

    def given(prs: Sequence[int]) -> tuple[Value, ...]:
        return tuple(Value(str(pr), "", 0) for pr in prs)

    release = Value(scenario.release.name if minor is None else f"1.{minor}", "", 0)
    overrides = Overrides(
        release, given(scenario.fixes), given(scenario.reverts), patches=scenario.patches
    )
    values = value_of(documents, scenario.name).items()
    built = build(values, scenario.name, scenario.name, overrides, needs_pod=False)
    return evolve(
        built,
        notes=under_faults(built.notes, scenario.fault_kinds),
        most_faults=scenario.most_faults,
        fault_kinds=scenario.fault_kinds,
        properties=scenario.properties,
    )


def with_steps(scenario: Scenario, steps: Sequence[Json]) -> Scenario:
    """Builds the scenario with other steps. What waited for an `apply` still does."""
    deferred = sorted("/".join(each) for each in scenario.deferred)
    spec = scenario.written_spec | {"deferred": deferred, "steps": list(steps)}
    spec.pop("expect", None)
    return rebuilt(scenario, [header_for(spec, scenario.name), *scenario.manifests])


def on_release(scenario: Scenario, minor: int) -> Scenario:
    return rebuilt(scenario, scenario.documents, minor)


def with_faults(scenario: Scenario, given: Sequence[Value]) -> Scenario:
    kinds = _read_faults(given)
    most, notes = max(scenario.most_faults, 1) if kinds else 0, under_faults(scenario.notes, kinds)
    return evolve(scenario, fault_kinds=kinds, most_faults=most, notes=notes)


def with_fixes(scenario: Scenario, given: Sequence[Value], patches: Sequence[Patch]) -> Scenario:
    fixes = [read_pull_request(each, scenario.release.minor) for each in given]
    changes = scenario.release.changes | {releases.BY_PR[pr] for pr in fixes}
    return evolve(
        scenario,
        release=evolve(scenario.release, changes=changes),
        fixes=tuple(dict.fromkeys((*scenario.fixes, *fixes))),
        reverts=tuple(pr for pr in scenario.reverts if pr not in fixes),
        patches=tuple(dict.fromkeys((*scenario.patches, *patches))),
    )


class _ChosenRelease(NamedTuple):
    release: Release
    fixes: tuple[int, ...]  # the pull requests that are added to it
    reverts: tuple[int, ...]  # and those that are taken out


def _read_release(spec: Value, found: Sorted, overrides: Overrides, notes: Notes) -> _ChosenRelease:
    """Chooses the release, and checks that it can run the manifests."""
    manifests = found.manifests
    version = overrides.kubernetes or spec["kubernetes"]
    minor, patch = read_version(version) if version else version_of_nodes(manifests, notes)
    note_version_skew((document for document, _ in manifests), minor, notes)
    fixes = tuple(read_pull_request(each, minor) for each in overrides.fixes)
    taken_out = (*spec["revert"].items(), *overrides.reverts)
    reverts = tuple(read_pull_request(each, minor) for each in taken_out)
    _refuse_conflicting_flags(overrides, minor)
    reverts = tuple(each for each in dict.fromkeys(reverts) if each not in fixes)
    gates = read_feature_gates(spec["featureGates"], minor, notes)
    release = releases.release(minor, patch, fixes, reverts, gates)
    for document, item in manifests:
        check_features(document, item, release)
    note_features([item for _, item in manifests], gates, release, notes)
    note_removed_versions(found.kept, release, notes)
    return _ChosenRelease(release, fixes, reverts)


def _refuse_conflicting_flags(overrides: Overrides, minor: int) -> None:
    """Refuses a pull request that is given to both --fix and --revert."""
    fixed = [read_pull_request(each, minor) for each in overrides.fixes if each.file == "--fix"]
    for each in overrides.reverts:
        if each.file == "--revert" and read_pull_request(each, minor) in fixed:
            each.fail(f"{each.text()} is given to --fix too")


def _read_faults(values: Sequence[Value]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value.one_of(FAULTS, "fault") for value in values))


def _read_expectation(value: Value, default: Expectation) -> Expectation:
    if not (value["verdict"] or value["signature"]):
        return default
    return Expectation(
        value["verdict"].one_of(VERDICTS, "verdict", ""), value["signature"].text("")
    )
