"""Runs the lab in private namespaces: no route out, a root in memory, and one writable folder."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from volsim._errors import InputError
from volsim._json import Json
from volsim._tools.confirm import cgroups
from volsim._tools.confirm.lab.brief import FILE, Brief
from volsim._tools.confirm.lab.common import UNSHARE
from volsim._tools.confirm.parts import SYSTEM_PATH, Parts

_PACKAGES = [Path(str(files(name))).resolve() for name in ("volsim", "volsim_models")]
# The lab's root is a tmpfs that holds the brief, the output folder and the nodes' shared state.
_BOOT = """set -e
printf '%s\\n' "$LAB_CGROUPS" | while read -r group; do echo $$ >"$group/cgroup.procs"; done
mount -n -t tmpfs lab "$1"
mkdir "$1/in" "$1/out" "$1/state"
mount -n --bind "$2" "$1/out"
mount -n -t tmpfs state "$1/state"
cp "$3" "$1/in"
shift 3
exec unshare --cgroup bash "$@"
"""


def _environment(parts: Parts, brief: Brief) -> dict[str, str]:
    own = [each for each in (brief.kubelet, brief.controller_manager) if each.startswith("/")]
    python = [
        sys.prefix,
        sys.base_prefix,
        *(each for each in sys.path if each.endswith("-packages")),
    ]
    wanted: list[str | Path] = [
        *python,
        *_PACKAGES,
        *parts.path,
        *parts.libraries,
        parts.busybox,
        *own,
    ]
    shown: list[Path] = [Path("/usr")]
    for path in sorted(Path(each) for each in wanted if Path(each).exists()):
        if not any(path.is_relative_to(each) for each in shown):
            shown.append(path)
    return {
        "PATH": ":".join(map(str, [*parts.path, *SYSTEM_PATH])),
        "LD_LIBRARY_PATH": ":".join(map(str, parts.libraries)),
        "LAB_READONLY": ":".join(map(str, shown)),
        "LAB_BUSYBOX": str(parts.busybox),
        "AWS_EC2_METADATA_DISABLED": "true",  # old kubelets would look for registry logins there
        "PYTHONPATH": ":".join(str(each.parent) for each in _PACKAGES),
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def run_for_real(brief: Brief, parts: Parts, logs: Path | None) -> Json:
    """Ctrl-C and SIGTERM kill the lab's first process, and so all of it."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="volsim-lab-") as folder:
        root, out = Path(folder, "root"), Path(folder, "out")
        root.mkdir()
        out.mkdir()
        brief.write(Path(folder))
        enter = [
            Path(__file__).with_name("lab") / "enter.sh",
            root,
            sys.executable,
            "-m",
            "volsim._tools.confirm.lab.main",
        ]
        boot = ["sh", "-c", _BOOT, "boot", root, out, Path(folder, FILE), *enter]
        with cgroups.subtree(f"volsim-lab-{os.getpid()}") as groups:
            command = [*UNSHARE, *map(str, boot)]
            subprocess.run(
                command,
                env=_environment(parts, brief) | {"LAB_CGROUPS": "\n".join(map(str, groups))},
                stdin=subprocess.DEVNULL,
                stdout=sys.__stderr__,
                start_new_session=True,
            )
        if logs and (out / "logs").is_dir():
            shutil.copytree(out / "logs", logs, dirs_exist_ok=True)
        if not (out / "result.json").exists():
            raise InputError(_failure(out, logs))
        result: Json = json.loads((out / "result.json").read_text())
        return result


def _failure(out: Path, logs: Path | None) -> str:
    told = out / "failure.txt"
    why = told.read_text()[:600] if told.exists() else "its namespaces could not be set up"
    where = f"its logs are in {logs}" if logs else "--logs FOLDER keeps its logs"
    return f"the real cluster failed: {why}; {where}"
