"""Where a result of the model and a recording agree, and where they differ.

Compared: the state and rough time of each checkpoint, each mount's order of calls with retries
folded, and which pods got which volume-related warnings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from volsim._json import Json

# A crash-looping pod cycles through these words.
CRASHING = {"CrashLoopBackOff", "Error", "RunContainerError", "StartError"}
WARNINGS = {"Failed", "FailedAttachVolume", "FailedMount"}
# Status reports come every 10 s and back-offs double, so a phase shift moves a checkpoint.
SLACK_SECONDS, SLACK_SHARE = 12, 0.05


def facts(result: Json) -> Json:
    found: Json = {}
    for name, state in result["checkpoints"].items():
        found |= {f"{name}: {key}": value for key, value in state_facts(state)}
    calls = defaultdict(list)
    for call in result["calls"]:
        where = " ".join(filter(None, (call["volume"], call["node"], call.get("pod"))))
        calls[where].append(f"{call['call']}:{call['code']}")
    found |= {f"calls: {key}": [call for call, _ in groupby(made)] for key, made in calls.items()}
    for event in result["events"]:
        if event["reason"] in WARNINGS:
            found[f"warning: {event['object']} {event['reason']}"] = True
    return found


def state_facts(state: Json) -> Iterator[tuple[str, Any]]:
    for name, pod in state["pods"].items():
        crashing = pod["status"] in CRASHING and not pod["deleting"]
        where = f"on {pod['node'] or 'no node'}" + (", deleted" if pod["deleting"] else "")
        yield f"pod {name}", f"{'crashing' if crashing else pod['status']} {where}"
    for name, node in state["nodes"].items():
        for path, layers in Counter(node["mounts"]).items():
            yield f"mounts on {name} at {path}", layers
        for key in ("volumesInUse", "volumesAttached", "podDirectories"):
            yield f"{key} of {name}", sorted(node[key])
    for item in state["attachments"]:
        yield f"{item['volume']} attached to {item['node']}", item["attached"]


class Comparison(NamedTuple):
    fact: str
    model: object  # None where there is no such thing
    real: object
    agrees: bool


def compare(real: Json, model: Json) -> Iterator[Comparison]:
    recorded, simulated = facts(real), facts(model)
    for key in recorded | simulated:
        ours, theirs = simulated.get(key), recorded.get(key)
        yield Comparison(key, ours, theirs, ours == theirs)
    for name, state in real["checkpoints"].items():
        moment, slack = model["checkpoints"].get(name, {}).get("t"), SLACK_SHARE * state["t"]
        close = moment is not None and abs(moment - state["t"]) <= SLACK_SECONDS + slack
        yield Comparison(f"{name}: seconds, roughly", moment, state["t"], close)


def differences(real: Json, model: Json) -> Iterator[str]:
    rows = (row for row in compare(real, model) if not row.agrees)
    return (f"{row.fact}: recorded {row.real}, got {row.model}" for row in rows)
