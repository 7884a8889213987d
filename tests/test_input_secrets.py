"""Secret values reach nothing that volsim writes or says."""

import base64
import json

import pytest

from tests.helpers import RUNNING, header, pod, volsim

VALUE = "hunter2"
ENCODED = base64.b64encode(VALUE.encode()).decode()
USER = pod(volume="secret: {secretName: tls}", mount="subPath: k")
SECRET = f"""---
kind: Secret
metadata: {{name: tls, annotations: {{last-applied: {VALUE}}}, stray: {VALUE}}}
data: {{k: {ENCODED}}}
stringData: {{other: {VALUE}}}
misindented: {VALUE}
"""
STEPS = header(
    RUNNING,
    f"Patch: {{OBJECT: Secrets/TLS, Merge: {{stringData: {{k: {VALUE}}}}}}}",
    f"parallel: [[patch: {{object: secret/tls, merge: {{data: {{k: {ENCODED}}}}}}}]]",
    "open: {as: x, node: node-1, path: /var/lib/kubelet/pods/<a>/volume-subpaths/data/app/0}",
    "delete: pod/a",
)


def leaks(text):
    return VALUE in text or ENCODED in text


def test_no_output_has_them(tmp_path):
    given = tmp_path / "given.yaml"
    given.write_text(STEPS + SECRET + USER)
    page, plot, found, saved = (tmp_path / n for n in ("a.html", "a.svg", "a.json", "a.yaml"))
    typed = f"play\nkubectl get secret tls -o yaml\nsave {saved}\n"
    outputs = [
        volsim("run", given, "--html", page, "--plot", plot).output,
        volsim("run", given, "--json").output,
        volsim("explore", given, "--runs", 2, "--jobs", 1, "--save", found).output,
        volsim("replay", found).output,
        volsim("shell", given, stdin=typed).output,
        *(each.read_text() for each in (page, plot, found, saved)),
    ]
    assert [leaks(each) for each in outputs] == [False] * len(outputs)
    assert "redacted-1" in found.read_text()
    assert "redacted-1" in saved.read_text()


def test_those_in_a_list_with_no_kinds_are_dropped_too(tmp_path):
    listed = {"kind": "SecretList", "items": [{"metadata": {"name": "tls"}, "data": {"k": VALUE}}]}
    text, found = f"{STEPS}---\n{json.dumps(listed)}{USER}", tmp_path / "a.json"
    volsim("explore", "-", "--runs", 2, "--jobs", 1, "--save", found, stdin=text)
    assert not leaks(found.read_text())


@pytest.mark.parametrize(
    "fields",
    [
        f"stringData: {VALUE}",
        f"stringData: [{VALUE}]",
        f"stringData: {{password:{VALUE}}}",
        f"stringdata: {{k: {VALUE}}}",
        f"stringData: {{k: {VALUE}, k: {VALUE}}}",
        f"stringData: {{k: *{VALUE}}}",
        f"stringData: {{k: '{VALUE}}}",
        f'data: {{{{ "{VALUE}" | b64enc }}}}',
    ],
)
def test_no_error_has_them(fields):
    outcome = volsim(
        "run", "-", stdin=f"{USER}---\nkind: Secret\nmetadata: {{name: tls}}\n{fields}"
    )
    assert outcome.exit_code == 2
    assert not leaks(outcome.output)
