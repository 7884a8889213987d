"""What the lab cannot be given, and what it can be given only in a virtual machine."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from volsim._scenario.reading.node_plugins import root_of
from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.control import flattened
from volsim._scenario.steps.disks import DiskStep, HoldStep
from volsim._scenario.steps.failures import ComponentStep, InjectStep
from volsim._scenario.steps.files import WriteStep
from volsim._scenario.steps.nodes import InstallStep, KillStep, PathStep, ShareStep
from volsim._tools.confirm.lab.steps import DISK_STATES, Steps
from volsim._tools.confirm.lab.switches import NEED_VM, SWITCHES
from volsim._tools.confirm.manifests import API_VERSIONS, NOT_CREATED, volumes_of
from volsim_models.api.objects import pod_spec_of
from volsim_models.api.specs import CloudDiskSource, CsiSource, GlusterfsSource, NfsSource
from volsim_models.core.releases import Change
from volsim_models.csi import plugin_pods
from volsim_models.csi.requests import Method
from volsim_models.csi.sidecars.new_volumes import makes_nfs_folders

MOST_NODES = 10
# Changing these would take the lab's own isolation apart.
_LABS_OWN = re.compile(r"/$|/(proc|sys|dev|state|usr|bin|sbin|lib|lib64)(/|$)")
# Fields that the lab would drop, so that a recording would mislead.
_DROPPED = ("volumeAttributesClassName",)


class Obstacle(NamedTuple):
    text: str  # as it would follow "a real cluster cannot be given"
    vm_helps: bool = False


def obstacles(scenario: Scenario) -> list[Obstacle]:
    found = (
        *_in_cluster(scenario),
        *_in_volumes(scenario),
        *_in_plugins(scenario),
        *_in_documents(scenario),
        *_in_steps(scenario),
    )
    return list(dict.fromkeys(found))


def _in_cluster(scenario: Scenario) -> Iterator[Obstacle]:
    cluster = scenario.cluster
    if Change.VOLUME_MANAGER not in scenario.release:
        yield Obstacle(f"Kubernetes {scenario.release.name}")
    if len(cluster.nodes) > MOST_NODES:
        yield Obstacle(f"more than {MOST_NODES} nodes")
    for root in (each.kubelet_root for each in cluster.nodes if _LABS_OWN.match(each.kubelet_root)):
        yield Obstacle(f"the kubelet root {root}, which belongs to the lab")
    if any(each.files or each.automounts for each in cluster.contents.values()):
        yield Obstacle("a volume's `files` or `automounts`")
    if any(each.needed_option or each.name_is_unknown for each in cluster.contents.values()):
        yield Obstacle("a volume's `needsMountOption` or `nameIsUnknown`")
    if any(each.daemons_in_plugin for each in cluster.drivers):
        yield Obstacle("a driver's `daemonsInPlugin`")
    if any(makes_nfs_folders(getattr(each, "provisioner", "")) for each in scenario.objects):
        yield Obstacle("the NFS subdir provisioner")
    if any(each.mode is not None or each.format for each in cluster.contents.values()):
        yield Obstacle("a volume's `owner`, `mode` or `format`")
    if not all(each.makes_staging_path and each.nouuid for each in cluster.drivers):
        yield Obstacle("a driver with `makesStagingPath` or `nouuid` turned off")
    if any(node.selinux for node in cluster.nodes):
        yield Obstacle("SELinux")


def _in_volumes(scenario: Scenario) -> Iterator[Obstacle]:
    nodes = scenario.cluster.nodes
    specs = [spec for item in (*scenario.objects, *scenario.patched) if (spec := pod_spec_of(item))]
    mounts = [mount for spec in specs for each in spec.all_containers for mount in each.mounts]
    if any(mount.propagation == "Bidirectional" for mount in mounts):
        yield Obstacle(
            "Bidirectional propagation, which needs a privileged container", vm_helps=True
        )
    sources = [each.source for each in volumes_of(scenario)]
    for source in (*sources, *(each for spec in specs for each in spec.volumes.values())):
        helper = {NfsSource: "nfs", GlusterfsSource: "glusterfs"}.get(type(source), "")
        is_migrated = isinstance(source, CsiSource) and bool(source.in_tree)
        if isinstance(source, CloudDiskSource) or is_migrated:
            yield Obstacle("a cloud's in-tree disks")
        elif helper and not all(helper in node.missing_mount_helpers for node in nodes):
            yield Obstacle(f"a server for its {helper} volume", vm_helps=helper == "nfs")


def _in_plugins(scenario: Scenario) -> Iterator[Obstacle]:
    """The lab's driver runs on the host, and only its registration follows a DaemonSet."""
    for driver in scenario.cluster.drivers:
        for item in scenario.daemon_sets_of(driver):
            spec, found = item.template, plugin_pods.registrar_of(item.template)
            root = root_of(item) if found else ""
            if plugin_pods.why_confined(
                spec, plugin_pods.driver_of(spec, root), root, driver.stage
            ):
                yield Obstacle("a node plugin whose mounts stay in its container")
            if found and plugin_pods.has_wrong_path(spec, found[0]):
                yield Obstacle("a wrong --kubelet-registration-path")
            for step in flattened(scenario.steps or ()):
                if isinstance(step, KillStep) and item.name in step.pod:
                    yield Obstacle("a `kill` in a node plugin's pod")
                if isinstance(step, InjectStep) and step.call is Method.NODE_GET_INFO:
                    yield Obstacle("a NodeGetInfo that fails for a node plugin's pod")


def _in_documents(scenario: Scenario) -> Iterator[Obstacle]:
    for document in scenario.documents:
        if document["kind"] not in (*API_VERSIONS, *NOT_CREATED):
            yield Obstacle(f"a {document['kind']}")
        for key, value in _fields(document):
            if (key, value) == ("volumeMode", "Block"):
                yield Obstacle("raw block volumes", vm_helps=True)
            elif key in ("dataSource", "dataSourceRef") and value:
                yield Obstacle("a data source")
            elif key in _DROPPED and value and scenario.notes.unmodelled:
                yield Obstacle(f"`{key}`")


def _fields(value: object) -> Iterator[tuple[str, object]]:
    """Yields each key and its value, at any depth."""
    if isinstance(value, dict):
        yield from value.items()
        yield from _fields(list(value.values()))
    elif isinstance(value, list):
        for each in value:
            yield from _fields(each)


def _in_steps(scenario: Scenario) -> Iterator[Obstacle]:
    for step in flattened(scenario.steps or ()):
        match step:
            case ComponentStep() if step.component.part not in SWITCHES:
                yield Obstacle(f"a stop or a start of {step.component}")
            case ComponentStep() if step.component.part in NEED_VM:
                yield Obstacle("storage that hangs, refuses or goes", vm_helps=True)
            case ShareStep(path="/"):
                pass  # a node's root is in a namespace of its own
            case PathStep() | WriteStep(pod="") if _LABS_OWN.match(step.path):
                yield Obstacle(f"`{step.verb}` of {step.path}, which belongs to the lab")
            case DiskStep() if step.state not in DISK_STATES:
                yield Obstacle(f"a disk that is {step.state}")
            case DiskStep() | HoldStep():
                yield Obstacle("a disk that is a real device", vm_helps=True)
            case InstallStep():
                text = f"a server for what mount.{step.helper} would mount"
                yield Obstacle(text, vm_helps=step.helper == "nfs")
            case _ if not Steps.can_perform(type(step)):
                yield Obstacle(f"a `{step.verb}` step")
