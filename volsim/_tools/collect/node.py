"""Gathers this machine's mounts, open files, kubelet folders, block devices and logs.

A dead mount blocks whoever touches it. So this reads only /proc, /sys, /dev and folders above the
mounts, and leaves the one call that touches a mount to a process that it need not wait for.
"""

import os
import re
import socket
import stat
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from volsim._errors import InputError
from volsim._tools.collect import mount_ids
from volsim._tools.collect.bundle import DeviceEntry, FileEntry, NodeSnapshot, ProcessEntry
from volsim._tools.collect.mountinfo import parse_mountinfo, without_options
from volsim._tools.collect.scrubbing import without_passwords
from volsim_models.core import layout

TIMEOUT_SECONDS = 10
MOST_LOG_LINES = 5000
FOLDER_DEPTH = 6
_PROC = Path("/proc")
_UNITS = ("kubelet", "k3s", "k3s-agent", "rke2-*", "k0sworker", "snap.microk8s.daemon-kubelite")
_POD_IN_CGROUP = re.compile(r"pod([0-9a-f]{8}(?:[-_][0-9a-f]{4}){3}[-_][0-9a-f]{12})")
_NOT_STORAGE = ("proc", "sysfs", "devtmpfs", "devpts", "cgroup", "cgroup2", "mqueue")


def collect_node(kubelet_log: Path | None = None) -> NodeSnapshot:
    if not (_PROC / "self/mountinfo").exists():
        raise InputError("--node needs Linux, with /proc mounted")
    notes: list[str] = []
    pids = sorted(int(each.name) for each in _PROC.iterdir() if each.name.isdigit())
    namespaces = {pid: name for pid in pids if (name := _link(f"{pid}/ns/mnt"))}
    if os.geteuid():
        notes.append(
            "the open files and mounts of other users' processes could not be read: use root"
        )
    own = _link("self/ns/mnt")
    kubelets = [pid for pid in namespaces if _text(f"{pid}/comm").strip() == "kubelet"]
    kubelet = min(kubelets, key=lambda pid: namespaces[pid] != own, default=None)
    host = namespaces[kubelet] if kubelet else own
    tables: dict[str, str] = {}
    for pid in (kubelet or os.getpid(), *namespaces):
        if pid in namespaces and not tables.get(namespaces[pid]):
            tables[namespaces[pid]] = without_options(_text(f"{pid}/mountinfo"))
    mounts = [entry for text in tables.values() for entry in parse_mountinfo(text)]
    wanted = {each.id for each in mounts if each.point != "/" and each.type not in _NOT_STORAGE}
    root = _kubelet_root(kubelet, tables.get(host, ""))
    points = {each.point for each in parse_mountinfo(tables.get(own, ""))}
    if not (folders := list(_folders(root, points, FOLDER_DEPTH))):
        notes.append(f"the kubelet's folders could not be read in {root}")
    units = [f"--unit={each}" for each in _UNITS]
    journal = ["journalctl", "--no-pager", "--quiet", "--since=-2h", *units]
    if kubelet_log:
        journal = ["tail", f"--lines={MOST_LOG_LINES}", "--", str(kubelet_log)]
    return NodeSnapshot(
        socket.gethostname(),
        root,
        host,
        tables,
        list(_processes(list(namespaces), wanted, notes)),
        folders,
        list(_devices()),
        _log("the kubelet's log", journal, notes),
        _log("the kernel's log", ["dmesg"], notes),
        notes,
    )


def _text(path: str, top: Path = _PROC) -> str:
    """Reads a file, or returns nothing if that fails, as when its process has ended."""
    with suppress(OSError):
        return (top / path).read_text(errors="replace")
    return ""


def _link(path: str) -> str:
    with suppress(OSError):
        return os.readlink(_PROC / path)
    return ""


def _kubelet_root(kubelet: int | None, mountinfo: str) -> str:
    arguments = _text(f"{kubelet}/cmdline") if kubelet else ""
    found = re.search(r"--root-dir[=\0]([^\0]+)", arguments)
    found = found or re.search(r" (/\S+)/pods/[0-9a-f-]{36}/volumes/\S+ r[wo]", mountinfo)
    return found[1].rstrip("/") if found else layout.KUBELET


def _processes(pids: list[int], mounts: set[int], notes: list[str]) -> Iterator[ProcessEntry]:
    """Yields those that have a file open on one of these mounts."""
    links = [f"{pid}/{name}" for pid in pids for name in ("cwd", "exe")]
    printed, has_ended = _output([sys.executable, "-I", "-S", mount_ids.__file__], "\n".join(links))
    ids = dict(re.findall(r"^(\S+) (\d+)$", printed, re.MULTILINE))
    if not has_ended:
        notes.append("some working directories could not be read, as a mount does not answer")
    for pid in pids:
        found = {link: ids.get(link) for link in (f"{pid}/cwd", f"{pid}/exe")}
        with suppress(OSError):
            for fd in os.listdir(_PROC / f"{pid}/fd"):
                found[f"{pid}/fd/{fd}"] = mount_ids.mount_id(_text(f"{pid}/fdinfo/{fd}"))
        files = [
            FileEntry(_link(link), int(id), link.endswith("cwd"))
            for link, id in found.items()
            if id and int(id) in mounts
        ]
        if files and pid != os.getpid():
            pod = _POD_IN_CGROUP.search(_text(f"{pid}/cgroup"))
            name, uid = _text(f"{pid}/comm").strip(), pod[1].replace("_", "-") if pod else ""
            yield ProcessEntry(pid, name, uid, list(dict.fromkeys(files)))


def _folders(folder: str, mount_points: set[str], depth: int) -> Iterator[str]:
    """Lists names, and goes into no mount and no volume."""
    with suppress(OSError):
        for entry in sorted(os.scandir(folder), key=lambda each: each.name):
            yield entry.path
            is_volume = re.search(r"/volumes/kubernetes\.io~(?!csi/)[^/]+/[^/]+$", entry.path)
            is_leaf = is_volume or entry.name in ("mount", "globalmount", "pki") or depth == 1
            if not (is_leaf or entry.path in mount_points) and entry.is_dir(follow_symlinks=False):
                yield from _folders(entry.path, mount_points, depth - 1)


def _devices() -> Iterator[DeviceEntry]:
    paths: dict[str, list[str]] = defaultdict(list)
    for pattern in ("*", "disk/by-*/*", "longhorn/*", "mapper/*"):
        for path in sorted(Path("/dev").glob(pattern)):
            with suppress(OSError):
                if not path.name.startswith(("std", "fd")) and stat.S_ISBLK(
                    (s := path.stat()).st_mode
                ):
                    paths[f"{os.major(s.st_rdev)}:{os.minor(s.st_rdev)}"].append(str(path))
    for number, names in paths.items():
        holders = sorted(Path("/sys/dev/block", number, "holders").glob("*"))
        yield DeviceEntry(names, [_text("dm/uuid", each).strip() or each.name for each in holders])


def _log(what: str, command: list[str], notes: list[str]) -> list[str]:
    try:
        printed, _ = _output(command)
    except OSError as error:
        notes.append(f"{what} could not be read: {command[0]}: {error.strerror}")
        return []
    if not printed.strip():
        notes.append(f"{what} could not be read: {command[0]} printed nothing")
    return list(map(without_passwords, printed.splitlines()[-MOST_LOG_LINES:]))


def _output(command: list[str], given: str = "") -> tuple[str, bool]:
    """Returns what a command has printed, and whether it ended in time."""
    with tempfile.TemporaryFile() as input, tempfile.TemporaryFile() as output:
        input.write(given.encode())
        input.seek(0)
        process = subprocess.Popen(command, stdin=input, stdout=output, stderr=subprocess.DEVNULL)
        with suppress(subprocess.TimeoutExpired):
            process.wait(TIMEOUT_SECONDS)
        has_ended = process.returncode is not None
        process.kill()  # one that a mount blocks may never end, so it is not waited for
        output.seek(0)
        return output.read().decode(errors="replace"), has_ended
