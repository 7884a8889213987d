"""Lines for the terminal. Users' text is only ever printed as text."""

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
        """Each part is a text and its style."""
        text = Text.assemble(*((printable(text), style) for text, style in parts))
        self.console.print(text, soft_wrap=True)

    def heading(self, *parts: tuple[str, str]) -> None:
        self.console.print()
        self.line(*parts)

    def item(self, bullet: str, text: str, style: str = "") -> None:
        """On a terminal, it wraps under its start. In a pipe it stays whole, for grep."""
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
