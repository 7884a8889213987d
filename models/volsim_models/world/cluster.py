"""The whole simulated world, wired together, with a switch for each part that can die."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial

from attrs import evolve

from volsim_models.api.client import Client
from volsim_models.api.component import Component
from volsim_models.api.klog import Log
from volsim_models.api.link import Link
from volsim_models.api.migration import migrated
from volsim_models.api.objects import (
    ApiObject,
    Lease,
    PersistentVolume,
    ReplicaSet,
    ReplicationController,
    StatefulSet,
    StorageClass,
    VolumeAttachment,
    pod_spec_of,
)
from volsim_models.api.server import ApiServer
from volsim_models.api.specs import (
    CloudDiskSource,
    ClusterSpec,
    CsiSource,
    RemoteSource,
    Source,
    name_for,
)
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.controllers.attachdetach.cache import AttachmentKey
from volsim_models.controllers.attachdetach.controller import AttachDetachController
from volsim_models.controllers.nodelifecycle.eviction import PodGc, TaintEviction
from volsim_models.controllers.nodelifecycle.health import NodeLifecycleController
from volsim_models.controllers.persistentvolume.binder import Binder
from volsim_models.controllers.persistentvolume.claims import ClaimController
from volsim_models.controllers.scheduler.scheduler import Scheduler
from volsim_models.controllers.workloads.base import GarbageCollector, ReplicaSetController
from volsim_models.controllers.workloads.daemon_sets import DaemonSetController
from volsim_models.controllers.workloads.deployments import DeploymentController
from volsim_models.controllers.workloads.jobs import JobController
from volsim_models.controllers.workloads.stateful_sets import StatefulSetController
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.components import ControllerManagerRestarted
from volsim_models.core.errors import Failure
from volsim_models.core.notes import Notes, Tracking
from volsim_models.core.protocol import SECOND, Actor, Spread, Timer
from volsim_models.core.releases import Change, Release
from volsim_models.core.waits import Waits
from volsim_models.csi.calls import Journal, Server
from volsim_models.csi.drivers.controller_service import ControllerService, controller_handler
from volsim_models.csi.drivers.locks import lock_of
from volsim_models.csi.sidecars.attached_volumes import AttachedVolumeProtection
from volsim_models.csi.sidecars.attacher import Attacher
from volsim_models.csi.sidecars.new_volumes import NewVolumes
from volsim_models.kubelet.node_status import node_object
from volsim_models.legacy.control_plane import EarlyBinder, EarlyNodeController
from volsim_models.world.components import ComponentName, OutageChange, Part, Switch
from volsim_models.world.disk_outcomes import DiskOutcomes
from volsim_models.world.disks import Disks
from volsim_models.world.host import Host
from volsim_models.world.outcomes import CallOutcomes
from volsim_models.world.provisioning import ProvisionerPod, bind_at_once
from volsim_models.world.resizing import ResizeOutcomes, ResizerPod
from volsim_models.world.servers import TROUBLES, server_switch

MANAGER_START = Spread(SECOND, SECOND, 20 * SECOND)  # until its caches have synced


class Cluster:
    def __init__(
        self, actor: Actor, release: Release, spec: ClusterSpec, objects: Iterable[ApiObject]
    ) -> None:
        """`objects` exist from before time 0, with their claims bound."""
        self.actor, self.release, self._spec = actor, release, spec
        self.api = ApiServer(self._now, Change.PROTECTION_FINALIZERS in release)
        self.journal, self.notes = Journal(), Notes(self._now)
        self._given: Sequence[ApiObject] = ()
        drivers = {each.name: each for each in spec.drivers}
        self.cloud = Cloud(drivers, spec.contents, self._now, self.notes)
        self.attachment_tracking: Tracking[AttachmentKey] = Tracking(self._now)
        # For explanations: when each last stopped.
        self.manager_stopped_at: int | None = None
        self.attacher_stopped_at: int | None = None
        self.provisioner_stopped_at: int | None = None
        self.cloud.observers.append(self._disk_changed)
        disks = DiskOutcomes(self.cloud, self.notes, release)
        self.api.watch(PersistentVolume, None, disks.volume_changed)
        self.journal.observers.append(disks.call_changed)
        with_sets = sorted(name for name, each in drivers.items() if each.daemon_sets)
        for node in spec.nodes:
            in_pods = tuple(name for name in with_sets if node.name not in drivers[name].built_into)
            self.api.create(
                evolve(node_object(node), allocatable=node.allocatable, unlisted_drivers=in_pods)
            )
            self.api.create(Lease(name=node.name))
        for item in sorted(objects, key=lambda each: not isinstance(each, StorageClass)):
            self.api.create(item)
        self.new_volumes = NewVolumes(self.api, drivers, release)
        bind_at_once(self.api, self.cloud, release, self.new_volumes)
        self.hosts = {
            node.name: Host(
                node, actor, release, self._launch, self.api, self.cloud, self.journal, self.notes
            )
            for node in spec.nodes
        }
        self.disks = Disks(actor, self.cloud, self.hosts)
        outcomes = CallOutcomes(self.hosts, self.cloud, self.notes)
        self.journal.observers.append(outcomes.call_changed)
        self.cloud.observers.append(outcomes.disk_changed)
        self.manager: Component | None = None
        self.attach_detach: AttachDetachController | None = None
        self._manager_starting: Timer | None = None
        self._run_manager()
        self.attacher: tuple[Component, Server] | None = None
        self._start_attacher()
        self._scheduler = self._launch("scheduler")
        Scheduler(self._scheduler, self.cloud.drivers)
        self.provisioner: ProvisionerPod | None = None
        self._start_provisioner()
        self.resizer = ResizerPod(actor, self._launch, self.api, self.cloud, self.journal)
        resizes = ResizeOutcomes(self.hosts, self.cloud, self.notes, release)
        self.api.watch(PersistentVolume, None, resizes.volume_changed)
        self.journal.observers.append(resizes.call_changed)

    def add_static_storage(self, objects: Sequence[ApiObject]) -> None:
        """A volume's disk or server is there from the start, though a step creates the volume."""
        self._given = objects
        for item in objects:
            if isinstance(item, PersistentVolume):
                self.cloud.add_static_disk(migrated(item.source, self.release), item.name)

    def store_of(self, source: Source, name: str) -> Store | None:
        """The disk or export behind a volume, unless it lies on a node."""
        source = migrated(source, self.release)
        return self.cloud.store(source, name) if isinstance(source, RemoteSource) else None

    def all_waits(self, only: Host | None = None) -> Iterator[Waits]:
        """What each component that is alive says it waits for, with one host's kubelet or all."""
        hosts = [only] if only else self.hosts.values()
        kubelets = [host.kubelet.component for host in hosts if host.kubelet]
        attacher = self.attacher[0] if self.attacher else None
        sidecars = self.provisioner.component if self.provisioner else None, self.resizer.component
        yield self.cloud.waits
        for component in (*kubelets, self.manager, attacher, self._scheduler, *sidecars):
            if component:
                yield component.waits

    def store_named(self, volume: str) -> Store:
        """What lies behind a PV, or behind a volume that is written in a pod."""
        if not self.api.find(PersistentVolume, ("", volume)):
            for store in self.cloud.stores.values():
                if store.name == volume:
                    return store
            for name, given in _remote_sources(self._given):
                if name == volume and (found := self.store_of(given, name)):
                    return found
        source = self.api.get(PersistentVolume, ("", volume)).source
        if not (found := self.store_of(source, volume)):
            raise Failure(f"{volume} is a path on the node, and has no server")
        return found

    def switch(self, name: ComponentName) -> Switch:
        if name.part is Part.CONTROLLER_MANAGER:
            return Switch(self._stop_manager, self._start_manager)
        if name.part is Part.ATTACHER:
            return Switch(self._stop_attacher, self._start_attacher)
        if name.part is Part.PROVISIONER:
            return Switch(self._stop_provisioner, self._start_provisioner)
        if name.part is Part.RESIZER:
            return Switch(self.resizer.stop, self.resizer.start)
        if name.part in TROUBLES:
            store = self.store_named(name.volume)
            return server_switch(self.actor, self.api, self.cloud, name, store)
        if name.part is Part.DEVICE:
            return self.disks.switch(name, self.store_named(name.volume))
        host = self.hosts[name.node]
        if name.part is Part.FUSE:
            store = self.store_named(name.volume)
            return Switch(partial(host.stop_fuse, store), partial(host.start_fuse, store))
        return {
            Part.NODE: Switch(host.power_off, host.power_on),
            Part.KUBELET: Switch(host.stop_kubelet, host.start_kubelet),
            Part.DRIVER: Switch(host.stop_drivers, host.start_drivers),
            Part.REGISTRAR: Switch(
                partial(host.set_registrars, True), partial(host.set_registrars, False)
            ),
            Part.NETWORK: Switch(partial(host.link.set, False), partial(host.link.set, True)),
        }[name.part]

    def digest(self) -> Hashable:
        """All that counts as a change. A run has come to rest when retries leave this alone."""
        return (
            tuple(host.digest() for host in self.hosts.values()),
            self.manager is None,
            self.attacher is None,
            self.provisioner is None,
            self.resizer.stopped_at is None,
            self.attach_detach.state.digest() if self.attach_detach else (),
            self.cloud.digest(),
            self.journal.digest(),
            tuple(item.digest() for item in self.api.everything()),
        )

    def _now(self) -> int:
        return self.actor.now

    def _record_outage(self, part: Part, is_down: bool) -> None:
        self.actor.record(OutageChange(ComponentName(part), is_down))

    def _start_manager(self) -> None:
        if not (self.manager or self._manager_starting):
            actor = self.actor.spawn("controller-manager")
            delay = actor.choose("caches", "WaitForCacheSync", MANAGER_START)
            self._manager_starting = actor.after(delay, self._run_manager)

    def _stop_manager(self) -> None:
        if self._manager_starting:
            self._manager_starting.cancel()
        if self.manager:
            self._record_outage(Part.CONTROLLER_MANAGER, is_down=True)
            self.manager.stop()
            self.manager_stopped_at = self.actor.now
            self.attachment_tracking.lose_memory(ControllerManagerRestarted().at(self.actor.now))
        self.manager = self.attach_detach = self._manager_starting = None

    def _run_manager(self) -> None:
        if self.manager_stopped_at is not None:
            self._record_outage(Part.CONTROLLER_MANAGER, is_down=False)
        self.manager = manager = self._launch("controller-manager")
        release = self.release
        if Change.ATTACH_CONTROLLER in release:
            forces = self._spec.force_detach_on_timeout
            self.attach_detach = release.patched(AttachDetachController)(
                manager, self.cloud, self.attachment_tracking, forces
            )
        if Change.TAINT_EVICTION in release:
            NodeLifecycleController(manager)
            TaintEviction(manager)
            PodGc(manager)
        else:
            EarlyNodeController(manager)
        (release.patched(Binder) if Change.BINDER_REWRITTEN in release else EarlyBinder)(manager)
        ClaimController(manager)
        GarbageCollector(manager)
        ReplicaSetController(manager, ReplicaSet)
        ReplicaSetController(manager, ReplicationController)
        DeploymentController(manager)
        StatefulSetController(manager, StatefulSet)
        DaemonSetController(manager)
        JobController(manager)

    def _start_attacher(self) -> None:
        if not self.attacher:
            if self.attacher_stopped_at is not None:
                self._record_outage(Part.ATTACHER, is_down=False)
            drivers, patched = self.cloud.drivers, self.release.patched
            services = {
                name: patched(ControllerService, name)(driver, self.cloud)
                for name, driver in drivers.items()
            }
            actor = self.actor.spawn("driver/controller")
            server = Server(
                actor, self.journal, controller_handler(services), partial(lock_of, drivers)
            )
            self.attacher = self._launch("attacher"), server
            self._sidecar = patched(Attacher)(self.attacher[0], drivers, server, self._is_published)
            AttachedVolumeProtection(self.attacher[0])

    def _stop_attacher(self) -> None:
        if self.attacher:
            self.attacher_stopped_at = self.actor.now
            self._record_outage(Part.ATTACHER, is_down=True)
            for part in self.attacher:
                part.stop()
        self.attacher = None

    def _is_published(self, attachment: VolumeAttachment) -> bool:
        return attachment.node in self.cloud.store(attachment.source, attachment.volume).attached

    def _start_provisioner(self) -> None:
        if not self.provisioner:
            if self.provisioner_stopped_at is not None:
                self._record_outage(Part.PROVISIONER, is_down=False)
            component = self._launch("provisioner")
            self.provisioner = ProvisionerPod(component, self.cloud, self.journal, self.new_volumes)

    def _stop_provisioner(self) -> None:
        if self.provisioner:
            self.provisioner_stopped_at = self.actor.now
            self._record_outage(Part.PROVISIONER, is_down=True)
            self.provisioner.stop()
        self.provisioner = None

    def _disk_changed(self, store: Store, node: str, attached: bool, why: Causes) -> None:
        if self.attacher and why and not attached and isinstance(store.source, CsiSource):
            self._sidecar.disk_detached(store.source.driver)
        if self.attach_detach and why and isinstance(store.source, CloudDiskSource):
            self.attach_detach.disk_changed(store.source.unique_name)

    def _launch(self, name: str, link: Link | None = None) -> Component:
        actor, link = self.actor.spawn(name), link or Link()
        log = Log(actor, self.release, self.api, link)
        client = Client(actor, self.api, link, log)
        return Component(actor, self.release, client, log, Waits(self._now), self.notes)


def _remote_sources(objects: Iterable[ApiObject]) -> Iterator[tuple[str, Source]]:
    """Yields those of volumes and pods, with their names. Inline CSI volumes come with pods."""
    for item in objects:
        if isinstance(item, PersistentVolume):
            yield item.name, item.source
        if not (spec := pod_spec_of(item)):
            continue
        for outer, source in spec.volumes.items():
            if isinstance(source, RemoteSource) and not isinstance(source, CsiSource):
                yield name_for(source, outer), source
