"""Where lessons are, and which of their files count."""

import os
from pathlib import Path

from volsim._errors import InputError
from volsim._scenario.reading.sources import shipped_folder
from volsim._text import did_you_mean

TEXT = "README.md"
_DATA = (".yaml", ".yml", ".json")


def shipped() -> dict[int, Path]:
    texts = shipped_folder("lessons", "_lesson_files").glob(f"[0-9][0-9]-*/{TEXT}")
    folders = (path.parent for path in sorted(texts))
    return {int(folder.name[:2]): folder for folder in folders}


def short_name(folder: Path) -> str:
    """Returns the folder's name without its number."""
    name = folder.resolve().name
    number, _, rest = name.partition("-")
    return rest if number.isdigit() and rest else name


def find(word: str) -> Path:
    """Returns a lesson's folder, given that or a shipped lesson's number or name."""
    if os.path.isfile(Path(word, TEXT)):
        return Path(word)
    for number, folder in shipped().items():
        if word in (str(number), folder.name[:2], folder.name, short_name(folder)):
            return folder
    if os.path.isdir(word):
        raise InputError(f"{word}: this folder has no {TEXT}, which is a lesson's text")
    if os.path.exists(word):
        raise InputError(f"{word}: this is a file; give the lesson's folder")
    hint = did_you_mean(
        word,
        [short_name(folder) for folder in shipped().values()],
        "`volsim learn` lists the lessons",
    )
    raise InputError(f"{word}: no such lesson or folder{hint}")


def data_files(folder: Path) -> dict[str, bytes]:
    """Reads a lesson's scenarios and counterexamples. Nothing else of it is copied or run."""
    try:
        paths = (each for each in sorted(folder.iterdir()) if each.suffix in _DATA)
        return {each.name: each.read_bytes() for each in paths if each.is_file()}
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
