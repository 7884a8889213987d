"""After the unmount, check the path as fully as before it (kubernetes/utils PR 147)."""

from volsim.model import Mounter, Steps, patiently

KUBERNETES = "1.17"
SCENARIOS = ["overlay-subpath"]


class RecheckMountPoint(Mounter):
    def cleanup_mount_point(
        self, path: str, extensive: bool, force_after: int | None = None
    ) -> Steps[None]:
        exists, corrupted = yield from self.path_exists(path)
        if not exists:
            return
        not_mounted = self.is_not_mount_point if extensive else self.is_likely_not_mount_point
        if corrupted or not (yield from patiently(not_mounted, path)):
            yield from self.unmount(path, force_after)
            if not (yield from patiently(not_mounted, path)):  # it used to be the quick check
                raise self.failed_to_unmount(path)
        yield from self.remove(path)
