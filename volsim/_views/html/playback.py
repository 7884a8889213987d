"""Turns a replay into the JSON that the page shows. Each step lists only the rows that change."""

from typing import Any

from volsim._explain.findings import Finding
from volsim._views.html.frames import MOST_FINDINGS, MOST_STEPS, Frame, Replay
from volsim._views.html.narration import CAUSE, DEPARTURE, FAILURE, LOG, SCENARIO_STEP, Statement
from volsim._views.html.rows import About, Row
from volsim._views.html.summary import diagram_of, failed_steps, remedies_of, upstream_of
from volsim._views.labels import short_paths
from volsim._views.lane_builder import LaneBuilder
from volsim._views.lanes import (
    Tone,
    in_drawing_order,
    spans_nodes,
    without_idle_counts,
)
from volsim._views.story import story
from volsim._views.timeline import clock_time, ranked
from volsim_models.core.causes.base import Cause
from volsim_models.core.records import Event, LogLine

MOST_ASIDES = 6  # beside a step's sentence
_OPENINGS = (
    "the ",
    "pod ",
    "disk ",
    "claim ",
    "process ",
    "container ",
    "in the ",
    "an ",
    "a ",
    "as ",
    "it ",
)
_KINDS = {DEPARTURE: "departure", SCENARIO_STEP: "scenario", FAILURE: "failure", CAUSE: "failure"}


def run_json(replay: Replay, label: str) -> dict[str, Any]:
    result, findings = replay.result, replay.findings
    keys = sorted({key for frame in replay.frames for key in frame.changes})
    ranks = {key: rank for rank, key in enumerate(keys)}
    rows: dict[Row | None, int] = {None: 0}  # the number of each distinct row; 0 removes one
    steps = []
    for frame in replay.frames:
        for row in frame.changes.values():
            rows.setdefault(row, len(rows))
        steps.append(_step(frame, [(ranks[key], rows[row]) for key, row in frame.changes.items()]))
    listed = [_finding(replay, each) for each in findings]
    for finding, shown in reversed(list(zip(findings, listed, strict=True))):
        _mark_links(steps, finding, shown["causes"])
    if listed:
        steps[-1]["cause"] = listed[0]["causes"][-1]["step"]
    signature = findings[0].signature() if findings else ""
    lines = story(result, signature) if result.departures else []
    return {
        "label": label,
        "title": result.scenario.title,
        "verdict": findings[0].verdict if findings else result.verdict,
        "rows": [row and {"kind": type(row).__name__, **row._asdict()} for row in rows],
        "steps": steps,
        "lanes": _lanes(replay),
        "uses": [(pod, list(volumes)) for pod, volumes in replay.uses.items()],
        "findings": listed,
        "story": [
            (replay.frame_at(time), f"at {clock_time(time)}, {text}") for time, text in lines
        ],
        "diagram": diagram_of(result, signature),
        "failedSteps": [(replay.frame_at(time), text) for time, text in failed_steps(result)],
        "limits": _limits(replay),
    }


def _mark_links(steps: list[dict[str, Any]], finding: Finding, links: list[dict[str, Any]]) -> None:
    """Makes the step that a link leads to state that link. The root's prevails over the others."""
    for link in links[1:]:
        lead = "Root cause" if link is links[-1] else "Part of the cause"
        steps[link["step"]]["link"] = f"{lead}: {short_paths(link['text'])}."
    if finding.verdict == "unsafe":
        steps[links[0]["step"]] |= {"kind": "unsafe", "alarm": links[0]["text"]}


def _sentence(statement: Statement) -> str:
    """Makes a sentence of a statement. It gets a capital unless it begins with a name."""
    text = statement.what
    if text.startswith(_OPENINGS):
        text = text[0].upper() + text[1:]
    if statement.why:
        text += f", because {statement.why}" if statement.causes else f": {statement.why}"
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _step(frame: Frame, changes: list[tuple[int, int]]) -> dict[str, Any]:
    first, *rest = frame.statements
    asides = list(dict.fromkeys(each.what for each in rest if each.weight > LOG))
    if (more := len(asides) - MOST_ASIDES) > 0:
        asides[MOST_ASIDES:] = [f"and {more} more"]
    if frame.repeats:
        asides.insert(
            0, f"this comes {len(frame.repeats) + 1} times, until {clock_time(frame.repeats[-1])}"
        )
    lines = []
    for _, actor, record, _ in frame.entries:
        if isinstance(record, Event):
            lines.append(f"{record.type} {record.reason} {record.object}: {record.message}")
        elif isinstance(record, LogLine):
            lines.append(f"{record.level} {actor}: {record.message}")
    abouts = [each.about for each in frame.statements if any(each.about) or each.weight > FAILURE]
    if first.about.pod:  # what one pod does to a shared volume is no step of the others
        abouts = [each for each in abouts if each.pod]
    return {
        "time": frame.time,
        "what": first.what + (f" ({len(frame.repeats) + 1} times)" if frame.repeats else ""),
        "sentence": _sentence(first),
        "kind": _KINDS.get(first.weight, ""),
        "asides": asides,
        "lines": lines[:MOST_ASIDES],
        "abouts": list(dict.fromkeys(abouts)) if any(first.about) else [About()],
        "cause": frame.cause,
        "changes": changes,
    }


def _finding(replay: Replay, finding: Finding) -> dict[str, Any]:
    def link(cause: Cause, time: int | None, text: str) -> dict[str, Any]:
        if time is None:
            return {"step": _first_frame(replay, finding, cause), "text": text, "time": None}
        return {"step": replay.frame_at(time, cause), "text": text, "time": clock_time(time)}

    return {
        "verdict": finding.verdict,
        "signature": finding.signature(),
        "causes": list(map(link, finding.causes, finding.moments(), finding.sentences())),
        "root": short_paths(finding.sentences()[-1]),
        "upstream": upstream_of(replay.result, finding),
        "remedies": remedies_of(finding),
    }


def _first_frame(replay: Replay, finding: Finding, cause: Cause) -> int:
    """Returns the frame for a cause with no time: where it first showed, or else the finding's."""
    if finding.verdict == "unsafe":
        known = replay.frame_at(finding.since, finding.causes[0])
    else:
        known = len(replay.frames) - 1
    return min(replay.first_seen.get(cause, known), known)


def _lanes(replay: Replay) -> list[dict[str, Any]]:
    """Builds the timeline's lanes, with the numbers of frames in place of times."""
    builder = LaneBuilder(replay.result, replay.labels)
    for number, frame in enumerate(replay.frames):
        for entry in frame.entries:
            builder.add(number, entry.record)
    causes = replay.findings[0].causes if replay.findings else ()
    nodes = [node.name for node in replay.result.scenario.cluster.nodes]
    lanes = in_drawing_order(without_idle_counts(builder.finish(len(replay.frames), causes)), nodes)
    has_groups = spans_nodes(lanes)
    ranks = {lane: rank for rank, lane in enumerate(ranked(lanes))}
    return [
        {
            "key": " ".join(lane.key),
            "label": lane.label,
            "node": lane.node if has_groups else "",
            "about": About(lane.pod, lane.volume),
            "rank": ranks[lane],
            "isCause": lane.is_cause,
            "spans": [(s.start, s.end, s.text, _look(lane.kind, s.tone)) for s in lane.spans],
            "failures": [mark.time for mark in lane.failures],
        }
        for lane in lanes
    ]


def _look(kind: str, tone: Tone) -> str:
    """Returns the CSS class of a span."""
    return "counted" if kind == "references" else tone.name.lower()


def _limits(replay: Replay) -> list[str]:
    limits = []
    if replay.pods_left_out:
        shown, whole = len(replay.uses), len(replay.uses) + replay.pods_left_out
        limits.append(
            f"This page follows {shown:,} of the {whole:,} pods, those of findings first."
        )
    if replay.nodes_left_out:
        limits.append(f"It leaves out {replay.nodes_left_out:,} of the nodes.")
    if replay.is_cut:
        limits.append(f"After {MOST_STEPS:,} steps it skips to the end.")
    if (more := len(replay.result.findings) - MOST_FINDINGS) > 0:
        limits.append(f"It leaves out {more:,} of the findings, which --json lists.")
    return limits
