"""A result in words, for the terminal."""

import textwrap

from rich.console import Console

from volsim._explain.findings import Finding
from volsim._explain.noise import noise
from volsim._scenario.fix_files import release_of
from volsim._scenario.notes import some_of
from volsim._scenario.reading.unread import skipped_fields
from volsim._scenario.scenario import Scenario
from volsim._sim.runs import Result
from volsim._sim.script import FalseAssertionError
from volsim._tools.remedies.trial import is_too_long
from volsim._views.known import fate, resembled
from volsim._views.story import count_departures, story
from volsim._views.terminal.printer import Page, styled
from volsim._views.terminal.strip import strip
from volsim._views.timeline import clock_time, timeline
from volsim_models.core.protocol import SECOND
from volsim_models.core.records import Event, LogLine

MOST_FINDINGS = 8
MOST_NAMES = 8
LONGEST_NOISE = 150  # characters


def print_result(console: Console, result: Result, log: bool = False) -> None:
    page = Page(console)
    page.line((f"{result.scenario.title}: ", "bold"), styled(result.verdict))
    for finding in result.findings[:MOST_FINDINGS]:
        _finding(page, result, finding)
    if (more := len(result.findings) - MOST_FINDINGS) > 0:
        page.heading((f"And {more} more findings, which --json lists.", ""))
    if result.verdict in ("stuck", "leak") and is_too_long(result):
        page.heading(("No remedies were tried, as the run is too long to replay for each.", ""))
    for section in (_story, _steps, _symptoms, _noise):
        section(page, result)
    console.print()
    print_strip(console, result)
    _notes(page, result)
    if log:
        _log(page, result)


def _finding(page: Page, result: Result, finding: Finding) -> None:
    when = f"  {'at' if finding.verdict == 'unsafe' else 'since'} {clock_time(finding.since)}"
    details = f"  {finding.signature()}{when * (finding.verdict != 'undecided')}"
    page.heading(styled(finding.verdict), (details, "dim"))
    print_chain(page, result, finding)


def print_chain(page: Page, result: Result, finding: Finding) -> None:
    symptom, *causes = finding.causes
    page.item("  ", symptom.text, "bold")
    for cause in causes:
        page.item("  ← ", cause.text, "bold" if cause is causes[-1] else "")
    for report in resembled(result, finding):
        like = f"Like {report.experiment}, " * (report.experiment != result.scenario.name)
        page.item("  Upstream: ", f"{like}{report.url} ({fate(report)})")
    if finding.remedies:
        page.line(("  Remedies, each tried on a replay:", ""))
    for remedy in sorted(finding.remedies, key=lambda each: (not each.works, bool(each.breaks))):
        page.item(f"    {remedy.mark}  ", remedy.summary, "green" * (remedy.mark == "works"))


def print_story(page: Page, result: Result, signature: str = "") -> None:
    for number, (time, text) in enumerate(story(result, signature), 1):
        page.item(f"  {number}. ", f"at {clock_time(time)}, {text}")


def print_strip(console: Console, result: Result) -> None:
    for row in strip(timeline(result), console.width):
        console.print(row, soft_wrap=True)


def _story(page: Page, result: Result) -> None:
    if result.departures:
        page.heading((f"How it comes about, with {count_departures(result)}:", "bold"))
        print_story(page, result)


def _steps(page: Page, result: Result) -> None:
    failed = [each for each in result.steps if each.error]
    if failed:
        page.heading(("Steps that did not go as written:", "bold"))
    for each in failed:
        false = isinstance(each.error, FalseAssertionError)
        text = f"{each.step}, from {clock_time(each.time)}: {'false: ' * false}{each.error}"
        page.item("  - ", text, "bold red" if false else "")


def _symptoms(page: Page, result: Result) -> None:
    """The event and the log line that share most with the worst finding's chain."""
    chain = {cause.text for finding in result.findings[:1] for cause in finding.causes}
    best: dict[str, tuple[int, int, str]] = {}
    for _, actor, record, _ in result.trace:
        if (
            isinstance(record, Event | LogLine)
            and record.causes
            and record.causes[-1].text in chain
        ):
            kind, source = (
                ("event", f"{record.object} {record.reason}")
                if isinstance(record, Event)
                else ("log", actor)
            )
            shared = sum(cause.text in chain for cause in record.causes)
            dump = "&Container{" in record.message
            candidate = shared - dump, -len(record.message) // 20, f"{source}: {record.message}"
            best[kind] = max(best.get(kind, candidate), candidate, key=lambda each: each[:2])
    if best:
        page.heading(("What the cluster shows:", "bold"))
    for kind, (_, _, line) in sorted(best.items()):
        page.item(f"  {kind:6}", line)


def _noise(page: Page, result: Result) -> None:
    if errors := noise(result):
        page.heading(("Noise (errors that passed, or that cause no finding):", "bold"))
    for error in errors:
        line, bullet = error.message.partition("\n")[0], f"  {error.times}x "
        page.item(bullet, textwrap.shorten(line, LONGEST_NOISE, placeholder=" ..."))
        page.item(f"{' ' * len(bullet)}← ", error.why, "dim")


def _notes(page: Page, result: Result) -> None:
    notes = result.scenario.notes
    unused = [patch.name for patch in result.scenario.patches if not result.calls[patch.name]]
    if notes.assumed or notes.skipped or skipped_fields(result.scenario.documents) or unused:
        page.console.print()
    if unused:
        page.item("Never called in this run: ", f"{', '.join(unused)}.", "bold yellow")
    for patch in (each for each in result.scenario.patches if each.is_fix):
        if (release := release_of(patch).text()) != result.scenario.release.name:
            page.item("Written for another release: ", f"{patch.name}, for {release}.", "yellow")
    print_notes(page, result.scenario)


def print_notes(page: Page, scenario: Scenario) -> None:
    notes = scenario.notes
    if notes.assumed:
        page.item("Assumed: ", "; ".join(notes.assumed) + ".")
    skipped = [some_of(notes.skipped, MOST_NAMES)] if notes.skipped else []
    if fields := skipped_fields(scenario.documents):
        skipped.append(f"the field{'s' * (len(fields) > 1)} {some_of(fields, MOST_NAMES)}")
    if skipped:
        page.item("Skipped: ", f"{' and '.join(skipped)}, as not touching volumes.")


def _log(page: Page, result: Result) -> None:
    page.heading(("Events and log lines:", "bold"))
    for time, actor, record, _ in result.trace:
        stamp = f"{time / SECOND:7.2f} "
        if isinstance(record, Event):
            page.item(stamp, f"{record.type} {record.reason} {record.object}: {record.message}")
        elif isinstance(record, LogLine):
            page.item(stamp, f"{record.level} {actor}: {record.message}")
