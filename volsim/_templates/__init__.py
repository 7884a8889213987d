"""The files that volsim writes for its users to go on with."""

from pathlib import Path
from string import Template


def filled(template: str, /, **fields: str) -> str:
    text = Path(__file__).with_name(f"{template}.txt").read_text(encoding="utf-8")
    return Template(text).substitute(fields)
