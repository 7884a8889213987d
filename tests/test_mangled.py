"""Mangled input is refused with its place, or else it runs. It never gives a traceback."""

import json
import re
from random import Random

import pytest
import yaml

from tests.helpers import ROOT
from volsim._errors import InputError
from volsim._scenario.scenario import load
from volsim._sim.runs import run
from volsim._views.result_json import result_json

SEEDS, CASES, MOST_RUNS = 4, 150, 12
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
DUMP = """
kind: List
items:
- kind: Deployment
  metadata: {name: web, namespace: a, deletionTimestamp: now, managedFields: [{manager: x}]}
  spec:
    replicas: 1
    template: &pod
      metadata:
        name: web-1a-2b
        namespace: a
        labels: {app: web}
        ownerReferences: [{kind: ReplicaSet, name: web-1a}]
      spec:
        securityContext: {fsGroup: 1}
        containers:
        - name: app
          image: "{{ .Values.image }}"
          env: [{name: A, value: b}]
          volumeMounts:
          - {name: data, mountPath: /data, subPathExpr: $(A)}
          - {name: tls, mountPath: /tls}
        volumes:
        - {name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}
        - {name: tls, secret: {secretName: tls}}
- {kind: Pod, <<: *pod}
- kind: PersistentVolumeClaim
  metadata: {name: data, namespace: a}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  status: {capacity: {storage: 1Gi}, conditions: [{type: Unused}]}
- {kind: Secret, metadata: {name: tls, namespace: a}, data: {k: dg==}}
- {kind: VolumeAttachment, metadata: {name: csi-1}, status: {attached: true}}
"""
SCRAPS = (
    *(b"\t", b"\0", b"\xff", b"\r", b"\n", b"---\n", b"\n```\n", b"\n$ ls\n", b"{{", b"}}"),
    *(b"{{ .x }}", b"\n{{- end }}\n", b"&a ", b"*a ", b"<<: ", b"!!int ", b"!!bool ", b"? "),
    *(b": ", b"- ", b'"', b"'", b"[", b"]", b"{", b"#", b"\\ud83d", b"\xc2\xa0", b"\xe2\x80\xa8"),
)
VALUES = (None, "", "x", "A/b", "/", "..", "{{ x }}", "é", -1, 0, 1.5, 10**30, True, [], {})
VALUES += (["x"], [None], [[]], [{}], {"x": "y"}, {"name": None})


def mangle_bytes(text, random):
    data = text.encode()
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(data) + 1)
        end = start + random.choice((0, 0, 1, 5, 40))
        scrap = random.choice((b"", data[start:end] * 2, random.choice(SCRAPS)))
        data = data[:start] + scrap + data[end:]
    return data


def places(data):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield data, key
        yield from places(data[key])


def mangle_values(text, random):
    """The YAML stays valid, so that the damage reaches the checks behind the parser."""
    documents = json.loads(json.dumps(list(yaml.load_all(text, LOADER))))
    found = list(places(documents))
    (parent, key), (donor, donated) = random.choice(found), random.choice(found)
    if random.random() < 0.15:
        del parent[key]
    else:
        value = donor[donated] if random.random() < 0.3 else random.choice(VALUES)
        parent[key] = json.loads(json.dumps(value))
    return "\n---\n".join(map(json.dumps, documents)).encode()


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("mangle", [mangle_bytes, mangle_values])
def test_mangled_input_never_gives_a_traceback(mangle, seed, tmp_path):
    random, path = Random(seed), tmp_path / "mangled.yaml"
    texts = [each.read_text() for each in sorted(ROOT.glob("experiments/*/scenario.yaml"))]
    accepted = 0
    for _ in range(CASES):
        path.write_bytes(mangle(random.choice((DUMP, random.choice(texts))), random))
        try:
            scenario = load([str(path)])
        except InputError as error:
            message = str(error)
        else:
            accepted += 1
            if accepted <= MOST_RUNS:
                json.dumps(result_json(run(scenario)))
            continue
        assert re.match(rf"{re.escape(str(path))}:\d+: ", message)
    assert 0 < accepted < CASES
