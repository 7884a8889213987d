"""A diagnosis, for the terminal, as JSON, and as files to run."""

import textwrap
from collections.abc import Iterator
from typing import Any

import yaml
from rich.console import Console

from volsim._output import json_text
from volsim._scenario.scenario import header_for
from volsim._search.counterexample import counterexample_json
from volsim._tools.diagnose.checks import check_for
from volsim._tools.diagnose.search import Candidate, Diagnosis
from volsim._tools.diagnose.symptom import Line
from volsim._tools.remedies.trial import with_remedies_for
from volsim._views.result_json import finding_json
from volsim._views.story import story
from volsim._views.terminal.printer import Page
from volsim._views.terminal.run_report import print_chain, print_notes, print_story

FORMAT = 1
MOST_CAUSES, MOST_LISTED, LONGEST_LINE = 5, 12, 160
Json = dict[str, Any]


def leading(done: Diagnosis) -> list[Candidate]:
    """The causes that are shown, with their remedies."""
    causes = done.causes[:MOST_CAUSES]
    return [each._replace(finding=with_remedies_for(each.result, each.finding)) for each in causes]


def _assumptions(cause: Candidate) -> list[str]:
    return [each.text for each in cause.hypothesis if each.text]


def _noise(done: Diagnosis, causes: list[Candidate]) -> dict[Line, str]:
    """What is harmless in the likeliest run, or in a healthy one."""
    noise = done.noise | (causes[0].evidence.noise if causes else {})
    return {
        k: why for k, why in noise.items() if not causes or k not in causes[0].evidence.explained
    }


def _unexplained(done: Diagnosis, causes: list[Candidate]) -> list[Line]:
    known = {*_noise(done, causes), *(line for each in causes for line in each.evidence.explained)}
    return [line for line in done.symptom.lines if line not in known]


def diagnosis_json(done: Diagnosis, causes: list[Candidate]) -> Json:
    scenario = done.scenario
    return {
        "format": FORMAT,
        "scenario": scenario.name,
        "kubernetes": scenario.release.name,
        "causes": [
            finding_json(each.result, each.finding)
            | {
                "assumes": _assumptions(each),
                "share": round(done.share(each), 2),
                "explains": [line.text for line in each.evidence.explained],
                "story": [text for _, text in story(each.result, each.finding.signature())],
                "check": check_for(each.finding)._asdict(),
                "counterexample": counterexample_json(each.result),
            }
            for each in causes
        ],
        "noise": [{"line": line.text, "why": why} for line, why in _noise(done, causes).items()],
        "unexplained": [line.text for line in _unexplained(done, causes)],
        "assumed": scenario.notes.assumed,
        "unmodelled": scenario.notes.unmodelled,
        "search": {
            "pod": done.pod,
            "tried": list(done.tried),
            "runs": done.runs,
            "seconds": round(done.seconds, 1),
            "interrupted": done.interrupted,
        },
    }


def files_for(cause: Candidate, number: int) -> Iterator[tuple[str, str]]:
    """A scenario, and for a race also the counterexample that has its timing."""
    result, finding = cause.result, cause.finding
    documents, stem = result.scenario.documents, f"{number}-{cause.root}"
    expect = {"signature": finding.signature()}
    spec = result.scenario.written_spec
    spec["expect"] = {"explore": expect} if result.departures else expect
    documents = [header_for(spec), *(each for each in documents if each["kind"] != "Scenario")]
    yield f"{stem}.yaml", yaml.safe_dump_all(documents, sort_keys=False, width=1000)
    if result.departures:
        yield f"{stem}.json", json_text(counterexample_json(result))


def print_diagnosis(console: Console, done: Diagnosis, causes: list[Candidate]) -> None:
    page, count = Page(console), len(done.causes)
    found = (
        f"{count} cause{'s give' if count > 1 else ' gives'}" if count else "nothing tried gives"
    )
    page.line((f"{done.scenario.title}: {found} this symptom", "bold"))
    for number, cause in enumerate(causes, 1):
        _print_cause(page, done, cause, number)
    if count > len(causes):
        page.heading((f"And {count - len(causes)} less likely.", ""))
    if noise := _noise(done, causes):
        page.heading(("Set aside, as a run has them and comes to no harm:", "bold"))
    for line, why in noise.items():
        page.item("  - ", _short(line))
        page.item("    ← ", why, "dim")
    if unexplained := _unexplained(done, causes):
        page.heading(("Not explained:", "bold"))
    for line in unexplained[:MOST_LISTED]:
        page.item("  - ", _short(line))
    if more := len(unexplained[MOST_LISTED:]):
        page.line((f"  And {more} more, which --json lists.", ""))
    _print_search(page, done, bool(causes))
    print_notes(page, done.scenario)


def _print_cause(page: Page, done: Diagnosis, cause: Candidate, number: int) -> None:
    explained, check = cause.evidence.explained, check_for(cause.finding)
    lines = f"explains {len(explained)} of {len(done.symptom.lines)} lines"
    page.heading((f"{number}. {cause.finding.signature()}", "bold"), (f"  {lines}", "dim"))
    page.item("  Assumes: ", "; ".join(_assumptions(cause)) or "nothing but your input")
    if cause.result.departures:
        page.line(("  And this timing:", ""))
        print_story(page, cause.result, cause.finding.signature())
    print_chain(page, cause.result, cause.finding)
    if any(likeness < 1 for likeness in explained.values()):
        page.item("  ", "The run's messages are like yours, but not word for word.", "dim")
    page.line((f"  To check, {check.where}:", ""))
    page.line((f"    {check.command}", "cyan"))
    page.item("    ", f"It is the cause if {check.confirms}.")


def _print_search(page: Page, done: Diagnosis, found: bool) -> None:
    timings = f", {done.timings:,} of them with other timings and faults" * bool(done.timings)
    about = f" about pod {done.pod}" * bool(done.pod)
    text = f"Tried {len(done.tried)} assumptions{about}, in {done.runs:,} runs{timings}."
    page.heading((text + " It was interrupted." * done.interrupted, ""))
    for each in () if found else done.tried:
        page.item("  - ", each)
    if done.symptom.dropped:
        page.line(
            (f"The first {done.symptom.dropped:,} kinds of line were not compared.", "yellow")
        )
    for each in done.scenario.notes.unmodelled:
        page.item("Not modelled, so not suspected: ", each, "yellow")


def _short(line: Line) -> str:
    """A long error ends in what matters."""
    if len(line.text) <= LONGEST_LINE:
        return line.text
    return f"{textwrap.shorten(line.text, 60, placeholder='')} ... {line.text[-95:]}"
