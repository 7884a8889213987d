"""Collects the Python that the browser runs, from the packages that are installed here."""

from collections.abc import Iterator
from importlib import metadata
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import volsim
import volsim_models
from volsim._errors import InputError
from volsim._scenario.reading.sources import experiments_folder
from volsim._site.pyodide import PYTHON

Files = dict[str, bytes]  # by their paths in an archive

# They draw PNG and PDF files, start processes, read a keyboard, or colour code in a terminal.
NOT_IN_A_BROWSER = ("matplotlib", "loky", "prompt-toolkit", "pygments", "packaging")
# These have a compiled part, and work without it.
COMPILED_PART_IS_OPTIONAL = ("pyyaml", "markupsafe")
_COMPILED = (".so", ".pyd", ".dylib")
_BROWSER = {"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix"}
_BROWSER |= {"python_version": PYTHON, "python_full_version": f"{PYTHON}.0", "extra": ""}


def own_files() -> Files:
    """Returns volsim, its model and its experiments, laid out as in a wheel."""
    folders = {
        "volsim": Path(volsim.__file__).parent,
        "volsim_models": Path(volsim_models.__file__).parent,
        "volsim/_experiments": experiments_folder(),
    }
    files = {
        f"{name}/{path.relative_to(folder).as_posix()}": path
        for name, folder in folders.items()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    left_out = ("volsim/_site/assets/", "volsim/_lesson_files/")
    return {
        name: path.read_bytes() for name, path in files.items() if not name.startswith(left_out)
    }


def library_files() -> Files:
    """Returns the files of every package that volsim requires, directly or not."""
    files: Files = {}
    for name, package in _required("volsim", {}).items():
        paths = package.files or []
        if name not in COMPILED_PART_IS_OPTIONAL and any(p.suffix in _COMPILED for p in paths):
            raise InputError(
                f"{name} {package.version} has a compiled part, which a browser cannot load;"
                " install volsim again, to get the version that it asks for"
            )
        files |= {path.as_posix(): path.read_binary() for path in paths if _is_needed(path)}
    return files


def _required(
    name: str, found: dict[str, metadata.Distribution]
) -> dict[str, metadata.Distribution]:
    for each in _requirements_of(name):
        if each not in found and each not in NOT_IN_A_BROWSER:
            try:
                found[each] = metadata.distribution(each)
            except metadata.PackageNotFoundError:
                raise InputError(f"the site needs {each}, which {name} requires") from None
            _required(each, found)
    return found


def _requirements_of(name: str) -> Iterator[str]:
    for requirement in map(Requirement, metadata.requires(name) or ()):
        if not requirement.marker or requirement.marker.evaluate(_BROWSER):
            yield canonicalize_name(requirement.name)


def _is_needed(path: PurePath) -> bool:
    """Keeps code, data, metadata and licences, but not tests, scripts or what is compiled."""
    if {"..", "tests", "__pycache__"} & set(path.parts):
        return False
    is_of_this_install = path.name in ("RECORD", "INSTALLER", "REQUESTED", "direct_url.json")
    return not is_of_this_install and path.suffix not in (*_COMPILED, ".pyi", ".c")
