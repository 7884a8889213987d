"""The workshop and the playground as a static site."""

import shlex
from pathlib import Path

import click

from volsim._cli.showing import tell


@click.command("site")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--lesson",
    "lessons",
    multiple=True,
    metavar="FOLDER",
    help="Add a lesson of your own, after the shipped ones.",
)
@click.option(
    "--pyodide",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Take Pyodide from this copy of its npm package.  [default: npm fetches it, once]",
)
@click.pass_context
def site_command(
    context: click.Context, folder: Path, lessons: tuple[str, ...], pyodide: Path | None
) -> None:
    """Write the lessons and a playground as a static site, which runs volsim in the browser.

    FOLDER is new, empty, or holds a site that this command wrote. Any static host can serve it.

    \b
    volsim site public --lesson my-lesson
    """
    from volsim._site.build import write_site

    volsim = context.find_root().command
    assert isinstance(volsim, click.Group)
    size = write_site(folder, lessons, pyodide, volsim, tell)
    serve = f"python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(folder))}"
    tell(f"Wrote {folder} ({size / 1e6:.1f} MB). To try it: {serve}")


COMMANDS = (site_command,)
