"""The files that a tool sees: those of the model's kernel, and /proc and /dev/disk beside them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from posixpath import join, normpath
from typing import NamedTuple

from volsim._errors import InputError
from volsim._shell.node.disks import disks_of
from volsim._shell.node.place import process_of
from volsim._shell.shell import Refusal, Shell
from volsim_models.linux import refusals
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY, FILE, SYMLINK, Inode, Kind
from volsim_models.linux.mounts import Namespace
from volsim_models.linux.process import Process
from volsim_models.linux.views import mountinfo, options


class File(NamedTuple):
    kind: Kind
    text: str = ""  # a file's content, or a link's target


Folder = dict[str, "File | Folder"]


class Files:
    """Reads files as a process would. Relative paths start at the shell's directory."""

    def __init__(self, shell: Shell, node: str | None = None) -> None:
        self.process = process_of(shell, node)
        self._shell = shell
        self._directory = "/" if node else shell.login.directory
        self._in_container = self.process is not self.process.kernel.init
        self._made: Folder = {}

    def absolute(self, path: str) -> str:
        return "/" + normpath(join(self._directory, path)).lstrip("/")

    def expanded(self, *patterns: str) -> list[str]:
        """Expands *, ? and [...] as a shell does. A pattern that matches nothing stays."""
        return [path for each in patterns for path in self._matching(each) or [each]]

    def stat(self, path: str, follow: bool = True) -> File:
        if (made := self._made_up(path)) is not None:
            return made if isinstance(made, File) else File(DIRECTORY)
        wants_folder = path.endswith("/")
        inode = self.process.stat(self.absolute(path), follow or wants_folder).inode
        if wants_folder and inode.kind is not DIRECTORY:
            raise SyscallError(Errno.ENOTDIR, "stat", path)
        return File(inode.kind, _content(inode))

    def exists(self, path: str) -> bool:
        try:
            self.stat(path, follow=False)
        except SyscallError as error:
            if error.errno is not Errno.ENOENT:
                raise
            return False
        return True

    def check_modelled(self, path: str) -> None:
        """Refuses to change what is only shown, and has no inode."""
        shown_only = ("/proc/",) if self._in_container else ("/proc/", "/dev/disk/")
        if f"{self.absolute(path)}/".startswith(shown_only):
            raise InputError(f"{path}: changing this is not modelled")

    def check_writable(self, path: str) -> None:
        """Raises what a change to a file or a folder that exists would."""
        place = self.process.resolve(self.absolute(path))
        refusals.check_write(self.process, place, "open", path)
        if place.mount.filesystem in self._shell.cluster.cloud.cut_off:
            raise SyscallError(Errno.EIO, "open", path)

    def listdir(self, path: str) -> list[str]:
        if isinstance(made := self._made_up(path), File):
            raise SyscallError(Errno.ENOTDIR, "open", path)
        if made is not None:
            return sorted(made)
        path = self.absolute(path)
        more = {"/": ["proc"], "/dev": [] if self._in_container else ["disk"]}.get(path, [])
        return sorted({*self.process.listdir(path), *more})

    def names_in(self, path: str) -> list[str]:
        """Returns the names in a folder, or none if it cannot be read."""
        with suppress(SyscallError, WouldBlock):
            return self.listdir(path)
        return []

    def read(self, path: str) -> str:
        if self.absolute(path) == "/dev/null":
            return ""
        file = self.stat(path)
        if file.kind is DIRECTORY:
            raise SyscallError(Errno.EISDIR, "read", path)
        if file.kind is not FILE:
            raise Refusal(f"{path}: what this {file.kind.value} holds is not modelled")
        if self._made_up(path) is None:
            filesystem = self.process.resolve(self.absolute(path)).mount.filesystem
            if filesystem in self._shell.cluster.cloud.cut_off:
                raise Refusal(f"{path}: Input/output error")
        return file.text

    def _matching(self, pattern: str) -> list[str]:
        if not set(pattern) & set("*?["):
            return []
        paths = ["/" if pattern.startswith("/") else ""]
        for part in filter(None, pattern.split("/")):
            paths = [join(path, name) for path in paths for name in self._names_like(path, part)]
        return paths

    def _names_like(self, folder: str, pattern: str) -> Iterator[str]:
        names = [pattern] if pattern in (".", "..") else self.names_in(folder)
        for name in names:
            is_hidden = name.startswith(".") and not pattern.startswith(".")
            if fnmatchcase(name, pattern) and not is_hidden:
                yield name

    def _made_up(self, path: str) -> File | Folder | None:
        """Returns what lies at a path that the model's kernel has no inodes for, if this is one."""
        match self.absolute(path).split("/")[1:]:
            case ["proc", *names]:
                top, make = "proc", self._proc
            case ["dev", "disk", *names] if not self._in_container:
                top, make = "disk", self._disk
            case _:
                return None
        if top not in self._made:
            self._made[top] = make()
        found = self._made[top]
        for name in names:
            if isinstance(found, File) or name not in found:
                raise SyscallError(Errno.ENOENT, "stat", path)
            found = found[name]
        return found

    def _proc(self) -> Folder:
        """Returns /proc. A container sees only `self`, since its own PIDs are not modelled."""
        others = {} if self._in_container else self.process.kernel.processes
        folder: Folder = {str(pid): _about(process) for pid, process in others.items()}
        own = _about(self.process)
        return folder | {"self": own, "mounts": own["mounts"]}

    def _disk(self) -> Folder:
        disks = disks_of(self._shell, self.process.kernel)
        return {"by-id": {disk.name: File(Kind.BLOCK_DEVICE) for disk in disks}}


def _about(process: Process) -> Folder:
    """Returns /proc/PID. Descriptors are numbered as lsof lists them."""
    links: Folder = {}
    details: Folder = {}
    directory = "/"
    for number, file in enumerate(process.files, 3):
        target = file.place.path + (" (deleted)" if file.place.inode.unlinked else "")
        if file.is_cwd:
            directory = target
        else:
            links[str(number)] = File(SYMLINK, target)
            details[str(number)] = File(FILE, f"mnt_id:\t{file.place.mount.id}\n")
    return {
        "comm": File(FILE, f"{process.name}\n"),
        "cwd": File(SYMLINK, directory),
        "fd": links,
        "fdinfo": details,
        "mountinfo": File(FILE, "\n".join(mountinfo(process.namespace))),
        "mounts": File(FILE, "\n".join(_mounts(process.namespace))),
    }


def _mounts(namespace: Namespace) -> Iterator[str]:
    for mount in namespace.table():
        filesystem = mount.filesystem
        columns = filesystem.source, mount.point, filesystem.type, options(mount), "0", "0"
        yield " ".join(column.replace(" ", r"\040") for column in columns)


def _content(inode: Inode) -> str:
    """Returns a file's text. A ConfigMap's value is decoded, as the model keeps it as JSON."""
    if inode.kind is FILE and "/.." in inode.path():
        with suppress(ValueError):
            value = json.loads(inode.data)
            return value if isinstance(value, str) else inode.data
    return inode.data
