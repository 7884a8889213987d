"""Whether reading takes time and memory in line with the input. Exits with 1 if it does not.

Each application has a namespace, a Deployment with its dumped pod, a claim, a volume and a step.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

SMALL, LARGE, MOST_FACTOR = 500, 4_000, 12
HEADER = "apiVersion: volsim/v1\nkind: Scenario\nspec:\n  steps:\n"
STEP = "  - wait: {pod: web-N-1, status: Running}\n"
POD = """{containers: [{name: app, volumeMounts: [{name: d, mountPath: /d, subPath: x},
    {name: c, mountPath: /c}]}], volumes: [{name: c, configMap: {name: conf-N}},
    {name: d, persistentVolumeClaim: {claimName: data-N, readOnly: true}}]}"""
APPLICATION = f"""---
kind: Deployment
metadata: {{name: web-N, namespace: team-N}}
spec: {{template: {{spec: {POD}}}}}
---
kind: Pod
metadata: {{name: web-N-a-b, namespace: team-N,
    ownerReferences: [{{kind: ReplicaSet, name: web-N-a}}]}}
spec: {POD}
---
kind: PersistentVolumeClaim
metadata: {{name: data-N, namespace: team-N}}
spec: {{accessModes: [ReadWriteOnce], volumeName: pv-N}}
---
kind: PersistentVolume
metadata: {{name: pv-N}}
spec: {{accessModes: [ReadWriteOnce], csi: {{driver: example.com, volumeHandle: vol-N}}}}
"""
# In a process of its own, so that its peak memory is its own.
MEASURE = """
import resource, sys, time
from volsim._errors import InputError
from volsim._scenario.scenario import load
def used():
    return time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
before = used()
try:
    load(sys.argv[1:])
except InputError as error:
    print(error, file=sys.stderr)
after = used()
print(after[0] - before[0], (after[1] - before[1]) / (1e6 if sys.platform == "darwin" else 1e3))
"""


def numbered(text, count):
    return "".join(text.replace("-N", f"-{n}") for n in range(count))


def measure(applications, refused=False):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.yaml")
        size = path.write_text(
            HEADER + numbered(STEP, applications) + numbered(APPLICATION, applications)
        )
        command = [sys.executable, "-c", MEASURE, path]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert bool(done.stderr) == refused, done.stderr
    seconds, megabytes = map(float, done.stdout.split())
    verb = "refused" if refused else "read"
    print(f"{4 * applications:,} objects, {size / 1e6:.1f} MB: {verb} in {seconds:.2f} s", end="")
    print(f" and {megabytes:.0f} MB")
    return seconds, megabytes


def main():
    small, large = measure(SMALL), measure(LARGE)
    measure(10 * LARGE, refused=True)
    time, memory = (after / before for before, after in zip(small, large, strict=True))
    print(f"{LARGE // SMALL} times the input: {time:.1f} times the time,", end="")
    print(f" {memory:.1f} times the memory (at most {MOST_FACTOR})")
    return max(time, memory) <= MOST_FACTOR


if __name__ == "__main__":
    sys.exit(not main())
