"""Output files, which are written whole or not at all."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import yaml

from volsim._errors import InputError
from volsim._scenario.reading.scalars import Dumper
from volsim._scenario.reading.sources import files_behind

PIECES_IN_A_PART = 50_000


def check_writable(path: Path, inputs: Iterable[str]) -> None:
    """Refuses a path that cannot be written. It is called before a long search, not after."""
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; give a file's name")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}")
        if path.exists() and any(path.samefile(each) for each in files_behind(inputs)):
            raise InputError(f"{path}: this is the input, and would be overwritten")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: the folder {path.parent} is not writable")


def check_folder(folder: Path | None, flag: str = "--save") -> None:
    """Refuses a folder that neither exists nor can be made."""
    if folder and not folder.is_dir():
        if folder.exists():
            raise InputError(f"{flag} {folder}: this is a file; give a folder's name")
        check_writable(folder, ())


def write_whole(path: Path, content: bytes) -> None:
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(content)
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".volsim-") as scratch:
            draft = Path(scratch, "draft")
            draft.write_bytes(content)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def json_parts(content: object) -> Iterator[str]:
    """Yields the JSON text in parts, so that a large result is never held whole."""
    pieces = json.JSONEncoder(indent=1).iterencode(content)
    while part := "".join(islice(pieces, PIECES_IN_A_PART)):
        yield part
    yield "\n"


def json_text(content: object) -> str:
    return "".join(json_parts(content))


def yaml_text(
    documents: Iterable[object], flow_style: bool | None = False, width: int = 1000
) -> str:
    """Writes documents as YAML that kubectl reads back the same."""
    return yaml.dump_all(
        documents, Dumper=Dumper, default_flow_style=flow_style, sort_keys=False, width=width
    )
