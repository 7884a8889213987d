"""Shows a lesson, or a grade, in the terminal."""

import re
import sys
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Markdown
from rich.syntax import Syntax
from rich.text import Text

from volsim._learn.grading import Grade
from volsim._learn.lesson import Lesson
from volsim._learn.runner import Runner
from volsim._learn.tutor import Event, Pause, Tutor
from volsim._shell.interpreter import HERE_DOCUMENT
from volsim._text import printable
from volsim._views.terminal.printer import Printer

if TYPE_CHECKING:
    from volsim._shell.terminal import Keyboard

_GOOD = re.compile(r"(?<=: )(ok|fixes)$|^ +(works|went)  ")
_BAD = re.compile(r"(?<=: )(unsafe|stuck|leak|regresses)$|^ +(harms|came)  ")
_COLUMNS = re.compile(r"\S {2,}\S.* {2,}\S")  # a row of a table, which is never wrapped
_ASKS = {
    "predict": "Your prediction, then Enter. You may try commands first.",
    "goal": "Your turn. `hint` helps, `reset` starts again, and `answer` shows one way.",
    "look": "Try any command. Enter goes on.",
}


class _Code(CodeBlock):
    """A block of code with no margin, so that YAML can be pasted from it."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Syntax(self.text.plain.rstrip(), self.lexer_name, theme="ansi_light", word_wrap=True)


class _Markdown(Markdown):
    elements = Markdown.elements | {"fence": _Code, "code_block": _Code}


class Presenter:
    """At a terminal, it gives the student a prompt at each pause. In a pipe, it runs through."""

    def __init__(self, console: Console, lesson: Lesson, runner: Runner) -> None:
        self._console, self._page, self._lesson = console, Printer(console), lesson
        self._tutor = Tutor(lesson, runner, self._show)
        self._is_live = bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()
        self._width = min(console.width, lesson.columns)
        self._follows_prose = True

    def present(self) -> bool:
        """Goes through the lesson, and returns whether each command printed what it says."""
        tutor = self._tutor
        tutor.start()
        if self._is_live:
            self._converse()
        while tutor.pause.kind != "end":
            tutor.go_on()
        return tutor.is_true

    def _converse(self) -> None:
        """Takes the student's lines until the lesson ends, or until Ctrl-D lets the rest run."""
        from volsim._shell.terminal import Keyboard

        tutor = self._tutor
        keyboard = Keyboard(tutor.completions, erases=True)
        while tutor.pause.kind != "end":
            text = self._read(keyboard, tutor.pause)
            if text is None:
                return
            if text.strip() == "quit":
                raise KeyboardInterrupt
            tutor.enter(text)

    def _read(self, keyboard: "Keyboard", pause: Pause) -> str | None:
        if pause.kind == "command":
            ask = f"Type this, or press Enter: {printable(pause.commands[0].text)}"
        else:
            ask = _ASKS[pause.kind]
        line = keyboard.command(self._tutor.prompt, above=ask)
        if line is None or not (here := HERE_DOCUMENT.search(line)):
            return line
        lines = [line]
        while lines[-1].strip() != here[2] and (more := keyboard.more()) is not None:
            lines.append(more)
        return "\n".join(lines)

    def _show(self, event: Event) -> None:
        match event.kind:
            case "prose":
                self._prose(event.text)
            case "command":
                prompt = event.prompt
                if len(f"{prompt} {event.text}") > self._lesson.columns:
                    prompt = prompt.rpartition("] ")[2]  # without the time
                self._page.line((f"{prompt} ", "dim"), (event.text, "bold cyan"))
            case "output":
                for line in event.text.split("\n"):
                    self._output(printable(line.expandtabs()).rstrip())
            case "note":
                self._page.item("", event.text, "italic")
            case "error":
                self._page.item("Error: ", event.text, "red")
            case "right":
                self._page.line(("Right. ", "bold green"), (event.text, ""))
            case "picture" if self._is_live:
                self._page.item("", f"While the lesson runs, you can open file://{event.text}")
            case "untrue":
                self._page.line((event.text, "bold yellow"))
        self._follows_prose = event.kind == "prose"

    def _prose(self, text: str) -> None:
        markdown = _Markdown(text, hyperlinks=False)
        for token in (each for top in markdown.parsed for each in (top, *(top.children or ()))):
            if token.type == "image":
                file = self._lesson.folder / str(token.attrGet("src"))
                token.type, token.children = "text", None
                token.content = f"(Picture: {token.content}. Open {file})"
            token.content = printable(token.content.expandtabs())
            if token.type == "code_inline" and not self._console.color_system:
                token.content = f"`{token.content}`"
        if not self._follows_prose:
            self._console.print()
        self._console.print(markdown, width=self._width)
        self._console.print()

    def _output(self, line: str) -> None:
        width = self._console.width if self._console.is_terminal else self._lesson.columns
        rows = [line]
        if len(line) > width and not _COLUMNS.search(line):
            indent = " " * (len(line) - len(line.lstrip()) + 2)
            rows = textwrap.wrap(line, width, subsequent_indent=indent, break_on_hyphens=False)
        for row in rows:
            text = Text(row)
            text.highlight_regex(_GOOD, "bold green")
            text.highlight_regex(_BAD, "bold red")
            self._console.print(text, soft_wrap=True)


def print_grade(console: Console, grade: Grade, hint: str) -> None:
    page = Printer(console)
    page.line(("Right.", "bold green") if grade.right else ("Not yet.", "bold red"))
    page.item("", grade.summary)
    for line in grade.details:
        page.item("  ", line)
    if hint and not grade.right:
        page.item("Hint: ", hint)


def print_lessons(console: Console, rows: Iterable[tuple[int, str, str]]) -> None:
    page = Printer(console)
    for number, name, title in rows:
        page.line((f"{number}  {name:13}", "bold"), (title, ""))
    page.heading(
        ("Start with `volsim learn 0`. You type in each, and volsim checks the result.", "")
    )
