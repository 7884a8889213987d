"""Compiles the site's Python ahead of time, which cuts a page's start to a fraction.

Bytecode belongs to one version of Python, so Pyodide itself compiles it, under Node.js. It compiles
only the modules that a page imports. The others stay as source.
"""

import importlib.util
import marshal
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from volsim._errors import InputError

SCRIPT = Path(__file__).with_name("compile.js")
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # a header that asks for no look at the source


def compiled(archives: dict[str, bytes], node: str, pyodide: Path) -> dict[str, bytes]:
    """Returns the archives with bytecode in them."""
    with tempfile.TemporaryDirectory(prefix="volsim-site-") as scratch:
        for name, content in archives.items():
            Path(scratch, name).write_bytes(content)
        command = [node, str(SCRIPT), str(pyodide.resolve()), scratch]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            reason = "\n".join(done.stderr.strip().splitlines()[-6:])
            raise InputError(f"volsim does not start in Pyodide, under {node}:\n{reason}")
        return {name: Path(scratch, name).read_bytes() for name in archives}


def add_bytecode(archive: str, imported_from: str, target: str, keeps_source: bool) -> None:
    """Copies an archive, with each module that is now imported compiled. This runs in Pyodide.

    An archive that keeps its source is unpacked before it is used, and any other is not.
    """
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    with ZipFile(archive) as source, ZipFile(target, "w", ZIP_DEFLATED) as copy:
        for entry in source.infolist():
            name, content = entry.filename, source.read(entry)
            path = f"{imported_from}/{name}"
            is_compiled = name.endswith(".py") and path in imported
            if keeps_source or not is_compiled:
                copy.writestr(entry, content)
            if is_compiled:
                code = marshal.dumps(compile(content, path, "exec", dont_inherit=True))
                cache = importlib.util.cache_from_source(name) if keeps_source else f"{name}c"
                copy.writestr(cache, importlib.util.MAGIC_NUMBER + _UNCHECKED + code)
