"""Performs operations on the real kernel: one JSON request and one JSON answer a line.

`sides.RealSide` starts this in a mount namespace of its own. Every operation runs below an empty
tmpfs that has been made the root, so no path can reach the machine's files or mounts.
"""

import contextlib
import ctypes
import errno
import json
import os
import platform
import signal
import stat
import struct
import sys
import tempfile

LIBC = ctypes.CDLL(None, use_errno=True)
NEWNS, READ_ONLY, REMOUNT, BIND, RECURSIVE = 0x20000, 1, 32, 0x1000, 0x4000
PROPAGATION = {"private": 1 << 18, "slave": 1 << 19, "shared": 1 << 20}
FORCE, LAZY = 1, 2
PIVOT_ROOT = {"x86_64": 155, "aarch64": 41}[platform.machine()]
IN_DELETE_SELF, IN_UNMOUNT = 0x400, 0x2000
SET_PARENT_DEATH_SIGNAL = 1


def check(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "")
    return result


def mount(source, target, kind, flags=0, data=""):
    flags = ctypes.c_ulong(flags)
    check(LIBC.mount(source.encode(), target.encode(), kind.encode(), flags, data.encode()))


class Real:
    def __init__(self):
        self.scratch = tempfile.gettempdir()
        check(LIBC.unshare(NEWNS))
        mount("", "/", "", PROPAGATION["private"] | RECURSIVE)
        self.proc = os.open("/proc/self", os.O_RDONLY)
        self.dev = os.open("/dev", os.O_RDONLY)
        self.base = self.this_namespace()
        self.events = check(LIBC.inotify_init1(os.O_NONBLOCK))
        self.namespaces, self.files, self.children, self.watches = {}, {}, {}, {}

    def this_namespace(self):
        return os.open("ns/mnt", os.O_RDONLY, dir_fd=self.proc)

    def enter(self, name):
        check(LIBC.setns(self.namespaces[name], NEWNS))

    def reset(self, _):
        for name in [*self.files, *self.children]:
            self.close(None, name)
        check(LIBC.setns(self.base, NEWNS))
        for descriptor in self.namespaces.values():
            os.close(descriptor)
        self.watches = {}
        check(LIBC.unshare(NEWNS))
        mount("scratch", self.scratch, "tmpfs")
        os.chdir(self.scratch)
        for name in ("root", "lower", "upper"):
            os.mkdir(name)
            mount(name, name, "tmpfs")
        for name in ("upper/data", "upper/work", "root/o"):
            os.mkdir(name)
        layers = "lowerdir=lower,upperdir=upper/data,workdir=upper/work,xino=off"
        mount("overlay", "root/o", "overlay", 0, layers)
        os.chdir("root")
        check(LIBC.syscall(PIVOT_ROOT, b".", b"."))
        check(LIBC.umount2(b".", LAZY))
        self.namespaces = {"host": self.this_namespace()}

    def mkdir(self, _, path):
        os.mkdir(path)

    def create(self, _, path):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL))

    def symlink(self, _, target, path):
        os.symlink(target, path)

    def unlink(self, _, path):
        os.unlink(path)

    def rmdir(self, _, path):
        os.rmdir(path)

    def listdir(self, _, path):
        return sorted(os.listdir(path))

    def stat(self, _, path):
        """Whether it is a directory, and whether its device differs from its parent's."""
        found, parent = os.stat(path), os.stat(os.path.dirname(path))
        return [stat.S_ISDIR(found.st_mode), found.st_dev != parent.st_dev]

    def tmpfs(self, _, name, path):
        """Unless propagation buries it at once, the filesystem is watched for its end."""
        mount(name, path, "tmpfs")
        devices = {row[2] for row in map(str.split, self.mountinfo(_)) if row[-2] == name}
        with contextlib.suppress(OSError):
            if f"0:{os.minor(os.stat(path).st_dev)}" in devices:
                watch = check(LIBC.inotify_add_watch(self.events, path.encode(), IN_DELETE_SELF))
                self.watches[watch] = name

    def dead_fuse(self, _, name, path):
        daemon = os.open("fuse", os.O_RDWR, dir_fd=self.dev)
        try:
            mount(name, path, "fuse", 0, f"fd={daemon},rootmode=40000,user_id=0,group_id=0")
        finally:
            os.close(daemon)

    def automounting(self, _, path):
        """debugfs mounts its folder `tracing` on demand, as NFS does a nested export."""
        mount("debugfs", path, "debugfs")
        os.stat(f"{path}/tracing")

    def bind_unopened(self, _, source, target):
        """As the kubelet does: through a descriptor, which triggers no automount."""
        descriptor = os.open(source, os.O_PATH)
        os.fchdir(self.proc)
        try:
            mount(f"fd/{descriptor}", target, "", BIND)
        finally:
            os.chdir("/")
            os.close(descriptor)

    def bind(self, _, source, target, recursive):
        mount(source, target, "", BIND | (RECURSIVE if recursive else 0))

    def propagate(self, _, path, propagation, recursive):
        mount("", path, "", PROPAGATION[propagation] | (RECURSIVE if recursive else 0))

    def remount(self, _, path, read_only):
        mount("", path, "", REMOUNT | BIND | (READ_ONLY if read_only else 0))

    def umount(self, _, path, how):
        check(LIBC.umount2(path.encode(), {"plain": 0, "lazy": LAZY, "force": FORCE}[how]))

    def open(self, _, name, path):
        self.files[name] = os.open(path, os.O_RDONLY)

    def chdir(self, _, name, path):
        os.chdir(path)
        ready, child_end = os.pipe()
        if not (pid := os.fork()):
            for descriptor in [*self.files.values(), *self.namespaces.values(), child_end]:
                os.close(descriptor)
            LIBC.prctl(SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
            signal.pause()
        os.chdir("/")
        os.close(child_end)
        os.read(ready, 1)
        os.close(ready)
        self.children[name] = pid

    def close(self, _, name):
        if name in self.files:
            os.close(self.files.pop(name))
        else:
            os.kill(self.children[name], signal.SIGKILL)
            os.waitpid(self.children.pop(name), 0)

    def unshare(self, _, name, propagation):
        check(LIBC.unshare(NEWNS))
        self.namespaces[name] = self.this_namespace()
        if propagation:
            self.propagate(_, "/", propagation, recursive=True)

    def exit(self, name):
        self.enter("host")
        os.close(self.namespaces.pop(name))

    def mountinfo(self, _):
        with open(os.open("mountinfo", os.O_RDONLY, dir_fd=self.proc), "rb") as file:
            return file.read().decode().splitlines()

    def observe(self, _):
        """Each namespace's mountinfo, and whether each watched filesystem is still alive."""
        tables = {}
        for name in self.namespaces:
            self.enter(name)
            tables[name] = self.mountinfo(_)
        alive = dict.fromkeys(self.watches.values(), True)
        with contextlib.suppress(BlockingIOError):
            for watch, mask, _, _ in struct.iter_unpack("iIII", os.read(self.events, 1 << 16)):
                if mask & IN_UNMOUNT and watch in self.watches:
                    alive[self.watches.pop(watch)] = False
        return {"tables": tables, "alive": alive}


def main():
    real = Real()
    for line in sys.stdin:
        operation, namespace, *arguments = json.loads(line)
        if namespace:
            real.enter(namespace)
        try:
            answer = getattr(real, operation)(namespace, *arguments)
        except OSError as error:
            answer = errno.errorcode[error.errno]
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
