"""GCE PD in 1.2. The kubelet attaches and detaches, and the mount table is its only count."""

from volsim_models.api.objects import Pod
from volsim_models.api.specs import GcePdSource
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.backend.disk_api import attach_disk, detach_disk
from volsim_models.core import layout
from volsim_models.core.causes.attachments import (
    CloudRefuses,
    NothingToUnmount,
    OnlyKubeletDetaches,
)
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.volume_manager import DeviceLeftForOthers
from volsim_models.core.errors import Failure
from volsim_models.core.goals import Detach
from volsim_models.core.protocol import SECOND, Signal, Sleep, Steps, Until
from volsim_models.core.topics import Topic
from volsim_models.linux import files
from volsim_models.volume import cloud_disks
from volsim_models.volume.ownership import set_volume_ownership
from volsim_models.volume.plugin import Occasion, VolumeHost, VolumePlugin, VolumeSpec

TRIES, ERROR_SLEEP = 10, 5 * SECOND


class EarlyGcePdPlugin(VolumePlugin):
    name = GcePdSource.plugin

    def __init__(self, host: VolumeHost, cloud: Cloud) -> None:
        super().__init__(host)
        self._cloud = cloud
        self._locks: dict[Store, Signal] = {}

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        return cloud_disks.found_spec(self.host, self.name, name, path)

    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        """SetUpAt. Only this pod's own folder tells it that there is nothing to do."""
        path, store = (
            self.get_path(spec, pod.uid),
            self._cloud.store(cloud_disks.disk_of(spec), spec.name),
        )
        if path in self.process.namespace.points:
            return
        yield from self._locked(store, self._attach_disk_and_verify(store, spec.read_only))
        yield from cloud_disks.mount_disk(self.host, spec)
        global_path = cloud_disks.global_path(spec, self.host.root)
        yield from self.mounter.bind_once(global_path, path, spec.read_only)
        yield from set_volume_ownership(self.host, spec, pod, path)

    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        """TearDownAt. The disk is detached only if the device's own mount is the last."""
        path = self.get_path(spec, pod.uid)
        global_path = cloud_disks.global_path(spec, self.host.root)
        if path in self.process.namespace.points:
            references = yield from self.mounter.get_mount_refs(path)
            yield from self.mounter.unmount(path)
            if len(references) == 1 and not layout.pod_of(references[0]):
                yield from self.mounter.unmount(references[0])
                files.remove(self.process, references[0])
                store = self._cloud.store(cloud_disks.disk_of(spec), spec.name)
                detach = detach_disk(self._cloud, store, self.host.node)
                self.host.component.actor.start(store.name, self._locked(store, detach))
            elif others := [each for each in references if each != global_path]:
                self.host.tracking.drop(("", global_path), DeviceLeftForOthers(others[0]))
        files.remove(self.process, path, missing_ok=True)

    def _locked(self, store: Store, body: Steps[None]) -> Steps[None]:
        while store in self._locks:
            yield Until(self._locks[store])
        self._locks[store] = Signal()
        try:
            yield from body
        except Failure:
            self._locks.pop(store).fire()
            raise
        self._locks.pop(store).fire()

    def _attach_disk_and_verify(self, store: Store, read_only: bool) -> Steps[None]:
        """attachDiskAndVerify. It looks for the device only after a call that worked."""
        cloud, node = self._cloud, self.host.node
        causes: Causes = ()
        for _ in range(TRIES):
            try:
                yield from attach_disk(cloud, store, node, read_only)
            except Failure as error:
                causes = CloudRefuses(), *error.causes
                self.log.error(f'Error attaching PD "{store.handle}": {error}', causes)
                yield Sleep(ERROR_SLEEP)
            else:
                cloud.waits.guard(Detach(node, store.name), lambda: self._why_attached(store))
                return
        text = "Timeout waiting for mount paths to be created."
        raise Failure(f'Could not attach GCE PD "{store.handle}". {text}', *causes)

    def _why_attached(self, store: Store) -> list[Causes]:
        kernel, node = self.process.kernel, self.host.node
        rule = OnlyKubeletDetaches(node, store.name)
        if kernel.running and not store.live_on(kernel):
            path = cloud_disks.global_path(VolumeSpec(store.name, store.source), self.host.root)
            why = self.host.component.notes.read(Topic.NOT_MOUNTED, node, path)
            return [(rule, NothingToUnmount(store.name).after(why))]
        return [(rule,)]
