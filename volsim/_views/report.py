"""A result in words, for the terminal. Users' text is only ever printed as text."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from volsim._run.choices import Deviation
from volsim._run.findings import Finding
from volsim._run.operator import FalseAssertionError
from volsim._run.run import Result
from volsim._views.noise import noise
from volsim._views.strip import strip
from volsim._views.text import printable
from volsim._views.timeline import clock_time, timeline
from volsim_models.klog import go_duration
from volsim_models.records import Event, LogLine

if TYPE_CHECKING:
    from volsim._search.explore import Exploration

MOST_FINDINGS = 8
MOST_NAMES = 8
_STYLES = {"ok": "bold green", "undecided": "bold yellow", "slow": "bold yellow"}


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style, overflow="fold")


def _item(bullet: str, text: str, style: str = "", indent: int = 2) -> RenderableType:
    """A line whose wrapped part hangs under its start."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_row(_text(bullet, "dim"), _text(text, style))
    return Padding(grid, (0, 0, 0, indent), expand=False)


def _verdict(verdict: str) -> Text:
    return Text(verdict, _STYLES.get(verdict, "bold red"))


def print_result(console: Console, result: Result, log: bool = False) -> None:
    scenario = result.scenario
    changes = [f"with {pr}" for pr in scenario.fixes] + [f"without {pr}" for pr in scenario.reverts]
    title = " ".join([f"{scenario.name} on Kubernetes {scenario.release.name}", *changes])
    console.print(_text(f"{title}: ", "bold") + _verdict(result.verdict))
    sections = [*map(_finding, result.findings[:MOST_FINDINGS])]
    if (more := len(result.findings) - MOST_FINDINGS) > 0:
        sections.append(iter([_text(f"And {more} more findings, which --json lists.")]))
    sections += [_deviations(result), _steps(result), _symptoms(result), _noise(result)]
    sections += [strip(timeline(result), console.width), _notes(result)]
    for section in [*sections, _log(result)] if log else sections:
        if parts := list(section):
            console.print()
            for part in parts:
                console.print(part)


def print_search(console: Console, search: "Exploration") -> None:
    scenario = search.scenario
    faults = f"up to {scenario.most_faults} of {', '.join(scenario.fault_kinds)}"
    varied = f"delays, order and {faults}" if scenario.most_faults else "delays and order"
    stopped = "Interrupted after" if search.interrupted else "Searched"
    console.print()
    console.print(
        _text(f"{stopped} {search.runs:,} runs (seed {search.seed}), varying {varied}.", "bold")
    )
    if not search.found:
        console.print(_text("Nothing was found. That is a sample of the orderings, not a proof."))
    for signature in search.signatures:
        result = search.found[signature]
        verdict = next(each.verdict for each in result.findings if each.signature() == signature)
        size = len(result.deviations)
        needs = f"{size} deviation{'s' * (size > 1)}" if size else "the default run"
        console.print(
            Text("  ") + _verdict(verdict) + _text(f"  {signature}") + _text(f"  ({needs})", "dim")
        )


def _finding(finding: Finding) -> Iterator[RenderableType]:
    when = f"{'at' if finding.verdict == 'unsafe' else 'since'} {clock_time(finding.since)}"
    timed = "" if finding.verdict == "undecided" else f"  {when}"
    yield _verdict(finding.verdict) + _text(f"  {finding.signature()}{timed}", "dim")
    symptom, *causes = finding.causes
    yield Padding(_text(symptom.text, "bold"), (0, 0, 0, 2), expand=False)
    for cause in causes:
        yield _item("←", cause.text, "bold" if cause is causes[-1] else "")


def _deviations(result: Result) -> Iterator[RenderableType]:
    if result.deviations:
        yield _text("It takes these departures from the typical run:", "bold")
    for number, deviation in enumerate(result.deviations, 1):
        yield _item(f"{number}.", f"at {clock_time(deviation.time)}, {describe(deviation)}")


def describe(deviation: Deviation) -> str:
    _, (actor, subject, site, occurrence), value, spread = deviation
    visit = f" (visit {occurrence})" if occurrence > 1 else ""
    if spread is None:
        return f"a {value} strikes {site.partition('.')[0]} of {subject}{visit}"
    if spread.kind == "order":
        return f"{actor} starts {site} at item {int(value) + 1}{visit}"
    took, typical = go_duration(int(value)), go_duration(spread.typical)
    if site == "phase":
        return f"the {subject} loop of {actor} first ticks at {took}, not {typical}"
    return f'{actor} takes {took}, not {typical}, at "{site}" for {subject}{visit}'


def _steps(result: Result) -> Iterator[RenderableType]:
    failed = [each for each in result.steps if each.error]
    if failed:
        yield _text("Steps that did not go as written:", "bold")
    for each in failed:
        false = isinstance(each.error, FalseAssertionError)
        text = f"{each.step}: {'false: ' * false}{each.error}"
        yield _item(clock_time(each.time), text, "bold red" if false else "")


def _symptoms(result: Result) -> Iterator[RenderableType]:
    """The last event and the last log line that share a cause with the worst finding."""
    chain = {cause.text for finding in result.findings[:1] for cause in finding.causes}
    lines = {}
    for entry in result.trace:
        record = entry.record
        if (
            isinstance(record, Event | LogLine)
            and record.causes
            and record.causes[-1].text in chain
        ):
            if isinstance(record, Event):
                lines["event"] = f"{record.object} {record.reason}: {record.message.strip()}"
            elif (
                "event" not in lines or "log" not in lines or record.message.startswith("Operation")
            ):
                lines["log"] = f"{entry.actor}: {record.message}"
    if lines:
        yield _text("What the cluster shows:", "bold")
    for kind, line in sorted(lines.items()):
        yield _item(f"{kind:5}", line)


def _noise(result: Result) -> Iterator[RenderableType]:
    if errors := noise(result):
        yield _text("Noise (errors that passed or cause no finding):", "bold")
    for error in errors:
        first_line = error.message.partition("\n")[0]
        yield _item(f"{error.times}x", first_line[:150] + "…" * (len(first_line) > 150))
        yield _item("←", error.why, "dim", indent=3 + len(f"{error.times}x"))


def _notes(result: Result) -> Iterator[RenderableType]:
    notes = result.scenario.notes
    if notes.assumed:
        yield _item("Assumed:", "; ".join(notes.assumed) + ".", "dim", indent=0)
    if skipped := notes.skipped:
        more = f" and {len(skipped) - MOST_NAMES} more" * (len(skipped) > MOST_NAMES)
        names = ", ".join(skipped[:MOST_NAMES]) + more
        yield _item("Skipped:", f"{names}, as not touching volumes.", "dim", indent=0)


def _log(result: Result) -> Iterator[RenderableType]:
    yield _text("Events and log lines:", "bold")
    for time, actor, record, _ in result.trace:
        if isinstance(record, Event):
            line = f"{record.type} {record.reason} {record.object}: {record.message.strip()}"
            yield _item(f"{time / 1000:7.2f}", line, indent=0)
        elif isinstance(record, LogLine):
            yield _item(
                f"{time / 1000:7.2f}", f"{record.level} {actor}: {record.message}", indent=0
            )
