"""Whether a process can use a path."""

from volsim_models.backend.cloud import Cloud
from volsim_models.core.causes.pods import AccessFails, AccessHangs
from volsim_models.core.errors import Failure
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.process import Process


def why_unusable(cloud: Cloud, process: Process, path: str) -> Failure | None:
    """The error that using the path gives. It has causes only if the fault is the volume's."""
    try:
        process.stat(path)
    except SyscallError as error:
        if not error.errno.is_corruption:
            return Failure(error.message)
        return error.because(AccessFails(error.errno.name))
    except WouldBlock as blocked:
        trouble = blocked.filesystem.trouble
        return Failure(f"it would hang: {trouble[0].text}", AccessHangs(), *trouble)
    if cut_off := cloud.cut_off.get(process.resolve(path).mount.filesystem):
        return Failure(f"{path}: input/output error", AccessFails("EIO"), cut_off)
    return None
