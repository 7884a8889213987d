"""Runs the lab in private namespaces: no route out, a root in memory, and one writable folder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from volsim._errors import InputError
from volsim._json import Json
from volsim._tools.confirm import cgroups
from volsim._tools.confirm.lab.common import FAILURE, RESULT, UNSHARE, program
from volsim._tools.confirm.lab.settings import INPUT_FILE, LabInput, Settings
from volsim._tools.confirm.parts import SYSTEM_PATH, Parts

# Runs the lab, given a folder with `in`, `out` and an empty `root`. It ends when the lab does.
Runner = Callable[[Path, Settings, Parts], None]
_PACKAGES = [Path(str(files(name))).resolve() for name in ("volsim", "volsim_models")]
# The lab's root is a tmpfs that holds the input, the output folder and the nodes' shared state.
_BOOT = f"""set -e
printf '%s\\n' "$LAB_CGROUPS" | while read -r group; do echo $$ >"$group/cgroup.procs"; done
mount -n -t tmpfs lab "$1/root"
mkdir "$1/root/in" "$1/root/out" "$1/root/state"
mount -n --bind "$1/out" "$1/root/out"
mount -n -t tmpfs state "$1/root/state"
cp "$1/in/{INPUT_FILE}" "$1/root/in"
shift
exec unshare --cgroup bash "$@"
"""


def run_for_real(given: LabInput, parts: Parts, runner: Runner, logs: Path | None) -> Json:
    """Runs the lab, and returns its recording. If it has none, InputError says why."""
    with tempfile.TemporaryDirectory(prefix="volsim-lab-") as scratch:
        folder, out = Path(scratch), Path(scratch, "out")
        for name in ("in", "out", "root"):
            (folder / name).mkdir()
        given.write(folder / "in")
        runner(folder, given.settings, parts)
        if logs:
            logs.mkdir(exist_ok=True)
            for log in out.glob("**/*.log"):
                if not any(part.startswith(".") for part in log.relative_to(out).parts):
                    shutil.copyfile(log, logs / log.name)
        if (out / RESULT).exists():
            recording: Json = json.loads((out / RESULT).read_text())
            return recording
        why = (out / FAILURE).read_text()[:600] if (out / FAILURE).exists() else "it did not start"
        where = f"its logs are in {logs}" if logs else "--logs FOLDER keeps its logs"
        raise InputError(f"the real cluster failed: {why}; {where}")


def in_namespaces(folder: Path, settings: Settings, programs: Parts) -> None:
    """Runs the lab on this machine. An interruption kills its first process, and so all of it."""
    with cgroups.subtree(f"volsim-lab-{os.getpid()}") as groups:
        subprocess.run(
            command(folder),
            env=environment(settings, programs) | {"LAB_CGROUPS": "\n".join(map(str, groups))},
            stdin=subprocess.DEVNULL,
            stdout=sys.__stderr__,
            start_new_session=True,
        )


def command(folder: Path) -> list[str]:
    """Returns the command that makes the namespaces and runs the lab in them."""
    enter = [str(Path(__file__).with_name("lab") / "enter.sh"), str(folder / "root")]
    return [*UNSHARE, "sh", "-c", _BOOT, "boot", str(folder), *enter, *program("main")]


def shown_folders(parts: Parts) -> list[Path]:
    """Returns the folders of this machine that the lab needs. None lies within another."""
    python = [sys.prefix, sys.base_prefix, *(p for p in sys.path if p.endswith("-packages"))]
    wanted = [*map(Path, python), *_PACKAGES, *parts.path, *parts.libraries, parts.busybox.parent]
    shown = [Path("/usr")]
    for path in sorted(each for each in wanted if each.exists()):
        if not any(path.is_relative_to(each) for each in shown):
            shown.append(path)
    return shown


def shown_files(settings: Settings, parts: Parts) -> list[Path]:
    """Returns the user's own files that the lab needs, and that lie in none of those folders."""
    folders = shown_folders(parts)
    return [f for f in map(Path, settings.files) if not any(map(f.is_relative_to, folders))]


def environment(settings: Settings, parts: Parts) -> dict[str, str]:
    shown = (*shown_folders(parts), *shown_files(settings, parts))
    return {
        "PATH": ":".join(map(str, [*parts.path, *SYSTEM_PATH])),
        "LD_LIBRARY_PATH": ":".join(map(str, parts.libraries)),
        "LAB_READONLY": ":".join(map(str, shown)),
        "LAB_BUSYBOX": str(parts.busybox),
        "AWS_EC2_METADATA_DISABLED": "true",  # old kubelets would look for registry logins there
        "PYTHONPATH": ":".join(str(each.parent) for each in _PACKAGES),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
