"""Picks the volume-related lines out of a component's log."""

import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from volsim._tools.confirm.lab.observer import Observer

_HEADER = re.compile(r"^([IWEF])(\d{4} [\d:.]+) +\d+ (\S+)\] ", re.MULTILINE)
_WANTED = re.compile(r"volume|mount|subpath|attach|detach|csi|orphan|reconcil|taint|evict", re.I)
_NOISE = re.compile(
    r"^(flags|plugins|server|fs|factory|manager|reflector|shared_informer|feature_gate|util"
    r"|container_manager_linux|controllermanager|eviction_manager|kubelet_resources"
    r"|cpu_manager|cri_stats_provider|plugin_manager|node_container_manager_linux|logging)\.go"
)
_VARYING = re.compile(r"[\d.:+-]+")
_REPEATS = 12


class Line(NamedTuple):
    t: float
    level: str
    origin: str
    message: str


def read(log: Path, observer: Observer) -> list[Line]:
    """Returns the lines from time 0 on. Of those that differ only in numbers, it keeps a few."""
    content = re.sub(r"(?m)^Flag --.*\n", "", log.read_text(errors="replace"))
    parts = _HEADER.split(content)[1:]
    now = datetime.now(UTC)
    seen: Counter[str] = Counter()
    lines = []
    for level, stamp, origin, text in zip(*[iter(parts)] * 4, strict=True):
        year = now.year - (int(stamp[:2]) > now.month)  # klog omits it, and a run may span two
        moment = datetime.strptime(f"{year}{stamp}+0000", "%Y%m%d %H:%M:%S.%f%z").timestamp()
        if moment >= observer.zero and _WANTED.search(text) and not _NOISE.match(origin):
            message = observer.to_model(text.strip())
            seen[shape := _VARYING.sub("", message)] += 1
            if seen[shape] <= _REPEATS:
                lines.append(Line(observer.since_zero(moment), level, origin, message))
    return lines
