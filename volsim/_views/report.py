"""A result in words, for the terminal. Users' text is only ever printed as text."""

import textwrap
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from volsim._run.choices import Deviation
from volsim._run.findings import Finding
from volsim._run.operator import FalseAssertionError
from volsim._run.remedies import is_too_long
from volsim._run.run import Result
from volsim._views.noise import noise
from volsim._views.strip import strip
from volsim._views.text import printable
from volsim._views.timeline import clock_time, timeline
from volsim_models.klog import go_duration
from volsim_models.protocol import SECOND
from volsim_models.records import Event, LogLine

if TYPE_CHECKING:
    from volsim._search.explore import Exploration

MOST_FINDINGS = 8
MOST_NAMES = 8
LONGEST_NOISE = 150  # characters
_STYLES = {"ok": "bold green", "undecided": "bold yellow", "slow": "bold yellow"}


class _Page:
    def __init__(self, console: Console) -> None:
        self.console = console

    def line(self, *parts: tuple[str, str]) -> None:
        """Each part is a text and its style."""
        text = Text.assemble(*((printable(text), style) for text, style in parts))
        self.console.print(text, soft_wrap=True)

    def heading(self, *parts: tuple[str, str]) -> None:
        self.console.print()
        self.line(*parts)

    def item(self, bullet: str, text: str, style: str = "") -> None:
        """On a terminal, it wraps under its start. In a pipe it stays whole, for grep."""
        lines = printable(text).strip().split("\n")
        if self.console.is_terminal:
            width = max(20, self.console.width - len(bullet))
            lines = [
                row for line in lines for row in textwrap.wrap(line, width, break_on_hyphens=False)
            ]
        for index, line in enumerate(lines):
            self.line((" " * len(bullet) if index else bullet, "dim"), (line, style))


def _verdict(verdict: str) -> tuple[str, str]:
    return verdict, _STYLES.get(verdict, "bold red")


def print_result(console: Console, result: Result, log: bool = False) -> None:
    page, scenario = _Page(console), result.scenario
    changes = [f"with {pr}" for pr in scenario.fixes] + [f"without {pr}" for pr in scenario.reverts]
    title = " ".join([f"{scenario.name} on Kubernetes {scenario.release.name}", *changes])
    page.line((f"{title}: ", "bold"), _verdict(result.verdict))
    for finding in result.findings[:MOST_FINDINGS]:
        _finding(page, finding)
    if (more := len(result.findings) - MOST_FINDINGS) > 0:
        page.heading((f"And {more} more findings, which --json lists.", ""))
    if result.verdict in ("stuck", "leak") and is_too_long(result):
        page.heading(("No remedies were tried, as the run is too long to replay for each.", ""))
    for section in (_deviations, _steps, _symptoms, _noise):
        section(page, result)
    console.print()
    for row in strip(timeline(result), console.width):
        console.print(row, soft_wrap=True)
    _notes(page, result)
    if log:
        _log(page, result)


def print_search(console: Console, search: "Exploration") -> None:
    page, scenario = _Page(console), search.scenario
    faults = f"up to {scenario.most_faults} of {', '.join(scenario.fault_kinds)}"
    varied = f"delays, order and {faults}" if scenario.most_faults else "delays and order"
    stopped = "Interrupted after" if search.interrupted else "Searched"
    page.heading(
        (f"{stopped} {search.runs:,} runs with seed {search.seed}, varying {varied}.", "bold")
    )
    if not search.found:
        page.item("", "Nothing was found. That is a sample of the orderings, not a proof.")
    for signature in search.signatures:
        result = search.found[signature]
        size = len(describe(result))
        needs = f"{size} departure{'s' * (size > 1)}" if size else "the typical run"
        verdict, style = _verdict(result.finding(signature).verdict)
        page.line((f"  {verdict:10}", style), (signature, ""), (f"  ({needs})", "dim"))


def describe(result: Result) -> list[tuple[int, str]]:
    """The departures from the typical run, each with its time. A fault's particulars join it."""
    strikes, told = iter(result.strikes), []
    for each in result.deviations:
        actor, subject, site, _ = each.label
        if site.endswith(".strike"):
            where = f'{actor} is at "{site.removesuffix(".strike")}" for {subject}'
            told.append((each.time, f"as {where}, {next(strikes)} ({each.value})"))
        elif not (each.spread and each.spread.kind in ("target", "outage")):
            told.append((each.time, _describe(each)))
    return told


def _describe(deviation: Deviation) -> str:
    _, (actor, subject, site, occurrence), value, spread = deviation
    visit = f" (visit {occurrence})" if occurrence > 1 else ""
    if spread is None:
        return f"{value} strikes {site.partition('.')[0]} for {subject}{visit}"
    if spread.kind == "order":
        return f"{actor} starts {site} at item {int(value) + 1}{visit}"
    took, typical = go_duration(int(value)), go_duration(spread.typical)
    if site == "phase":
        return f"the {subject} loop of {actor} first ticks after {took}, not {typical}"
    return f'{actor} takes {took}, not {typical}, at "{site}" for {subject}{visit}'


def _finding(page: _Page, finding: Finding) -> None:
    when = f"  {'at' if finding.verdict == 'unsafe' else 'since'} {clock_time(finding.since)}"
    details = f"  {finding.signature()}{when * (finding.verdict != 'undecided')}"
    page.heading(_verdict(finding.verdict), (details, "dim"))
    symptom, *causes = finding.causes
    page.item("  ", symptom.text, "bold")
    for cause in causes:
        page.item("  ← ", cause.text, "bold" if cause is causes[-1] else "")
    if finding.remedies:
        page.line(("  Remedies, each tried on a replay:", ""))
    for remedy in sorted(finding.remedies, key=lambda each: (not each.works, bool(each.breaks))):
        mark = "fails" if not remedy.works else "harms" if remedy.breaks else "works"
        page.item(f"    {mark}  ", remedy.summary, "green" if mark == "works" else "")


def _deviations(page: _Page, result: Result) -> None:
    if result.deviations:
        page.heading(("It takes these departures from the typical run:", "bold"))
    for number, (time, text) in enumerate(describe(result), 1):
        page.item(f"  {number}. ", f"at {clock_time(time)}, {text}")


def _steps(page: _Page, result: Result) -> None:
    failed = [each for each in result.steps if each.error]
    if failed:
        page.heading(("Steps that did not go as written:", "bold"))
    for each in failed:
        false = isinstance(each.error, FalseAssertionError)
        text = f"{each.step}, from {clock_time(each.time)}: {'false: ' * false}{each.error}"
        page.item("  - ", text, "bold red" if false else "")


def _symptoms(page: _Page, result: Result) -> None:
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


def _noise(page: _Page, result: Result) -> None:
    if errors := noise(result):
        page.heading(("Noise (errors that passed, or that cause no finding):", "bold"))
    for error in errors:
        line, bullet = error.message.partition("\n")[0], f"  {error.times}x "
        page.item(bullet, textwrap.shorten(line, LONGEST_NOISE, placeholder=" ..."))
        page.item(f"{' ' * len(bullet)}← ", error.why, "dim")


def _notes(page: _Page, result: Result) -> None:
    notes = result.scenario.notes
    if notes.assumed or notes.skipped:
        page.console.print()
    if notes.assumed:
        page.item("Assumed: ", "; ".join(notes.assumed) + ".")
    if skipped := notes.skipped:
        more = f" and {len(skipped) - MOST_NAMES} more" * (len(skipped) > MOST_NAMES)
        page.item("Skipped: ", f"{', '.join(skipped[:MOST_NAMES])}{more}, as not touching volumes.")


def _log(page: _Page, result: Result) -> None:
    page.heading(("Events and log lines:", "bold"))
    for time, actor, record, _ in result.trace:
        stamp = f"{time / SECOND:7.2f} "
        if isinstance(record, Event):
            page.item(stamp, f"{record.type} {record.reason} {record.object}: {record.message}")
        elif isinstance(record, LogLine):
            page.item(stamp, f"{record.level} {actor}: {record.message}")
