"""The commands that write a working start. None overwrites anything."""

import os
from pathlib import Path

import click

from volsim._cli.showing import console, tell
from volsim._errors import InputError
from volsim._output import check_writable, write_whole
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import read_name
from volsim._scenario.reading.versions import read_version
from volsim._scenario.scenario import load
from volsim._templates import filled
from volsim_models.core import releases

_release_option = click.option("--kubernetes", metavar="RELEASE", help="Write it for this release.")


@click.group()
def new() -> None:
    """Write the start of a fix, a driver or an experiment."""


@new.command()
@click.argument("method", required=False)
@click.argument("scenarios", nargs=-1, metavar="[SCENARIO]...")
@_release_option
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write it here."
)
def fix(
    method: str | None, scenarios: tuple[str, ...], kubernetes: str | None, output: Path | None
) -> None:
    """Write a fix that overrides METHOD, and changes nothing yet.

    METHOD is a Go function's name or the model's for it; without one, they are listed. The fix is
    meant to cure each SCENARIO, and is written for the release of the first.
    """
    from volsim._tools.new_fix import find_method, new_fix
    from volsim._views.terminal.listing import print_methods

    if not method:
        print_methods(console())
        return
    found, releases_used = find_method(method), [load([each]).release.name for each in scenarios]
    path = output or Path(f"{found.name.replace('_', '-')}.py")
    if path.suffix != ".py":
        raise InputError(f"{path}: a fix's name must end in .py")
    named = [
        os.path.relpath(each, path.parent) if Path(each).exists() else each for each in scenarios
    ]
    _check_new(path)
    write_whole(
        path,
        new_fix(found, _release(kubernetes or next(iter(releases_used), None)), named).encode(),
    )
    tell(f"Wrote {path}. Edit it, then: volsim check {path}{'' if scenarios else ' SCENARIO'}")


@new.command()
@click.argument("name", default="my-driver")
@_release_option
def driver(name: str, kubernetes: str | None) -> None:
    """Write a folder NAME with a CSI driver of that name, and a scenario that uses it."""
    fields = {"name": _name(name), "driver": name, "release": _release(kubernetes)}
    _write_folder(name, {each: filled(each, **fields) for each in ("driver.py", "scenario.yaml")})
    tell(f"Wrote {name}/. Try: volsim explore {name} --driver {name}/driver.py")


@new.command()
@click.argument("name", default="my-experiment")
@_release_option
def experiment(name: str, kubernetes: str | None) -> None:
    """Write a folder NAME with a scenario and a README."""
    fields = {"name": _name(name), "driver": "disk.example.com", "release": _release(kubernetes)}
    _write_folder(name, {each: filled(each, **fields) for each in ("scenario.yaml", "README.md")})
    tell(f"Wrote {name}/. Try: volsim explore {name}")


def _name(name: str) -> str:
    return read_name(Value(name, "NAME", 0))


def _release(text: str | None) -> str:
    return releases.release(*read_version(Value(text, "--kubernetes", 0))).name


def _check_new(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path}: this exists already, and is left as it is")
    check_writable(path, ())


def _write_folder(name: str, files: dict[str, str]) -> None:
    _check_new(folder := Path(name))
    folder.mkdir()
    for each, text in files.items():
        write_whole(folder / each, text.encode())


COMMANDS = (new,)
