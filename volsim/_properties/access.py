"""Whether a process can use a path."""

from volsim_models.backend.cloud import Cloud
from volsim_models.core import layout
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.pods import AccessFails, AccessHangs, WritesFail
from volsim_models.core.errors import Failure
from volsim_models.linux import busy, files, refusals
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY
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
    mount = process.resolve(path).mount
    if cut_off := cloud.cut_off.get(mount.filesystem):
        return Failure(f"{path}: input/output error", AccessFails("EIO"), cut_off)
    if (refusal := mount.filesystem.refusal) and (refusal[0] is Errno.EIO or not mount.read_only):
        return Failure(f"{path}: {refusal[0].value}", WritesFail(refusal[0].name), *refusal[1])
    if (disk := mount.filesystem.disk) and disk.full and not mount.read_only:
        return Failure(f"{path}: {Errno.ENOSPC.value}", WritesFail("ENOSPC"), disk.full)
    return None


def why_deleted(process: Process, path: str) -> Causes:
    """Says so if the folder that is mounted at the path has been deleted, and so stays empty."""
    mount, inode = process.resolve(path)
    if inode.kind is DIRECTORY and inode.unlinked:
        return AccessFails("ENOENT"), busy.why_unlinked(mount)
    return ()


def why_forbidden(process: Process, path: str) -> Causes:
    """Gives the owner and the mode that keep the process from writing a file, if any do."""
    try:
        place = process.resolve(path if files.exists(process, path) else layout.parent(path))
        refusals.check_write(process, place, "open", path)
    except SyscallError as error:
        return (WritesFail("EACCES"), *error.causes) if error.errno is Errno.EACCES else ()
    except WouldBlock:
        pass
    return ()
