"""The playground's side in Python. Each button runs the `volsim` command that it is named for."""

from collections.abc import Callable
from typing import Literal

import click
from attrs import asdict, frozen

from volsim._errors import InputError
from volsim._json import Json
from volsim._learn.runner import Runner
from volsim._shell.completion import completions
from volsim._shell.diagram import diagram_of
from volsim._shell.loop import greeting
from volsim._shell.shell import Shell
from volsim._site.prose import data_url

COLUMNS = 80
SCENARIO, FIX, FOUND = "scenario.yaml", "fix.py", "counterexample.json"


@frozen
class Inputs:
    """What the playground's editors and menus hold. An empty one is not given."""

    scenario: str
    fix: str = ""
    release: str = ""
    faults: str = ""
    runs: str = ""


def files_written(runner: Runner) -> list[Json]:
    """Returns an event for each new file: a picture to show, or something else to download."""
    return [
        {
            "kind": "picture" if path.suffix == ".svg" else "file",
            "text": path.name,
            "url": data_url(path.name, path.read_bytes()),
        }
        for path in runner.new_files()
    ]


class Playground:
    def __init__(self, volsim: click.Group, show: Callable[[Json], None]) -> None:
        self._runner, self._show = Runner(volsim, {}, COLUMNS), show
        self._shell: Shell | None = None

    def run(self, command: Literal["run", "explore", "check"], inputs: Json) -> Json:
        """Runs the command, and returns what it printed and the files that it wrote."""
        given = Inputs(**inputs)
        flags = self._put(given)
        if command != "run":
            flags += _flags(runs=given.runs, faults=given.faults)
        if command == "check":
            arguments = ["check", FIX, SCENARIO, *flags]
        else:
            arguments = [command, SCENARIO, *flags, *_flags(fix=given.fix and FIX)]
        saving = ["--save", FOUND] if command == "explore" else []
        output, messages = self._runner.run([*arguments, *saving, "--plot", "picture.svg"])
        # The page shows the files themselves, and so needs no word of them.
        of_files = ("Drew ", "Saved ", "Nothing to ")
        remarks = [line for line in messages.splitlines() if not line.startswith(of_files)]
        return {
            "command": " ".join(["volsim", *arguments]),
            "output": output,
            "remarks": remarks,
            "files": files_written(self._runner),
        }

    def page(self, inputs: Json, of_counterexample: bool) -> Json:
        """Returns the page of `--html`, for the typical run or for what the last search found."""
        given = Inputs(**inputs)
        flags = [*self._put(given), *_flags(fix=given.fix and FIX), "--html", "page.html"]
        self._runner.run([*(["replay", FOUND] if of_counterexample else ["run", SCENARIO]), *flags])
        return files_written(self._runner)[0]

    def new_fix(self, method: str, inputs: Json) -> str:
        """Returns what `volsim new fix` writes for that method, on the scenario's release."""
        from volsim._tools.new_fix import find_method, new_fix

        shell = self._runner.open_shell([SCENARIO, *self._put(Inputs(**inputs))])
        return new_fix(find_method(method), shell.run.scenario.release.name, [SCENARIO])

    def open_shell(self, inputs: Json) -> Json:
        given, self._shell = Inputs(**inputs), None
        sources = [SCENARIO] if given.scenario.strip() else []
        flags = [*self._put(given), *_flags(fix=given.fix and FIX)]
        self._shell = self._runner.open_shell([*sources, *flags])
        self._show({"kind": "note", "text": greeting(self._shell)})
        return self._view(self._shell)

    def enter(self, text: str) -> Json:
        if not (shell := self._shell):
            raise InputError("the shell is not open")
        self._show({"kind": "command", "text": text, "prompt": shell.prompt.rstrip()})
        lines, error = self._runner.execute(shell, text)
        shell.over = False
        if lines:
            self._show({"kind": "output", "text": "\n".join(lines)})
        if error:
            self._show({"kind": "error", "text": error})
        for event in files_written(self._runner):
            self._show(event)
        return self._view(shell)

    def completions(self, text: str) -> list[str]:
        return completions(self._shell, text) if self._shell else []

    def _put(self, given: Inputs) -> list[str]:
        """Writes the editors' texts to files, and returns the flag for the release."""
        texts = {SCENARIO: given.scenario, FIX: given.fix}
        self._runner.put({name: text.encode(errors="replace") for name, text in texts.items()})
        return _flags(kubernetes=given.release)

    @staticmethod
    def _view(shell: Shell) -> Json:
        return {"prompt": shell.prompt, "diagram": asdict(diagram_of(shell.session))}


def _flags(**values: str) -> list[str]:
    return [f"--{name}={value}" for name, value in values.items() if value]
