"""A diagnosis, for the terminal, as JSON, and as files to run."""

import textwrap
from collections.abc import Iterator

from rich.console import Console

from volsim._json import Json
from volsim._output import json_text, yaml_text
from volsim._scenario.scenario import header_for
from volsim._search.counterexample import counterexample_json
from volsim._tools.diagnose.checks import check_for
from volsim._tools.diagnose.search import Candidate, Diagnosis
from volsim._tools.diagnose.symptom import Line
from volsim._tools.remedies.trial import with_remedies_for
from volsim._views.result_json import finding_json
from volsim._views.story import story
from volsim._views.terminal.printer import Printer
from volsim._views.terminal.run_report import print_chain, print_notes, print_story

FORMAT = 1
MOST_CAUSES, MOST_LISTED, LONGEST_LINE = 5, 12, 160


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
    yield f"{stem}.yaml", yaml_text(documents)
    if result.departures:
        yield f"{stem}.json", json_text(counterexample_json(result))


def print_diagnosis(
    console: Console, done: Diagnosis, causes: list[Candidate], verbose: bool
) -> None:
    printer, count = Printer(console, verbose), len(done.causes)
    found = (
        f"{count} cause{'s give' if count > 1 else ' gives'}" if count else "nothing tried gives"
    )
    printer.line((f"{done.scenario.title}: {found} this symptom", "bold"))
    for number, cause in enumerate(causes, 1):
        _print_cause(printer, done, cause, number)
    if count > len(causes):
        printer.heading((f"And {count - len(causes)} less likely.", ""))
    if noise := _noise(done, causes):
        printer.heading(("Set aside, as a run has them and comes to no harm:", "bold"))
    for line, why in noise.items():
        printer.item("  - ", _short(line))
        printer.item("    ← ", why, "dim")
    if unexplained := _unexplained(done, causes):
        printer.heading(("Not explained:", "bold"))
    for line in unexplained[:MOST_LISTED]:
        printer.item("  - ", _short(line))
    if more := len(unexplained[MOST_LISTED:]):
        printer.line((f"  And {more} more, which --json lists.", ""))
    _print_search(printer, done, bool(causes))
    print_notes(printer, done.scenario)


def _print_cause(printer: Printer, done: Diagnosis, cause: Candidate, number: int) -> None:
    explained, check = cause.evidence.explained, check_for(cause.finding)
    lines = f"explains {len(explained)} of {len(done.symptom.lines)} lines"
    printer.heading((f"{number}. {cause.finding.signature()}", "bold"), (f"  {lines}", "dim"))
    printer.item("  Assumes: ", "; ".join(_assumptions(cause)) or "nothing but your input")
    if cause.result.departures:
        printer.line(("  And this timing:", ""))
        print_story(printer, cause.result, cause.finding.signature())
    print_chain(printer, cause.result, cause.finding)
    if any(likeness < 1 for likeness in explained.values()):
        printer.item("  ", "The run's messages are like yours, but not word for word.", "dim")
    printer.line((f"  To check, {check.where}:", ""))
    printer.line((f"    {check.command}", "cyan"))
    printer.item("    ", f"It is the cause if {check.confirms}.")


def _print_search(printer: Printer, done: Diagnosis, found: bool) -> None:
    timings = f", {done.timings:,} of them with other timings and faults" if done.timings else ""
    about = f" about pod {done.pod}" if done.pod else ""
    text = f"Tried {len(done.tried)} assumptions{about}, in {done.runs:,} runs{timings}."
    printer.heading((text + (" It was interrupted." if done.interrupted else ""), ""))
    for each in () if found else done.tried:
        printer.item("  - ", each)
    if done.symptom.dropped:
        printer.line(
            (f"The first {done.symptom.dropped:,} kinds of line were not compared.", "yellow")
        )
    for each in done.scenario.notes.unmodelled:
        printer.item("Not modelled, so not suspected: ", each, "yellow")


def _short(line: Line) -> str:
    """A long error ends in what matters."""
    if len(line.text) <= LONGEST_LINE:
        return line.text
    return f"{textwrap.shorten(line.text, 60, placeholder='')} ... {line.text[-95:]}"
