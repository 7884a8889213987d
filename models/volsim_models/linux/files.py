"""Go's os package: the helpers that programs build from system calls."""

from collections.abc import Callable
from typing import ParamSpec

from volsim_models.core.causes.kernel import NotADirectory
from volsim_models.core.protocol import Purpose, Sleep, Steps, T, Until
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY, SLOW_FILESYSTEM, Filesystem, Health
from volsim_models.linux.process import Process

P = ParamSpec("P")


def patiently(call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Steps[T]:
    """Makes a call that may touch a volume, and sleeps while its filesystem hangs or is slow."""
    while True:
        if SLOW_FILESYSTEM.get():
            SLOW_FILESYSTEM.set(None)
        try:
            result = call(*args, **kwargs)
        except WouldBlock as blocked:
            filesystem = blocked.filesystem
        else:
            if slow := SLOW_FILESYSTEM.get():
                yield Sleep(slow.latency, Purpose.POLL)
                yield from while_hung(slow)  # if it has hung meanwhile, no answer comes
            return result
        yield from while_hung(filesystem)


def while_hung(filesystem: Filesystem) -> Steps[None]:
    while filesystem.health is Health.HUNG:
        yield Until(filesystem.changed)


def exists(process: Process, path: str, follow: bool = True) -> bool:
    """Errors other than a missing file are raised."""
    try:
        process.stat(path, follow)
    except SyscallError as error:
        if error.errno is Errno.ENOENT:
            return False
        raise
    return True


def entries(process: Process, path: str) -> list[str]:
    """A directory's entries; none if it is missing."""
    try:
        return process.listdir(path)
    except SyscallError as error:
        if error.errno is Errno.ENOENT:
            return []
        raise


def mkdir_all(process: Process, path: str) -> None:
    """os.MkdirAll. If a file is in the way, the error names that file."""
    try:
        _make_directory(process, path)
    except SyscallError as error:
        parent = path.rstrip("/").rpartition("/")[0]
        if not parent or error.errno not in (Errno.ENOENT, Errno.ENOTDIR):
            raise
        mkdir_all(process, parent)
        _make_directory(process, path)


def _make_directory(process: Process, path: str) -> None:
    try:
        process.mkdir(path)
    except SyscallError as error:
        if error.errno is not Errno.EEXIST:
            raise
        if not _is_directory(process, path):
            raise SyscallError(Errno.ENOTDIR, "mkdir", path, NotADirectory(path)) from None


def _is_directory(process: Process, path: str) -> bool:
    try:
        return process.stat(path).kind is DIRECTORY
    except SyscallError as error:  # MkdirAll goes on to mkdir, which finds the name taken
        raise SyscallError(Errno.EEXIST, "mkdir", path, *error.causes) from None


def remove(process: Process, path: str, missing_ok: bool = False, call: str = "remove") -> None:
    """os.Remove: a file or an empty directory."""
    try:
        process.unlink(path, call)
    except SyscallError as error:
        if error.errno is Errno.EISDIR:
            process.rmdir(path, call)
        elif not (missing_ok and error.errno is Errno.ENOENT):
            raise


def remove_all(process: Process, path: str) -> None:
    """os.RemoveAll. It crosses into mounts, removes all it can, and raises the first error."""
    try:
        remove(process, path, missing_ok=True, call="unlinkat")
        return
    except SyscallError:
        if process.stat(path, follow=False).kind is not DIRECTORY:
            raise
    first = None
    for name in process.listdir(path):
        try:
            remove_all(process, f"{path}/{name}")
        except SyscallError as error:
            first = first or error
    if first:
        raise first
    remove(process, path, call="unlinkat")
