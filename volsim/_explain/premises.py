"""The assumptions that a finding rests on. A cluster that differs in these may not have it."""

from volsim._explain.findings import Finding
from volsim._scenario.notes import Notes
from volsim._scenario.reading.field_table import fields_of
from volsim_models.api.objects import PersistentVolume, Pod, StorageClass
from volsim_models.api.specs import CsiSource
from volsim_models.core.causes import permissions, scheduling
from volsim_models.core.causes.attachments import AttachedElsewhere, MultiAttach, WantedElsewhere
from volsim_models.core.causes.base import Causes, Thing, names_of
from volsim_models.core.causes.claims import ReservedVolumeUnfit
from volsim_models.core.causes.devices import BlankAndReadOnly
from volsim_models.core.causes.kernel import NotADirectory
from volsim_models.core.causes.objects import (
    AccessModeRefused,
    NoVolumeFits,
    NoVolumeOnNode,
    VolumeReleased,
)
from volsim_models.core.causes.plugins import HostPathIsFile, WrongHostPath
from volsim_models.core.causes.symptoms import CannotStart
from volsim_models.csi.sidecars.new_volumes import NODE_LOCAL
from volsim_models.world.cluster import Cluster

_ON_ANOTHER_NODE = (MultiAttach, AttachedElsewhere, WantedElsewhere)
_OF_SELINUX = (
    *(permissions.Relabelled, permissions.MountedWithContext, permissions.RelabelWalk),
    *(permissions.LabelsConflict, permissions.ContainersDisagree),
    permissions.MountedWithOtherLabel,
)
_OF_NO_PROVISIONER = (NoVolumeFits, VolumeReleased, ReservedVolumeUnfit)
_OF_A_PATH = (WrongHostPath, HostPathIsFile, NotADirectory)
_OF_THE_NODES = (
    *_ON_ANOTHER_NODE,
    NoVolumeOnNode,
    *(scheduling.NodeCordoned, scheduling.NodeTainted, scheduling.NodeNotReady),
    *(scheduling.NodeSelectorMismatch, scheduling.VolumeAffinityMismatch),
    *(scheduling.PodAffinityUnmet, scheduling.PodAntiAffinity, scheduling.SpreadUnmet),
    *(scheduling.HostPortTaken, scheduling.DiskConflict, scheduling.AttachLimit),
)


def assumptions_behind(causes: Causes, cluster: Cluster, notes: Notes) -> tuple[str, ...]:
    found = []
    if any(isinstance(cause, _OF_THE_NODES) for cause in causes):
        found.append(notes.of_nodes)
    if any(isinstance(cause, _OF_A_PATH) for cause in causes):
        found.append(notes.of_paths)
    if any(isinstance(cause, _OF_SELINUX) for cause in causes):
        found.append(notes.of_selinux)
    if any(isinstance(cause, _OF_NO_PROVISIONER) for cause in causes):
        found.append(notes.of_classes)
    if any(_is_assumed_folder(name, cluster) for name in names_of(causes, Thing.VOLUME)):
        found.append(notes.of_drivers.get(NODE_LOCAL, ""))
    refusals = (cause for cause in causes if isinstance(cause, AccessModeRefused))
    found += [notes.of_drivers.get(each.driver, "") for each in refusals]
    disks = names_of((c for c in causes if isinstance(c, _ON_ANOTHER_NODE)), Thing.DISK)
    disks += names_of((c for c in causes if isinstance(c, BlankAndReadOnly)), Thing.VOLUME)
    if disks:
        sources = (each.source for each in cluster.cloud.stores.values() if each.name in disks)
        found += [notes.of_drivers.get(s.driver, "") for s in sources if isinstance(s, CsiSource)]
    pods = filter(None, map(cluster.api.by_uid.get, names_of(causes, Thing.POD)))
    found += [notes.of_pods.get(pod.key, "") for pod in pods]
    starting = cluster.api.by_uid.get(causes[0].pod) if isinstance(causes[0], CannotStart) else None
    if isinstance(starting, Pod) and starting.dumped_phase == "Running":
        found.append(f"that pod/{starting.name}, which the dump shows Running, has to start anew")
    return tuple(filter(None, dict.fromkeys(found)))


def with_reservations(assumed: list[str], findings: list[Finding]) -> list[str]:
    """Qualifies the assumption on owners and modes, if a finding shows a mode refusing access."""
    causes = (cause for each in findings for cause in each.root().with_origins())
    if not any(isinstance(cause, permissions.ModeRefuses) for cause in causes):
        return assumed
    contradicted = fields_of("SecurityContext")["runAsUser"].words
    qualified = f"{contradicted}, but where a finding says otherwise"
    return [qualified if each == contradicted else each for each in assumed]


def _is_assumed_folder(name: str, cluster: Cluster) -> bool:
    """Says whether the volume is a folder on a node for no reason but the name of its class."""
    volume = cluster.api.find(PersistentVolume, ("", name))
    if not volume or volume.provisioned_by != NODE_LOCAL:
        return False
    its_class = cluster.api.find(StorageClass, ("", volume.storage_class))
    return not its_class or its_class.is_assumed
