"""One bindfs daemon for each volume and node. As a program, it takes an action and a volume.

The daemon outlives the node plugin, as one in a pod of its own would.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from volsim._json import Json
from volsim._tools.confirm.lab import cloud, mounts
from volsim._tools.confirm.lab.common import KUBELET, require


def start(volume: str, point: str) -> None:
    command = ["bindfs", "-f", cloud.data(volume), point]
    daemon = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    )
    require(lambda: mounts.is_mounted(point), "bindfs", timeout=10)
    device = next(mount.device for mount in mounts.table() if mount.point == point)
    known = _load(volume)["devices"] if _record(volume).exists() else []
    state = {"pid": daemon.pid, "point": point, "devices": [*known, device]}
    _record(volume).write_text(json.dumps(state))


def kill(volume: str) -> None:
    with suppress(ProcessLookupError):
        os.kill(_load(volume)["pid"], signal.SIGKILL)


def revive(volume: str, rebind: bool) -> None:
    """Replace the dead mount; with rebind, also cover each dead target and subPath with it."""
    old = _load(volume)
    mounts.unmount_all(old["point"], lazy=True)
    dead = {
        mount.point: mount.root
        for mount in mounts.table()
        if mount.device in old["devices"] and mount.point.startswith(f"{KUBELET}/pods/")
    }
    start(volume, old["point"])
    if rebind:
        for point, root in dead.items():
            mounts.bind(old["point"] + root, point)


def _record(volume: str) -> Path:
    return Path("/run", f"fuse-{quote(volume, safe='')}.json")


def _load(volume: str) -> Json:
    state: Json = json.loads(_record(volume).read_text())
    return state


if __name__ == "__main__":
    action, name = sys.argv[1:]
    if action == "kill":
        kill(name)
    else:
        revive(name, rebind=action == "rebind")
