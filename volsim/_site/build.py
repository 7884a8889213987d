"""Writes the site's folder."""

import json
import os
import shutil
from collections.abc import Callable, Sequence
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import click

from volsim._errors import InputError
from volsim._fixes.surface import overridable_methods
from volsim._json import Json
from volsim._learn import folders
from volsim._learn.lesson import read_lesson
from volsim._learn.vetting import vet
from volsim._output import write_whole
from volsim._scenario.faults import FAULTS
from volsim._scenario.fix_files import shipped_fixes
from volsim._scenario.reading.sources import experiments
from volsim._site import bytecode, pyodide
from volsim._site.packages import Files, library_files, own_files
from volsim._site.prose import picture_files
from volsim_models.core.releases import MINORS

ASSETS = Path(__file__).with_name("assets")
CATALOGUE = "volsim-site.json"  # which also marks a folder as a site that may be replaced


def write_site(
    folder: Path,
    own_lessons: Sequence[str],
    given_pyodide: Path | None,
    volsim: click.Group,
    tell: Callable[[str], None],
) -> int:
    """Writes the site, and returns its size in bytes. Bad input is refused before any writing."""
    _check_target(folder)
    lessons, lesson_files = _lessons(own_lessons, volsim)
    package = pyodide.find_pyodide(given_pyodide, tell)
    archives = {
        "volsim.zip": _zipped(own_files() | lesson_files),
        "libraries.zip": _zipped(library_files()),
        pyodide.STANDARD_LIBRARY: (package / pyodide.STANDARD_LIBRARY).read_bytes(),
    }
    if node := shutil.which("node"):
        tell("Compiling volsim for the browser")
        archives = bytecode.compiled(archives, node, package)
    else:
        tell("There is no `node` here to compile volsim, so the site will be slower to start.")
    files = {CATALOGUE: json.dumps(_catalogue(lessons)).encode()}
    files |= {path.name: path.read_bytes() for path in sorted(ASSETS.iterdir())}
    files |= {f"python/{name}": content for name, content in pyodide.served(package).items()}
    files |= {f"python/{name}": content for name, content in archives.items()}
    try:
        (folder / "python").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    for name, content in files.items():
        write_whole(folder / name, content)
    return sum(map(len, files.values()))


def _check_target(folder: Path) -> None:
    try:
        if os.path.lexists(folder) and not folder.is_dir():
            raise InputError(f"{folder}: this is a file; give a folder's name")
        names = os.listdir(folder) if folder.is_dir() else []
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    if CATALOGUE not in names and any(not name.startswith(".") for name in names):
        raise InputError(f"{folder}: this folder has other files; give a new or an empty one")


def _lessons(own: Sequence[str], volsim: click.Group) -> tuple[list[Json], Files]:
    """Returns each lesson's entry for the catalogue, and the files of all of them."""
    numbers = {folder: number for number, folder in folders.shipped().items()}
    entries: list[Json] = []
    files: Files = {}
    for folder in dict.fromkeys([*numbers, *map(folders.find, own)]):
        lesson, name = read_lesson(folder), folders.short_name(folder)
        vet(lesson, volsim)
        if any(entry["name"] == name for entry in entries):
            raise InputError(f'{folder}: there is a lesson called "{name}" already; rename it')
        content = {folders.TEXT: (folder / folders.TEXT).read_bytes()}
        content |= folders.data_files(folder) | picture_files(folder)
        files |= {f"volsim/_lesson_files/{name}/{file}": data for file, data in content.items()}
        version = sha256(b"".join(content.values())).hexdigest()[:12]
        entries.append(
            {"name": name, "number": numbers.get(folder), "title": lesson.title, "version": version}
        )
    return entries, files


def _catalogue(lessons: list[Json]) -> Json:
    """Returns all that a page shows before Python has started."""
    return {
        "lessons": lessons,
        "experiments": {name: path.read_text("utf-8") for name, path in experiments().items()},
        "fixes": {name: path.read_text("utf-8") for name, path in shipped_fixes().items()},
        "methods": {str(method): method.go_name for method in overridable_methods()},
        "releases": [f"1.{minor}" for minor in reversed(MINORS)],
        "faults": list(FAULTS),
    }


def _zipped(files: Files) -> bytes:
    """Packs files with no dates, so that the same input gives the same archive."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()
