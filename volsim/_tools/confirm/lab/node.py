"""One machine: its own root filesystem and namespaces, containerd, a kubelet and the plugin."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from volsim._tools.confirm import cgroups
from volsim._tools.confirm.lab import image, mounts
from volsim._tools.confirm.lab.common import API_ADDRESS, KUBELET, STATE, UNSHARE, require
from volsim._tools.confirm.lab.control_plane import KUBECONFIG
from volsim._tools.confirm.lab.process import Process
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
# Never used, as all pods are on the host network; without it the node would not become Ready.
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
_INIT = "mount --make-rshared / && mount --make-private /state && touch /run/up; exec sleep inf"


class Node:
    def __init__(self, spec: NodeSpec, index: int, minor: int, drivers: str, kubelet: str) -> None:
        self.name = name = spec.name
        self._link, self._subnet = f"veth{index}", f"10.99.{index}"
        self._root = _make_root(spec, minor)
        self._init = Process(f"init-{name}", [
            *UNSHARE, "bash",
            str(Path(__file__).with_name("enter.sh")), str(self._root), "sh", "-c", _INIT,
        ])  # fmt: skip
        self._containerd = self.process("containerd", ["containerd", "-c", "/etc/containerd.toml"])
        self.kubelet = self.process("kubelet", [kubelet, *f"""--config=/etc/kubelet.json -v=2
            --kubeconfig={KUBECONFIG} --hostname-override={name} --node-ip={self._subnet}.2
            --container-runtime-endpoint=unix://{_SOCKET} --enable-server=false
            --volume-plugin-dir=/var/lib/flexvolume
            {"--container-runtime=remote" if minor < 24 else ""}""".split()])  # fmt: skip
        plugin = [sys.executable, "-m", "volsim._tools.confirm.lab.plugin", name, drivers]
        self.plugin = self.process("plugin", plugin)

    def boot(self) -> None:
        """Power on, up to and including the container runtime."""
        self._init.start()
        root = Path(f"/proc/{self._init.pid}/root")
        require((root / "run/up").exists, f"{self.name} to boot")
        _run(f"ip link add {self._link} type veth peer eth0 netns {self._init.pid}")
        _run(f"ip address add {self._subnet}.1/24 dev {self._link}")
        self.connect(True)
        self.run("sh", "-ec", f"""hostname {self.name}
            ip address add {self._subnet}.2/24 dev eth0
            ip link set eth0 up
            ip route add {API_ADDRESS} via {self._subnet}.1""")  # fmt: skip
        self._containerd.start()
        require((root / _SOCKET[1:]).exists, f"containerd on {self.name}")
        self.ctr("images", "import", str(image.ARCHIVE))

    def start_services(self) -> None:
        self.kubelet.start()
        self.plugin.start()

    def start(self) -> None:
        if not self._init.running:
            for hierarchy in cgroups.parents():  # a real reboot leaves no container's cgroup
                cgroups.prune(hierarchy / "k8s.io")
            self.boot()
            self.start_services()

    def stop(self) -> None:
        """Cut the power: all processes and mounts vanish, and the root filesystem stays."""
        if self._init.running:
            _run(f"ip link delete {self._link}")
            self._init.stop()
            services = (self._containerd, self.kubelet, self.plugin)
            require(lambda: not any(each.running for each in services), f"{self.name} to stop")

    def connect(self, up: bool) -> None:
        _run(f"ip link set {self._link} {'up' if up else 'down'}")

    def process(self, name: str, command: list[str]) -> Process:
        return Process(f"{name}-{self.name}", command, self._nsenter)

    def run(self, *command: str) -> str:
        result = subprocess.run([*self._nsenter(), *command], capture_output=True, text=True)
        if result.returncode:
            raise ChildProcessError(result.stderr.strip())
        return result.stdout

    def ctr(self, *arguments: str) -> str:
        return self.run("ctr", "--namespace=k8s.io", *arguments)

    def mounts(self) -> list[str]:
        points = mounts.mount_points(self._init.pid) if self._init.running else []
        return [point for point in points if point.startswith(KUBELET + "/")]

    def pod_directories(self) -> list[str]:
        return [path.name for path in self._root.glob(f"{KUBELET[1:]}/pods/*")]

    def _nsenter(self) -> list[str]:
        pid = self._init.pid
        return f"nsenter -t {pid} -m -n -u -i --pid=/proc/{pid}/ns/pid_for_children".split()


def _make_root(spec: NodeSpec, minor: int) -> Path:
    """Everything that survives a reboot."""
    if found := [kind for kind in spec.missing_mount_helpers if shutil.which(f"mount.{kind}")]:
        raise ValueError(f"cannot hide this machine's mount helpers for {found}")
    base = Path("/nodes", spec.name)
    root = base / "root"
    if spec.root_filesystem == "overlay":
        lower, upper = _tmpfs(base / "lower"), _tmpfs(base / "upper")
        for folder in (root, upper / "data", upper / "work"):
            folder.mkdir()
        layers = f"lowerdir={lower},upperdir={upper}/data,workdir={upper}/work"
        _run(f"mount -t overlay -o {layers},xino=off overlay {root}")
    else:
        _tmpfs(root)
    _tmpfs(root / "var/lib/containerd")
    for directory in ("state", "etc/cni/net.d"):
        (root / directory).mkdir(parents=True)
    for wanted in sorted(spec.paths, key=lambda each: -len(each.path)):
        if not _PROVIDED.match(wanted.path):
            is_file, path = wanted.type.startswith("File"), root / wanted.path.lstrip("/")
            (path.parent if is_file else path).mkdir(parents=True, exist_ok=True)
            path.touch()
    _run(f"mount --bind {STATE} {root}/state")
    (root / "etc/containerd.toml").write_text(_CONTAINERD)
    (root / "etc/cni/net.d/none.conflist").write_text(json.dumps(_CNI))
    (root / "etc/kubelet.json").write_text(
        json.dumps(_KUBELET | {"failCgroupV1": False} if minor >= 31 else _KUBELET)
    )
    return root


def _tmpfs(path: Path) -> Path:
    path.mkdir(parents=True)
    _run(f"mount -t tmpfs -o mode=755 tmpfs {path}")
    return path


def _run(command: str) -> None:
    subprocess.run(command.split(), check=True)
