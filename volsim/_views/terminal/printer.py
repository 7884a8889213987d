"""Prints lines to the terminal. Nothing in a user's text acts as markup or a control code."""

import textwrap

from rich.console import Console
from rich.text import Text

from volsim._text import printable

_STYLES = {
    **dict.fromkeys(("ok", "fixes"), "bold green"),
    **dict.fromkeys(("undecided", "slow", "does-not-fix"), "bold yellow"),
}


class Printer:
    def __init__(self, console: Console, verbose: bool = False) -> None:
        self.console, self.verbose = console, verbose

    def line(self, *parts: tuple[str, str]) -> None:
        """Prints one line, whose parts are each a text and its style."""
        text = Text.assemble(*((printable(text), style) for text, style in parts))
        self.console.print(text, soft_wrap=True)

    def heading(self, *parts: tuple[str, str]) -> None:
        self.console.print()
        self.line(*parts)

    def item(self, bullet: str, text: str, style: str = "") -> None:
        """Prints a text after a bullet. It is wrapped on a terminal, and left whole in a pipe."""
        lines = printable(text).strip().split("\n")
        if self.console.is_terminal:
            width = max(20, self.console.width - len(bullet))
            lines = [
                row for line in lines for row in textwrap.wrap(line, width, break_on_hyphens=False)
            ]
        for index, line in enumerate(lines):
            self.line((" " * len(bullet) if index else bullet, "dim"), (line, style))


def styled(verdict: str) -> tuple[str, str]:
    return verdict, _STYLES.get(verdict, "bold red")
