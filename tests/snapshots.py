"""What each recording's scenario and each counterexample gives, for tests/snapshots.json.

Choice labels are public, and saved plans depend on them. When the model is corrected on purpose,
`python -m tests.snapshots` writes the file again, and its diff shows what moved.
"""

import json
from hashlib import sha256

from tests.helpers import ROOT, recorded_scenario, recordings
from volsim._engine.choices import Survey
from volsim._scenario.faults import FAULTS
from volsim._scenario.scenario import Overrides
from volsim._search.counterexample import load_counterexample
from volsim._sim.runs import run
from volsim._views.result_json import result_json

LATER_FAULTS = (
    *("syscall-error", "slow-storage", "restart-provisioner", "restart-resizer"),
    *("restart-server", "refuse-access", "restart-registrar"),
)
RELEASED_FAULTS = [each for each in FAULTS if each not in LATER_FAULTS]
FILE = ROOT / "tests/snapshots.json"
COUNTEREXAMPLES = ROOT / "tests/counterexamples"


def names():
    recorded = [f"{name} on {release}" for name, release in recordings()]
    return recorded + sorted(path.name for path in COUNTEREXAMPLES.glob("*.json"))


def surveyed(name):
    """Gives the run's result as JSON, and its snapshot."""
    if name.endswith(".json"):
        scenario, plan, *_ = load_counterexample(str(COUNTEREXAMPLES / name), Overrides())
    else:
        scenario, plan = recorded_scenario(*name.split(" on ")), {}
    survey = Survey(plan, RELEASED_FAULTS if plan else ())
    result = run(scenario, survey)
    shown = result_json(result)
    return shown, {
        "verdict": result.verdict,
        "signatures": result.signatures,
        "calls": summary(shown["calls"] + shown["afterwards"]["calls"]),
        "labels": summary([(point.time, *point.label) for point in survey.points]),
    }


def summary(items):
    """How many there are, and a digest of them."""
    return f"{len(items)} {sha256(json.dumps(items).encode()).hexdigest()[:12]}"


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(surveyed(name)[1])}" for name in names()]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
