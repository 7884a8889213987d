"""Whether a process can use a path."""

from volsim_models.backend.cloud import Cloud
from volsim_models.core.errors import Cause, Failure
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.inodes import Health
from volsim_models.linux.process import Process


def why_unusable(cloud: Cloud, process: Process, path: str) -> Failure | None:
    """It has causes if the fault lies with the volume, and not with the path."""
    try:
        process.stat(path)
    except SyscallError as error:
        return (
            error.because(Cause(f"every access gives {error.errno.name}"))
            if error.causes
            else error
        )
    except WouldBlock as blocked:
        trouble = Health.HUNG.trouble(blocked.filesystem.volume)
        return Failure(f"it would hang: {trouble.text}", Cause("every access hangs"), trouble)
    if (filesystem := process.resolve(path).mount.filesystem) in cloud.cut_off:
        text, about = "its disk was detached under this filesystem", ("volume", filesystem.volume)
        causes = Cause("reading or writing gives EIO"), Cause(text, "detached-disk", about)
        return Failure(f"{path}: input/output error", *causes)
    return None
