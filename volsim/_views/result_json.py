"""Turns a result into the JSON of a result file."""

from volsim._engine.actors import Entry
from volsim._explain.findings import Finding, Remedy
from volsim._explain.noise import noise
from volsim._json import FORMAT, Json
from volsim._observe.pods import StatusChange
from volsim._observe.state import seconds
from volsim._scenario.reading.unread import skipped_fields
from volsim._sim.context import TimedOutError
from volsim._sim.result import Result
from volsim._sim.script import Performed
from volsim._views.known import resembled
from volsim._views.story import story
from volsim_models.core.records import Event, LogLine
from volsim_models.csi.calls import Call

_EVENT_FIELDS = "object", "type", "reason", "message"


def result_json(result: Result) -> Json:
    """Returns the file's content.

    Its lists end with the last step, as those of a recording do. `afterwards` has the rest.
    """
    scenario, split = result.scenario, result.during_steps
    history, afterwards = _history(result.trace[:split]), _history(result.trace[split:])
    aliases = scenario.aliases
    for part in history, afterwards:
        for each in part["calls"] + part["statuses"]:
            if each.get("pod") in aliases:
                each["pod"] = aliases[each["pod"]]
    end = result.checkpoints.get("end", {}).get("t", seconds(result.ended))
    # A call that is answered after the last step is listed twice: unanswered, and afterwards.
    late = [call for call in history["calls"] if call.get("answered", end) > end]
    afterwards["calls"] = [dict(call) for call in late] + afterwards["calls"]
    for call in late:
        del call["answered"]
        call["code"] = None
    lines = story(result) if result.departures else []
    return {
        "format": FORMAT,
        "scenario": scenario.name,
        "kubernetes": scenario.release.name,
        "verdict": result.verdict,
        "findings": [finding_json(result, each) for each in result.findings],
        "story": [{"t": seconds(t), "text": text} for t, text in lines],
        "noise": [each._asdict() for each in noise(result.trace, result.findings)],
        "assumed": result.assumed,
        "skipped": scenario.notes.skipped,
        "skippedFields": skipped_fields(scenario.documents),
        "unmodelled": result.unmodelled,
        "checkpoints": result.checkpoints,
        **history,
        "steps": [_step(each) for each in result.steps],
        "afterwards": afterwards,
    }


def _history(entries: list[Entry]) -> dict[str, list[Json]]:
    history: dict[str, list[Json]] = {"calls": [], "events": [], "log": [], "statuses": []}
    for time, actor, record, _ in entries:
        if isinstance(record, Call):
            name, fields = "calls", _call(record)
        elif isinstance(record, Event):
            name, fields = "events", {each: getattr(record, each) for each in _EVENT_FIELDS}
        elif isinstance(record, LogLine) and record.level != "I":
            name, fields = "log", {"source": actor, "message": record.message}
        elif isinstance(record, StatusChange):
            name, fields = "statuses", {"pod": record.pod, "status": record.status}
        else:
            continue
        history[name].append({"t": seconds(time), **fields})
    return history


def finding_json(result: Result, finding: Finding) -> Json:
    return {
        "verdict": finding.verdict,
        "property": finding.property,
        "signature": finding.signature(),
        "subject": finding.subject,
        "since": seconds(finding.since),
        "cause": finding.sentences(),
        "links": [
            {"kind": cause.kind, "t": None if time is None else seconds(time)}
            for cause, time in zip(finding.causes, finding.moments(), strict=True)
        ],
        "assumes": list(finding.assumes),
        "upstream": [report.url for report in resembled(result, finding)],
        "remedies": [_remedy(each) for each in finding.remedies],
    }


def _remedy(remedy: Remedy) -> Json:
    return {
        "remedy": remedy.action,
        "steps": [step.data for step in remedy.steps],
        "works": remedy.works,
        "outcome": remedy.outcome,
        "confirmFirst": remedy.caution or None,
        "seconds": None if remedy.took is None else seconds(remedy.took),
        "breaks": [finding.signature() for finding in remedy.breaks],
        "summary": remedy.summary,
    }


def _call(call: Call) -> Json:
    fields: Json = {"call": call.method.value, "node": call.node, "volume": call.volume}
    if call.pod:
        fields["pod"] = call.pod
    fields["code"] = call.code.value if call.code else None
    if call.description:
        fields["message"] = call.description
    if call.answered is not None:
        fields["answered"] = seconds(call.answered)
    if call.abandoned:
        fields["abandoned"] = True
    return fields


def _step(performed: Performed) -> Json:
    step, error = performed.step, performed.error
    fields: Json = {"t": seconds(performed.time), "step": step.data}
    if isinstance(error, TimedOutError):
        fields["timedOut"] = True
    elif error:
        fields["error"] = error.message
    return fields
