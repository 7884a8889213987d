"""What the in-tree plugins for devices share: each pod binds the one mount that the node has."""

from volsim_models.api.objects import Pod
from volsim_models.core.protocol import Steps
from volsim_models.volume.ownership import set_volume_ownership
from volsim_models.volume.plugin import DevicePlugin, Occasion, VolumeSpec


class BoundPlugin(DevicePlugin):
    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        source, path = self.get_device_mount_path(spec), self.get_path(spec, pod.uid)
        if (yield from self.mounter.bind_once(source, path, spec.read_only)):
            yield from set_volume_ownership(self.host, spec, pod, path)

    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        yield from self.mounter.cleanup_mount_point(self.get_path(spec, pod.uid), extensive=True)
