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
from volsim._tools.confirm.lab import mounts
from volsim._tools.confirm.lab.common import require
from volsim._tools.confirm.lab.storage import cloud

_SIGNALS = {"kill": signal.SIGKILL, "hang": signal.SIGSTOP, "answer": signal.SIGCONT}


def start(volume: str, point: str) -> None:
    """Starts a daemon that serves the volume at that mount point."""
    command = ["bindfs", "-f", str(cloud.folder(volume)), point]
    daemon = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    )
    require(lambda: mounts.is_mounted(point), "bindfs", timeout=30)
    device = next(mount.device for mount in mounts.table() if mount.point == point)
    known = _load(volume)["devices"] if _record(volume).exists() else []
    state = {"pid": daemon.pid, "point": point, "devices": [*known, device]}
    _record(volume).write_text(json.dumps(state))


def revive(volume: str, rebind: bool) -> None:
    """Replaces the dead mount. With `rebind`, it also covers each dead target and subPath."""
    old = _load(volume)
    mounts.unmount_all(old["point"], lazy=True)
    dead = {
        mount.point: mount.root
        for mount in mounts.table()
        if mount.device in old["devices"] and "/pods/" in mount.point
    }
    os.makedirs(old["point"], exist_ok=True)
    start(volume, old["point"])
    if rebind:
        for point, root in dead.items():
            mounts.bind(old["point"] + root, point)


def _record(volume: str) -> Path:
    return Path("/run", f"fuse-{quote(volume, safe='')}.json")


def _load(volume: str) -> Json:
    state: Json = json.loads(_record(volume).read_text())
    return state


def main(action: str, volume: str) -> None:
    if not _record(volume).exists():
        if action not in ("hang", "answer"):
            sys.exit("no FUSE daemon has served that volume on this node")
    elif action in _SIGNALS:
        with suppress(ProcessLookupError):
            os.kill(_load(volume)["pid"], _SIGNALS[action])
    else:
        revive(volume, rebind=action == "rebind")


if __name__ == "__main__":
    main(*sys.argv[1:])
