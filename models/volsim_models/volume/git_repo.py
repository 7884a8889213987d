"""The gitRepo plugin, as a kubelet has it once it is turned off."""

from volsim_models.api.objects import Pod
from volsim_models.core.causes.plugins import GitRepoDisabled
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Steps
from volsim_models.volume.plugin import Occasion, VolumePlugin, VolumeSpec


class GitRepoPlugin(VolumePlugin):
    name = "kubernetes.io/git-repo"

    def set_up(self, spec: VolumeSpec, pod: Pod, occasion: Occasion) -> Steps[None]:
        yield from ()
        raise Failure(
            "git-repo volume plugin has been disabled; if necessary, it may be re-enabled by "
            "enabling the feature-gate `GitRepoVolumeDriver`",
            GitRepoDisabled(spec.name),
        )

    def tear_down(self, spec: VolumeSpec, pod: Pod) -> Steps[None]:
        yield from ()
