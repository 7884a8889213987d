import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from click.testing import CliRunner

from volsim._cli import main
from volsim._scenario.reading.document import Value, read_documents
from volsim._scenario.scenario import Overrides, build, load
from volsim._sim.runs import run
from volsim._views.result_json import result_json

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests/cases"
RECORDINGS = ROOT / "tests/recordings"
CLAIMED = "persistentVolumeClaim: {claimName: data}"
RUNNING = "wait: {pod: a, status: Running}"
TWO_NODES = "nodes: [{name: node-1}, {name: node-2}]"


def on(release):
    return Overrides(kubernetes=Value(release, "test", 0) if release else None)


def scenario_of(text, release=None):
    documents = read_documents(textwrap.dedent(text).encode(), "test.yaml")
    return build(documents, "test", "test.yaml", on(release))


def simulate(text, release=None):
    return result_json(run(scenario_of(text, release)))


def recorded_scenario(name, release=None):
    return load([str(RECORDINGS / name / "scenario.yaml")], on(release))


def recordings():
    """The name and the release of each."""
    return sorted((path.parent.name, path.stem) for path in RECORDINGS.glob("*/*.json"))


def recording(name, release):
    return json.loads((RECORDINGS / name / f"{release}.json").read_text())


def pod(name="a", volume=CLAIMED, mount="", spec="", app=""):
    """A pod with one volume, which its one container mounts at /data."""
    return f"""
---
apiVersion: v1
kind: Pod
metadata: {{name: {name}}}
spec:
  {spec}
  containers:
    - name: app
      {app}
      volumeMounts: [{{name: data, mountPath: /data, {mount}}}]
  volumes: [{{name: data, {volume}}}]
"""


def workload(kind="Deployment", spec="", template="", volume=CLAIMED, name="web"):
    return f"""
---
kind: {kind}
metadata: {{name: {name}}}
spec:
  {spec}
  template:
    metadata: {{labels: {{app: {name}}}}}
    spec:
      {template}
      containers: [{{name: app, volumeMounts: [{{name: data, mountPath: /data}}]}}]
      volumes: [{{name: data, {volume}}}]
"""


def claim(source="csi: {driver: example.com, volumeHandle: vol-1}", mode="ReadWriteOnce"):
    """The claim data, bound to pv-1."""
    return f"""
---
apiVersion: v1
kind: PersistentVolume
metadata: {{name: pv-1}}
spec: {{capacity: {{storage: 1Gi}}, accessModes: [{mode}], {source}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{name: data}}
spec: {{accessModes: [{mode}], resources: {{requests: {{storage: 1Gi}}}}, volumeName: pv-1}}
"""


def header(*steps, spec=""):
    lines = "".join(f"\n    - {step}" for step in steps)
    return f"""apiVersion: volsim/v1
kind: Scenario
metadata: {{name: test}}
spec:
  {spec}
  {"steps:" + lines if steps else "missing: []" * (not spec)}
"""


def signatures(result):
    return [finding["signature"] for finding in result["findings"]]


def pods_at(result, checkpoint="end"):
    """Each pod's status and node."""
    pods = result["checkpoints"][checkpoint]["pods"]
    return {name: (each["status"], each["node"]) for name, each in pods.items()}


def first_seen(result, name, status):
    """When a pod first had that status, in seconds."""
    statuses = result["statuses"] + result["afterwards"]["statuses"]
    return next(each["t"] for each in statuses if (each["pod"], each["status"]) == (name, status))


def messages(result, reason):
    return [each["message"] for each in result["events"] if each["reason"] == reason]


def volsim(*arguments, stdin=None):
    return CliRunner().invoke(
        main, [str(each) for each in arguments], input=stdin, catch_exceptions=False
    )


def process(*arguments, **environment):
    command = [sys.executable, "-m", "volsim", *arguments]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
