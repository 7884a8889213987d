"""Shows a lesson, or a grade, in the terminal."""

import re
import sys
from collections.abc import Iterable

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Markdown
from rich.syntax import Syntax
from rich.text import Text

from volsim._learn.bench import Bench
from volsim._learn.excerpt import Written, excerpt
from volsim._learn.grading import Grade
from volsim._learn.lesson import Command, Lesson, Prose, Transcript
from volsim._text import printable
from volsim._views.terminal.printer import Printer

WIDEST_PROSE = 100
_GOOD = re.compile(r"(?<=: )(ok|fixes)$|^ +(works|went)  ")
_BAD = re.compile(r"(?<=: )(unsafe|stuck|leak|regresses)$|^ +(harms|came)  ")


class _Code(CodeBlock):
    """With no margin, so that YAML can be pasted from it."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Syntax(self.text.plain.rstrip(), self.lexer_name, theme="ansi_light", word_wrap=True)


class _Markdown(Markdown):
    elements = Markdown.elements | {"fence": _Code, "code_block": _Code}


class Presenter:
    """At a terminal it stops before each transcript, and after it."""

    def __init__(self, console: Console, bench: Bench) -> None:
        self._console, self._page, self._bench = console, Printer(console), bench
        self._pauses = bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()
        self._true = True

    def present(self, lesson: Lesson) -> bool:
        """Whether every command printed what the lesson says."""
        for part in lesson.parts:
            if isinstance(part, Prose):
                self._prose(part.markdown)
            else:
                self._transcript(part, is_last=part is lesson.parts[-1])
        return self._true

    def _prose(self, text: str) -> None:
        markdown = _Markdown(text, hyperlinks=False)
        for token in (each for top in markdown.parsed for each in (top, *(top.children or ()))):
            token.content = printable(token.content.expandtabs())
            if token.type == "code_inline" and not self._console.color_system:
                token.content = f"`{token.content}`"
        self._console.print(markdown, width=min(self._console.width, WIDEST_PROSE))
        self._console.print()

    def _transcript(self, transcript: Transcript, is_last: bool) -> None:
        asked = "Your prediction, then Enter: " if transcript.predicted else "Enter runs it. "
        prediction = self._ask(asked)
        for command in transcript.commands:
            self._command(command)
        self._console.print()
        if prediction and transcript.predicted:
            self._page.item("You predicted: ", prediction, "italic")
            self._console.print()
        if not is_last:
            self._ask("Enter goes on. ")

    def _command(self, command: Command) -> None:
        if command.prompt == "$":  # which may take seconds
            self._page.line(("$ ", "dim"), (command.text, "bold cyan"))
        output = self._bench.output(command)
        if command.prompt != "$":
            self._page.line((f"{output.prompt} ", "dim"), (command.text, "bold cyan"))
        shown = excerpt(command.written, output.text)
        for line in shown.lines:
            self._output(printable(line.expandtabs()).rstrip())
        if command.prompt not in (output.prompt, output.prompt.partition("] ")[2]):
            self._untrue(command, Written(command.line, command.prompt))
        if shown.missing:
            self._untrue(command, shown.missing)

    def _untrue(self, command: Command, missing: Written) -> None:
        self._true = False
        text = f"the lesson expects what was not printed: {missing.text.strip()}"
        self._page.line((f"{command.file}:{missing.line}: {text}", "bold yellow"))

    def _output(self, line: str) -> None:
        text = Text(line)
        text.highlight_regex(_GOOD, "bold green")
        text.highlight_regex(_BAD, "bold red")
        self._console.print(text, soft_wrap=True)

    def _ask(self, prompt: str) -> str:
        if not self._pauses:
            return ""
        self._console.print(Text(prompt, "dim"), end="")
        answer = sys.stdin.readline()
        self._pauses = bool(answer)  # Ctrl-D lets the rest run
        if not self._console.is_dumb_terminal:
            self._console.file.write(("\x1b[A" if answer else "") + "\r\x1b[K")
        return answer.strip()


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
    page.heading(("Start with `volsim learn 1`. Each ends in an exercise that volsim checks.", ""))
