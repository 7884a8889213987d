"""Turns a replay into the JSON that the page shows. Each step lists only the rows that change."""

from typing import Any

from volsim._explain.findings import Finding
from volsim._views.html.frames import MOST_STEPS, Frame, Replay
from volsim._views.html.mount_tree import about_path, short_path
from volsim._views.html.narration import DEPARTURE, FAILURE, LOG, SCENARIO_STEP, Statement
from volsim._views.html.rows import About, Row
from volsim._views.lanes import KINDS, Key, LaneBuilder
from volsim._views.story import story
from volsim._views.timeline import clock_time, ranked
from volsim_models.core.causes.base import Cause, name_in
from volsim_models.core.records import Event, LogLine

MOST_FINDINGS = 8
MOST_ASIDES = 6  # beside a step's sentence
_OPENINGS = ("the ", "pod ", "disk ", "process ", "container ", "in the ", "an ", "as ")
_KINDS = {DEPARTURE: "departure", SCENARIO_STEP: "scenario", FAILURE: "failure"}


def run_json(replay: Replay, label: str, signature: str) -> dict[str, Any]:
    result = replay.result
    findings = sorted(result.findings, key=lambda each: each.signature() != signature)
    keys = sorted({key for frame in replay.frames for key in frame.changes})
    ranks = {key: rank for rank, key in enumerate(keys)}
    rows: dict[Row | None, int] = {None: 0}
    steps = [
        _step(frame, [(ranks[k], rows.setdefault(r, len(rows))) for k, r in frame.changes.items()])
        for frame in replay.frames
    ]
    for each in (each for each in findings[:MOST_FINDINGS] if each.verdict == "unsafe"):
        steps[replay.frame_at(each.since)] |= {"kind": "unsafe", "alarm": each.sentences()[0]}
    listed = [_finding(replay, each) for each in findings[:MOST_FINDINGS]]
    if listed:
        steps[-1]["cause"] = listed[0]["causes"][-1][0]
    lines = story(result, findings[0].signature() if findings else "") if result.departures else []
    return {
        "label": label,
        "title": result.scenario.title,
        "verdict": result.verdict,
        "rows": [row and {"kind": type(row).__name__, **row._asdict()} for row in rows],
        "steps": steps,
        "lanes": _lanes(replay, findings[0].causes if findings else ()),
        "uses": [(pod, list(volumes)) for pod, volumes in replay.uses.items()],
        "findings": listed,
        "story": [
            (replay.frame_at(time), f"at {clock_time(time)}, {text}") for time, text in lines
        ],
        "limits": _limits(replay),
    }


def _sentence(statement: Statement) -> str:
    """Makes a sentence of a statement. It gets a capital unless it begins with a name."""
    what = (
        statement.what[0].upper() + statement.what[1:]
        if statement.what.startswith(_OPENINGS)
        else statement.what
    )
    text = (", because " if statement.causes else ": ").join(filter(None, (what, statement.why)))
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
    since = replay.frame_at(finding.since)

    def frame_of(cause: Cause, time: int | None) -> int:
        """Finds the frame of a link. One that has no time leads to where it was first seen."""
        if time is not None:
            return replay.frame_at(time, cause)
        frame = replay.first_seen.get(cause, since)
        return min(frame, since) if finding.verdict == "unsafe" else frame

    frames = map(frame_of, finding.causes, finding.moments())
    return {
        "verdict": finding.verdict,
        "signature": finding.signature(),
        "causes": list(zip(frames, finding.sentences(), strict=True)),
        "root": short_path(finding.sentences()[-1]),
        "remedies": [(each.outcome, each.summary) for each in finding.remedies],
    }


def _lanes(replay: Replay, causes: tuple[Cause, ...]) -> list[dict[str, Any]]:
    """Builds the timeline's lanes, with the numbers of frames in place of times."""
    builder = LaneBuilder(len(replay.result.scenario.cluster.nodes) > 1, None)
    for number, frame in enumerate(replay.frames):
        for entry in frame.entries:
            builder.add(number, entry.record)
    followed = replay.uses.keys()
    volumes = {volume for each in replay.uses.values() for volume in each}
    abouts = {}
    for key, lane in sorted(builder.lanes.items(), key=lambda pair: KINDS.index(pair[0].kind)):
        lane.is_cause = key.is_named_in(causes)
        lane.become(len(replay.frames))
        pod, volume = about = _about(key)
        is_shown = pod in followed if pod else volume in volumes
        if (lane.spans or lane.failures) and (
            is_shown or lane.is_cause or not replay.pods_left_out
        ):
            abouts[lane] = about
    ranks = {lane: rank for rank, lane in enumerate(ranked(list(abouts)))}
    return [
        {
            "label": lane.label,
            "about": about,
            "rank": ranks[lane],
            "isCause": lane.is_cause,
            "spans": [(s.start, s.end, s.text, s.tone.name.lower()) for s in lane.spans],
            "failures": [mark.time for mark in lane.failures],
        }
        for lane, about in abouts.items()
    ]


def _about(key: Key) -> About:
    if key.kind == "pod":
        return About(name_in(key.name))
    if key.kind == "mount":
        return about_path(key.name)
    return About("", "" if key.kind == "holder" else key.name)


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
