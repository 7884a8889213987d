"""The outcome of a check: for the terminal and as JSON."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve
from rich.console import Console
from rich.text import Text

from volsim._scenario.fix_files import summary_of
from volsim._scenario.steps.control import NoteStep
from volsim._search.counterexample import counterexample_json
from volsim._sim.result import Result
from volsim._sim.runs import recorded
from volsim._tools.check.check import Check
from volsim._tools.check.comparison import Difference, Evidence
from volsim._views.story import Line, count_departures, story
from volsim._views.terminal.printer import Printer, styled
from volsim._views.terminal.run_report import print_links, print_story
from volsim._views.terminal.search_report import (
    NO_PROOF,
    count,
    coverage_json,
    covered,
    print_unreached,
)
from volsim._views.terminal.strip import strips
from volsim._views.timeline import clock_time, timelines
from volsim_models.core.records import Event
from volsim_models.core.releases import BY_PR

FORMAT = 1
MOST_ELSEWHERE = 4
MOST_UNEXECUTED = 8  # lines that are quoted
SUPERFICIAL = "The check ended before its sweep for regressions did; give it more runs or seconds."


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
        "why": why_of(check),
        **{fate: list(getattr(check, fate)) for fate in ("went", "stayed", "came")},
        **{kind: check.differences(kind) for kind in ("slower", "broken")},
        "unexecuted": check.unexecuted,
        "renamed": check.renamed,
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


def why_of(check: Check) -> str:
    reasons = [f"{', '.join(check.came)} came with it"] if check.came else []
    reasons += check.worse
    if check.goals or not reasons:
        reasons += check.doubts
    if check.outcome == "does-not-fix" and not check.goals:
        reasons.append("no regression was found")
    if left := [each for each in check.goals if each in check.stayed]:
        reasons.append(f"{', '.join(left)} stayed")
    why = "; ".join(reasons) or f"{', '.join(check.goals)} went, and nothing came"
    if check.outcome == "inconclusive" and not check.interrupted:
        return f"part of the fix never ran; {why}"
    return why


def unexecuted_lines(check: Check) -> list[str]:
    """Quotes the first lines of the fix that no run reached, each after its number."""
    numbers, source = check.unexecuted, check.fix.patch.source if check.fix.patch else ""
    lines = source.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    quoted = [f"{each}: {lines[each - 1].strip()}" for each in numbers[:MOST_UNEXECUTED]]
    if others := numbers[MOST_UNEXECUTED:]:
        quoted.append(f"and {', '.join(map(str, others))}")
    return quoted


def steps_of(difference: Difference) -> list[str]:
    """Tells the run with the fix, up to where it breaks a guarantee if it does."""
    result, assertion = recorded(difference.after), difference.assertion
    end = result.ended if difference.broken_at is None else difference.broken_at
    steps = result.steps[: difference.after.steps.index(assertion)] if assertion else result.steps
    acts = [each for each in steps if each.time <= end and not isinstance(each.step, NoteStep)]
    lines = story(evolve(result, steps=acts, findings=[]))
    lines += _first_new_warning(difference.before, result)
    lines = sorted((each for each in lines if each.time <= end), key=lambda each: each.time)
    if difference.broken_at is not None:
        last = f"this is false: {assertion.step}" if assertion else difference.details
        lines.append(Line(end, last))
    return [f"At {clock_time(time)}, {text}" for time, text in lines]


def _first_new_warning(before: Result, after: Result) -> list[Line]:
    """Gives the first Warning event that only the recorded run `after` has, if there is one."""
    usual = before.effort.warned
    for time, _, event, _ in after.trace:
        if not (isinstance(event, Event) and event.type == "Warning"):
            continue
        if (event.uid, event.reason) not in usual:
            warning = f"{event.object} gets {event.reason}: {event.message}"
            return [Line(time, f"only with the fix, {warning}")]
    return []


def compared_strips(example: Evidence, width: int) -> Iterator[tuple[str, Result, list[Text]]]:
    """Yields each side's title, run and timeline. The two share their lanes and their axis."""
    results = [recorded(example.before), recorded(example.after)]
    drawn = strips(timelines(results, example.signature), width)
    for title, result, rows in zip(
        ("Without the fix", "With the fix"), results, drawn, strict=True
    ):
        yield title, result, list(rows)


def description_of(check: Check) -> str:
    if not (patch := check.fix.patch):
        return f"Upstream PR {check.fix.pr}: {BY_PR[check.fix.pr].summary}."
    return f"{summary_of(patch)} It overrides {', '.join(patch.overrides)}.".strip()


def what_was_searched(check: Check) -> Iterator[str]:
    tally, found = check.tally, check.regressions
    for _, after in check.searches:
        yield f"{after.scenario.name}: {count(after.runs, 'run')} with the fix, as many without."
    if found.tally.runs:
        cases = count(found.workloads, "generated workload"), count(found.experiments, "experiment")
        yield (
            f"Regressions: {count(found.tally.runs, 'run')} of {' and '.join(cases)}, "
            f"{found.paired:,} of them compared with the same run without the fix."
            + (" It stopped early, so more may have come." if found.cut_short else "")
        )
    if check.fix.patch:
        yield f"The fix ran in {tally.calls[check.fix.name]:,} of {count(tally.runs, 'run')}."
    yield f"With the fix, the runs reached {covered(tally)}. {NO_PROOF}"
    for new, old in check.renamed.items():
        yield f"With the fix, the harm of {old} also shows as {new}."
    if names := sorted(check.elsewhere, key=lambda each: each not in check.went):
        more = f" and {len(names) - MOST_ELSEWHERE} more" if len(names) > MOST_ELSEWHERE else ""
        listed = ", ".join(names[:MOST_ELSEWHERE]) + more
        yield f"With the fix and without, other workloads show {listed}."


def where_shown(evidence: Evidence) -> str:
    place = f"in {evidence.shown.scenario.name}, with {count_departures(evidence.shown)}"
    return f"{place}; {evidence.remark}" if evidence.remark else place


def print_check(console: Console, check: Check, verbose: bool = False) -> None:
    printer = Printer(console, verbose)
    printer.line(
        (f"{check.fix.name} on Kubernetes {check.release}: ", "bold"), styled(check.outcome)
    )
    printer.item("", description_of(check))
    printer.item("Why: ", f"{why_of(check)}.")
    if check.is_superficial:
        printer.line((SUPERFICIAL, "yellow"))
    if check.unexecuted:
        printer.line((f"No run reached {count(len(check.unexecuted), 'line')} of it:", "yellow"))
        for line in unexecuted_lines(check):
            printer.item("  ", line)
    if any(groups(check)) or check.worse:
        console.print()
    for fate, each in groups(check):
        style = {"went": "green", "stayed": "yellow", "came": "bold red"}[fate]
        printer.line((f"  {fate:8}", style), (f"{each.verdict:10}{each.signature}", ""))
    for difference in check.worse.values():
        printer.line((f"  {difference.kind:8}", "bold red"), (str(difference), ""))
    for fate, each in groups(check):
        if fate != "went":
            printer.heading(
                (f"{fate.capitalize()}: {each.signature}", "bold"), (f", {where_shown(each)}", "")
            )
            print_story(printer, shown := recorded(each.shown), each.signature)
            print_links(printer, shown.finding(each.signature), "     ")
    if first := next(iter(check.worse.values()), None):
        where = f", in {first.after.scenario.name}"
        printer.heading((f"{first.kind.capitalize()}: {first.what}", "bold"), (where, ""))
        for number, line in enumerate(steps_of(first), 1):
            printer.item(f"  {number}. ", line)
    if check.example:
        for side, result, rows in compared_strips(check.example, console.width):
            printer.heading((f"{side}, {result.scenario.name}: ", "bold"), styled(result.verdict))
            for row in rows:
                console.print(row, soft_wrap=True)
    printer.heading((f"Searched with seed {check.seed}:", "bold"))
    for line in what_was_searched(check):
        printer.item("  - ", line)
    print_unreached(printer, check.tally)
