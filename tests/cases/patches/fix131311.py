"""An error after NodePublishVolume leaves vol_data.json alone."""

from functools import cached_property

from volsim.model import CsiPlugin, UncertainProgress

KUBERNETES = "1.33"
SCENARIOS = ["pr131311-unmounted.yaml"]


class Fix(CsiPlugin):
    @cached_property
    def removed(self):
        """The content of each vol_data.json that has been removed, by its folder."""
        return {}

    def remove_mount_dir(self, path):
        folder = path.removesuffix("/mount")
        if self.files.exists(f"{folder}/vol_data.json"):
            self.removed[folder] = self.files.load_volume_data(folder)
        yield from super().remove_mount_dir(path)

    def set_up(self, spec, pod, occasion):
        folder = self.get_path(spec, pod.uid).removesuffix("/mount")
        try:
            yield from super().set_up(spec, pod, occasion)
        except UncertainProgress:
            if folder in self.removed:
                self.files.mkdir_all(folder)
                self.files.save_volume_data(folder, self.removed.pop(folder))
            raise
