"""A diagnosis on one screen: the cause, how sure it is, the check, and then the mend."""

from rich.console import Console

from volsim._tools.diagnose.diagnosis import Diagnosis
from volsim._tools.diagnose.explanation import Confidence, Explanation
from volsim._tools.diagnose.gathering import next_steps
from volsim._tools.diagnose.records import shortened
from volsim._tools.diagnose.symptom import Line
from volsim._views.known import fix_status, resembled
from volsim._views.terminal.printer import Printer
from volsim._views.terminal.run_report import print_notes, print_story
from volsim_models.core.causes.base import Check

MOST_IN_BRIEF, MOST_LISTED, LONGEST_LINE = 2, 3, 220
_LETTERS = "abc"


def print_diagnosis(console: Console, done: Diagnosis, verbose: bool) -> None:
    printer = Printer(console, verbose)
    printer.line((_title(done), "bold"))
    shown = [line for line in done.unexplained if line.is_error or verbose or not done.causes]
    _print_lines(printer, "Not explained:", shown)
    in_full = done.causes if verbose else done.causes[:1]
    for number, cause in enumerate(in_full, 1):
        _print_cause(printer, cause, number)
    _print_others(printer, done, done.causes[len(in_full) :])
    if done.lead:
        printer.heading(("The error does not show its cause. It establishes only this:", "bold"))
        printer.item("  ", done.lead.means)
        printer.line((f"  Source: {done.lead.source}", "dim"))
    if not done.causes:
        printer.heading(("Gather next:", "bold"))
        for command, what in next_steps(done):
            printer.line((f"  {command}", "cyan"), (f"  # {what}", "dim"))
    _print_rest(printer, done)


def _title(done: Diagnosis) -> str:
    subject = done.given.subject
    pod = "/".join(filter(None, (subject.namespace, subject.name))) if subject.name else ""
    about = f"Pod {pod}" if pod else done.name
    if not pod and subject.maker and not done.given.objects.all("Scenario"):
        about = f"{subject.maker.kind} {subject.maker.name}"
    about += f" on {subject.node}" if subject.node else ""
    about += f", Kubernetes {done.release}" if done.release else ""
    if done.causes:
        count, first = len(done.causes), done.causes[0]
        if count == 1 and first.alternatives and first.confidence is Confidence.POSSIBLE:
            return f"{about}: {len(first.alternatives)} reasons fit, and the check tells which"
        return f"{about}: {count} causes fit" if count > 1 else f"{about}: 1 cause fits"
    if done.unexplained:
        return f"{about}: no cause found"
    return f"{about}: no cause found, as there is no error to explain"


def _print_lines(printer: Printer, heading: str, lines: list[Line]) -> None:
    listed = lines if printer.verbose else lines[:MOST_LISTED]
    if lines:
        printer.heading((heading, "bold yellow"))
    for line in listed:
        printer.item("  - ", shortened(line.brief, LONGEST_LINE))
    if more := len(lines) - len(listed):
        printer.line((f"  And {more} more, which --verbose lists.", ""))


def _print_cause(printer: Printer, cause: Explanation, number: int) -> None:
    printer.heading((f"{number}. {cause.kind}", "bold"), (f"  {cause.basis}", "dim"))
    symptom, *links = cause.chain
    is_quoted = any(symptom == line.text for line in cause.explains)
    printer.item("  ", shortened(cause.explains[0].brief, LONGEST_LINE) if is_quoted else symptom)
    for place, link in enumerate(links, 1):
        printer.item("  ← ", link, "bold" if place == len(links) else "")
    if cause.alternatives:
        printer.line(("    for one of these reasons:", "dim"))
    for letter, each in zip(_LETTERS, cause.alternatives, strict=False):
        printer.item(f"    {letter}) ", each.cause)
    if cause.assumes:
        printer.item("  Assumes: ", f"{'; '.join(cause.assumes)}.")
    if cause.run and cause.run.result.departures:
        printer.line(("  And this timing:", "dim"))
        print_story(printer, cause.run.result, cause.run.finding.signature())
    printer.item(f"  {cause.confidence.capitalize()}: ", f"{cause.why}.")
    _print_check(printer, "Check", cause.check)
    if cause.alternatives:
        printer.line(("  Mend, by what it shows:", "dim"))
    else:
        printer.item("    ", f"It is the cause if {cause.check.confirms}.")
        is_certain = cause.confidence is Confidence.CERTAIN
        printer.item("  Mend: " if is_certain else "  Mend, if so: ", cause.advice, "green")
    for letter, each in zip(_LETTERS, cause.alternatives, strict=False):
        printer.item(f"    {letter}) ", f"{each.shows} → {each.advice}")
    if cause.alternatives:
        printer.item(
            "    ", "If it shows none of these, the cause is one that volsim does not know."
        )
    harmful = [each for each in cause.remedies if each[0] == "harms"]
    for outcome, summary in cause.remedies if printer.verbose else harmful[-1:]:
        printer.item(f"    {outcome}  ", summary)
    if cause.run:
        for report in resembled(cause.run.result, cause.run.finding):
            printer.line(("  Upstream: ", "dim"), (f"{report.url} ({fix_status(report)})", ""))
    if cause.source:
        printer.line((f"  Source: {cause.source}", "dim"))


def _print_check(printer: Printer, heading: str, check: Check) -> None:
    where = "" if check.where == "anywhere" else f", {check.where}"
    printer.line((f"  {heading}{where}:", "dim"))
    printer.line((f"    {check.command}", "cyan"))


def _print_others(printer: Printer, done: Diagnosis, others: list[Explanation]) -> None:
    if others:
        printer.heading(("Also possible, in full with --verbose:", "bold"))
    for number, cause in enumerate(others[:MOST_IN_BRIEF], 2):
        text = shortened(cause.chain[-1], LONGEST_LINE)
        printer.item(f"  {number}. ", f"{text} ({cause.kind}, {cause.basis})")
    if more := len(others[MOST_IN_BRIEF:]):
        printer.line((f"  And {more} more.", ""))
    if done.deciding:
        _print_check(printer, "To tell them apart", done.deciding)


def _print_rest(printer: Printer, done: Diagnosis) -> None:
    search = done.search
    if done.noise and (printer.verbose or not done.causes):
        printer.heading(("Set aside, as harmless or past:", "bold"))
        for line, why in list(done.noise.items())[: None if printer.verbose else MOST_LISTED]:
            printer.item("  - ", shortened(line.brief, LONGEST_LINE))
            printer.item("    ← ", why, "dim")
    if search and (printer.verbose or search.interrupted or not done.causes):
        text = f"Tried {len(search.tried)} assumptions in {search.runs:,} runs."
        printer.heading((f"{text} It was interrupted." if search.interrupted else text, ""))
        if printer.verbose:
            for each in search.tried:
                printer.item("  - ", each)
    if dropped := done.given.symptom.dropped:
        printer.line((f"The first {dropped:,} kinds of line were not read.", "yellow"))
    for note in done.notes:
        printer.item("Note: ", note, "yellow")
    if search:
        for each in search.scenario.notes.unmodelled:
            printer.item("Not modelled, so not simulated: ", each, "yellow")
    if search and not done.release:
        printer.item(
            "Note: ", f"no release was given, so the runs are of {search.scenario.release.name}"
        )
    if search and printer.verbose:
        print_notes(printer, search.scenario, search.scenario.notes.assumed)
