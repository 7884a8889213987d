"""What the lab cannot stage, or must not."""

import re
from collections.abc import Iterator, Sequence

from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import flattened
from volsim._scenario.steps.failures import ComponentStep
from volsim._scenario.steps.nodes import InstallStep, MountStep, RemoveStep, UmountStep
from volsim._tools.confirm.manifests import volumes_of
from volsim_models.api.objects import pod_spec_of
from volsim_models.api.specs import CloudDiskSource, GlusterfsSource, NfsSource
from volsim_models.core.releases import Change
from volsim_models.world.components import ComponentName, Part

MOST_NODES = 10
# Unmounting or removing these would take the lab's own isolation apart.
_LABS_OWN = re.compile(r"/$|/(proc|sys|dev|state|usr|bin|sbin|lib|lib64)(/|$)")


def obstacles(scenario: Scenario) -> list[str]:
    return list(dict.fromkeys((*_in_cluster(scenario), *_in_steps(scenario.steps or ()))))


def _in_cluster(scenario: Scenario) -> Iterator[str]:
    cluster = scenario.cluster
    if Change.VOLUME_MANAGER not in scenario.release:
        yield f"Kubernetes {scenario.release.name}"
    if len(cluster.nodes) > MOST_NODES:
        yield f"more than {MOST_NODES} nodes"
    yield from scenario.notes.unmodelled
    if any(each.files or each.automounts for each in cluster.contents.values()):
        yield "a volume's `files` or `automounts`"
    specs = [spec for item in (*scenario.objects, *scenario.patched) if (spec := pod_spec_of(item))]
    mounts = [mount for spec in specs for each in spec.all_containers for mount in each.mounts]
    if any(mount.propagation == "Bidirectional" for mount in mounts):
        yield "Bidirectional propagation, which needs a privileged container"
    sources = [each.source for each in volumes_of(scenario)]
    for source in (*sources, *(each for spec in specs for each in spec.volumes.values())):
        helper = {NfsSource: "nfs", GlusterfsSource: "glusterfs"}.get(type(source), "")
        if isinstance(source, CloudDiskSource):
            yield "a cloud's in-tree disks"
        elif helper and not all(helper in node.missing_mount_helpers for node in cluster.nodes):
            yield f"a server for its {helper} volume"


def _in_steps(steps: Sequence[Step]) -> Iterator[str]:
    for step in flattened(steps):
        match step:
            case ComponentStep(component=ComponentName(part=Part.STORAGE)):
                yield "storage that hangs"
            case RemoveStep() | MountStep() | UmountStep() if _LABS_OWN.match(step.path):
                yield f"`{step.verb}` of {step.path}, which belongs to the lab"
            case InstallStep():
                yield f"a server for what mount.{step.helper} would mount"
