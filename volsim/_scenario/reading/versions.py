"""Reads the release, and refuses what its API server would."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import mode

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.removed_plugins import first_removal_in_use
from volsim._text import did_you_mean
from volsim_models.api.objects import ApiObject, Claim, PersistentVolume, StatefulSet, pod_spec_of
from volsim_models.api.specs import AwsEbsSource, ClaimSource, CsiSource, LocalSource
from volsim_models.core import releases
from volsim_models.core.releases import BY_PR, GATES, MINORS, STRUCTURAL, Change, Release

MODELLED = f"1.{MINORS[0]}, and 1.{MINORS[1]} to 1.{MINORS[-1]}"
_MODERN = Change.VOLUME_MANAGER  # stands for all that came between the two oldest releases
_VERSION = re.compile(r"v?1\.([0-9]{1,3})(?:\.([0-9]{1,3}))?(?:[-+].*)?")


def read_version(value: Value) -> tuple[int, int | None]:
    if not value:
        return MINORS[-1], None
    found = _VERSION.fullmatch(value.text())
    if not found:
        value.fail(f"{value.text()[:40]!r} is not a Kubernetes release; volsim models {MODELLED}")
    minor = int(found[1])
    if minor not in MINORS:
        nearest = min(MINORS, key=lambda each: abs(each - minor))
        text = f"Kubernetes 1.{minor} is not modelled; the nearest is 1.{nearest}"
        value.fail(f"{text} (volsim models {MODELLED})")
    return minor, int(found[2]) if found[2] else None


def kubelet_version(documents: Iterable[Value], node: str = "") -> str:
    """Returns that node's kubeletVersion, or else the commonest of the Nodes', or else nothing."""
    versions = {
        str(each.peek("metadata", "name")): version
        for each in documents
        if each.peek("kind") == "Node"
        and isinstance(version := each.peek("status", "nodeInfo", "kubeletVersion"), str)
        and version
    }
    return versions.get(node) or mode(sorted(versions.values()) or [""])


def version_of_nodes(
    manifests: Sequence[tuple[Value, ApiObject]], notes: Notes
) -> tuple[int, int | None]:
    """Returns the Nodes' release if the model can run the manifests on it, or else the newest."""
    newest = MINORS[-1], None
    if not (found := _VERSION.fullmatch(kubelet_version(document for document, _ in manifests))):
        return _newest_with_plugins([item for _, item in manifests], notes), None
    minor, patch = int(found[1]), int(found[2]) if found[2] else None
    instead = f"Kubernetes 1.{MINORS[-1]}, since the Nodes' 1.{minor}"
    if minor not in MINORS:
        notes.assume(f"{instead} is not modelled")
        return newest
    theirs = releases.release(minor, patch)
    needs = (need for _, item in manifests for need in _features(item))
    if lacking := next((feature for feature, change in needs if change not in theirs), ""):
        notes.assume(f"{instead} lacks {lacking}")
        return newest
    notes.assume(f"Kubernetes {theirs.name}, the commonest kubeletVersion of the Nodes")
    return minor, patch


def _newest_with_plugins(objects: Sequence[ApiObject], notes: Notes) -> int:
    """Returns the newest release, but for a dump that shows an older one's plugin at work."""
    if not (removal := first_removal_in_use(objects)):
        return MINORS[-1]
    minor = max(removal.first_minor - 1, MINORS[1])
    notes.assume(f"Kubernetes 1.{minor}, since a Running pod uses the {removal.plugin} plugin")
    return minor


def note_version_skew(documents: Iterable[Value], minor: int, notes: Notes) -> None:
    """Says so if some Node's kubelet is of another minor release than the run's."""
    written = (each.peek("status", "nodeInfo", "kubeletVersion") for each in documents)
    found = (_VERSION.fullmatch(each) for each in written if isinstance(each, str))
    if others := sorted({int(each[1]) for each in found if each} - {minor}):
        listed = " or ".join(f"1.{each}" for each in others)
        notes.assume(f"that every kubelet is of 1.{minor}, though a Node has {listed}")


def read_pull_request(value: Value, minor: int) -> int:
    number = value.text().lstrip("#")
    if not (number.isascii() and number.isdigit() and len(number) < 9 and int(number) in BY_PR):
        text = f'unknown upstream pull request "{number[:40]}"'
        value.fail(f"{text}; `volsim changes` lists those that are modelled")
    change = BY_PR[int(number)]
    if change in STRUCTURAL:
        first = f"1.{change.first_minor}"
        value.fail(f"{number} is a whole design, from {first}; choose a release with or without it")
    if minor < _MODERN.first_minor:
        value.fail(f"{number} changes code that Kubernetes 1.{minor} does not have")
    return int(number)


def read_feature_gates(given: Value, minor: int, notes: Notes) -> dict[str, bool]:
    """Reads the gates that the model has, and notes each other one as left out."""
    gates = {}
    for name, value in given.mapping().items():
        is_on = value.required().flag()
        if not (gate := GATES.get(name)):
            if not re.fullmatch(r"[A-Z]\w{1,80}", name, re.ASCII):
                value.fail(f"this is not the name of a feature gate{did_you_mean(name, GATES)}")
            notes.leave_out(f"the feature gate {name}")
        elif minor < gate.first_minor:
            value.fail(f"Kubernetes 1.{minor} lacks this gate; try 1.{gate.first_minor} or later")
        elif minor >= gate.locked_minor and not is_on:
            value.fail(f"this gate cannot be turned off from Kubernetes 1.{gate.locked_minor} on")
        else:
            gates[name] = is_on
    return gates


def check_features(document: Value, item: ApiObject, release: Release) -> None:
    for feature, change in _features(item):
        if change not in release:
            first = max(change.first_minor, MINORS[1])
            text = f"{item.kind}/{item.name} needs {feature}, which Kubernetes {release.name} lacks"
            document.fail(f"{text}; try 1.{first} or later")


def note_features(
    items: Sequence[ApiObject], gates: Collection[str], release: Release, notes: Notes
) -> None:
    """Notes what volsim runs, though that release's API server would refuse it by default."""
    alpha = {
        gate.change: name
        for name, gate in GATES.items()
        if release.minor < gate.alpha_until and name not in gates
    }
    if alpha:
        for item in items:
            for name in (alpha[change] for _, change in _features(item) if change in alpha):
                notes.assume(f"the feature gate {name}, which Kubernetes {release.name} has off")
    if Change.EPHEMERAL_VOLUMES not in release:
        for item in items:
            unmounted = spec.unmounted if (spec := pod_spec_of(item)) else {}
            for name in (name for name, source in unmounted.items() if source.template):
                volume = f'the ephemeral volume "{name}" of {item.kind}/{item.name}'
                notes.leave_out(f"{volume}, since Kubernetes {release.name} lacks such volumes")


def _features(item: ApiObject) -> Iterator[tuple[str, Change]]:
    spec = pod_spec_of(item)
    sources = [*(spec.volumes.values() if spec else ()), getattr(item, "source", None)]
    claims = [item, *getattr(item, "claim_templates", ())]
    for source in sources:
        if isinstance(source, CsiSource | LocalSource):
            yield "CSI" if isinstance(source, CsiSource) else "local volumes", _MODERN
        elif isinstance(source, ClaimSource) and source.template:
            yield "ephemeral volumes", Change.EPHEMERAL_VOLUMES
    for each in claims:
        if isinstance(each, Claim | PersistentVolume) and "ReadWriteOncePod" in each.access_modes:
            yield "ReadWriteOncePod", Change.SINGLE_POD_ACCESS
    provisions_ebs = getattr(item, "provisioner", "") == AwsEbsSource.plugin
    if provisions_ebs or any(isinstance(source, AwsEbsSource) for source in sources):
        yield "the attach/detach controller for AWS EBS", _MODERN
    if isinstance(item, StatefulSet):
        yield "StatefulSets", _MODERN
    if spec:
        for container in spec.all_containers:
            if container.sidecar:
                yield "sidecar containers", Change.SIDECARS
            if any(mount.sub_path or mount.sub_path_expr for mount in container.mounts):
                yield "subPath", _MODERN
