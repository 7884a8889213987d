"""Path resolution: path_resolution(7)."""

from functools import lru_cache

from volsim_models.core.causes.kernel import NotADirectory
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.inodes import DIRECTORY, HEALTHY, SYMLINK, Inode
from volsim_models.linux.mounts import Mount, Place

MAX_SYMLINKS = 40
_DOTS = (".", "..")  # the kernel follows these without asking the filesystem


@lru_cache(maxsize=4096)
def components(path: str) -> tuple[str, ...]:
    return tuple(filter(None, path.split("/")))


class NeedsAutomount(Exception):
    """The walk must go through this place, where nothing has been mounted yet."""

    def __init__(self, place: Place) -> None:
        self.place = place


def resolve(
    root: Place, start: Place, path: str, call: str, shown: str, follow: bool, links: int = 0
) -> Place:
    """Walks `path` from `start`. Errors name the system call `call` and the path `shown`."""
    mount, inode = root if path.startswith("/") else start
    names = iter(components(path))
    is_healthy, children = mount.filesystem.health is HEALTHY, mount.children
    for name in names:
        entry = inode.entries.get(name)
        if entry is None or not is_healthy:  # a file and a deleted directory have no entries
            if inode.kind is not DIRECTORY:
                raise not_a_directory(Place(mount, inode), call, shown)
            if name not in _DOTS:
                mount.filesystem.touch(inode, call, shown)
            if inode.nested and name != "..":
                raise NeedsAutomount(Place(mount, inode))
            if name == ".":
                continue
            if name != "..":
                raise SyscallError(Errno.ENOENT, call, shown)
            mount, entry = _parent(root, mount, inode)
            is_healthy, children = mount.filesystem.health is HEALTHY, mount.children
        if entry.kind is SYMLINK and ((rest := "/".join(names)) or follow):
            if links == MAX_SYMLINKS:
                raise SyscallError(Errno.ELOOP, call, shown)
            here, onward = Place(mount, inode), f"{entry.data}/{rest}"
            return resolve(root, here, onward, call, shown, follow, links + 1)
        inode = entry
        while inode in children:
            mount = children[inode]
            inode, children = mount.root, mount.children
            is_healthy = mount.filesystem.health is HEALTHY
    return Place(mount, inode)


def not_a_directory(place: Place, call: str, shown: str) -> SyscallError:
    """The error for a walk that meets a file at `place`."""
    return SyscallError(Errno.ENOTDIR, call, shown, NotADirectory(place.path))


def _parent(root: Place, mount: Mount, inode: Inode) -> tuple[Mount, Inode]:
    """Where `..` leads."""
    here = mount, inode
    while inode is mount.root:
        if (mount, inode) == root or not mount.parent:
            return here
        mount, inode = mount.parent, mount.mountpoint
    assert inode.parent
    return mount, inode.parent
