"""Finds Pyodide, which is CPython built for browsers. It comes from its npm package."""

import json
import os
import shutil
import subprocess
import zlib
from collections.abc import Callable
from pathlib import Path

from volsim._errors import InputError

VERSION = "314.0.8"
PYTHON = "3.14"  # that this version is
STANDARD_LIBRARY = "python_stdlib.zip"
FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_BY_HAND = f"run `npm install pyodide@{VERSION}` anywhere, and give --pyodide node_modules/pyodide"


def cached() -> Path:
    """Returns where npm puts the package for volsim, whether or not it is there yet."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "volsim" / f"pyodide-{VERSION}" / "node_modules" / "pyodide"


def is_complete(package: Path) -> bool:
    return all((package / name).is_file() for name in (*FILES, STANDARD_LIBRARY, "package.json"))


def served(package: Path) -> dict[str, bytes]:
    """Returns the package's files in forms that ask nothing of a host.

    Many hosts do not serve .mjs files as JavaScript. worker.js unpacks the WebAssembly.
    """
    files = {name.replace(".mjs", ".js"): (package / name).read_bytes() for name in FILES}
    files["pyodide.asm.wasm.zlib"] = zlib.compress(files.pop("pyodide.asm.wasm"))
    return files


def find_pyodide(given: Path | None, tell: Callable[[str], None]) -> Path:
    """Returns the package's folder. Unless one is given, npm fetches it the first time."""
    if given:
        _check(given)
        return given
    if not is_complete(cached()):
        _fetch(tell)
    return cached()


def _check(package: Path) -> None:
    if not is_complete(package):
        raise InputError(f"--pyodide {package}: this is not Pyodide's npm package; {_BY_HAND}")
    try:
        version = str(json.loads((package / "package.json").read_bytes())["version"])
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{package / 'package.json'}: it states no version") from None
    if version.split(".")[0] != VERSION.split(".")[0]:
        raise InputError(f"--pyodide {package}: this is version {version}; {_BY_HAND}")


def _fetch(tell: Callable[[str], None]) -> None:
    if not (npm := shutil.which("npm")):
        raise InputError(
            f"the site needs Pyodide {VERSION}, from its npm package, and there is no `npm` here."
            f" Install Node.js, or {_BY_HAND}"
        )
    prefix = cached().parents[1]
    tell(f"Fetching Pyodide {VERSION} with npm, into {prefix}")
    flags = ["--prefix", str(prefix), "--no-save", "--ignore-scripts", "--no-audit", "--no-fund"]
    try:
        prefix.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{prefix}: {error.strerror}; {_BY_HAND}") from None
    command = [npm, "install", *flags, f"pyodide@{VERSION}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if not is_complete(cached()):
        reason = next(iter(done.stderr.strip().splitlines()), f"exit status {done.returncode}")
        raise InputError(f"npm could not fetch Pyodide ({reason}); {_BY_HAND}")
