"""Builds the sequence diagram of a run, and renders it as Mermaid text or as SVG."""

from collections.abc import Collection, Sequence
from math import inf

from attrs import evolve

from volsim._errors import InputError
from volsim._explain.findings import Finding
from volsim._sim.result import Result
from volsim._sim.runs import recorded
from volsim._views.diagram.departures import departure_parts
from volsim._views.diagram.focus import most_telling, related
from volsim._views.diagram.mermaid import mermaid_of
from volsim._views.diagram.parts import API_SERVER, Detail, Diagram, Kind, Position, Row
from volsim._views.diagram.records import RecordReader
from volsim._views.labels import PodLabels, short_paths
from volsim._views.plot.diagram import draw
from volsim._views.plot.svg import svg_of
from volsim._views.selection import NO_SELECTION, Selection
from volsim._views.timeline import clock_time, longest_delays, shown_finding

USUAL_ROWS = 17  # about what fits a slide
ROWS_WITHOUT_STORY = 26  # for a run with no finding and no departure, which has no chain below it
MOST_CHOSEN_ROWS = 300  # when the user has chosen a window or lanes


def mermaid(result: Result, signature: str = "") -> str:
    """Returns the diagram as Mermaid text, with no fence around it. It has no backticks."""
    return mermaid_of(sequences([result], signature)[0])


def svg(result: Result, signature: str = "", selection: Selection = NO_SELECTION) -> str:
    """Returns the diagram as SVG. This needs no matplotlib."""
    return svg_of(draw(sequences([result], signature, selection)))


def sequences(
    results: Sequence[Result], signature: str = "", selection: Selection = NO_SELECTION
) -> list[Diagram]:
    """Builds diagrams to compare, which have the same participants and show the same moments.

    Each ends in that signature's finding if its run has it, or else in its worst.
    """
    runs = [recorded(each) for each in results]
    findings = [shown_finding(each, signature) for each in runs]
    pods = [PodLabels(each.trace) for each in runs]
    diagrams = list(map(_whole, runs, findings, pods))
    causes = tuple(cause for each in findings if each for cause in each.causes)
    moments = {time for each in diagrams for time in each.cause_times[1:] if time is not None}
    has_story = any(findings) or any(each.departures for each in runs)
    most = USUAL_ROWS if has_story else ROWS_WITHOUT_STORY
    if selection.lanes or selection.has_window:
        chosen, most = _chosen(diagrams, pods, selection), MOST_CHOSEN_ROWS
    else:
        chosen = [each.rows for each in diagrams]
    chosen = [related(rows, causes) if len(rows) > most else rows for rows in chosen]
    diagrams = [_keeping(d, rows, moments, most) for d, rows in zip(diagrams, chosen, strict=True)]
    ends = {end for each in diagrams for row in each.rows for end in (row.source, row.target)}
    participants = sorted(filter(None, ends)) or [API_SERVER]
    return [evolve(each, participants=participants) for each in diagrams]


def _whole(result: Result, finding: Finding | None, pods: PodLabels) -> Diagram:
    """Builds the diagram of a run with all of its rows."""
    delays = longest_delays(result)
    starts, ends = [each.time for each in delays], [each.time + int(each.value) for each in delays]
    reader = RecordReader(result, pods, starts + ends)
    rows, bars = departure_parts(result, finding.signature() if finding else "")
    rows += reader.rows + (_finding_rows(result, finding) if finding else [])
    return Diagram(
        result.scenario.title,
        finding.verdict if finding else result.verdict,
        [],
        sorted(rows, key=lambda row: row.position),
        reader.bars + bars,
        finding.sentences() if finding else [],
        finding.moments() if finding else [],
        left_out=0,
    )


def _finding_rows(result: Result, finding: Finding) -> list[Row]:
    """Returns the rows of a finding and its root cause. Unless it is unsafe, it comes last."""
    symptom, *causes = map(short_paths, finding.sentences())
    is_unsafe = finding.verdict == "unsafe"
    lasts = finding.verdict not in ("unsafe", "undecided")
    since = f" since {clock_time(finding.since)}" if lasts else ""
    place = Position(finding.since if is_unsafe else result.ended, inf)
    rows = [Row(place, Kind.FINDING, f"{finding.verdict}{since}: {symptom}", Detail.ESSENTIAL)]
    if causes and (time := finding.moments()[-1]) is not None:
        text = f"root cause: {causes[-1]}"
        rows.insert(0, Row(Position(time, inf), Kind.ROOT_CAUSE, text, Detail.ESSENTIAL))
    return rows


def _chosen(diagrams: list[Diagram], pods: list[PodLabels], chosen: Selection) -> list[list[Row]]:
    """Returns the rows of each diagram that the user has asked for."""
    named = [
        [(row, (labels.name(row.pod), row.volume, row.node)) for row in diagram.rows]
        for diagram, labels in zip(diagrams, pods, strict=True)
    ]
    chosen.check_lanes([name for rows in named for _, names in rows for name in names])
    sides = [
        [
            row
            for row, names in rows
            if chosen.includes_time(row.position.time)
            if row.detail is Detail.ESSENTIAL or not any(names) or chosen.includes(names)
        ]
        for rows in named
    ]
    if not any(sides):
        raise InputError("nothing happens in this run in that window")
    return sides


def _keeping(diagram: Diagram, rows: list[Row], moments: Collection[int], most: int) -> Diagram:
    rows = most_telling(rows, moments, most)
    kept = set(rows)
    bars = [bar for bar in diagram.bars if bar.first in kept]
    return evolve(diagram, rows=rows, bars=bars, left_out=len(diagram.rows) - len(rows))
