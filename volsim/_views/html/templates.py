"""Fills the templates in `assets`. What they are given is escaped, unless they say otherwise."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from volsim._text import printable

ASSETS = Path(__file__).with_name("assets")


def fill(template: str, /, **fields: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["printable"] = printable
    return environment.get_template(template).render(fields)


def joined(*names: str) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)
