"""The lessons."""

import shlex
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from volsim._cli.showing import console, tell
from volsim._errors import InputError
from volsim._text import printable

if TYPE_CHECKING:
    from volsim._learn.exercise import Exercise
    from volsim._learn.lesson import Lesson


@click.command("learn")
@click.argument("name", required=False, metavar="[LESSON]")
@click.option("--start", is_flag=True, help="Write the exercise's files to a new folder here.")
@click.option(
    "--check",
    "answer",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Check this answer to the exercise.",
)
@click.pass_context
def learn_command(
    context: click.Context, name: str | None, start: bool, answer: Path | None
) -> None:
    """List the lessons, run one, or start or check its exercise.

    LESSON is a number, a name, or the folder of a lesson of your own. At a terminal, each pause is
    a live shell. In a pipe, the lesson runs straight through.
    """
    from volsim._learn import folders
    from volsim._learn.exercise import write_start
    from volsim._learn.lesson import read_lesson
    from volsim._learn.presenter import print_lessons

    if start and answer:
        raise InputError("give either --start or --check")
    if name is None:
        if start or answer:
            raise InputError("say which lesson, as in `volsim learn 1 --start`")
        shipped = folders.shipped().items()
        rows = [(number, folders.short_name(f), read_lesson(f).title) for number, f in shipped]
        print_lessons(console(), rows)
        return
    lesson = read_lesson(folders.find(name))
    again, own = f"volsim learn {shlex.quote(name)}", f"my-{folders.short_name(lesson.folder)}"
    file = f"{own}/{lesson.exercise.answer_file}" if lesson.exercise else ""
    checking = f"{again} --check {shlex.quote(file)}"
    if not (start or answer):
        is_true = _present(lesson, context)
        if lesson.exercise:
            click.echo(printable(f"Start: {again} --start\nCheck: {checking}"))
        else:
            _name_the_next(lesson.folder)
        sys.exit(0 if is_true else 1)
    if not lesson.exercise:
        raise InputError(f"{name}: this lesson has no exercise")
    if answer:
        sys.exit(0 if _check(lesson.exercise, answer) else 1)
    write_start(lesson.exercise, Path(own))
    tell(f"Wrote {own}/. Edit {file}, then: {checking}")


def _present(lesson: "Lesson", context: click.Context) -> bool:
    from volsim._learn.folders import data_files
    from volsim._learn.presenter import Presenter
    from volsim._learn.runner import Runner

    volsim = context.find_root().command
    assert isinstance(volsim, click.Group)
    with closing(Runner(volsim, data_files(lesson.folder), lesson.columns)) as runner:
        return Presenter(console(), lesson, runner).present()


def _check(exercise: "Exercise", answer: Path) -> bool:
    from volsim._learn.grading import grade
    from volsim._learn.presenter import print_grade

    given = grade(exercise, answer)
    print_grade(console(), given, exercise.hint)
    if given.right:
        _name_the_next(exercise.scenario.parent)
    return given.right


def _name_the_next(folder: Path) -> None:
    from volsim._learn.folders import shipped

    lessons = shipped()
    for number in lessons:
        if lessons.get(number - 1) == folder:
            click.echo(f"Next: volsim learn {number}")


COMMANDS = (learn_command,)
