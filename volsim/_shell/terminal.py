"""The prompt on a terminal."""

from collections.abc import Iterator

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.shortcuts import CompleteStyle

from volsim._shell.completion import completions
from volsim._shell.interpreter import interpret
from volsim._shell.shell import Shell


class _Completer(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        typed = len(text.rpartition("|")[2].rpartition(" ")[2])
        for word in completions(self._shell, text):
            yield Completion(word + (" " if not word.endswith("/") else ""), -typed, display=word)


def at_terminal(shell: Shell) -> None:
    """Reads commands from the keyboard. No history is saved, as a line may hold a Secret."""
    session = PromptSession[str](
        completer=_Completer(shell),
        complete_style=CompleteStyle.READLINE_LIKE,
        complete_while_typing=False,
    )
    continuation = PromptSession[str]("> ")
    pasted: list[str] = []  # a paste of several lines comes as one answer

    def next_line(ask: PromptSession[str], prompt: str) -> str | None:
        try:
            pasted.extend([] if pasted else ask.prompt(prompt).split("\n"))
        except EOFError:
            return None
        return pasted.pop(0)

    while not shell.over:
        line = None
        try:
            if (line := next_line(session, shell.prompt)) is None:
                return
            interpret(shell, line, lambda: next_line(continuation, "> "))
        except KeyboardInterrupt:
            pasted.clear()
            if line:
                click.echo("Interrupted.")
