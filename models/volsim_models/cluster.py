"""The whole simulated world, wired together."""

from collections import Counter
from collections.abc import Iterable

from volsim_models.component import Component
from volsim_models.control.api import ApiServer
from volsim_models.control.attach_detach import AttachDetachController
from volsim_models.control.attacher import Attacher
from volsim_models.control.binder import Binder, bind_at_once
from volsim_models.control.client import Client
from volsim_models.control.protection import ClaimProtection
from volsim_models.control.scheduler import Scheduler
from volsim_models.control.workloads import (
    DeploymentController,
    ReplicaSetController,
    StatefulSetController,
)
from volsim_models.klog import Log
from volsim_models.node.host import Host
from volsim_models.objects import ApiObject, Node, PersistentVolume
from volsim_models.protocol import Actor
from volsim_models.releases import Release
from volsim_models.specs import CsiSource, DriverSpec, GlusterfsSource, NfsSource, NodeSpec
from volsim_models.storage.calls import Journal, Server
from volsim_models.storage.cloud import Cloud, Store
from volsim_models.storage.driver import ControllerService
from volsim_models.storage.network import export
from volsim_models.waits import Waits


class Cluster:
    def __init__(
        self,
        actor: Actor,
        release: Release,
        nodes: Iterable[NodeSpec],
        drivers: Iterable[DriverSpec],
        objects: Iterable[ApiObject],
    ) -> None:
        """`objects` exist from before time 0, with their claims bound."""
        self.actor, self.release = actor, release
        self.api, self.waits, self.journal = ApiServer(), Waits(), Journal()
        self.cloud = Cloud(self.waits)
        self.drivers = {spec.name: ControllerService(spec, self.cloud) for spec in drivers}
        nodes = list(nodes)
        for item in (*(Node(name=node.name, labels=node.labels) for node in nodes), *objects):
            self.api.create(item)
        bind_at_once(self.api)
        self.hosts = {
            node.name: Host(
                node, actor, self._launch, self.drivers.values(), self.cloud, self.journal
            )
            for node in nodes
        }
        manager = self._launch("controller-manager")
        specs = {name: driver.spec for name, driver in self.drivers.items()}
        self.attach_detach = AttachDetachController(manager, specs)
        Binder(manager)
        ClaimProtection(manager)
        ReplicaSetController(manager, Counter())
        DeploymentController(manager)
        StatefulSetController(manager)
        Scheduler(self._launch("scheduler"))
        controller = Server(actor.spawn("driver/controller"), self.journal)
        Attacher(self._launch("attacher"), self.drivers, controller)

    def store_of(self, volume: PersistentVolume) -> Store | None:
        """The disk or export behind a volume, unless it is a path on a node."""
        source = volume.source
        if isinstance(source, CsiSource):
            return self.drivers[source.driver].store(source, volume.name)
        if isinstance(source, NfsSource | GlusterfsSource):
            return export(self.cloud, source, volume.name)
        return None

    def _launch(self, name: str) -> Component:
        actor = self.actor.spawn(name)
        client, log = Client(actor, self.api), Log(actor, self.release)
        return Component(actor, self.release, client, log, self.waits)
