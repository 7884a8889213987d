"""The real programs: whether this machine can run them, and their setting up on first use."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from volsim._errors import InputError
from volsim._tools.confirm import cgroups
from volsim_models.core.releases import RECORDED, Release

TOOLS = ("unshare", "nsenter", "ip", "openssl", "bash", "mount", "pivot_root")
SYSTEM_PATH = ("/usr/sbin", "/usr/bin")
# Each program, and Debian's packages for it.
_DEBIAN = {
    "containerd": ("containerd",),
    "runc": ("runc", "libseccomp2"),
    "etcd": ("etcd-server",),
    "bindfs": ("bindfs", "libfuse2"),
    "busybox": ("busybox-static",),
}
_CONDAS = ("micromamba", "mamba", "conda")
FIRST_WITH_CGROUP_V2 = 20


class Parts(NamedTuple):
    path: list[Path]  # the folders with the programs
    libraries: list[Path]
    busybox: Path


def cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "volsim-lab")


def _prefix(release: Release) -> Path:
    return cache() / f"kubernetes-{release.name}"


def _from_path() -> dict[str, Path]:
    """Empty unless the PATH has them all. A container's busybox must be a static one."""
    found = {name: Path(where).resolve() for name in _DEBIAN if (where := shutil.which(name))}
    if len(found) < len(_DEBIAN) or b"ld-linux" in found["busybox"].read_bytes()[:4096]:
        return {}
    return found


def missing_needs(release: Release) -> list[str]:
    if sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"):
        return ["Linux, on x86-64 or Arm"]
    needs = ["root"] if os.geteuid() != 0 else []
    if not needs and not cgroups.parents():
        needs.append(f"cgroups that it may write, with {', '.join(sorted(cgroups.NEEDED))}")
    if cgroups.is_unified() and release.minor < FIRST_WITH_CGROUP_V2:
        needs.append(f"cgroup v1, for a kubelet before 1.{FIRST_WITH_CGROUP_V2}")
    needs += [f"`{t}`" for t in TOOLS if not shutil.which(t, path=":".join(SYSTEM_PATH))]
    if not find_spec("grpc"):
        needs.append("volsim's `confirm` extra (in a clone, `pip install '.[confirm]'`)")
    if not (_prefix(release).is_dir() or any(map(shutil.which, _CONDAS))):
        needs.append(f"{' or '.join(_CONDAS)}, to fetch Kubernetes {release.name}")
    if not ((cache() / "debian").is_dir() or _from_path() or shutil.which("apt-get")):
        needs.append(f"apt-get, or else {', '.join(_DEBIAN)} on the PATH")
    return needs


def set_up(release: Release, tell: Callable[[str], None]) -> Parts:
    """Everything goes into the cache folder, and nothing is installed."""
    cache().mkdir(parents=True, exist_ok=True)
    if not (prefix := _prefix(release)).joinpath("bin/kubelet").exists():
        tell(f"Fetching Kubernetes {release.name} into {prefix}")
        _fetch_kubernetes(release, prefix)
    if found := _from_path():
        folders = dict.fromkeys(each.parent for each in found.values())
        return Parts([prefix / "bin", *folders], [], found["busybox"])
    if not (debian := cache() / "debian").is_dir():
        tell(f"Unpacking {', '.join(_DEBIAN)} into {debian}")
        _unpack_debian(debian)
    folders = dict.fromkeys((prefix / "bin", debian / "usr/bin", debian / "usr/sbin"))
    busybox = next(debian.glob("**/bin/busybox"))
    return Parts(list(folders), list(debian.glob("**/lib/*-linux-gnu")), busybox)


def _fetch_kubernetes(release: Release, prefix: Path) -> None:
    exact = release.name.count(".") > 1
    version = release.name if exact else f"{release.name}.{RECORDED.get(release.minor, '*')}"
    packages = [f"kubernetes-{part}={version}" for part in ("server", "node")]
    conda = next(filter(shutil.which, _CONDAS))
    try:
        _run([conda, "create", "-qy", "-p", str(prefix), "-c", "conda-forge", *packages])
    except BaseException:
        shutil.rmtree(prefix, ignore_errors=True)
        raise


def _unpack_debian(debian: Path) -> None:
    with tempfile.TemporaryDirectory(dir=debian.parent) as scratch:
        packages = [name for names in _DEBIAN.values() for name in names]
        download = ["apt-get", "-qq", "-o", "APT::Sandbox::User=root", "download", *packages]
        _run(download, scratch, "; has `apt-get update` been run?")
        for package in Path(scratch).glob("*.deb"):
            _run(["dpkg", "-x", str(package), "root"], scratch)
        Path(scratch, "root").rename(debian)


def _run(command: list[str], folder: str | None = None, hint: str = "") -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        said = "\n".join((done.stdout + done.stderr).strip().splitlines()[-6:])
        raise InputError(f"`{' '.join(command)}` failed{hint}\n{said}")
