"""Reads the text of /proc/PID/mountinfo."""

import re
from typing import NamedTuple

_ROW = re.compile(r"^(\d+) (\d+) (\d+:\d+) (\S+) (\S+) \S+ (.*?)- (\S+) (\S*)", re.MULTILINE)


class MountEntry(NamedTuple):
    id: int
    parent: int
    device: str
    root: str
    point: str
    shared: int  # its peer group, or 0
    master: int  # the group whose slave it is, or 0
    type: str
    source: str


def parse_mountinfo(text: str) -> list[MountEntry]:
    entries = []
    for id, parent, device, root, point, tags, type, source in _ROW.findall(text):
        groups = {name: int(group) for name, group in re.findall(r"(\w+):(\d+)", tags)}
        paths = _unescaped(root), _unescaped(point)
        propagation = groups.get("shared", 0), groups.get("master", 0)
        entries.append(MountEntry(int(id), int(parent), device, *paths, *propagation, type, source))
    return entries


def without_options(text: str) -> str:
    """Leaves out each filesystem's own options, which can have a user's name or a key."""
    return "\n".join(found[0] for found in _ROW.finditer(text))


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda found: chr(int(found[1], 8)), path)
