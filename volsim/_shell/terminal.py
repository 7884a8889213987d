"""The prompt on a terminal."""

from collections.abc import Callable, Iterator
from functools import partial

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import AnyFormattedText, FormattedText
from prompt_toolkit.shortcuts import CompleteStyle

from volsim._shell.completion import completions, last_word
from volsim._shell.interpreter import interpret
from volsim._shell.shell import Shell


class _Completer(Completer):
    def __init__(self, complete: Callable[[str], list[str]]) -> None:
        self._complete = complete

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        typed = len(last_word(text))
        for word in self._complete(text):
            yield Completion(
                word if word.endswith(("/", "=")) else f"{word} ", -typed, display=word
            )


class Keyboard:
    """Reads lines, with completion. No history is saved, as a line may hold a Secret's value."""

    def __init__(self, complete: Callable[[str], list[str]], erases: bool = False) -> None:
        """With `erases`, each line is taken off the screen once it has been entered."""
        self._commands = PromptSession[str](
            completer=_Completer(complete),
            complete_style=CompleteStyle.READLINE_LIKE,
            complete_while_typing=False,
            erase_when_done=erases,
        )
        self._continuation = PromptSession[str](erase_when_done=erases)
        self._pasted: list[str] = []  # a paste of several lines comes as one answer

    def command(self, prompt: str, above: str = "") -> str | None:
        """Reads a command, with a line of advice above the prompt. Returns None for Ctrl-D."""
        advice = [("italic ansiyellow", f"{above}\n")] if above else []
        return self._read(self._commands, FormattedText([*advice, ("", prompt)]))

    def more(self) -> str | None:
        """Reads a line of a here-document."""
        return self._read(self._continuation, "> ")

    def drop_paste(self) -> None:
        self._pasted.clear()

    def _read(self, session: PromptSession[str], prompt: AnyFormattedText) -> str | None:
        try:
            self._pasted = self._pasted or session.prompt(prompt).split("\n")
        except EOFError:
            return None
        return self._pasted.pop(0)


def at_terminal(shell: Shell) -> None:
    """Runs commands from the keyboard until the shell ends."""
    keyboard = Keyboard(partial(completions, shell))
    while not shell.over:
        line = None
        try:
            if (line := keyboard.command(shell.prompt)) is None:
                return
            interpret(shell, line, keyboard.more)
        except KeyboardInterrupt:
            keyboard.drop_paste()
            if line:
                click.echo("Interrupted.")
