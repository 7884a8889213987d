"""Makes the lab's input from a scenario, and says what stands in for what."""

import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from volsim._errors import InputError
from volsim._json import Json
from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.control import flattened
from volsim._scenario.steps.kubectl import ApplyStep, PatchStep
from volsim._tools.confirm.lab import adapt
from volsim._tools.confirm.lab.settings import Driver, LabInput, Settings
from volsim._tools.confirm.manifests import manifests_for, node_local_volumes, volumes_of
from volsim_models.api.objects import PersistentVolume, pod_spec_of
from volsim_models.api.placement import ZONE
from volsim_models.api.specs import CsiSource, DriverSpec, NfsSource
from volsim_models.backend.exports import export_of
from volsim_models.core.protocol import SECOND
from volsim_models.csi.plugin_pods import registrar_of


class Choices(NamedTuple):
    """What the command line says of the real cluster."""

    in_vm: bool = False
    csi_driver: str | None = None
    kubelet: Path | None = None
    controller_manager: Path | None = None


def lab_input(scenario: Scenario, choices: Choices) -> LabInput:
    manifests, spec = manifests_for(scenario, choices.in_vm), scenario.written_spec
    builds = [each for each in (choices.kubelet, choices.controller_manager) if each]
    command, files = _resolved(choices.csi_driver)
    settings = Settings(
        minor=scenario.release.minor,
        feature_gates=spec.get("featureGates") or {},
        drivers={d.name: _driver(d, scenario) for d in scenario.cluster.drivers},
        topology=_topology(scenario, manifests),
        folders={name: list(each.folders) for name, each in scenario.cluster.contents.items()},
        exports=dict(_exports(scenario)) if choices.in_vm else {},
        filesystems=dict(_filesystems(scenario)) if choices.in_vm else {},
        forgetful=[
            name for name, each in scenario.cluster.contents.items() if each.forgets_handles
        ],
        premade=[each.name for each in node_local_volumes(scenario)],
        in_vm=choices.in_vm,
        csi_driver=command,
        kubelet=str(choices.kubelet or "kubelet"),
        controller_manager=str(choices.controller_manager or "kube-controller-manager"),
        files=[str(each) for each in (*builds, *files)],
        directory=os.getcwd(),
    )
    return LabInput(scenario.name, scenario.documents, manifests, settings)


def assumptions(scenario: Scenario, given: LabInput) -> Iterator[str]:
    """Yields each way in which the real cluster is not quite what the input describes."""
    settings = given.settings
    yield "each container is a busybox that idles or exits, and runs no command of its manifest"
    yield from _lost_placement(scenario)
    own = {each["metadata"]["name"] for each in scenario.documents if each["kind"] == "CSIDriver"}
    for driver in scenario.cluster.drivers:
        if not settings.csi_driver:
            yield f"the lab's own driver stands in for {driver.name}: {_storage(driver, settings)}"
        if driver.daemon_sets:
            yield f"{driver.name} runs on the host, and registers while its DaemonSet's pod runs"
        if driver.name not in own:
            yield f"{driver.name} has a CSIDriver object that allows both lifecycle modes"
    if settings.csi_driver:
        yield "--csi-driver runs on each node, and the first node's serves the controller's calls"
        if len(settings.drivers) > 1:
            yield "the lab's own driver stands in for each of the others"
    if settings.drivers:
        yield "the sidecars are the lab's own, and follow upstream's with their default flags"
    if volumes := node_local_volumes(scenario):
        yield f"{', '.join(each.name for each in volumes)} exist from the start, on any node"


def _lost_placement(scenario: Scenario) -> Iterator[str]:
    """Names what the lab drops that could affect where a pod runs."""
    written = [(f"{e['kind'].lower()}/{_name_of(e)}", e) for e in scenario.documents]
    for step in flattened(scenario.steps or ()):
        if isinstance(step, ApplyStep | PatchStep) and step.merge:
            kind = step.reference[0].capitalize()
            written.append(("/".join(step.reference), step.merge | {"kind": kind}))
    anywhere = adapt.runs_anywhere(scenario.cluster.nodes)
    owners: dict[str, list[str]] = {}
    for owner, manifest in written:
        for field in adapt.lost_placement(adapt.pod_spec(manifest) or {}, anywhere):
            owners.setdefault(field, []).append(owner)
    for field, names in owners.items():
        where = ", ".join(dict.fromkeys(names))
        yield f"`{field}` is dropped from {where}, so placement may differ"
    if limited := [node.name for node in scenario.cluster.nodes if node.allocatable]:
        yield f"the allocatable resources of {', '.join(limited)} are the machine's"


def _name_of(document: Json) -> str:
    metadata = document.get("metadata") or {}
    return str(metadata.get("name") or metadata.get("generateName"))


def _storage(driver: DriverSpec, settings: Settings) -> str:
    if driver.kind == "fuse":
        return "each volume is a bindfs"
    if not settings.in_vm:
        return "each volume is a folder"
    return "each volume is a block device" if driver.kind == "disk" else "each PV is an NFS export"


def _driver(spec: DriverSpec, scenario: Scenario) -> Driver:
    pods = [each.template for each in scenario.daemon_sets_of(spec)]
    registrar, registry = (registrar_of(pods[0]) if pods else None) or (None, "")
    return Driver(
        name=spec.name,
        kind=spec.kind,
        attach=spec.attach,
        stage=spec.stage,
        expand=spec.expansion,
        recover=spec.recover,
        lock=spec.lock,
        attach_time=spec.attach_time / SECOND,
        detach_time=spec.detach_time / SECOND,
        stage_time=spec.stage_time / SECOND,
        attacher_timeout=spec.attacher_timeout / SECOND,
        mount_timeout=spec.mount_timeout and spec.mount_timeout / SECOND,
        force_unmount_after=spec.force_unmount_after and spec.force_unmount_after / SECOND,
        max_volumes=spec.max_volumes,
        many_readers=spec.many_readers,
        attach_is_no_op=spec.attach_is_no_op,
        checks_staging=spec.checks_staging,
        registers_once=spec.registers_once,
        registrar=registrar.name if registrar else "",
        registry=registry,
    )


def _topology(scenario: Scenario, manifests: list[Json]) -> dict[str, dict[str, str]]:
    """Returns each node's zone, and its labels that some `allowedTopologies` names."""
    terms = (term for each in manifests for term in each.get("allowedTopologies") or ())
    keys = {ZONE, *(each["key"] for term in terms for each in term["matchLabelExpressions"])}
    return {
        node.name: {key: value for key, value in (node.labels or {}).items() if key in keys}
        for node in scenario.cluster.nodes
    }


def _exports(scenario: Scenario) -> Iterator[tuple[str, list[str]]]:
    """Yields the server and the path of each `nfs` volume, and of each PV of a network driver."""
    drivers = {each.name: each for each in scenario.cluster.drivers if each.kind == "network"}
    specs = filter(None, map(pod_spec_of, (*scenario.objects, *scenario.patched)))
    inline = [each for spec in specs for each in spec.volumes.items()]
    servers: dict[str, str] = {}  # a host name for each server of a driver
    for name, source in (*inline, *((each.name, each.source) for each in volumes_of(scenario))):
        if isinstance(source, NfsSource):
            yield name, [source.server, source.path]
        elif isinstance(source, CsiSource) and not source.inline and source.driver in drivers:
            server, path = export_of(drivers[source.driver], source) or (source.unique_name, "")
            host = servers.setdefault(server, f"server-{len(servers) + 1}")
            # The handle of a server's own root never goes stale, so the share lies below that.
            yield name, [host, f"/export/{path.strip('/')}".rstrip("/")]


def _filesystems(scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Yields the filesystem of each CSI volume that has data from the start, as in the model."""
    given = {each.name for each in scenario.objects if isinstance(each, PersistentVolume)}
    for volume in volumes_of(scenario):
        is_assumed = not volume.capacity
        has_data = is_assumed or volume.name in given or volume.name in scenario.cluster.contents
        if has_data and isinstance(volume.source, CsiSource) and volume.volume_mode != "Block":
            yield volume.name, volume.source.fs_type or "ext4"


def _resolved(command: str | None) -> tuple[str, list[Path]]:
    """Returns --csi-driver with its program's folder on the PATH, and the files that it names."""
    if command is None:
        return "", []
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"--csi-driver: {str(error).lower()}") from None
    if not words or not (found := shutil.which(words[0])):
        raise InputError(f"--csi-driver: {' '.join(words[:1])!r} is not a program that can be run")
    named = (Path(os.path.abspath(word.rpartition("=")[2])) for word in (found, *words[1:]))
    files = [each for each in named if os.path.isfile(each)]
    for file in files:
        if ":" in str(file) or not os.access(file, os.R_OK):
            raise InputError(
                f"--csi-driver: {file} must be readable, and have no colon in its path"
            )
    return f"PATH={shlex.quote(str(files[0].parent))}:$PATH; {command}", files
