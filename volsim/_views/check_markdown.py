"""The outcome of a check as Markdown for a pull request: one screen, and the rest folded."""

import re
from collections.abc import Iterator
from html import escape

from volsim._output import yaml_text
from volsim._sim.result import Result
from volsim._sim.runs import recorded
from volsim._text import printable
from volsim._tools.check.check import Check
from volsim._tools.check.comparison import Evidence
from volsim._views.sequence import mermaid
from volsim._views.story import story
from volsim._views.terminal import check_report
from volsim._views.terminal.search_report import NO_PROOF, count, unreached
from volsim._views.timeline import clock_time

WIDTH = 100  # of a timeline, in characters
MOST_ROWS = 8


def markdown(check: Check) -> str:
    name, runs = _plain(check.fix.name), count(check.tally.runs, "run")
    blocks = [
        f"### volsim: {name} on Kubernetes {check.release}: **{check.outcome}**",
        _plain(check_report.description_of(check)),
        f"**Why:** {_plain(check_report.why_of(check))}.",
    ]
    if check.is_superficial:
        blocks.append(check_report.SUPERFICIAL)
    if check.unexecuted:
        numbers = ", ".join(map(str, check.unexecuted))
        blocks.append(f"**Lines of the fix that no run reached:** {numbers}.")
    blocks += _table(check)
    blocks.append(f"{runs} with the fix, with seed {check.seed}. {NO_PROOF}")
    return "\n\n".join([*blocks, *_details(check)]) + "\n"


def _table(check: Check) -> Iterator[str]:
    cells = [
        (fate, each.verdict, each.signature, check_report.where_shown(each))
        for fate, each in check_report.groups(check)
    ]
    cells[len(check.came) : len(check.came)] = [
        (each.kind, "", str(each), f"in {each.after.scenario.name}")
        for each in check.worse.values()
    ]
    rows = [f"| {' | '.join(map(_plain, each))} |" for each in cells]
    head = ["| | verdict | what | where |", "| --- | --- | --- | --- |"]
    if rows:
        yield "\n".join(head + rows[:MOST_ROWS])
    if others := rows[MOST_ROWS:]:
        yield _folded(f"{len(others)} more", "\n".join(head + others))


def _details(check: Check) -> Iterator[str]:
    if example := check.example:
        diagram = mermaid(recorded(example.shown), example.signature)
        side = "with" if example.shown is example.after else "without"
        yield _folded(f"Sequence diagram, {side} the fix", _code(diagram, "mermaid"))
    for fate, each in check_report.groups(check):
        if fate != "went":
            title = f"{fate.capitalize()}: {each.signature}"
            yield _folded(title, _story(each), _scenario(each.shown))
    for worse in check.worse.values():
        steps = enumerate(check_report.steps_of(worse), 1)
        told = "\n".join(f"{number}. {_plain(text)}" for number, text in steps)
        yield _folded(f"{worse.kind.capitalize()}: {worse.what}", told, _scenario(worse.after))
    if example:
        for side, result, rows in check_report.compared_strips(example, WIDTH):
            yield _folded(f"{side}: {result.verdict}", _code("\n".join(row.plain for row in rows)))
    if lines := check_report.unexecuted_lines(check):
        yield _folded("Lines that no run reached", _code("\n".join(lines)))
    searched = "\n".join(f"- {_plain(line)}" for line in check_report.what_was_searched(check))
    never = _code("\n".join(unreached(check.tally)) or "none")
    yield _folded("What was searched", searched, "Transitions never reached:", never)


def _story(evidence: Evidence) -> str:
    shown = recorded(evidence.shown)
    lines = enumerate(story(shown, evidence.signature), 1)
    steps = [f"{number}. At {clock_time(time)}, {_plain(text)}" for number, (time, text) in lines]
    causes = shown.finding(evidence.signature).sentences()[1:]
    return "\n".join(steps + [f"   - because {_plain(each)}" for each in causes])


def _scenario(result: Result) -> str:
    return _code(yaml_text(result.scenario.documents, flow_style=None, width=80).strip(), "yaml")


def _plain(text: str) -> str:
    """Escapes the text, so that no name becomes markup, a link or a mention."""
    return re.sub(r"([\\`*_\[\]<>|~&@#!$]|:(?=//))", r"\\\1", printable(text).replace("\n", " "))


def _code(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def _folded(summary: str, *blocks: str) -> str:
    return "\n\n".join([f"<details><summary>{escape(summary)}</summary>", *blocks, "</details>"])
