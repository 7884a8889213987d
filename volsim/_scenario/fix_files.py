"""Where fixes come from, and what they say of themselves."""

import tokenize
from collections.abc import Sequence
from pathlib import Path

from volsim._errors import InputError
from volsim._fixes.patch import Patch
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.sources import experiments_folder
from volsim._scenario.reading.versions import read_version
from volsim._scenario.scenario import Overrides
from volsim._text import did_you_mean


def shipped_fixes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(experiments_folder().glob("*/*.py"))}


def is_pull_request(name: str) -> bool:
    return name.lstrip("#").isdigit()


def read_patch(name: str, is_fix: bool = True) -> Patch:
    """From a file, or a shipped fix's name. This runs the file, so no data file may name one."""
    path, shipped = Path(name), shipped_fixes() if is_fix else {}
    try:
        if not path.is_file() and name in shipped:
            path = shipped[name]
        elif not path.exists():
            what = "file, shipped fix or pull request" if is_fix else "file"
            raise InputError(f"{name}: no such {what}{did_you_mean(name, shipped)}")
        if path.suffix != ".py":
            raise InputError(f"{name}: a {'fix' if is_fix else 'driver'} is a .py file")
        with tokenize.open(path) as file:
            patch = Patch(path.stem, str(path), file.read(), is_fix)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    except (SyntaxError, UnicodeError):
        raise InputError(f"{name}: not text in UTF-8") from None
    if patch.classes and is_fix:
        read_version(release_of(patch))
    return patch


def release_of(patch: Patch) -> Value:
    release = patch.namespace.get("KUBERNETES")
    if not isinstance(release, str):
        example = 'KUBERNETES = "1.34", in quotes'
        raise InputError(f"{patch.file}: say which release this fix is written for: {example}")
    return Value(release, patch.file, 0, "KUBERNETES")


def scenarios_of(patch: Patch) -> list[str]:
    """Each is an experiment, or a path from the fix's own folder."""
    names = patch.namespace.get("SCENARIOS", [])
    if not isinstance(names, list | tuple) or not all(isinstance(each, str) for each in names):
        raise InputError(f"{patch.file}: SCENARIOS must be a list of paths or experiments' names")
    folder = Path(patch.file).parent
    return [str(folder / name) if (folder / name).exists() else name for name in names]


def summary_of(patch: Patch) -> str:
    """The first paragraph of its docstring."""
    return " ".join(str(patch.namespace.get("__doc__") or "").split("\n\n")[0].split())


def read_overrides(
    kubernetes: str | None = None,
    fixes: Sequence[str] = (),
    reverts: Sequence[str] = (),
    faults: Sequence[str] | None = None,
    drivers: Sequence[str] = (),
) -> Overrides:
    """From flags, or from the arguments that stand for them."""

    def given(flag: str, texts: Sequence[str]) -> tuple[Value, ...]:
        return tuple(Value(text.strip(), f"--{flag}", 0) for text in texts)

    patches = [read_patch(name, is_fix=False) for name in drivers]
    patches += [read_patch(name) for name in fixes if not is_pull_request(name)]
    return Overrides(
        None if kubernetes is None else Value(kubernetes, "--kubernetes", 0),
        given("fix", [name for name in fixes if is_pull_request(name)]),
        given("revert", reverts),
        None if faults is None else given("faults", faults),
        tuple(dict.fromkeys(patches)),
    )
