"""The whole simulated world, wired together, with a switch for each part that can die."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from volsim_models.api.client import Client, Link
from volsim_models.api.component import Component
from volsim_models.api.klog import Log
from volsim_models.api.objects import (
    ApiObject,
    Lease,
    ReplicaSet,
    ReplicationController,
    StatefulSet,
)
from volsim_models.api.server import ApiServer
from volsim_models.api.specs import CloudDiskSource, ClusterSpec, RemoteSource, Source
from volsim_models.backend.cloud import Cloud, Store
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
from volsim_models.core.errors import Causes
from volsim_models.core.protocol import SECOND, Actor, Spread, Timer
from volsim_models.core.releases import Change, Release
from volsim_models.core.waits import Waits
from volsim_models.csi.calls import Journal, Server
from volsim_models.csi.sidecars.attacher import Attacher
from volsim_models.csi.sidecars.provisioner import Provisioner, bind_at_once
from volsim_models.kubelet.node_status import node_object
from volsim_models.legacy.control_plane import EarlyBinder, EarlyNodeController
from volsim_models.volume.cloud_disks import migrated
from volsim_models.world.host import Host

MANAGER_START = Spread(SECOND, SECOND, 20 * SECOND)  # until its caches have synced


class Switch(NamedTuple):
    """Either may be used twice in a row, to no further effect."""

    stop: Callable[[], None]
    start: Callable[[], None]


class Cluster:
    def __init__(
        self, actor: Actor, release: Release, spec: ClusterSpec, objects: Iterable[ApiObject]
    ) -> None:
        """`objects` exist from before time 0, with their claims bound."""
        self.actor, self.release, self._spec = actor, release, spec
        self.api, self.journal = ApiServer(Change.PROTECTION_FINALIZERS in release), Journal()
        self.cloud = Cloud({driver.name: driver for driver in spec.drivers}, spec.contents)
        self.cloud.observers.append(self._disk_changed)
        for node in spec.nodes:
            self.api.create(node_object(node))
            self.api.create(Lease(name=node.name))
        for item in objects:
            self.api.create(item)
        bind_at_once(self.api, self.cloud)
        self.hosts = {
            node.name: Host(node, actor, release, self._launch, self.api, self.cloud, self.journal)
            for node in spec.nodes
        }
        self.manager: Component | None = None
        self.attach_detach: AttachDetachController | None = None
        self._manager_starting: Timer | None = None
        self._run_manager()
        self.attacher: tuple[Component, Server] | None = None
        self._start_attacher()
        self._scheduler = self._launch("scheduler")
        Scheduler(self._scheduler, self.cloud.drivers)
        Provisioner(self._launch("provisioner"), self.cloud)

    def store_of(self, source: Source, name: str) -> Store | None:
        """The disk or export behind a volume, unless it lies on a node."""
        source = migrated(source, self.release)
        return self.cloud.store(source, name) if isinstance(source, RemoteSource) else None

    def all_waits(self) -> Iterator[Waits]:
        """What each component that is alive says it waits for."""
        kubelets = [host.kubelet.component for host in self.hosts.values() if host.kubelet]
        attacher = self.attacher[0] if self.attacher else None
        yield self.cloud.waits
        for component in (*kubelets, self.manager, attacher, self._scheduler):
            if component:
                yield component.waits

    def switch(self, kind: str, node: str = "") -> Switch:
        if kind == "controller-manager":
            return Switch(self._stop_manager, self._start_manager)
        if kind == "attacher":
            return Switch(self._stop_attacher, self._start_attacher)
        host = self.hosts[node]
        return {
            "node": Switch(host.power_off, host.power_on),
            "kubelet": Switch(host.stop_kubelet, host.start_kubelet),
            "driver": Switch(host.stop_drivers, host.start_drivers),
            "network": Switch(lambda: host.link.set(False), lambda: host.link.set(True)),
        }[kind]

    def _start_manager(self) -> None:
        if not (self.manager or self._manager_starting):
            actor = self.actor.spawn("controller-manager")
            delay = actor.choose("caches", "WaitForCacheSync", MANAGER_START)
            self._manager_starting = actor.after(delay, self._run_manager)

    def _stop_manager(self) -> None:
        if self._manager_starting:
            self._manager_starting.cancel()
        if self.manager:
            self.manager.stop()
        self.manager = self.attach_detach = self._manager_starting = None

    def _run_manager(self) -> None:
        self.manager = manager = self._launch("controller-manager")
        release = self.release
        if Change.ATTACH_CONTROLLER in release:
            forces = self._spec.force_detach_on_timeout
            self.attach_detach = release.patched(AttachDetachController)(
                manager, self.cloud, forces
            )
        if Change.TAINT_EVICTION in release:
            NodeLifecycleController(manager)
            TaintEviction(manager)
            PodGc(manager)
        else:
            EarlyNodeController(manager)
        (Binder if Change.BINDER_REWRITTEN in release else EarlyBinder)(manager)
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
            server = Server(self.actor.spawn("driver/controller"), self.journal)
            self.attacher = self._launch("attacher"), server
            self.release.patched(Attacher)(self.attacher[0], self.cloud, server)

    def _stop_attacher(self) -> None:
        for part in self.attacher or ():
            part.stop()
        self.attacher = None

    def _disk_changed(self, store: Store, node: str, attached: bool, why: Causes) -> None:
        if self.attach_detach and why and isinstance(store.source, CloudDiskSource):
            self.attach_detach.disk_changed(store.source.unique_name)

    def _launch(self, name: str, link: Link | None = None) -> Component:
        actor = self.actor.spawn(name)
        client = Client(actor, self.api, link)
        return Component(
            actor, self.release, client, Log(actor, self.release, client.link), Waits()
        )
