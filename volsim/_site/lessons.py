"""One lesson's side in Python: the tutor's events for the page, and the exercise."""

from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import click
from attrs import asdict

from volsim._json import Json
from volsim._learn.exercise import Exercise, starting_text
from volsim._learn.folders import data_files
from volsim._learn.grading import grade
from volsim._learn.lesson import read_lesson
from volsim._learn.runner import Runner
from volsim._learn.tutor import Event, Tutor
from volsim._shell.diagram import diagram_of
from volsim._site.playground import files_written
from volsim._site.prose import data_url, elements_of, picture_files


class OpenLesson:
    def __init__(
        self,
        folder: Path,
        volsim: click.Group,
        show: Callable[[Json], None],
        was_stopped: Callable[[], bool],
    ) -> None:
        self._lesson, self._show, self._was_stopped = read_lesson(folder), show, was_stopped
        self._pictures = picture_files(folder)
        self._runner = Runner(volsim, data_files(folder), self._lesson.columns)
        # An answer may have the name of one of the lesson's scenarios, so it is kept apart.
        self._answers = Runner(volsim, data_files(folder), self._lesson.columns)
        self._tutor = Tutor(self._lesson, self._runner, self._pass_on, was_stopped)

    def close(self) -> None:
        self._runner.close()
        self._answers.close()

    def start(self, position: int | None) -> Json:
        """Starts at the top, or goes back to where the student was before a reload."""
        if position is None:
            self._tutor.start()
        else:
            self._tutor.resume(position)
        return self._view()

    def enter(self, text: str) -> Json:
        self._tutor.enter(text)
        return self._view()

    def finish(self) -> Json:
        """Runs the rest of the lesson's commands."""
        while self._tutor.pause.kind != "end" and not self._was_stopped():
            self._tutor.go_on()
        return self._view()

    def completions(self, text: str) -> list[str]:
        return self._tutor.completions(text)

    def run_answer(self, text: str) -> Json:
        """Returns what `volsim run` prints for the answer."""
        exercise = self._put_answer(text)
        fix = ["--fix", exercise.answer_file] if exercise.fix else []
        arguments = ["run", exercise.scenario.name, *fix]
        output = self._answers.run([*arguments, "--plot", "picture.svg"]).output
        command = " ".join(["volsim", *arguments])
        files = files_written(self._answers)
        return {"command": command, "output": output, "remarks": [], "files": files}

    def check_answer(self, text: str) -> Json:
        exercise = self._put_answer(text)
        with chdir(self._answers.folder):
            given = grade(exercise, Path(exercise.answer_file))
        return given._asdict() | {"hint": exercise.hint}

    def _put_answer(self, text: str) -> Exercise:
        exercise = self._lesson.exercise
        assert exercise
        self._answers.put({exercise.answer_file: text.encode(errors="replace")})
        return exercise

    def _pass_on(self, event: Event) -> None:
        if event.kind == "prose":
            self._show({"kind": "prose", "elements": elements_of(event.text, self._pictures)})
        elif event.kind == "picture":
            path = Path(event.text)
            url = data_url(path.name, path.read_bytes())
            self._show({"kind": "picture", "text": path.name, "url": url})
        else:
            self._show(event._asdict())

    def _view(self) -> Json:
        tutor, exercise = self._tutor, self._lesson.exercise
        pause = tutor.pause
        view = {
            "prompt": tutor.prompt,
            "diagram": asdict(diagram_of(tutor.shell.session)) if tutor.shell else None,
            "pause": pause.kind,
            "command": pause.commands[0].text if pause.kind == "command" else "",
            "position": tutor.position,
            "shareDone": tutor.share_done,
        }
        if exercise and pause.kind == "end":
            view["exercise"] = {"file": exercise.answer_file, "text": starting_text(exercise)}
        return view
