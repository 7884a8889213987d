"""Suggests the steps that an operator might try against a finding."""

from collections.abc import Iterator
from typing import NamedTuple

from volsim._explain.findings import Finding, Rule
from volsim._observe.state import pod_directories
from volsim._scenario.references import Reference
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import SleepStep
from volsim._scenario.steps.disks import DiskStep
from volsim._scenario.steps.failures import DetachStep, HealStep, RestartStep, StartStep
from volsim._scenario.steps.kubectl import ApplyStep, DeleteStep, PatchStep, TaintStep
from volsim._scenario.steps.named_fields import SELECTED_NODE
from volsim._scenario.steps.nodes import (
    CloseStep,
    InstallStep,
    KillStep,
    MkdirStep,
    ShareStep,
    UmountStep,
)
from volsim._sim.simulation import Simulation
from volsim_models.api.migration import migrated
from volsim_models.api.objects import (
    Claim,
    DaemonSet,
    Deployment,
    Job,
    Node,
    PersistentVolume,
    Pod,
    Secret,
    StatefulSet,
)
from volsim_models.api.placement import OUT_OF_SERVICE
from volsim_models.api.specs import CsiSource
from volsim_models.core.causes.base import Cause, Mend, Thing, names_of
from volsim_models.core.causes.claims import ClaimLost, SelectedNodeGone, VolumeStillBound
from volsim_models.core.causes.components import KubeletDown, NodeOff, NodePartitioned
from volsim_models.core.causes.devices import DeviceAbsent, DiskFull
from volsim_models.core.causes.drivers import DriverError, DriverTimeout
from volsim_models.core.causes.kernel import DeadFuse, HungStorage
from volsim_models.core.causes.objects import MissingKey, MissingObject
from volsim_models.core.causes.plugins import MissingHostPath, NoMountHelper
from volsim_models.core.causes.pods import LeftOnHost
from volsim_models.core.causes.registration import (
    MountNotShared,
    NodeInfoFails,
    PluginLacksToleration,
    PluginNotInstalled,
    RegistrarDown,
)
from volsim_models.core.causes.scheduling import (
    NodeCordoned,
    NodeTainted,
    OtherNodesRefused,
    RollingUpdate,
    Unschedulable,
)
from volsim_models.core.causes.servers import SecretRefused, ServerDown
from volsim_models.core.causes.symptoms import JobRanOutOfRestarts, JobRanOutOfTime
from volsim_models.core.protocol import MINUTE, SECOND
from volsim_models.core.releases import Change
from volsim_models.csi.requests import Method
from volsim_models.world.components import ComponentName, Part
from volsim_models.world.disks import DiskState

_STOPPED = "that its containers have stopped, or its node is off; else two pods may write at once"
_POWERED_OFF = "that the node is powered off; else its pods go on writing to detached disks"
_UNMOUNTED = "that the node is off, or no longer has the disk mounted"
_DATA_SAVED = "where the data of the deleted claim is; a new claim may get an empty volume"
_DATA_UNWANTED = "that its data is not needed, or the volume's reclaim policy is Retain"
_OTHER_PODS = "that the node's other pods may be restarted too"
_TIME_TO_UNSTAGE = MINUTE
_BRINGING_BACK: dict[type[Cause], tuple[Part, str]] = {
    NodeOff: (Part.NODE, "Power {} on"),
    KubeletDown: (Part.KUBELET, "Start the kubelet on {}"),
    NodePartitioned: (Part.NETWORK, "Reconnect {}"),
}
_ON_THE_SERVER = {
    Mend.START_SERVER: (Part.SERVER, "Start the file server of {}"),
    Mend.EXPORT: (Part.EXPORT, "Export {} to the nodes"),
    Mend.MEND_DNS: (Part.DNS, "Make the name of the server of {} resolve"),
    Mend.GRANT_ACCESS: (Part.CREDENTIALS, "Grant the access to {}"),
}


class Suggestion(NamedTuple):
    action: str
    step: Step
    caution: str = ""  # completes "first confirm ..."
    then: tuple[Step, ...] = ()  # the steps that follow


def failed_job(simulation: Simulation, finding: Finding) -> Job | None:
    """Returns the Job that gave up on the finding's pod, if it is still there."""
    if not isinstance(finding.causes[0], JobRanOutOfRestarts | JobRanOutOfTime):
        return None
    owner = simulation.cluster.api.by_uid.get(simulation.pods.lives[finding.pod()].pod.owner)
    return owner if isinstance(owner, Job) else None


class Suggestions:
    """Lists the remedies that the causes name, then those for its mounts, nodes, pods and disks."""

    def __init__(self, simulation: Simulation, finding: Finding) -> None:
        self._simulation, self._cluster, self._finding = simulation, simulation.cluster, finding
        reasons = [each.reason for each in finding.causes if isinstance(each, OtherNodesRefused)]
        self._links = [e for cause in (*finding.causes, *reasons) for e in cause.with_origins()]
        uids, api = self._named(Thing.POD), self._cluster.api
        self._pods = [pod for uid in uids if isinstance(pod := api.by_uid.get(uid), Pod)]
        nodes = {*names_of(self._links, Thing.NODE), *(pod.node for pod in self._pods)}
        self._hosts = [
            host
            for name, host in self._cluster.hosts.items()
            if name in nodes or any(uid in pod_directories(host) for uid in uids)
        ]

    def all(self) -> list[Suggestion]:
        found = [
            *self._for_causes(),
            *self._for_mounts(),
            *self._for_hosts(),
            *self._for_pods(),
            *self._for_broken_staging(),
            *self._for_attachments(),
        ]
        if job := failed_job(self._simulation, self._finding):
            found = list(self._with_job_made_again(job, found))
        return list({each.action: each for each in found}.values())

    def _with_job_made_again(self, job: Job, mends: list[Suggestion]) -> Iterator[Suggestion]:
        """A Job that has failed makes no more pods, whatever is mended."""
        reference = self._reference(Job.kind, *job.key)
        deletion, rest = DeleteStep(reference), (SleepStep(SECOND), ApplyStep(reference))
        again = f"{'/'.join(reference)} and create it again"
        for each in mends:
            then = *each.then, deletion, *rest
            yield each._replace(action=f"{each.action}, then delete {again}", then=then)
        yield Suggestion(f"Delete {again}", deletion, then=rest)

    def _named(self, thing: Thing) -> list[str]:
        return names_of(self._finding.causes, thing)

    def _for_causes(self) -> Iterator[Suggestion]:
        for cause in self._links:
            for mend in cause.mends:
                yield from self._for_cause(cause, mend)

    def _for_cause(self, cause: Cause, mend: Mend) -> Iterator[Suggestion]:
        match mend, cause:
            case Mend.END_PROCESS, _ if holder := cause.name_of(Thing.HOLDER):
                yield from self._for_holder(holder)
            case Mend.RESTART_NODE_PLUGIN, _:
                for host in (each for each in self._hosts if not each.trouble()):
                    step = RestartStep(ComponentName(Part.DRIVER, host.name))
                    yield Suggestion(f"Restart the node plugin on {host.name}", step)
            case Mend.RESTART_FUSE, DeadFuse(volume=volume):
                yield from self._for_dead_daemon(volume)
            case Mend.START_STORAGE, HungStorage(volume=volume):
                if not any(isinstance(each, ServerDown) for each in self._links):
                    start = StartStep(ComponentName(Part.STORAGE, volume=volume))
                    yield Suggestion(f"Bring the server of {volume} back", start)
            case _ if mend in _ON_THE_SERVER:
                (part, action), volume = _ON_THE_SERVER[mend], cause.name_of(Thing.VOLUME)
                start = StartStep(ComponentName(part, volume=volume))
                yield Suggestion(action.format(volume), start)
            case Mend.RENEW_SECRET, SecretRefused(volume=volume):
                yield from self._for_revoked_secret(volume)
            case Mend.RESTORE_DEVICE, DeviceAbsent(node=node, volume=volume):
                start = StartStep(ComponentName(Part.DEVICE, node, volume))
                yield Suggestion(f"Bring the device of {volume} back on {node}", start)
            case Mend.REPAIR_DISK, _ if volume := cause.name_of(Thing.VOLUME):
                action = "Make room on" if isinstance(cause, DiskFull) else "Repair the disk of"
                yield Suggestion(f"{action} {volume}", DiskStep(volume, DiskState.HEALTHY.value))
            case Mend.START_CONTROLLER_MANAGER, _:
                start = StartStep(ComponentName(Part.CONTROLLER_MANAGER))
                yield Suggestion("Start the controller-manager", start)
            case Mend.START_ATTACHER, _:
                yield Suggestion("Start the attacher", StartStep(ComponentName(Part.ATTACHER)))
            case Mend.START_PROVISIONER, _:
                start = StartStep(ComponentName(Part.PROVISIONER))
                yield Suggestion("Start the provisioner", start)
            case Mend.START_RESIZER, _:
                yield Suggestion("Start the resizer", StartStep(ComponentName(Part.RESIZER)))
            case Mend.DELETE_POD, _ if uid := cause.name_of(Thing.POD):
                pods = self._simulation.pods
                name = pods.name_of(pods.lives[uid].pod)
                yield Suggestion(f"Delete pod {name}", DeleteStep((Pod.kind, name)))
            case Mend.DELETE_CLAIM, VolumeStillBound(namespace=namespace, claim=name):
                deletion = DeleteStep(self._reference(Claim.kind, namespace, name))
                yield Suggestion(f"Delete claim {name}", deletion, _DATA_UNWANTED)
            case Mend.CLEAR_CLAIM_REF, _ if volume := cause.name_of(Thing.VOLUME):
                clear = PatchStep((PersistentVolume.kind, volume), {"spec": {"claimRef": None}})
                yield Suggestion(f"Clear the claimRef of {volume}", clear)
            case Mend.UNSELECT_NODE, SelectedNodeGone(namespace=namespace, claim=name):
                reference = self._reference(Claim.kind, namespace, name)
                unselect = {"metadata": {"annotations": {SELECTED_NODE: None}}}
                action = f"Remove the selected-node annotation of claim {name}"
                yield Suggestion(action, PatchStep(reference, unselect))
            case Mend.CREATE_OBJECT, ClaimLost(volume=volume):
                action = f"Create {PersistentVolume.kind}/{volume} again"
                yield Suggestion(action, ApplyStep((PersistentVolume.kind, volume)))
            case Mend.MEND_DRIVER, DriverError(method=method) | DriverTimeout(method=method):
                if any(each.method == method for each in self._cluster.journal.injections):
                    yield Suggestion(f"Mend the driver's {method}", HealStep(Method(method)))
            case Mend.CREATE_OBJECT, MissingObject(object_kind=kind) if kind != Node.kind:
                reference = self._reference(kind, cause.namespace, cause.name)
                caution = _DATA_SAVED if kind == Claim.kind and cause.origin else ""
                yield Suggestion(f"Create {'/'.join(reference)}", ApplyStep(reference), caution)
            case Mend.ADD_KEY, MissingKey(object_kind=kind, key=key):
                reference = self._reference(kind, cause.namespace, cause.name)
                merge = {"stringData" if kind == Secret.kind else "data": {key: "value"}}
                action = f'Add the key "{key}" to {"/".join(reference)}'
                yield Suggestion(action, PatchStep(reference, merge))
            case Mend.INSTALL_HELPER, NoMountHelper(node=node, type=type):
                yield Suggestion(f"Install mount.{type} on {node}", InstallStep(type, node))
            case Mend.MAKE_DIRECTORY, MissingHostPath(path=path):
                for host in self._hosts:
                    yield Suggestion(f"Make {path} on {host.name}", MkdirStep(host.name, path))
            case Mend.START_REGISTRAR, RegistrarDown(node=node):
                start = StartStep(ComponentName(Part.REGISTRAR, node))
                yield Suggestion(f"Start the registrar on {node}", start)
            case Mend.MEND_DRIVER, NodeInfoFails():
                yield Suggestion("Mend the driver's NodeGetInfo", HealStep(Method.NODE_GET_INFO))
            case Mend.CREATE_OBJECT, PluginNotInstalled(namespace=namespace, daemon_set=name):
                reference = self._reference(DaemonSet.kind, namespace, name)
                yield Suggestion(f"Create {'/'.join(reference)}", ApplyStep(reference))
            case Mend.TOLERATE_TAINT, PluginLacksToleration(namespace=namespace, daemon_set=name):
                reference = self._reference(DaemonSet.kind, namespace, name)
                every = {"spec": {"template": {"spec": {"tolerations": [{"operator": "Exists"}]}}}}
                action = f"Have {'/'.join(reference)} tolerate every taint"
                yield Suggestion(action, PatchStep(reference, every))
            case Mend.MAKE_SHARED, MountNotShared(node=node, point=point):
                yield Suggestion(
                    f"Run `mount --make-rshared {point}` on {node}", ShareStep(node, point)
                )
            case Mend.USE_RECREATE, RollingUpdate(namespace=namespace, deployment=name):
                reference = self._reference(Deployment.kind, namespace, name)
                recreate = {"spec": {"strategy": {"type": "Recreate", "rollingUpdate": None}}}
                action = f"Give {'/'.join(reference)} the Recreate strategy"
                yield Suggestion(action, PatchStep(reference, recreate))
            case Mend.UNCORDON, NodeCordoned(node=node):
                uncordon = PatchStep((Node.kind, node), {"spec": {"unschedulable": False}})
                yield Suggestion(f"Uncordon {node}", uncordon)
            case Mend.REMOVE_TAINT, NodeTainted(node=node, key=key):
                yield from self._for_taint(node, key)

    def _reference(self, kind: str, namespace: str, name: str) -> Reference:
        """Names an object for a step, with its namespace only if another has that name too."""
        objects = self._simulation.scenario.objects
        others = (each for each in objects if each.namespace != namespace)
        is_shared = any((each.kind, each.name) == (kind, name) for each in others)
        return kind, f"{namespace}/{name}" if is_shared else name

    def _for_holder(self, name: str) -> Iterator[Suggestion]:
        yield Suggestion(f'End process "{name}"', CloseStep(name))
        for entry in (entry for host in self._hosts for entry in host.runtime.pods.values()):
            inside = [process.name for each in entry.running.values() for process in each.processes]
            if name in inside and entry.pod.uid not in self._named(Thing.POD):
                yield self._deletion("Delete the neighbour,", entry.pod)

    def _for_dead_daemon(self, volume: str) -> Iterator[Suggestion]:
        for host in self._hosts:
            services = host.fuse_services()
            if services and all(s.name != volume for each in services for s in each.serving()):
                start = StartStep(ComponentName(Part.FUSE, host.name, volume))
                yield Suggestion(f"Start the FUSE daemon of {volume} on {host.name}", start)

    def _for_revoked_secret(self, name: str) -> Iterator[Suggestion]:
        volume = self._cluster.api.find(PersistentVolume, ("", name))
        source = migrated(volume.source, self._cluster.release) if volume else None
        if isinstance(source, CsiSource):
            for key in filter(None, source.secrets):
                reference = self._reference(Secret.kind, *key)
                renew = PatchStep(reference, {"stringData": {"renewed": "value"}})
                yield Suggestion(f"Put the new credentials in {'/'.join(reference)}", renew)
        restore = StartStep(ComponentName(Part.CREDENTIALS, volume=name))
        yield Suggestion(f"Have the back end accept the old credentials of {name}", restore)

    def _for_taint(self, name: str, key: str) -> Iterator[Suggestion]:
        if node := self._cluster.api.find(Node, ("", name)):
            others = [each._asdict() for each in node.taints if each.key != key]
            untaint = PatchStep((Node.kind, name), {"spec": {"taints": others}})
            yield Suggestion(f"Take the taint {key} off {name}", untaint)

    def _for_mounts(self) -> Iterator[Suggestion]:
        if type(self._finding.root()) is LeftOnHost:
            return  # its unmount would propagate, and take the host's own mounts below it along
        for path in self._named(Thing.MOUNT)[-1:]:
            for host in self._hosts:
                if path in host.kernel.host.points:
                    step = UmountStep(host.name, path, lazy=True)
                    yield Suggestion(f"Unmount {path} lazily", step)

    def _for_hosts(self) -> Iterator[Suggestion]:
        is_unplaced = any(isinstance(each, Unschedulable) for each in self._links)
        for host in self._hosts:
            if trouble := host.trouble():
                part, action = _BRINGING_BACK[type(trouble)]
                yield Suggestion(
                    action.format(host.name), StartStep(ComponentName(part, host.name))
                )
            elif not is_unplaced:
                restart = RestartStep(ComponentName(Part.KUBELET, host.name))
                yield Suggestion(f"Restart the kubelet on {host.name}", restart)

    def _for_pods(self) -> Iterator[Suggestion]:
        for pod in self._pods:
            if self._finding.property == Rule.VOLUMES_STAY_USABLE:
                kill = KillStep(self._simulation.pods.name_of(pod))
                yield Suggestion(f"Restart the container of pod {self._shown(pod)}", kill)
            if pod.deleting:
                yield self._deletion("Force-delete", pod, force=True)
            elif pod.owner or pod.uid != self._finding.pod():
                yield self._deletion("Delete", pod)

    def _for_broken_staging(self) -> Iterator[Suggestion]:
        """A pod that replaces another at once finds the same staged mount; a later one does not."""
        if self._finding.property == Rule.VOLUMES_STAY_USABLE:
            for pod in self._pods[:1]:
                yield from self._for_owner(pod)
                reboot = RestartStep(ComponentName(Part.NODE, pod.node))
                yield Suggestion(f"Reboot {pod.node}", reboot, _OTHER_PODS)

    def _for_owner(self, pod: Pod) -> Iterator[Suggestion]:
        api = self._cluster.api
        if owner := api.by_uid.get(pod.owner):
            owner = api.by_uid.get(owner.owner, owner)
        if isinstance(owner, Deployment | StatefulSet):
            reference = self._reference(owner.kind, *owner.key)
            down, up = (
                PatchStep(reference, {"spec": {"replicas": n}}) for n in (0, owner.replicas)
            )
            pause = SleepStep(pod.spec.grace_period + _TIME_TO_UNSTAGE)
            action = f"Scale {'/'.join(reference)} to 0, and back once its volumes are unmounted"
            yield Suggestion(action, down, then=(pause, up))

    def _for_attachments(self) -> Iterator[Suggestion]:
        cluster = self._cluster
        has_taint = Change.OUT_OF_SERVICE_TAINT in cluster.release
        for host in self._hosts:
            if has_taint and host.trouble() and cluster.api.find(Node, ("", host.name)):
                taint = TaintStep(host.name, OUT_OF_SERVICE)
                yield Suggestion(f"Taint {host.name} out-of-service", taint, _POWERED_OFF)
        disks = names_of((*self._finding.causes, *self._finding.also_leaked), Thing.DISK)
        for store in (each for each in cluster.cloud.stores.values() if each.name in disks):
            for node in store.attached:
                action = f"Detach {store.name} from {node} by hand"
                yield Suggestion(action, DetachStep(store.name, node), _UNMOUNTED)

    def _deletion(self, verb: str, pod: Pod, force: bool = False) -> Suggestion:
        step = DeleteStep((Pod.kind, self._simulation.pods.name_of(pod)), force)
        return Suggestion(f"{verb} pod {self._shown(pod)}", step, _STOPPED if force else "")

    def _shown(self, pod: Pod) -> str:
        several = self._simulation.pods.has_several_namespaces
        return f"{pod.namespace}/{pod.name}" if several else pod.name
