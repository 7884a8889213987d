"""One node: its own root filesystem and namespaces, containerd, a kubelet and the node plugin."""

import json
import re
import shutil
from collections.abc import Collection
from pathlib import Path

from volsim._tools.confirm import cgroups
from volsim._tools.confirm.lab import image, mounts
from volsim._tools.confirm.lab.common import API_ADDRESS, STATE, program, require, run, stop_file
from volsim._tools.confirm.lab.control_plane import KUBECONFIG, gate_flags
from volsim._tools.confirm.lab.process import Machine, Process
from volsim._tools.confirm.lab.settings import Settings
from volsim._tools.confirm.lab.storage import devices, nfs
from volsim_models.api.specs import NodeSpec

_SOCKET = "/run/containerd/containerd.sock"
_PROVIDED = re.compile(r"/(s?bin|lib|lib64|var/run|etc/(machine-id|mtab))(/|$)")  # by enter.sh
_CONTAINERD = f"""version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{image.NAME}"
restrict_oom_score_adj = true
disable_apparmor = true
disable_hugetlb_controller = true
"""
# All pods are on the host network, so this is never used; without it the node is not Ready.
_CNI = {"cniVersion": "0.3.1", "name": "none", "plugins": [{"type": "loopback"}]}
_KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": [],
    "failSwapOn": False,
    "makeIPTablesUtilChains": False,
    "oomScoreAdj": 0,
    "maxOpenFiles": 4096,
    "healthzPort": 0,
    "evictionHard": {"memory.available": "1Mi"},
}
# Like systemd, make every mount shared. /state stays private, so that a volume bound from it
# starts a peer group of its own, as a newly mounted device does.
_INIT = "mount --make-r{} / && mount --make-private /state && touch /run/up; exec sleep inf"


class Node:
    def __init__(
        self, spec: NodeSpec, index: int, settings: Settings, servers: Collection[nfs.Server]
    ) -> None:
        self.name = name = spec.name
        self._kubelet_root = spec.kubelet_root
        self._link, self._subnet = f"veth{index}", f"10.99.{index}"
        self._servers, self._in_vm = servers, settings.in_vm
        self._root = _make_root(spec, settings)
        if self._in_vm and "nfs" not in spec.missing_mount_helpers:
            self.install("nfs")
        enter = ["bash", str(Path(__file__).with_name("enter.sh")), str(self._root)]
        init = _INIT.format("shared" if spec.root_is_shared else "private")
        self._machine = Machine(f"init-{name}", [*enter, "sh", "-c", init])
        self.containerd = self.process("containerd", ["containerd", "-c", "/etc/containerd.toml"])
        flags = f"""--config=/etc/kubelet.json -v=2 --kubeconfig={KUBECONFIG}
            --hostname-override={name} --node-ip={self._subnet}.2 --enable-server=false
            --container-runtime-endpoint=unix://{_SOCKET}
            --root-dir={spec.kubelet_root} --volume-plugin-dir=/var/lib/flexvolume""".split()
        if settings.minor < 24:
            flags.append("--container-runtime=remote")
        self.kubelet = self.process("kubelet", [settings.kubelet, *flags, *gate_flags(settings)])
        self.plugin = self.process("plugin", program("csi.plugin", name, spec.kubelet_root))

    @property
    def is_on(self) -> bool:
        return self._machine.running

    def boot(self) -> None:
        """Powers the node on, up to and including the container runtime."""
        machine, address = self._machine, f"{self._subnet}.2"
        machine.boot()
        run(*f"ip link add {self._link} type veth peer eth0 netns {machine.pid}".split())
        run(*f"ip address add {self._subnet}.1/24 dev {self._link}".split())
        self.connect(up=True)
        self.run("sh", "-ec", f"""hostname {self.name}
            ip address add {address}/24 dev eth0
            ip link set eth0 up
            ip route add {API_ADDRESS} via {self._subnet}.1""")  # fmt: skip
        for server in self._servers:
            server.connect(machine, address)
        if self._in_vm:
            (machine.root / "dev/disk").mkdir()
            (machine.root / "dev/disk/by-id").symlink_to(devices.links_on(self.name))
        self.containerd.start()
        require((machine.root / _SOCKET[1:]).exists, f"containerd on {self.name}")
        self.ctr("images", "import", str(image.ARCHIVE))

    def set_resolving(self, server: nfs.Server, resolves: bool) -> None:
        """Puts the server's name in /etc/hosts, or takes it out. The node has no DNS."""
        hosts, line = self._root / "etc/hosts", f"{server.address} {server.name}\n"
        hosts.write_text(hosts.read_text().replace(line, "") + (line if resolves else ""))

    def start_services(self) -> None:
        self.kubelet.start()
        self.plugin.start()

    def start(self) -> None:
        if not self.is_on:
            for hierarchy in cgroups.parents():  # a real reboot leaves no container's cgroup
                cgroups.prune(hierarchy / "k8s.io")
            if self._in_vm:
                devices.release_orphaned_loops()
            stop_file(self.name).unlink(missing_ok=True)
            self.boot()
            self.start_services()

    def stop(self) -> None:
        """Cuts the power: all processes and mounts vanish, and the root filesystem stays."""
        if self.is_on:
            run("ip", "link", "delete", self._link)
            self._machine.stop()
            for service in (self.containerd, self.kubelet, self.plugin):
                service.stop()

    def connect(self, up: bool) -> None:
        """Brings its link to the API server up or down."""
        run("ip", "link", "set", self._link, "up" if up else "down")

    def install(self, helper: str) -> None:
        """Puts a mount helper into /sbin, the only place where `mount` looks for one."""
        link = self._root / f"sbin/mount.{helper}"
        if not link.is_symlink() and (found := shutil.which(link.name)):
            link.symlink_to(found)

    def process(self, name: str, command: list[str]) -> Process:
        return Process(f"{name}-{self.name}", command, self._machine.nsenter)

    def check_power(self) -> None:
        if not self.is_on:
            raise ChildProcessError(f"{self.name} is powered off")

    def run(self, *command: str, timeout: float | None = None) -> str:
        self.check_power()
        return self._machine.run(*command, timeout=timeout)

    def ctr(self, *arguments: str) -> str:
        return self.run("ctr", "--namespace=k8s.io", *arguments)

    def mounts(self) -> list[str]:
        points = mounts.mount_points(self._machine.pid) if self.is_on else []
        return [point for point in points if point.startswith(f"{self._kubelet_root}/")]

    def pod_directories(self) -> list[str]:
        return [path.name for path in self._root.glob(f"{self._kubelet_root[1:]}/pods/*")]


def _make_root(spec: NodeSpec, settings: Settings) -> Path:
    """Makes the node's root filesystem, which is all that survives a reboot."""
    base = Path("/nodes", spec.name)
    root = base / "root"
    if spec.root_filesystem == "overlay":
        lower, upper = mounts.tmpfs(base / "lower"), mounts.tmpfs(base / "upper")
        for folder in (root, upper / "data", upper / "work"):
            folder.mkdir()
        layers = f"lowerdir={lower},upperdir={upper}/data,workdir={upper}/work"
        run("mount", "-t", "overlay", "-o", f"{layers},xino=off", "overlay", root)
    else:
        mounts.tmpfs(root)
    mounts.tmpfs(root / "var/lib/containerd")
    for directory in ("state", "sbin", "etc/cni/net.d"):
        (root / directory).mkdir(parents=True)
    devices.links_on(spec.name).mkdir(parents=True)
    for wanted in sorted(spec.paths, key=lambda each: -len(each.path)):
        if not _PROVIDED.match(wanted.path):
            is_file, path = wanted.type.startswith("File"), root / wanted.path.lstrip("/")
            (path.parent if is_file else path).mkdir(parents=True, exist_ok=True)
            path.touch()
    run("mount", "--bind", STATE, root / "state")
    hosts = {"localhost": "127.0.0.1", **nfs.addresses(settings)}
    (root / "etc/hosts").write_text("".join(f"{ip} {name}\n" for name, ip in hosts.items()))
    (root / "etc/containerd.toml").write_text(_CONTAINERD)
    (root / "etc/cni/net.d/none.conflist").write_text(json.dumps(_CNI))
    configuration = _KUBELET | {"failCgroupV1": False} if settings.minor >= 31 else _KUBELET
    (root / "etc/kubelet.json").write_text(json.dumps(configuration))
    return root
