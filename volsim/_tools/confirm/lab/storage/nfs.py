"""NFS servers: the kernel's nfsd, each in namespaces of its own inside the virtual machine."""

import ipaddress
import uuid
from pathlib import Path

from volsim._tools.confirm.lab import mounts
from volsim._tools.confirm.lab.common import run
from volsim._tools.confirm.lab.process import Machine
from volsim._tools.confirm.lab.settings import Settings

# NFSv4 clients take servers with one host name for one server.
_INIT = """hostname "$0"; ip link set lo up; ip address add "$1/32" dev lo
mount -t tmpfs run /run; mount -t tmpfs --mkdir nfs /var/lib/nfs; mount -t nfsd nfsd /proc/fs/nfsd
touch /var/lib/nfs/etab /run/up; exec rpc.mountd --foreground --no-nfs-version 3"""
_OPTIONS = "rw,fsid=0,no_root_squash,no_subtree_check,insecure"
_NFSD_FLAGS = ("--port=2049", "--no-nfs-version=3", "--grace-time=10", "--lease-time=10", "4")
_RENEW_INODES = (
    'for old in "$0"/*; do [ -e "$old" ] || continue; '
    'cp -a "$old" "$0/.new"; rm -r "$old"; mv "$0/.new" "$old"; done'
)
_DROP_REPLIES = ("ipproto", "tcp", "blackhole", "priority", "10")


def addresses(settings: Settings) -> dict[str, str]:
    """Returns each server's address, by its name. One that is named by an address has that."""
    servers = dict.fromkeys(server for server, _ in settings.exports.values())
    return {
        name: name if _is_address(name) else f"10.97.0.{number}"
        for number, name in enumerate(servers, 1)
    }


def _is_address(name: str) -> bool:
    try:
        ipaddress.IPv4Address(name)
    except ValueError:
        return False
    return True


class Server:
    """One server, which exports one tree. Its clients' mounts outlive its restarts."""

    def __init__(self, name: str, address: str, settings: Settings) -> None:
        self.address, self._tree = address, mounts.tmpfs(Path("/servers", address))
        self._machine = Machine(f"nfs-{address}", ["sh", "-ec", _INIT, f"nfs-{address}", address])
        self.name, self._hung = name, False
        served = {
            volume: path for volume, (server, path) in settings.exports.items() if server == name
        }
        self._forgets_handles = any(volume in settings.forgetful for volume in served)
        for volume, path in served.items():
            for folder in ("", *settings.folders.get(volume, ())):
                (self._tree / path.lstrip("/") / folder).mkdir(parents=True, exist_ok=True)

    def boot(self) -> None:
        self._machine.boot()
        self.set_exported(True)
        self.set_running(True)

    def connect(self, node: Machine, node_address: str) -> None:
        """Gives the node a link of its own, which a partition from the API server leaves alone."""
        link, server = f"nfs{uuid.uuid4().hex[:8]}", self._machine
        run(
            *f"ip link add {link} netns {server.pid} type veth peer {link} netns {node.pid}".split()
        )
        for near, far in ((server, node_address), (node, self.address)):
            near.run("sh", "-ec", f"ip link set {link} up; ip route replace {far} dev {link}")

    def set_hung(self, hung: bool) -> None:
        """While the server hangs, its clients get no answer at all."""
        if hung != self._hung:
            self._machine.run("ip", "rule", "add" if hung else "delete", *_DROP_REPLIES)
            self._hung = hung

    def set_running(self, running: bool) -> None:
        """While nfsd does not run, connections are refused. It starts with 10 s of grace."""
        self._machine.run("rpc.nfsd", "0")
        if running and self._forgets_handles:
            self._machine.run("sh", "-ec", _RENEW_INODES, str(self._tree))
        if running:
            self._machine.run("rpc.nfsd", *_NFSD_FLAGS)

    def set_exported(self, exported: bool) -> None:
        """While the tree is not exported, the server refuses new mounts and the old ones."""
        if exported:
            self._machine.run("exportfs", "-i", "-o", _OPTIONS, f"*:{self._tree}")
        else:
            self._machine.run("exportfs", "-u", "-a")
