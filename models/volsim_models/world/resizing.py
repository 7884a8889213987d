"""The resizer's pod, and what a resize sets off that no one component sees."""

from collections.abc import Callable, Mapping
from functools import cache

from volsim_models.api.component import Component
from volsim_models.api.migration import migrated
from volsim_models.api.objects import Claim, PersistentVolume
from volsim_models.api.server import ApiServer
from volsim_models.api.specs import CsiSource
from volsim_models.backend.cloud import Cloud
from volsim_models.core.causes.resizes import FalseExpand, ResizeForgotten
from volsim_models.core.notes import Notes
from volsim_models.core.protocol import Actor
from volsim_models.core.releases import Release
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Call, Journal, Server
from volsim_models.csi.drivers.expansion import ExpansionService, expansion_handler
from volsim_models.csi.requests import Code, Method
from volsim_models.csi.sidecars.resizer import Resizer
from volsim_models.world.components import ComponentName, OutageChange, Part
from volsim_models.world.host import Host


class ResizerPod:
    """external-resizer in all its lives. It is made only once there is something to resize."""

    def __init__(
        self,
        actor: Actor,
        launch: Callable[[str], Component],
        api: ApiServer,
        cloud: Cloud,
        journal: Journal,
    ) -> None:
        self._actor, self._launch, self._cloud, self._journal = actor, launch, cloud, journal
        self.stopped_at: int | None = None  # if it is down
        self.is_needed = False
        self._running: tuple[Component, Server] | None = None
        api.watch(Claim, None, self._claim_changed)

    @property
    def component(self) -> Component | None:
        return self._running[0] if self._running else None

    def stop(self) -> None:
        if self.stopped_at is None:
            self.stopped_at = self._actor.now
            self._actor.record(OutageChange(ComponentName(Part.RESIZER), is_down=True))
            for part in self._running or ():
                part.stop()
            self._running = None

    def start(self) -> None:
        if self.stopped_at is not None:
            self.stopped_at = None
            self._actor.record(OutageChange(ComponentName(Part.RESIZER), is_down=False))
            self._run_if_needed()

    def _claim_changed(self, old: Claim | None, new: Claim | None) -> None:
        if new and new.resize_asked_at is not None:
            self.is_needed = True
            self._run_if_needed()

    def _run_if_needed(self) -> None:
        if self.is_needed and self.stopped_at is None and not self._running:
            component, cloud = self._launch("resizer"), self._cloud
            patched = component.release.patched

            @cache
            def service_of(driver: str) -> ExpansionService:
                return patched(ExpansionService, driver)(cloud.drivers[driver], cloud)

            actor = component.actor.spawn("driver/controller")
            server = Server(actor, self._journal, expansion_handler(service_of))
            self._running = component, server
            patched(Resizer)(component, cloud.drivers, server)


class ResizeOutcomes:
    """Tells kubelets that their next sync may matter, and notes why a filesystem stays small."""

    def __init__(
        self, hosts: Mapping[str, Host], cloud: Cloud, notes: Notes, release: Release
    ) -> None:
        self._hosts, self._cloud, self._notes, self._release = hosts, cloud, notes, release

    def volume_changed(self, old: PersistentVolume | None, new: PersistentVolume | None) -> None:
        if not (old and new):
            return
        if old.capacity != new.capacity:
            for host in self._hosts.values():
                if host.kubelet:
                    host.kubelet.disturbed()
        if old.claim_uid and old.claim_uid != new.claim_uid and not new.pre_resize_capacity:
            source = migrated(new.source, self._release)
            if isinstance(source, CsiSource) and (
                store := self._cloud.stores.get(source.unique_name)
            ):
                why = [ResizeForgotten()] if store.filesystem_size < store.size else []
                self._notes.write(Topic.NOT_GROWN, "", store.name, *why)

    def call_changed(self, call: Call) -> None:
        if call.method is Method.NODE_EXPAND and call.code is Code.OK:
            why = [FalseExpand()] if call.worked_at is None else []
            self._notes.write(Topic.NOT_GROWN, "", call.volume, *why)
