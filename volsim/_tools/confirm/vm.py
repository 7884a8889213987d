"""Runs the lab inside qemu: with no root, no network device, and only its output writable.

The guest has Debian's kernel, and sees the same folders as the lab does on this machine.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from volsim._tools.confirm import launch, parts
from volsim._tools.confirm.lab.common import DONE, FAILURE, wait_until
from volsim._tools.confirm.lab.settings import Settings
from volsim._tools.confirm.parts import Parts

_BOOT_MODULES = ("virtio_pci", "9pnet_virtio", "9p")
_MEMORY, _MEMORY_FOR_EACH_NODE = 2048, 512  # MiB
_KVM_SILENCE = 30  # seconds; nested KVM may open and yet never run the guest's kernel
_IN_GUEST = Path("/lab")  # where the guest has the folders `in`, `out` and `root`


def has_kvm() -> bool:
    return os.access("/dev/kvm", os.R_OK | os.W_OK)


def in_vm(folder: Path, settings: Settings, programs: Parts) -> None:
    """Boots the guest, and ends it once the lab is done, even if its mounts still hang."""
    shares = [*launch.shown_folders(programs), parts.guest_modules()]
    _write_initramfs(folder, shares, settings, programs)
    nodes = len(settings.topology)
    if has_kvm():
        if _run_guest(folder, qemu_command(folder, shares, nodes, kvm=True), _KVM_SILENCE):
            return
        silent = f"The guest printed nothing in {_KVM_SILENCE} s under KVM, so it is emulated."
        print(silent, file=sys.stderr)
    _run_guest(folder, qemu_command(folder, shares, nodes), float("inf"))


def _run_guest(folder: Path, command: list[str], patience: float) -> bool:
    """Returns False if qemu still runs after so many seconds, and its console is empty."""
    environment, console = dict(os.environ), folder / "out/console.log"
    console.touch()
    if not shutil.which(parts.QEMU):
        tree = parts.cache() / "qemu"
        command[:1] = [str(tree / "usr/bin" / parts.QEMU)]
        command += [w for each in ("qemu", "seabios") for w in ("-L", f"{tree}/usr/share/{each}")]
        environment["LD_LIBRARY_PATH"] = ":".join(map(str, parts.libraries_in(tree)))
        environment["QEMU_MODULE_DIR"] = str(tree / "usr/lib/x86_64-linux-gnu/qemu")
    with (folder / "qemu.txt").open("w+") as complaints:
        guest = subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", *command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.__stderr__,
            stderr=complaints,
            start_new_session=True,
        )
        try:
            done = folder / "out" / DONE
            if not wait_until(lambda: console.stat().st_size or guest.poll() is not None, patience):
                return False
            wait_until(lambda: done.exists() or guest.poll() is not None, float("inf"))
        finally:
            guest.kill()
            guest.wait()
    if not done.exists():
        said = (folder / "qemu.txt").read_text().strip() or "the guest stopped; see console.log"
        (folder / "out" / FAILURE).write_text(said)
    return True


def qemu_command(folder: Path, shares: list[Path], nodes: int, kvm: bool = False) -> list[str]:
    """Returns qemu's command line. Its first serial port is the console, its second the steps."""
    if kvm:
        speed = ["-accel", "kvm", "-cpu", "host", "-smp", str(min(4, os.cpu_count() or 1))]
    else:
        # While the guest is busy its clock counts instructions, so slow emulation skews no time.
        speed = ["-accel", "tcg", "-cpu", "Nehalem", "-icount", "shift=0,sleep=on"]
    kernel = next((parts.cache() / "guest/boot").glob("vmlinuz-*"))
    command = [
        *(parts.QEMU, "-nodefaults", "-no-user-config", "-no-reboot", "-display", "none"),
        *("-nic", "none", "-sandbox", "on,spawn=deny,elevateprivileges=deny", *speed),
        *("-m", str(_MEMORY + _MEMORY_FOR_EACH_NODE * nodes)),
        *("-kernel", str(kernel), "-initrd", str(folder / "initramfs")),
        *("-append", "console=ttyS0 panic=-1 mitigations=off nokaslr apparmor=0 cryptomgr.notests"),
        *("-serial", f"file:{folder}/out/console.log", "-serial", "stdio"),
    ]
    readable = {"in": folder / "in", **{f"share{n}": path for n, path in enumerate(shares)}}
    for tag, path in readable.items():
        command += ["-virtfs", f"{_share(tag, path)},security_model=none,readonly=on"]
    # With mapped-file, the guest can make only plain files there: no links, owners or devices.
    return [*command, "-virtfs", f"{_share('out', folder / 'out')},security_model=mapped-file"]


def _share(tag: str, path: Path) -> str:
    return f"local,path={str(path).replace(',', ',,')},mount_tag={tag},multidevs=remap"


def _write_initramfs(folder: Path, shares: list[Path], settings: Settings, programs: Parts) -> None:
    """Packs busybox, guest.sh, the modules that 9p needs, and the variables that guest.sh reads."""
    (tree := folder / "initramfs.d").mkdir()
    shutil.copy(programs.busybox, tree / "busybox")
    shutil.copyfile(Path(__file__).with_name("guest.sh"), tree / "init")
    (tree / "init").chmod(0o755)
    for module in (modules := _boot_modules()):
        shutil.copyfile(module, tree / module.name)
    for number, file in enumerate(files := launch.shown_files(settings, programs)):
        shutil.copy(file, folder / "in" / f"file{number}")
    environment = launch.environment(settings, programs) | {
        "LAB_IN_VM": "1",
        "DM_DISABLE_UDEV": "1",
    }
    lab = [
        "/usr/bin/env",
        *(f"{k}={v}" for k, v in environment.items()),
        *launch.command(_IN_GUEST),
    ]
    variables = {
        "BOOT_MODULES": " ".join(each.name for each in modules),
        "SHARES": "\n".join(map(str, shares)),
        "FILES": "\n".join(map(str, files)),
        "MODULES": str(parts.guest_modules()),
        "CGROUP_VERSION": "2" if settings.minor >= parts.FIRST_WITH_CGROUP_V2 else "1",
        "LAB": shlex.join(lab),
    }
    (tree / "variables").write_text(
        "".join(f"{k}={shlex.quote(v)}\n" for k, v in variables.items())
    )
    with (folder / "initramfs").open("wb") as archive:
        listed = "".join(f"{each.name}\n" for each in tree.iterdir()).encode()
        pack = [str(programs.busybox), "cpio", "-o", "-H", "newc"]
        subprocess.run(
            pack, cwd=tree, input=listed, stdout=archive, stderr=subprocess.DEVNULL, check=True
        )


def _boot_modules() -> list[Path]:
    """Returns the files of the modules that 9p needs, each after those that it depends on."""
    folder = parts.guest_modules()
    rows = (line.split(":") for line in (folder / "modules.dep").read_text().splitlines())
    needs = {module: others.split() for module, others in rows}

    def with_needs(module: str) -> list[str]:
        return [*(each for other in needs[module] for each in with_needs(other)), module]

    wanted = (each for each in needs if Path(each).name.partition(".")[0] in _BOOT_MODULES)
    return [folder / each for each in dict.fromkeys(m for w in wanted for m in with_needs(w))]
