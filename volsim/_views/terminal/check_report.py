"""The outcome of a check: for the terminal, as JSON, and as Markdown for a pull request."""

import re
from collections.abc import Iterator
from typing import Any

from rich.console import Console

from volsim._output import yaml_text
from volsim._scenario.fix_files import summary_of
from volsim._search.counterexample import counterexample_json
from volsim._sim.result import Result
from volsim._sim.runs import recorded
from volsim._text import printable
from volsim._tools.check.check import Check
from volsim._tools.check.comparison import Evidence
from volsim._views.story import count_departures, story
from volsim._views.terminal.printer import Printer, styled
from volsim._views.terminal.run_report import print_links, print_story, print_strip
from volsim._views.terminal.search_report import (
    NO_PROOF,
    count,
    coverage_json,
    covered,
    print_unreached,
    unreached,
)
from volsim._views.terminal.strip import strip
from volsim._views.timeline import clock_time, timeline
from volsim_models.core.releases import BY_PR

FORMAT = 1
MOST_ELSEWHERE = 4
MARKDOWN_WIDTH = 100


def groups(check: Check) -> Iterator[tuple[str, Evidence]]:
    for fate, group in ("came", check.came), ("stayed", check.stayed), ("went", check.went):
        yield from ((fate, each) for each in group.values())


def check_json(check: Check) -> dict[str, Any]:
    regressions = check.regressions
    return {
        "format": FORMAT,
        "fix": check.fix.name,
        "kubernetes": check.release,
        "scenarios": [each.name for each in check.scenarios],
        "outcome": check.outcome,
        "why": _why(check),
        **{fate: list(getattr(check, fate)) for fate in ("went", "stayed", "came")},
        "elsewhere": check.elsewhere,
        "counterexamples": {
            each.signature: _example_json(each) for fate, each in groups(check) if fate != "went"
        },
        "search": coverage_json(check.tally)
        | {
            "runsWithoutFix": sum(old.runs for old, _ in check.searches) + regressions.paired,
            "runsThatCalledFix": check.tally.calls[check.fix.name] if check.fix.patch else None,
            "workloads": regressions.workloads,
            "experiments": regressions.experiments,
            "seconds": round(check.seconds, 2),
            "seed": check.seed,
            "interrupted": check.interrupted,
        },
    }


def _example_json(evidence: Evidence) -> dict[str, Any]:
    shown = recorded(evidence.shown)
    lines, chain = story(shown, evidence.signature), shown.finding(evidence.signature).sentences()
    return counterexample_json(evidence.shown) | {
        "story": [line.text for line in lines],
        "cause": chain,
    }


def _why(check: Check) -> str:
    left = [each for each in check.goals if each in check.stayed]
    reasons = [f"{', '.join(check.came)} came with it"] if check.came else []
    reasons += check.doubts[: len(check.doubts) if check.goals or not check.came else 0]
    if left:
        reasons.append(f"{', '.join(left)} stayed")
    return "; ".join(reasons) or f"{', '.join(check.goals)} went, and nothing came"


def _what(check: Check) -> str:
    if not (patch := check.fix.patch):
        return f"Upstream PR {check.fix.pr}: {BY_PR[check.fix.pr].summary}."
    return f"{summary_of(patch)} It overrides {', '.join(patch.overrides)}.".strip()


def _searched(check: Check) -> Iterator[str]:
    tally, found = check.tally, check.regressions
    for _, after in check.searches:
        yield f"{after.scenario.name}: {count(after.runs, 'run')} with the fix, as many without."
    if found.tally.runs:
        cases = count(found.workloads, "generated workload"), count(found.experiments, "experiment")
        yield (
            f"Regressions: {count(found.tally.runs, 'run')} of {' and '.join(cases)}. The "
            f"{found.paired:,} that used the fix and had a finding were also made without it."
            + (" It stopped early, so more may have come." if found.cut_short else "")
        )
    if check.fix.patch:
        yield f"The fix ran in {tally.calls[check.fix.name]:,} of {count(tally.runs, 'run')}."
    yield f"With the fix, the runs reached {covered(tally)}. {NO_PROOF}"
    if names := sorted(check.elsewhere, key=lambda each: each not in check.went):
        more = f" and {len(names) - MOST_ELSEWHERE} more" if len(names) > MOST_ELSEWHERE else ""
        listed = ", ".join(names[:MOST_ELSEWHERE]) + more
        yield f"With the fix and without, other workloads show {listed}."


def _sides(evidence: Evidence) -> list[tuple[str, Result]]:
    return [
        ("Without the fix", recorded(evidence.before)),
        ("With the fix", recorded(evidence.after)),
    ]


def _where(evidence: Evidence) -> str:
    return f"in {evidence.shown.scenario.name}, with {count_departures(evidence.shown)}"


def print_check(console: Console, check: Check, verbose: bool = False) -> None:
    printer = Printer(console, verbose)
    printer.line(
        (f"{check.fix.name} on Kubernetes {check.release}: ", "bold"), styled(check.outcome)
    )
    printer.item("", _what(check))
    printer.item("Why: ", f"{_why(check)}.")
    if any(groups(check)):
        console.print()
    for fate, each in groups(check):
        style = {"went": "green", "stayed": "yellow", "came": "bold red"}[fate]
        printer.line((f"  {fate:8}", style), (f"{each.verdict:10}{each.signature}", ""))
    for fate, each in groups(check):
        if fate != "went":
            printer.heading(
                (f"{fate.capitalize()}: {each.signature}", "bold"), (f", {_where(each)}", "")
            )
            print_story(printer, shown := recorded(each.shown), each.signature)
            print_links(printer, shown.finding(each.signature), "     ")
    for side, result in _sides(check.telling) if check.telling else ():
        printer.heading((f"{side}, {result.scenario.name}: ", "bold"), styled(result.verdict))
        print_strip(console, result)
    printer.heading((f"Searched with seed {check.seed}:", "bold"))
    for line in _searched(check):
        printer.item("  - ", line)
    print_unreached(printer, check.tally)


def markdown(check: Check) -> str:
    title = (
        f"### volsim: {_plain(check.fix.name)} on Kubernetes {check.release}: **{check.outcome}**"
    )
    blocks = [title, _plain(_what(check)), f"**Why:** {_plain(_why(check))}."]
    if rows := [
        f"| {fate} | {e.verdict} | {_plain(e.signature)} | {_plain(_where(e))} |"
        for fate, e in groups(check)
    ]:
        blocks.append(
            "\n".join(["| | verdict | signature | where |", "| --- | --- | --- | --- |", *rows])
        )
    for fate, each in groups(check):
        if fate != "went":
            blocks += [f"#### {fate.capitalize()}: {_plain(each.signature)}", *_example(each)]
    for side, result in _sides(check.telling) if check.telling else ():
        rows = [row.plain for row in strip(timeline(result), MARKDOWN_WIDTH)]
        blocks.append(_folded(f"{side}: {result.verdict}", "\n".join(rows)))
    blocks += [
        f"**Searched** with seed {check.seed}:",
        "\n".join(f"- {_plain(line)}" for line in _searched(check)),
    ]
    blocks.append(_folded("Transitions never reached", "\n".join(unreached(check.tally)) or "none"))
    return "\n\n".join(blocks) + "\n"


def _example(evidence: Evidence) -> Iterator[str]:
    shown = recorded(evidence.shown)
    lines = enumerate(story(shown, evidence.signature), 1)
    because = [
        f"   - because {_plain(c)}" for c in shown.finding(evidence.signature).sentences()[1:]
    ]
    yield "\n".join(
        [*(f"{n}. At {clock_time(t)}, {_plain(text)}" for n, (t, text) in lines), *because]
    )
    text = yaml_text(shown.scenario.documents, flow_style=None, width=80)
    yield _folded("The scenario", text.strip(), "yaml")


def _plain(text: str) -> str:
    """So that no name becomes markup, a link or a mention."""
    return re.sub(r"([\\`*_\[\]<>|~&@#!$]|:(?=//))", r"\\\1", printable(text).replace("\n", " "))


def _folded(summary: str, text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", text))])
    code = f"{fence}{language}\n{printable(text)}\n{fence}"
    return f"<details><summary>{summary}</summary>\n\n{code}\n\n</details>"
