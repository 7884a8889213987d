"""Writes a sequence diagram as Mermaid text, which GitHub draws in Markdown."""

import re
from textwrap import wrap

from volsim._text import printable
from volsim._views.diagram.parts import BarKind, Diagram, Kind, Participant, Row, exact_time

_ARROWS = {Kind.CALL: "->>", Kind.REPLY: "-->>", Kind.ERROR: "--x"}
_LEADS = {Kind.STEP: "step: "}
_SETTINGS = '%%{init: {"sequence": {"actorMargin": 10, "width": 110, "mirrorActors": false}}}%%'
_DELAY_TINT = "rgba(0, 158, 115, 0.18)"
_UNSAFE = re.compile(r"[^A-Za-z0-9 .,:()/'=_-]|:(?! |$)")
_LINE, _WIDE_LINE = 32, 80  # characters


def mermaid_of(diagram: Diagram) -> str:
    """Returns the Mermaid text, in which all that happens during a delay has a tinted ground."""
    ids = {each: f"p{number}" for number, each in enumerate(diagram.participants, 1)}
    lines = ["sequenceDiagram", _SETTINGS]
    lines += [f"participant {id} as {_text(str(each), 16)}" for each, id in ids.items()]
    delays = [bar for bar in diagram.bars if bar.kind is BarKind.DELAY]
    is_tinted = False
    for row in diagram.rows:
        is_delayed = any(
            bar.first.position <= row.position <= (bar.end or row.position) for bar in delays
        )
        if is_delayed != is_tinted:
            lines.append(f"rect {_DELAY_TINT}" if is_delayed else "end")
            is_tinted = is_delayed
        lines.append(_line(row, ids))
    if is_tinted:
        lines.append("end")
    if diagram.left_out:
        lines.append(_across(f"{diagram.left_out:,} other events are not shown", ids))
    return "\n  ".join(lines) + "\n"


def _line(row: Row, ids: dict[Participant, str]) -> str:
    time = "" if row.kind is Kind.FINDING else f"{exact_time(row.position.time)} "
    text = time + _LEADS.get(row.kind, "") + row.text
    if row.source and row.target:
        return f"{ids[row.source]}{_ARROWS[row.kind]}{ids[row.target]}: {_text(text, _LINE)}"
    if row.source and (row.kind is not Kind.DELAY or not row.partner):
        return f"Note over {ids[row.source]}: {_text(text, _LINE)}"
    return _across(text, ids)


def _across(text: str, ids: dict[Participant, str]) -> str:
    names = list(ids.values())
    ends = ",".join(dict.fromkeys((names[0], names[-1])))
    return f"Note over {ends}: {_text(text, min(_WIDE_LINE, _LINE * len(names) * 2 // 3))}"


def _text(text: str, width: int) -> str:
    """Wraps a text, and writes each character that could be syntax or markup as an entity."""
    lines = wrap(printable(text), width, break_on_hyphens=False)
    return "<br/>".join(_UNSAFE.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
