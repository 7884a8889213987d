"""A temporary cgroup for the lab, in version 1 or 2. It is removed with all that is below it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

TOP, OWN = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
NEEDED = {"cpu", "cpuset", "memory", "pids"}


def is_unified(top: Path = TOP) -> bool:
    return (top / "cgroup.controllers").exists()


def parents(top: Path = TOP, own: Path = OWN) -> list[Path]:
    """Returns the cgroups below which the lab's can go, or none if this user may not write them.

    In version 1 that is below this process's own, so that its limits still apply. In version 2 a
    cgroup with processes hands no controller down, so it is the nearest above that does.
    """
    rows = [line.split(":", 2) for line in own.read_text().splitlines()] if own.exists() else []
    if not is_unified(top):
        found = [top / (kind.removeprefix("name=") + at) for _, kind, at in rows if kind]
        return found if all(os.access(each, os.W_OK) for each in found) else []
    mine = top / next((at for _, kind, at in rows if not kind), "").lstrip("/")
    for group in (each for each in (mine, *mine.parents) if each.is_relative_to(top)):
        handed_down = set((group / "cgroup.subtree_control").read_text().split())
        if handed_down >= NEEDED and os.access(group, os.W_OK):
            return [group]
    return []


@contextmanager
def subtree(name: str) -> Iterator[list[Path]]:
    """Makes a cgroup with that name in each hierarchy, and removes them all afterwards."""
    groups = [parent / name for parent in parents()]
    try:
        for group in groups:
            group.mkdir()
            for setting in () if is_unified() else ("cpuset.cpus", "cpuset.mems"):
                if (group / setting).exists():
                    (group / setting).write_text((group.parent / setting).read_text())
        yield groups
    finally:
        for group in groups:
            _remove(group)


def prune(group: Path) -> None:
    """Removes the cgroups at and below this one that hold no process."""
    for folder, _, _ in os.walk(group, topdown=False):
        with suppress(OSError):
            os.rmdir(folder)


def _remove(group: Path) -> None:
    for _ in range(200):  # it is busy until the last process has finished dying
        prune(group)
        if not group.exists():
            return
        time.sleep(0.05)
    raise OSError(f"could not remove {group}")
