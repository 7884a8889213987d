"""Where a result of the model and a recording agree, and where they differ.

They are compared in the state and the rough time of each checkpoint, in each mount's order of calls
with retries folded, in which objects got which volume-related warnings, and in which writes to the
API server were refused. Claims, volumes and the calls that make and resize them count only as far
as both sides have them.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from volsim._json import Json
from volsim_models.csi.requests import Method

# A crash-looping pod cycles through these words.
CRASHING = {"CrashLoopBackOff", "Error", "RunContainerError", "StartError"}
WARNINGS = {"Failed", "FailedAttachVolume", "FailedMount", "FailedMapVolume"}
CLAIM_WARNINGS = {"ProvisioningFailed", "VolumeResizeFailed"}
CLAIM_CALLS = {"CreateVolume", "DeleteVolume", "ControllerExpandVolume", "NodeExpandVolume"}
API_STEPS = {"apply", "patch", "delete"}
# Status reports come every 10 s and back-offs double, so a phase shift moves a checkpoint.
SLACK_SECONDS, SLACK_SHARE = 12, 0.05
_DETAIL = re.compile(r": (?!phase )\w+ of (claim|volume) \S+$")


class Comparison(NamedTuple):
    fact: str
    model: object  # None where there is no such thing
    real: object
    agrees: bool

    @property
    def is_detail(self) -> bool:
        """Whether it is about a claim or a volume, and is not its phase."""
        return _DETAIL.search(self.fact) is not None


def compare(real: Json, model: Json) -> Iterator[Comparison]:
    recorded, simulated = facts(real, model), facts(model, real)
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


def facts(result: Json, other: Json) -> Json:
    """Returns the facts of a result by their names, without those of a kind that `other` lacks."""
    found: Json = {}
    for name, state in result["checkpoints"].items():
        both = (*state_facts(state), *_storage_facts(state, other["checkpoints"].get(name, {})))
        found |= {f"{name}: {key}": value for key, value in both}
    has_claims = all("claims" in each["checkpoints"].get("end", {}) for each in (result, other))
    methods = {str(each) for each in Method if has_claims or each not in CLAIM_CALLS}
    calls = defaultdict(list)
    for call in result["calls"]:
        if call["call"] in methods:
            where = " ".join(filter(None, (call["volume"], call["node"], call.get("pod"))))
            calls[where].append(f"{call['call']}:{call['code']}")
    found |= {f"calls: {key}": [call for call, _ in groupby(made)] for key, made in calls.items()}
    for event in result["events"]:
        if event["reason"] in WARNINGS or (has_claims and event["reason"] in CLAIM_WARNINGS):
            found[f"warning: {event['object']} {event['reason']}"] = True
    return found | {f"refused: {step}": True for step in _refused(result["steps"])}


def _refused(steps: list[Json]) -> Iterator[str]:
    """Names each `apply`, `patch` and `delete` that has failed.

    A step is named by what it says and not by its place, since parallel branches interleave.
    """
    seen: Counter[str] = Counter()
    for entry in steps:
        ((verb, written),) = entry["step"].items()
        if verb in API_STEPS:
            text = written if isinstance(written, str) else json.dumps(written, sort_keys=True)
            seen[name := f"{verb} {text}"] += 1
            if "error" in entry:
                yield name if seen[name] == 1 else f"{name} (#{seen[name]})"


def state_facts(state: Json) -> Iterator[tuple[str, Any]]:
    """Yields the name and the value of each fact about pods, nodes and attachments."""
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


def _storage_facts(state: Json, other: Json) -> Iterator[tuple[str, Any]]:
    """Yields each field of a claim or a volume, unless the other side has the object without it.

    The model gives no capacity to a claim that it has assumed.
    """
    for kind, key in (("claim", "claims"), ("volume", "volumes")):
        if key not in state or key not in other:
            continue
        for name, fields in state[key].items():
            theirs = other[key].get(name, {"phase": None})
            is_sized = fields.get("capacity") and theirs.get("capacity")
            for field in theirs:
                if field in fields and (is_sized or field != "capacity"):
                    yield f"{field} of {kind} {name}", fields[field]
    if "disks" in state and "disks" in other:
        yield "disks in the back end", sorted(state["disks"])
