"""The real programs: whether this machine can run them, and their setting up on first use."""

import fcntl
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from volsim._errors import InputError
from volsim._tools.confirm import cgroups
from volsim_models.core.releases import RECORDED, Release

TOOLS = ("unshare", "nsenter", "ip", "openssl", "bash", "mount", "pivot_root")
SYSTEM_PATH = ("/usr/sbin", "/usr/bin")
QEMU = "qemu-system-x86_64"
FIRST_WITH_CGROUP_V2 = 20
# Each program, and Debian's packages for it.
_RUNTIME = {
    "containerd": ("containerd",),
    "runc": ("runc", "libseccomp2"),
    "etcd": ("etcd-server",),
    "bindfs": ("bindfs", "libfuse2"),
    "busybox": ("busybox-static",),
}
_GUEST_TOOLS = ("dmsetup", "e2fsprogs", "xfsprogs", "nfs-common", "nfs-kernel-server")
_CONDAS = ("micromamba", "mamba", "conda")


class Parts(NamedTuple):
    path: list[Path]  # the folders with the programs
    libraries: list[Path]
    busybox: Path


def cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "volsim-lab")


def missing_needs(release: Release, in_vm: bool) -> list[str]:
    """Returns what this machine or this user lacks, each as it would follow "confirm needs"."""
    if sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"):
        return ["Linux, on x86-64 or Arm"]
    needs = list(_needs_of_vm() if in_vm else _needs_of_namespaces(release))
    needs += [f"`{t}`" for t in TOOLS if not shutil.which(t, path=":".join(SYSTEM_PATH))]
    if not (find_spec("grpc") and find_spec("google") and find_spec("google.protobuf")):
        needs.append("volsim's `confirm` extra (in a clone, `pip install '.[confirm]'`)")
    if not (_prefix(release).is_dir() or any(map(shutil.which, _CONDAS))):
        needs.append(f"{' or '.join(_CONDAS)}, to fetch Kubernetes {release.name}")
    if not ((cache() / "debian").is_dir() or _from_path() or shutil.which("apt-get")):
        needs.append(f"apt-get, or else {', '.join(_RUNTIME)} on the PATH")
    return needs


def _needs_of_namespaces(release: Release) -> Iterator[str]:
    if os.geteuid() != 0:
        yield "root, or else --vm"
    elif not cgroups.parents():
        yield f"cgroups that it may write, with {', '.join(sorted(cgroups.NEEDED))}; or else --vm"
    if cgroups.is_unified() and release.minor < FIRST_WITH_CGROUP_V2:
        yield f"cgroup v1 or --vm, for a kubelet before 1.{FIRST_WITH_CGROUP_V2}"


def _needs_of_vm() -> Iterator[str]:
    if platform.machine() != "x86_64":
        yield "an x86-64 machine, for --vm"
    has_qemu = shutil.which(QEMU) or (cache() / "qemu").is_dir()
    if not shutil.which("apt-get") and not (has_qemu and (cache() / "guest").is_dir()):
        yield "Debian's apt-get, to fetch qemu and the virtual machine's kernel"
    if not shutil.which("setpriv"):
        yield "`setpriv`"


def set_up(release: Release, in_vm: bool, tell: Callable[[str], None]) -> Parts:
    """Puts what is missing into the cache folder, and installs nothing."""
    with _locked_cache():
        if not (prefix := _prefix(release)).joinpath("bin/kubelet").exists():
            tell(f"Fetching Kubernetes {release.name} into {prefix}")
            _fetch_kubernetes(release, prefix)
        trees, found = [], _from_path()
        if not found:
            trees.append(_unpacked("debian", lambda: sum(_RUNTIME.values(), ()), tell))
        busybox = found.get("busybox") or next(trees[0].glob("**/bin/busybox"))
        if in_vm:
            trees.append(_unpacked("guest", _guest_packages, tell))
            if not (modules := guest_modules()).joinpath("modules.dep").exists():
                _run([str(busybox), "depmod", "-b", str(modules.parents[2]), modules.name])
            if not shutil.which(QEMU):
                _unpacked("qemu", lambda: _with_dependencies(["qemu-system-x86"]), tell)
    folders = [tree / each for tree in trees for each in ("usr/bin", "usr/sbin", "sbin")]
    path = dict.fromkeys((prefix / "bin", *(each.parent for each in found.values()), *folders))
    return Parts(list(path), [each for tree in trees for each in libraries_in(tree)], busybox)


def libraries_in(tree: Path) -> list[Path]:
    return [*tree.glob("lib/*-linux-gnu"), *tree.glob("usr/lib/*-linux-gnu")]


def guest_modules() -> Path:
    """Returns the folder with the modules of the virtual machine's kernel."""
    guest = cache() / "guest"
    return next(each for top in (guest, guest / "usr") for each in top.glob("lib/modules/*"))


def _prefix(release: Release) -> Path:
    return cache() / f"kubernetes-{release.name}"


def _from_path() -> dict[str, Path]:
    """Returns the runtime's programs if the PATH has them all, and its busybox is a static one."""
    found = {name: Path(where).resolve() for name in _RUNTIME if (where := shutil.which(name))}
    if len(found) < len(_RUNTIME) or b"ld-linux" in found["busybox"].read_bytes()[:4096]:
        return {}
    return found


@contextmanager
def _locked_cache() -> Iterator[None]:
    """Makes runs that start together set things up one after the other."""
    try:
        cache().mkdir(parents=True, exist_ok=True)
        descriptor = os.open(cache(), os.O_RDONLY)
    except OSError as error:
        raise InputError(f"{cache()}: {error.strerror}; set XDG_CACHE_HOME") from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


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


def _guest_packages() -> list[str]:
    kernel = re.findall(r"Depends: (linux-\S+)", _apt("apt-cache", "depends", "linux-image-amd64"))
    return [*kernel, *_with_dependencies(_GUEST_TOOLS)]


def _with_dependencies(packages: Sequence[str]) -> list[str]:
    """Adds those of the packages' dependencies that this machine lacks."""
    plan = _apt("apt-get", "--simulate", "--no-install-recommends", "install", *packages)
    return list(dict.fromkeys((*packages, *re.findall(r"^Inst (\S+)", plan, re.MULTILINE))))


def _unpacked(
    name: str, packages: Callable[[], Sequence[str]], tell: Callable[[str], None]
) -> Path:
    """Returns a folder of the cache, into which Debian's packages are unpacked if it is new."""
    if not (tree := cache() / name).is_dir():
        wanted = packages()
        tell(f"Unpacking {len(wanted)} of Debian's packages, such as {wanted[0]}, into {tree}")
        with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
            _apt("apt-get", "-qq", "-o", "APT::Sandbox::User=root", "download", *wanted, at=scratch)
            for package in Path(scratch).glob("*.deb"):
                _run(["dpkg", "-x", str(package), "root"], scratch)
            Path(scratch, "root").rename(tree)
    return tree


def _apt(*command: str, at: str | None = None) -> str:
    return _run(list(command), at, "; has `apt-get update` been run?")


def _run(command: list[str], folder: str | None = None, hint: str = "") -> str:
    environment = os.environ | {"LC_ALL": "C"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        said = "\n".join((done.stdout + done.stderr).strip().splitlines()[-6:])
        raise InputError(f"`{' '.join(command)}` failed{hint}\n{said}")
    return done.stdout
