"""Reconstruction from 1.28: before anything else, whatever is on disk is taken to be uncertain."""

from volsim_models.api.objects import Node
from volsim_models.api.server import ApiError
from volsim_models.core.causes.volume_manager import (
    FoundMountSkipped,
    NotReconstructed,
    UnreportedAfterRestart,
)
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Purpose, Steps
from volsim_models.core.topics import Topic
from volsim_models.kubelet.volumemanager.cache import PodVolume
from volsim_models.kubelet.volumemanager.found_volumes import (
    Found,
    Recovery,
    get_volumes_from_pod_dir,
)


class Reconstruction(Recovery):
    _failed: list[tuple[Found, Failure]]
    _awaiting_status: list[str]

    @property
    def ready_to_unmount(self) -> bool:
        """readyToUnmount."""
        return self.populator.has_added_pods and self.synced

    def before_first_pass(self) -> Steps[None]:
        self._failed, self._awaiting_status = [], []
        yield from self.reconstruct_volumes()

    def _reconstruct_volumes(self) -> Steps[None]:
        for found in get_volumes_from_pod_dir(self.host, self.plugins):
            try:
                use = yield from self.reconstruct_volume(found)
            except Failure as error:
                self._failed.append((found, error))
                self.note_loss(found, FoundMountSkipped(found.name).after(error.causes))
            else:
                self.actual.mark_found(use, mounted=False)
                self._awaiting_status.append(use.name)

    def after_pass(self) -> Steps[list[PodVolume]]:
        """cleanOrphanVolumes, then updateReconstructedFromNodeStatus."""
        orphans = []
        if self._failed and self.ready_to_unmount:
            for found, error in self._failed:
                if not self.is_desired(found):
                    self.note_loss(found, NotReconstructed(found.name).after(error.causes))
                    orphans.append(found.to_clean())
            self._failed = []
        if not self.synced:
            try:
                yield from self._update_from_node_status()
                self.mark_synced()
            except ApiError:
                self.host.component.actor.after(0, self.look_again.fire, Purpose.RETRY)
        return orphans

    def _update_from_node_status(self) -> Steps[None]:
        """A volume counts as attachable only if the node's status lists it."""
        if self._awaiting_status:
            node = yield from self.host.component.client.get(Node, ("", self.host.node))
            for name in self._awaiting_status:
                if volume := self.actual.volumes.get(name):
                    if volume.attachable and name not in node.volumes_attached:
                        why = *self.host.restart, UnreportedAfterRestart()
                        notes = self.host.component.notes
                        notes.write(Topic.NOT_IN_USE, node.name, volume.spec.known_as, *why)
                    volume.attachable = name in node.volumes_attached
