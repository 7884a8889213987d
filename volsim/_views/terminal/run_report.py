"""Prints the report of one run."""

import re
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
from volsim._text import plural
from volsim._views.known import fix_status, resembled
from volsim._views.story import count_departures, story
from volsim._views.terminal.printer import Printer, styled
from volsim._views.terminal.strip import strip
from volsim._views.timeline import clock_time, timeline, with_time
from volsim_models.core.protocol import SECOND
from volsim_models.core.records import Event, LogLine

MOST_FINDINGS = 8
MOST_IN_BRIEF = 4
MOST_NAMES = 8
LONGEST_NOISE = 150  # characters
_OUTCOMES = ("works", "harms", "fails")
_WAIT_TIMEOUT = re.compile(
    r"volumes=\[[^]]*\]: (timed out waiting for the condition|context deadline exceeded)"
)
_LENGTH_STEP = 20  # characters; messages that differ by less count as equally long


def print_result(
    console: Console, result: Result, log: bool = False, verbose: bool = False
) -> None:
    """Prints the worst finding in full, and the others in a line each unless it is `verbose`."""
    printer = Printer(console, verbose)
    joining = "but" if result.verdict == "ok" else "and"
    reservation = "" if result.assertions_hold else f", {joining} an assert step is false"
    printer.line(
        (f"{result.scenario.title}: ", "bold"), styled(result.verdict), (reservation, "bold red")
    )
    in_full = MOST_FINDINGS if verbose else 1
    for finding in result.findings[:in_full]:
        _print_finding(printer, result, finding)
    _print_other_findings(printer, result.findings[in_full:])
    if result.verdict in ("stuck", "leak") and result.is_too_long_to_replay:
        printer.heading(("No remedies were tried, as the run is too long to replay for each.", ""))
    _print_departures(printer, result)
    _print_failed_steps(printer, result)
    _print_symptoms(printer, result)
    if verbose:
        _print_noise(printer, result)
    elif not (result.findings or log):
        _mention_warnings(printer, result)
    console.print()
    print_strip(console, result)
    _print_notes(printer, result)
    if log:
        _print_log(printer, result)


def _print_finding(printer: Printer, result: Result, finding: Finding) -> None:
    details = f"  {finding.signature()}"
    if finding.verdict == "unsafe":
        details += f"  at {clock_time(finding.since)}"
    elif finding.verdict != "undecided":
        details += f"  since {clock_time(finding.since)}"
    printer.heading(styled(finding.verdict), (details, "dim"))
    print_chain(printer, result, finding)


def _print_other_findings(printer: Printer, findings: list[Finding]) -> None:
    if findings:
        printer.heading(("Also:" if printer.verbose else "Also, in full with --verbose:", "bold"))
    for finding in findings[:MOST_IN_BRIEF]:
        symptom, *causes = finding.sentences()
        text = " ← ".join([symptom, *causes[-1:]])
        printer.item(f"  {finding.verdict}  ", f"{text} ({finding.signature()})")
    if more := len(findings[MOST_IN_BRIEF:]):
        printer.line((f"  And {more} more findings, which --json lists.", ""))


def print_links(printer: Printer, finding: Finding, indent: str = "  ") -> None:
    """Prints the causes below a finding's symptom. Those that can be a root cause show a time."""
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
        printer.item("  Upstream: ", f"{like}{report.url} ({fix_status(report)})")
    _print_remedies(printer, finding.remedies)


def _print_remedies(printer: Printer, remedies: Sequence[Remedy]) -> None:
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


def _print_departures(printer: Printer, result: Result) -> None:
    if result.departures:
        printer.heading((f"How it comes about, with {count_departures(result)}:", "bold"))
        print_story(printer, result)


def _print_failed_steps(printer: Printer, result: Result) -> None:
    failed = [each for each in result.steps if each.error]
    if failed:
        printer.heading(("Steps that did not go as written:", "bold"))
    for each in failed:
        step = f"{each.step}, from {clock_time(each.time)}"
        if isinstance(each.error, FalseAssertionError):
            printer.item("  - ", f"{step}: false: {each.error}", "bold red")
        else:
            printer.item("  - ", f"{step}: {each.error}")


def _print_symptoms(printer: Printer, result: Result) -> None:
    """Prints the event that best shows the worst finding, or else a log line; if verbose, both."""
    chain = Chains(result.findings[:1])
    candidates: dict[str, list[tuple[str, Event | LogLine]]] = {"event": [], "log": []}
    for _, actor, record, _ in result.trace:
        if isinstance(record, Event | LogLine) and record.causes and record.causes[-1] in chain:
            if isinstance(record, Event):
                candidates["event"].append((f"{record.object} {record.reason}", record))
            else:
                candidates["log"].append((actor, record))
    kinds = [kind for kind, found in candidates.items() if found]
    if kinds:
        printer.heading(("What the cluster shows:", "bold"))
    for kind in kinds if printer.verbose else kinds[:1]:
        source, best = max(candidates[kind], key=lambda each: _relevance(each[1], chain))
        printer.item(f"  {kind:6}", f"{source}: {best.message}")


def _relevance(record: Event | LogLine, chain: Chains) -> tuple[int, ...]:
    """Ranks a message by how many causes it shares with the chain, and then by its shortness.

    The timeout of a pod's wait for its volumes comes last, as it reads alike for every cause.
    """
    shared = sum(cause in chain for cause in record.causes)
    if "&Container{" in record.message:  # the kubelet's dump of a whole container is hard to read
        shared -= 1
    return not _WAIT_TIMEOUT.search(record.message), shared, -len(record.message) // _LENGTH_STEP


def _mention_warnings(printer: Printer, result: Result) -> None:
    """Prints the reasons of the Warning events of a run that is `ok` all the same."""
    if reasons := list(dict.fromkeys(reason for _, reason in result.effort.warned)):
        named = some_of(reasons, MOST_NAMES)
        printer.heading((f"Warning events on the way: {named}.", ""))


def _print_noise(printer: Printer, result: Result) -> None:
    errors = noise(result.trace, result.findings)
    if errors:
        printer.heading(("Noise (errors that passed, or that cause no finding):", "bold"))
    for error in errors:
        first_line = error.message.partition("\n")[0]
        bullet = f"  {error.times}x "
        printer.item(bullet, textwrap.shorten(first_line, LONGEST_NOISE, placeholder=" ..."))
        printer.item(" " * len(bullet) + "← ", error.why, "dim")


def _print_notes(printer: Printer, result: Result) -> None:
    notes = result.scenario.notes
    unused = [patch.name for patch in result.scenario.patches if not result.calls[patch.name]]
    if notes.assumed or notes.skipped or skipped_fields(result.scenario.documents) or unused:
        printer.console.print()
    if unused:
        printer.item("Never called in this run: ", f"{', '.join(unused)}.", "bold yellow")
    for patch in result.scenario.patches:
        if patch.is_fix and (release := release_of(patch).text()) != result.scenario.release.name:
            printer.item("Written for another release: ", f"{patch.name}, for {release}.", "yellow")
    print_notes(printer, result.scenario, result.assumed)


def print_notes(printer: Printer, scenario: Scenario, assumed: list[str]) -> None:
    notes = scenario.notes
    if assumed:
        printer.item("Assumed: ", "; ".join(assumed) + ".")
    skipped = [some_of(notes.skipped, MOST_NAMES)] if notes.skipped else []
    if fields := skipped_fields(scenario.documents):
        skipped.append(f"the {plural('field', len(fields))} {some_of(fields, MOST_NAMES)}")
    if skipped:
        printer.item("Skipped: ", f"{' and '.join(skipped)}, as not touching volumes.")


def _print_log(printer: Printer, result: Result) -> None:
    printer.heading(("Events and log lines:", "bold"))
    for time, actor, record, _ in result.trace:
        stamp = f"{time / SECOND:7.2f} "
        if isinstance(record, Event):
            printer.item(stamp, f"{record.type} {record.reason} {record.object}: {record.message}")
        elif isinstance(record, LogLine):
            printer.item(stamp, f"{record.level} {actor}: {record.message}")
