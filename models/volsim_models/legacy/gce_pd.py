"""GCE PD in 1.2. The kubelet attaches and detaches, and the mount table is its only count."""

from volsim_models.api.objects import Pod
from volsim_models.api.specs import GcePdSource
from volsim_models.backend.cloud import Store
from volsim_models.core import layout
from volsim_models.core.errors import Cause, Causes, Failure
from volsim_models.core.protocol import SECOND, Signal, Sleep, Steps, Until
from volsim_models.linux import files
from volsim_models.volume import cloud_disks
from volsim_models.volume.ownership import set_volume_ownership
from volsim_models.volume.plugin import Occasion, VolumeHost, VolumePlugin, VolumeSpec

TRIES, ERROR_SLEEP = 10, 5 * SECOND


class EarlyGcePdPlugin(VolumePlugin):
    name = GcePdSource.plugin

    def __init__(self, host: VolumeHost) -> None:
        super().__init__(host)
        self._locks: dict[Store, Signal] = {}

    def construct_volume_spec(self, name: str, path: str) -> VolumeSpec:
        return cloud_disks.found_spec(self.host, self.name, name, path)

    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        """SetUpAt. Only this pod's own folder tells it that there is nothing to do."""
        path, store = self.get_path(spec, pod.uid), cloud_disks.store_behind(self.host, spec)
        if path in self.process.namespace.points:
            return
        yield from self._locked(store, self._attach_disk_and_verify(store, spec.read_only))
        yield from cloud_disks.mount_disk(self.host, store, spec.read_only)
        yield from self.mounter.bind_once(cloud_disks.global_path(store), path, spec.read_only)
        yield from set_volume_ownership(self.host, spec, pod, path)

    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        """TearDownAt. The disk is detached only if the device's own mount is the last."""
        path = self.get_path(spec, pod.uid)
        if path in self.process.namespace.points:
            references = yield from self.mounter.get_mount_refs(path)
            yield from self.mounter.unmount(path)
            if len(references) == 1 and not layout.pod_of(references[0]):
                yield from self.mounter.unmount(references[0])
                files.remove(self.process, references[0])
                store = cloud_disks.store_behind(self.host, spec)
                detach = cloud_disks.detach_disk(self.host.cloud, store, self.host.node)
                self.host.component.actor.start(store.name, self._locked(store, detach))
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
        cloud, node = self.host.cloud, self.host.node
        causes: Causes = ()
        for _ in range(TRIES):
            try:
                yield from cloud_disks.attach_disk(cloud, store, node, read_only)
            except Failure as error:
                causes = Cause("the cloud refuses to attach the disk"), *error.causes
                self.log.error(f'Error attaching PD "{store.handle}": {error}', causes)
                yield Sleep(ERROR_SLEEP)
            else:
                cloud.waits.guard(("detach", node, store.name), lambda: self._why_attached(store))
                return
        text = "Timeout waiting for mount paths to be created."
        raise Failure(f'Could not attach GCE PD "{store.handle}". {text}', *causes)

    def _why_attached(self, store: Store) -> list[Causes]:
        kernel, node, about = self.process.kernel, self.host.node, ("attachment", store.name)
        rule = f"only the kubelet on {node} detaches it, as it unmounts its last pod"
        if kernel.running and not store.live_on(kernel):
            text = "nothing is left there to unmount, as after a reboot, so it never does"
            return [(Cause(rule), Cause(text, "nothing-to-unmount", about))]
        return [(Cause(rule, "still-mounted", about, ("release", node, store.name)),)]
