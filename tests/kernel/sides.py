"""The same operations on the model and on the real kernel."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from volsim_models.linux import views
from volsim_models.linux.errno import SyscallError
from volsim_models.linux.inodes import DIRECTORY, Health, Inode
from volsim_models.linux.kernel import Kernel


class RealSide:
    def __init__(self):
        user = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
        program = [sys.executable, str(Path(__file__).with_name("real.py"))]
        self._process = subprocess.Popen(
            ["unshare", *user, "--mount", "--net", *program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        atexit.register(self._process.communicate)

    def do(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            raise ChildProcessError(self._process.stderr.read().strip())
        return json.loads(answer)


@functools.cache
def real_kernel():
    """The real side, or why there is none here."""
    if sys.platform != "linux" or not shutil.which("unshare"):
        return "this needs Linux and unshare(1)"
    side = RealSide()
    try:
        refusal = side.do("reset", None) or side.do("dead_fuse", "host", "probe", "/o")
    except (ChildProcessError, BrokenPipeError) as error:
        return f"no private mount namespace can be made here: {error}"
    return f"tmpfs, overlayfs or FUSE cannot be mounted here: {refusal}" if refusal else side


class ModelSide:
    def __init__(self):
        self.kernel = Kernel("test", Inode(), "tmpfs")
        self.processes = {"host": self.kernel.init}
        self.filesystems = {}
        self._holders = {}
        self.kernel.init.mkdir("/o")
        self.kernel.init.mount(self.kernel.new_filesystem("overlay"), "/o")

    def do(self, operation, namespace, *arguments):
        process = self.processes[namespace]
        try:
            if method := getattr(self, f"_{operation}", None):
                return method(process, *arguments)
            return getattr(process, operation)(*arguments)
        except SyscallError as error:
            return error.errno.name

    def tables(self):
        return {name: views.mountinfo(each.namespace) for name, each in self.processes.items()}

    def _automounting(self, process, path):
        filesystem = self.kernel.new_filesystem("debugfs")
        filesystem.root.make_folders("tracing").nested = Inode()
        process.mount(filesystem, path)

    def _bind_unopened(self, process, source, target):
        process.bind(process.resolve(source), target)

    def _stat(self, process, path):
        found, parent = process.stat(path), process.stat(path.rpartition("/")[0] or "/")
        return [found.kind is DIRECTORY, found.device != parent.device]

    def _tmpfs(self, process, name, path):
        self.filesystems[name] = self.kernel.new_filesystem("tmpfs", name)
        process.mount(self.filesystems[name], path)

    def _dead_fuse(self, process, name, path):
        filesystem = self.kernel.new_filesystem("fuse", name)
        process.mount(filesystem, path)
        filesystem.set_health(Health.DEAD, 0)

    def _bind(self, process, source, target, recursive):
        process.bind(source, target, recursive=recursive)

    def _propagate(self, process, path, propagation, recursive):
        process.set_propagation(path, propagation, recursive)

    def _umount(self, process, path, how):
        process.umount(path, lazy=how == "lazy", force=how == "force")

    def _open(self, process, name, path):
        self._holders[name] = process.open(path).close

    def _chdir(self, process, name, path):
        child = process.spawn(name)
        try:
            child.chdir(path)
        except SyscallError:
            child.exit()
            raise
        self._holders[name] = child.exit

    def _close(self, _, name):
        self._holders.pop(name)()

    def _unshare(self, process, name, propagation):
        self.processes[name] = process.unshare(name, propagation)

    def _exit(self, process):
        self.processes.pop(process.name).exit()


def canonical(tables):
    """Mount tables without the numbers that differ from boot to boot.

    A mount is named by the mount points that lead to it, and a peer group by its first member.
    """
    rows = {}
    for namespace, lines in tables.items():
        by_id = {line.split()[0]: line.split() for line in lines}
        for columns in by_id.values():
            chain, below = [], columns
            while below[1] in by_id and below[1] != below[0]:
                chain.insert(0, below[4])
                below = by_id[below[1]]
            rows[namespace, *chain] = columns
    groups, described = {}, {}
    for key, columns in sorted(rows.items()):
        tags = [tag.split(":") for tag in columns[6:-4] if not tag.startswith("propagate_from")]
        ties = [(tie, groups.setdefault(number, key)) for tie, number in tags]
        described[key] = (columns[3], columns[5][:2], columns[-3], columns[-2], ties)
    assert len(described) == sum(map(len, tables.values()))
    return described


class Both:
    """Does each operation on both sides, and insists on the same outcome and the same mounts."""

    def __init__(self, real):
        self.model, self._real = ModelSide(), real
        if real:
            assert real.do("reset", None) is None

    def do(self, operation, namespace, *arguments):
        outcome = self.model.do(operation, namespace, *arguments)
        if self._real:
            real = self._real.do(operation, namespace, *arguments)
            assert outcome == real, f"{operation} {arguments}: model {outcome}, kernel {real}"
            seen = self._real.do("observe", None)
            assert canonical(self.model.tables()) == canonical(seen["tables"])
            filesystems = self.model.filesystems
            assert {name: bool(filesystems[name].mounts) for name in seen["alive"]} == seen["alive"]
        return outcome
