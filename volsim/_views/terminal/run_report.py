"""A result in words, for the terminal."""

import textwrap
from collections.abc import Sequence

from rich.console import Console

from volsim._explain.findings import Finding, Remedy
from volsim._explain.noise import Chains, noise
from volsim._scenario.fix_files import release_of
from volsim._scenario.notes import some_of
from volsim._scenario.reading.unread import skipped_fields
from volsim._scenario.scenario import Scenario
from volsim._sim.context import FalseAssertionError
from volsim._sim.result import Result
from volsim._views.known import fate, resembled
from volsim._views.story import count_departures, story
from volsim._views.terminal.printer import Printer, styled
from volsim._views.terminal.strip import strip
from volsim._views.timeline import clock_time, timeline, with_time
from volsim_models.core.protocol import SECOND
from volsim_models.core.records import Event, LogLine

MOST_FINDINGS = 8
MOST_IN_BRIEF = 4
_OUTCOMES = ("works", "harms", "fails")
MOST_NAMES = 8
LONGEST_NOISE = 150  # characters


def print_result(
    console: Console, result: Result, log: bool = False, verbose: bool = False
) -> None:
    """By default it fits one screen: the worst finding in full, and a line for each of the rest."""
    printer = Printer(console, verbose)
    printer.line((f"{result.scenario.title}: ", "bold"), styled(result.verdict))
    in_full = MOST_FINDINGS if verbose else 1
    for finding in result.findings[:in_full]:
        _finding(printer, result, finding)
    _other_findings(printer, result.findings[in_full:])
    if result.verdict in ("stuck", "leak") and result.is_too_long_to_replay:
        printer.heading(("No remedies were tried, as the run is too long to replay for each.", ""))
    for section in (_story, _steps, _symptoms):
        section(printer, result)
    if verbose:
        _noise(printer, result)
    console.print()
    print_strip(console, result)
    _notes(printer, result)
    if log:
        _log(printer, result)


def _finding(printer: Printer, result: Result, finding: Finding) -> None:
    details = f"  {finding.signature()}"
    if finding.verdict != "undecided":
        details += (
            f"  {'at' if finding.verdict == 'unsafe' else 'since'} {clock_time(finding.since)}"
        )
    printer.heading(styled(finding.verdict), (details, "dim"))
    print_chain(printer, result, finding)


def _other_findings(printer: Printer, findings: list[Finding]) -> None:
    if findings:
        printer.heading(("Also:" if printer.verbose else "Also, in full with --verbose:", "bold"))
    for finding in findings[:MOST_IN_BRIEF]:
        symptom, *causes = finding.sentences()
        text = " ← ".join([symptom, *causes[-1:]])
        printer.item(f"  {finding.verdict}  ", f"{text} ({finding.signature()})")
    if more := len(findings[MOST_IN_BRIEF:]):
        printer.line((f"  And {more} more findings, which --json lists.", ""))


def print_links(printer: Printer, finding: Finding, indent: str = "  ") -> None:
    """The chain after its symptom. A cause that can be a root has its time."""
    links = list(zip(finding.causes, finding.sentences(), strict=True))
    for cause, sentence in links[1:]:
        text = with_time(sentence, cause.moment if cause.explains else None)
        printer.item(f"{indent}← ", text, "bold" if cause is finding.root() else "")


def print_chain(printer: Printer, result: Result, finding: Finding) -> None:
    printer.item("  ", finding.sentences()[0], "bold")
    print_links(printer, finding)
    if finding.assumes:
        printer.item("  This rests on what was assumed: ", f"{'; '.join(finding.assumes)}.")
    for report in resembled(result, finding):
        like = "" if report.experiment == result.scenario.name else f"Like {report.experiment}, "
        printer.item("  Upstream: ", f"{like}{report.url} ({fate(report)})")
    _remedies(printer, finding.remedies)


def _remedies(printer: Printer, remedies: Sequence[Remedy]) -> None:
    shown = [each for each in remedies if printer.verbose or each.outcome != "fails"]
    hidden = len(remedies) - len(shown)
    if shown:
        failed = f" (--verbose has {hidden} that failed)" if hidden else ""
        printer.line((f"  Remedies, each tried on a replay{failed}:", ""))
    elif remedies:
        printer.line((f"  No remedy worked on a replay; --verbose has the {hidden} tried.", ""))
    for remedy in sorted(shown, key=lambda each: _OUTCOMES.index(each.outcome)):
        style = "green" if remedy.outcome == "works" else ""
        printer.item(f"    {remedy.outcome}  ", remedy.summary, style)


def print_story(printer: Printer, result: Result, signature: str = "") -> None:
    for number, (time, text) in enumerate(story(result, signature), 1):
        printer.item(f"  {number}. ", f"at {clock_time(time)}, {text}")


def print_strip(console: Console, result: Result) -> None:
    for row in strip(timeline(result), console.width):
        console.print(row, soft_wrap=True)


def _story(printer: Printer, result: Result) -> None:
    if result.departures:
        printer.heading((f"How it comes about, with {count_departures(result)}:", "bold"))
        print_story(printer, result)


def _steps(printer: Printer, result: Result) -> None:
    failed = [each for each in result.steps if each.error]
    if failed:
        printer.heading(("Steps that did not go as written:", "bold"))
    for each in failed:
        false = isinstance(each.error, FalseAssertionError)
        text = (
            f"{each.step}, from {clock_time(each.time)}: {'false: ' if false else ''}{each.error}"
        )
        printer.item("  - ", text, "bold red" if false else "")


def _symptoms(printer: Printer, result: Result) -> None:
    """The event and the log line that share most with the worst finding's chain."""
    chain = Chains(result.findings[:1])
    best: dict[str, tuple[int, int, str]] = {}
    for _, actor, record, _ in result.trace:
        if isinstance(record, Event | LogLine) and record.causes and record.causes[-1] in chain:
            kind, source = (
                ("event", f"{record.object} {record.reason}")
                if isinstance(record, Event)
                else ("log", actor)
            )
            shared = sum(cause in chain for cause in record.causes)
            dump = "&Container{" in record.message
            candidate = shared - dump, -len(record.message) // 20, f"{source}: {record.message}"
            best[kind] = max(best.get(kind, candidate), candidate, key=lambda each: each[:2])
    if best:
        printer.heading(("What the cluster shows:", "bold"))
    for kind, (_, _, line) in sorted(best.items())[: None if printer.verbose else 1]:
        printer.item(f"  {kind:6}", line)


def _noise(printer: Printer, result: Result) -> None:
    if errors := noise(result.trace, result.findings):
        printer.heading(("Noise (errors that passed, or that cause no finding):", "bold"))
    for error in errors:
        line, bullet = error.message.partition("\n")[0], f"  {error.times}x "
        printer.item(bullet, textwrap.shorten(line, LONGEST_NOISE, placeholder=" ..."))
        printer.item(f"{' ' * len(bullet)}← ", error.why, "dim")


def _notes(printer: Printer, result: Result) -> None:
    notes = result.scenario.notes
    unused = [patch.name for patch in result.scenario.patches if not result.calls[patch.name]]
    if notes.assumed or notes.skipped or skipped_fields(result.scenario.documents) or unused:
        printer.console.print()
    if unused:
        printer.item("Never called in this run: ", f"{', '.join(unused)}.", "bold yellow")
    for patch in (each for each in result.scenario.patches if each.is_fix):
        if (release := release_of(patch).text()) != result.scenario.release.name:
            printer.item("Written for another release: ", f"{patch.name}, for {release}.", "yellow")
    print_notes(printer, result.scenario)


def print_notes(printer: Printer, scenario: Scenario) -> None:
    notes = scenario.notes
    if notes.assumed:
        printer.item("Assumed: ", "; ".join(notes.assumed) + ".")
    skipped = [some_of(notes.skipped, MOST_NAMES)] if notes.skipped else []
    if fields := skipped_fields(scenario.documents):
        skipped.append(f"the field{'s' * (len(fields) > 1)} {some_of(fields, MOST_NAMES)}")
    if skipped:
        printer.item("Skipped: ", f"{' and '.join(skipped)}, as not touching volumes.")


def _log(printer: Printer, result: Result) -> None:
    printer.heading(("Events and log lines:", "bold"))
    for time, actor, record, _ in result.trace:
        stamp = f"{time / SECOND:7.2f} "
        if isinstance(record, Event):
            printer.item(stamp, f"{record.type} {record.reason} {record.object}: {record.message}")
        elif isinstance(record, LogLine):
            printer.item(stamp, f"{record.level} {actor}: {record.message}")
