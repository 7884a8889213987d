"""Ask `umount` whether a path is mounted, and not its device number."""

from volsim.model import Failure, Mounter, Steps

KUBERNETES = "1.17"
SCENARIOS = ["overlay-subpath"]


class TrustUmount(Mounter):
    def cleanup_mount_point(
        self, path: str, extensive: bool, force_after: int | None = None
    ) -> Steps[None]:
        exists, _ = yield from self.path_exists(path)
        if not exists:
            return
        try:
            yield from self.unmount(path, force_after)
        except Failure as error:
            if "not mounted" not in error.message:
                raise
        yield from self.remove(path)
