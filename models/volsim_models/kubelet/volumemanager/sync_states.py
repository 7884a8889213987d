"""Reconstruction before 1.28: once, after the desired state is filled, and only of the unwanted."""

from volsim_models.core.causes.volume_manager import (
    FoundMountOverwritten,
    FoundMountSkipped,
    FoundMountTrusted,
    NotReconstructed,
)
from volsim_models.core.errors import Failure
from volsim_models.core.loops import map_order
from volsim_models.core.protocol import Steps
from volsim_models.core.releases import Change
from volsim_models.core.topics import Topic
from volsim_models.kubelet.volumemanager.cache import PodVolume
from volsim_models.kubelet.volumemanager.found_volumes import (
    Found,
    Recovery,
    get_volumes_from_pod_dir,
)


class SyncStates(Recovery):
    _skipped: tuple[PodVolume, ...] = ()  # found and wanted, but not yet known to be attached

    def after_pass(self) -> Steps[list[PodVolume]]:
        self._process_reconstructed_volumes()
        if self.synced or not self.populator.has_added_pods:
            return []
        self._orphans: list[PodVolume] = []
        yield from self.reconstruct_volumes()
        self.mark_synced()
        return self._orphans

    def _reconstruct_volumes(self) -> Steps[None]:
        """syncStates. A wanted volume enters the actual state only if its SetUp works."""
        uses: dict[Found, PodVolume] = {}
        wanted: dict[Found, PodVolume] = {}
        for found in get_volumes_from_pod_dir(self.host, self.plugins):
            if any(each.use.spec.name == found.name for each in self.actual.mounts_of(found.uid)):
                continue
            desired = self.is_desired(found)
            try:
                use = yield from self.reconstruct_volume(found)
            except Failure as error:
                if desired:
                    self.note_loss(found, FoundMountSkipped(found.name).after(error.causes))
                else:
                    self._report(found, error)
                    self._orphans.append(found.to_clean())
            else:
                uses[found] = use
                if desired:
                    wanted[found] = use
        mounted = self._taken_as_mounted(uses, wanted)
        self._update_states(mounted)
        for found, use in wanted.items():
            if found in mounted:
                self._note_trusted(use)
            else:
                self.note_loss(found, FoundMountSkipped(found.name), use)
        if wanted:
            self.desired.mark_volumes_reported_in_use({use.name for use in wanted.values()})
        if Change.FOUND_MOUNTS_UNCERTAIN in self.release:
            self._skipped = tuple(wanted.values())
            self.look_again.fire()

    def _taken_as_mounted(
        self, uses: dict[Found, PodVolume], wanted: dict[Found, PodVolume]
    ) -> dict[Found, PodVolume]:
        """Gives the mounts that are recorded as mounted: those that no pod wants.

        From PR 110670 until PR 119923, so is a wanted mount that is found after an unwanted one of
        the same volume. They are found in the order of the pods' UIDs, which is a choice here.
        """
        unwanted = {found: use for found, use in uses.items() if found not in wanted}
        shared = {use.name for use in unwanted.values()} & {use.name for use in wanted.values()}
        if (
            not shared
            or Change.FOUND_MOUNTS_UNCERTAIN not in self.release
            or Change.WANTED_MOUNTS_KEPT_APART in self.release
        ):
            return unwanted
        mounted: dict[Found, PodVolume] = {}
        for found in map_order(self.host.component.actor, "reconciler", "syncStates", list(uses)):
            if found in unwanted or any(use.name == uses[found].name for use in mounted.values()):
                mounted[found] = uses[found]
        return mounted

    def _note_trusted(self, use: PodVolume) -> None:
        notes, where = self.host.component.notes, (self.host.node, use.path)
        trusted = FoundMountTrusted(use.spec.name).after(notes.read(Topic.NOT_MOUNTED, *where))
        notes.write(Topic.NOT_MOUNTED, *where, trusted)

    def _update_states(self, mounted: dict[Found, PodVolume]) -> None:
        """updateStates. At first it kept one pod for each volume, and lost any others."""
        kept = list(mounted.values())
        if Change.FOUND_MOUNTS_UNCERTAIN not in self.release:
            in_order = map_order(self.host.component.actor, "reconciler", "syncStates", kept)
            kept = list({use.name: use for use in in_order}.values())
            for found in (found for found, use in mounted.items() if use not in kept):
                self.note_loss(found, FoundMountOverwritten(found.name))
        for use in kept:
            self.actual.mark_found(use, mounted=True)

    def _process_reconstructed_volumes(self) -> None:
        """processReconstructedVolumes."""
        attached = [use for use in self._skipped if use.name in self.actual.volumes]
        self._skipped = tuple(use for use in self._skipped if use not in attached)
        for use in attached:
            self.actual.mark_found(use, mounted=False)

    def _report(self, found: Found, error: Failure) -> None:
        self.note_loss(found, NotReconstructed(found.name).after(error.causes))
        if Change.STRUCTURED_LOGS not in self.release:  # from then on it is no warning
            self.log.warning(
                "Could not construct volume information, cleanup the mounts. "
                f"(pod.UID {found.uid}, volume.SpecName {found.name}): {error}",
                error.causes,
            )
