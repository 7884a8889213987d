"""Unmount whatever lies inside an emptyDir, deepest first, before it is removed."""

from volsim.model import EmptyDirPlugin, Pod, Steps, VolumeSpec

KUBERNETES = "1.34"
SCENARIOS = ["bidirectional-submount-ebusy"]


class UnmountSubmounts(EmptyDirPlugin):
    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        inside = f"{self.get_path(spec, pod.uid)}/"
        points = [point for point in self.mounter.mount_points() if point.startswith(inside)]
        for point in sorted(points, reverse=True):
            yield from self.mounter.unmount(point)
        yield from super().tear_down(spec, pod)
