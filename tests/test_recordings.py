"""The model against what real clusters did."""

import functools
import json
import re

import pytest

from tests.helpers import RECORDINGS, recorded_scenario, recording, recordings
from tests.snapshots import surveyed
from tests.test_snapshots import SAVED
from volsim._engine.choices import Chooser, Label
from volsim._sim.runs import run
from volsim._tools.confirm.agreement import differences
from volsim._views.result_json import result_json

VERDICTS = json.loads((RECORDINGS / "verdicts.json").read_text())
each_recording = pytest.mark.parametrize(("name", "release"), recordings())

# The recorder keeps only the log lines that match this.
KEPT = re.compile(r"volume|mount|subpath|attach|detach|csi|orphan|reconcil|taint|evict", re.I)
MASKS = {
    r"\d{4}-\d\d-\d\d \d\d:\d\d:[\d.]+ \+0000 UTC m=\+[\d.]+": "TIME",
    r"durationBeforeRetry [\w.]+": "durationBeforeRetry TIME",
    r"/proc/\d+/": "/proc/PID/",
    r'"[0-9a-f]{64}(\\*")': r'"ID\1',
    # The recorder's driver is written in Python, and the model's words errors as Go would.
    r"\[Errno 39\] Directory not empty: '(.*?)'": r"remove \1: directory not empty",
    # The recorder's nodes run no rpc.statd, which mount.nfs remarks on before an error.
    r"mount.nfs: rpc.statd is not running .*\n.* or start statd.\n": "",
    # The recorder runs its own image in place of each.
    r"Image:[^,]*,(.*)ImagePullPolicy:\w+": r"Image:,\1ImagePullPolicy:",
}

# Lines that docs/fidelity.md lists as not reproduced.
NOT_REPRODUCED = re.compile(
    r"grpc: addrConn|Invalid attach limit|PVC is being deleted|no route to host|Client.Timeout"
)


# Where the real cluster took the other side of a race, the choices that take it too.
RACES = {
    # Of two orphans with one volume, the kubelet keeps whichever a Go map gives last.
    ("two-gone-while-down", "1.24"): {Label("kubelet/node-1", "reconciler", "syncStates", 1): 1},
    # The pod's last sync missed its unmount, so its object went only with the next status batch.
    ("attacher-down-during-move", "1.20"): {Label("kubelet/node-1", "<web-0>", "SyncPod", 3): 3000},
    # After a long partition, the kubelet's watches come back whenever their back-off ends.
    ("partition-graceful-delete", "1.34"): {Label("kubelet/node-1", "watches", "relist", 1): 34000},
    # The restarted kubelet read its first relist before its pods, which left the containers to GC.
    ("lost-containers-then-kubelet-restart", "1.20"): {
        Label("kubelet/node-1", "<a>", "first relist", 1): 1
    },
    # The first pod took a second longer to start, so the next status report preceded a checkpoint.
    ("limit-unknown-while-unregistered", "1.34"): {
        Label("kubelet/node-1", "node status", "phase", 1): 3200,
        Label("kubelet/node-1", "<a>", "RunPodSandbox", 1): 1100,
    },
}

# Texts that one recording has and the model lacks. docs/fidelity.md lists these too.
LACKING = {
    ("node-deleted-while-alive", "1.34"): "Pod attempted illegal phase transition",
    ("out-of-service-returns", "1.29"): "in StatefulSet web failed error",
    ("partition-out-of-service", "1.29"): "in StatefulSet web failed error",
    ("publish-fails-after-reboot", "1.34"): "SetUpAt failed to get CSI client",
    ("replaced-while-off", "1.25"): "SetUpAt failed to get CSI client",
    ("replaced-while-off-ungated", "1.29"): "SetUpAt failed to get CSI client",
    ("statefulset-scaled-down-and-up", "1.34"): "the object has been modified",
    ("retention-while-controller-down", "1.29"): "the object has been modified",
    ("drain-across-zones", "1.29"): "in StatefulSet db failed error",
    ("unmounted-volumes", "1.34"): "the object has been modified",
}
# And the other way round: after a reboot, the model's first unmount comes before the driver's
# registration, and the recorded one just after.
EXTRA = dict.fromkeys(
    [
        ("replaced-while-off", "1.25"),
        ("replaced-while-off-ungated", "1.29"),
        ("sharer-gone-while-off", "1.25"),
        ("sharer-gone-while-off-ungated", "1.29"),
    ],
    "TearDownAt failed to get CSI client",
)


# The recorder of these named a call's volume otherwise than the model: after the last PV with its
# handle, and an inline volume by its handle. Each name here is by the pod that the call was for.
CALL_VOLUMES = {
    "two-pvs-one-handle": dict.fromkeys([None, "a", "b", "c"], "pv-1"),
    "inline-csi": {"a": "data", "c": "creds"},
}


def with_the_models_names(name, recorded):
    names = CALL_VOLUMES.get(name, {})
    calls = [
        call | {"volume": names.get(call.get("pod") or None, call["volume"])}
        for call in recorded["calls"]
    ]
    return recorded | {"calls": calls}


def expected(texts, name, release):
    lacking = LACKING.get((name, release))
    return {
        each for each in texts(recording(name, release)) if not (lacking and lacking in str(each))
    }


def masked(text):
    for pattern, stand_in in MASKS.items():
        text = re.sub(pattern, stand_in, text)
    return text.strip()


def kubelet_log(result):
    lines = (line for line in result["log"] if line["source"].startswith("kubelet/"))
    texts = (line["message"] for line in lines if KEPT.search(line["message"]))
    return {masked(text) for text in texts if not NOT_REPRODUCED.search(text)}


def volume_warnings(result):
    events = (each for each in result["events"] if each["reason"].startswith("Failed"))
    return {
        (each["object"], each["reason"], masked(each["message"]))
        for each in events
        if each["reason"] not in ("FailedScheduling", "FailedKillPod")
    }


@functools.cache
def simulated(name, release):
    return result_json(
        run(recorded_scenario(name, release), Chooser(RACES.get((name, release), {})))
    )


@each_recording
def test_states_calls_warnings_and_the_snapshot_agree(name, release):
    typical, snapshot = surveyed(f"{name} on {release}")
    assert snapshot == SAVED[f"{name} on {release}"]
    shown = simulated(name, release) if (name, release) in RACES else typical
    recorded = with_the_models_names(name, recording(name, release))
    assert list(differences(recorded, shown)) == []
    assert volume_warnings(shown) == expected(volume_warnings, name, release)
    extra, lines = EXTRA.get((name, release)), kubelet_log(shown)
    lines = {line for line in lines if not (extra and extra in line)}
    assert lines == expected(kubelet_log, name, release)


@pytest.mark.parametrize(
    ("name", "release"), [(n, r) for n, r in recordings() if r in VERDICTS.get(n, ())]
)
def test_verdict(name, release):
    assert simulated(name, release)["verdict"] == VERDICTS[name][release]


def test_the_comparison_tells_releases_apart():
    name = "stage-timeout-pod-deleted"
    assert list(differences(recording(name, "1.17"), simulated(name, "1.20")))
