"""How a result differs from a recording.

Compared: the state and rough time of each checkpoint, each mount's order of calls with retries
folded, and which pods got which volume-related warnings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

Json = dict[str, Any]

# A crash-looping pod cycles through these words.
CRASHING = {"CrashLoopBackOff", "Error", "RunContainerError", "StartError"}
WARNINGS = {"Failed", "FailedAttachVolume", "FailedMount"}
# Status reports come every 10 s and back-offs double, so a phase shift moves a checkpoint.
SLACK_SECONDS, SLACK_SHARE = 20, 0.25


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
        yield (
            f"pod {name}",
            ("crashing" if crashing else pod["status"], pod["node"], pod["deleting"]),
        )
    for name, node in state["nodes"].items():
        for path, layers in Counter(node["mounts"]).items():
            yield f"mounts on {name} at {path}", layers
        for key in ("volumesInUse", "volumesAttached"):
            yield f"{key} of {name}", sorted(node[key])
    for item in state["attachments"]:
        yield f"{item['volume']} attached to {item['node']}", item["attached"]


def differences(recorded: Json, other: Json) -> Iterator[str]:
    expected, actual = facts(recorded), facts(other)
    for key in expected | actual:
        if expected.get(key) != actual.get(key):
            yield f"{key}: recorded {expected.get(key)}, got {actual.get(key)}"
    for name, state in recorded["checkpoints"].items():
        moment = other["checkpoints"].get(name, {}).get("t")
        if moment is None or abs(moment - state["t"]) > SLACK_SECONDS + SLACK_SHARE * state["t"]:
            yield f"{name}: recorded at {state['t']} s, got {moment}"
