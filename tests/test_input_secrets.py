"""Secret values and other passwords reach nothing that volsim writes or says."""

import base64
import json
import re
from hashlib import sha256

import pytest
import yaml

from tests.helpers import CASES, RUNNING, claim, header, pod, scenario_of, volsim, workload
from volsim._scenario.reading.credentials import without_credentials
from volsim._scenario.scenario import Overrides, from_data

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


@pytest.mark.parametrize("name", ["passwords.yaml", "password-in-mount-option.yaml"])
def test_nothing_that_is_shared_has_a_password(name, tmp_path):
    given, files = (
        CASES / "input" / name,
        [tmp_path / n for n in ("a.html", "a.py", "a.json", "a.yaml")],
    )
    page, test, found, saved = files
    search = ("--runs", 1, "--jobs", 1, "--save", found, "--html", page, "--pytest", test)
    outputs = [
        volsim("explore", given, *search, "--log", "--verbose").output,
        volsim("shell", given, stdin=f"kubectl get po,pv,cm,sc -o yaml\nsave {saved}\n").output,
        *(each.read_text() for each in files),
    ]
    assert [re.findall(r"PW[a-z]{3,}", each) for each in outputs] == [[]] * len(outputs)


@pytest.mark.parametrize(
    ("key", "text", "kept"),
    [
        ("", "password=a,b", "password=X"),
        ("", "username=me%pw", "username=me%X"),
        ("", "nfsvers=4.1", "nfsvers=4.1"),
        ("source", "//me:p@w@server/share", "//X@server/share"),
        ("metaurl", "redis://:pw@host/1", "redis://X@host/1"),
        ("options", "--dir-mode 0777 --secret-key pw", "--dir-mode 0777 --secret-key X"),
        ("config", '{"accessToken": "pw"}', '{"accessToken": X'),
        ("url", "https://host/c?sv=1&sig=pw", "https://host/c?sv=1&sig=X"),
        ("restuserkey", "pw", "X"),
        *((key, "abcd", "X") for key in ("pw", "chapPw", "CHAP_PW", "pswd", "psk", "jwt", "s3.sk")),
        *((key, "abcd", "abcd") for key in ("skuName", "disk", "DISK", "mapping", "pinned")),
        ("options", "-o user=me,pw=abcd", "-o user=me,pw=X"),
        ("args", "-u admin -p abcd", "-u admin -p X"),
        ("headers", "Bearer abcd", "Bearer X"),
        ("", "ro,password,abcd", "ro,password,X"),
        ("", "noauth,hard", "noauth,hard"),
        ("any", "q7Zr2LmX9vBt4KpW8sNd3HcY", "X"),
        ("clusterID", "0b7c1e52a9d34f6e8c5b2a7d9e1f3c40", "0b7c1e52a9d34f6e8c5b2a7d9e1f3c40"),
        ("csi.storage.k8s.io/node-stage-secret-name", "smb", "smb"),
        ("share", "/exports/keys", "/exports/keys"),
    ],
)
def test_only_the_credentials_of_a_setting_are_replaced(key, text, kept):
    assert without_credentials(key, text, lambda _: "X") == kept


def test_a_variable_stays_only_if_a_subpath_needs_it():
    env = (
        f"env: [{{name: A, value: logs}}, {{name: B, value: $(A)/x}}, {{name: C, value: {VALUE}}}]"
    )
    (saved,) = scenario_of(pod(mount="subPathExpr: $(B)", app=env)).documents
    values = [each["value"] for each in saved["spec"]["containers"][0]["env"]]
    assert [each.rstrip("0123456789") for each in values] == ["logs", "$(A)/x", "redacted-"]


def test_a_plan_that_was_saved_beside_whole_manifests_still_finds_its_replica_set(tmp_path):
    (manifest,) = yaml.safe_load_all(workload(volume="emptyDir: {}"))
    template = manifest["spec"]["template"]
    template["spec"] |= {"misplaced": 1, "containers": [{"name": "app", "args": [VALUE]}]}
    digest = sha256(json.dumps(template, sort_keys=True).encode()).hexdigest()[:10]
    label = {"actor": "controller-manager", "subject": f"web-{digest}", "site": "watch replicaset"}
    saved = {"format": 1, "kind": "Counterexample", "scenario": "s", "kubernetes": "1.34"}
    saved |= {
        "verdict": "ok",
        "documents": [manifest],
        "plan": [label | {"occurrence": 1, "choice": 900}],
    }
    (path := tmp_path / "old.json").write_text(json.dumps(saved))
    assert len(json.loads(volsim("replay", path, "--json").stdout)["story"]) >= 1
    assert "did not come up" not in volsim("replay", path).output


def test_the_option_after_a_flag_for_a_credential_is_its_value():
    options = f"mountOptions: [--access-key, {VALUE}, hard, password, {VALUE}, noauth, noatime]"
    saved = scenario_of(claim(f"nfs: {{server: s, path: /}}, {options}") + pod()).documents
    assert " ".join(saved[0]["spec"]["mountOptions"]) == (
        "--access-key redacted-1 hard password redacted-1 noauth noatime"
    )
    assert from_data(saved, "test", Overrides()).documents == saved


@pytest.mark.parametrize(
    "field",
    [
        f"env: [A={VALUE}]",
        f"env: [{{name: A, valueFrom: {VALUE}}}]",
        f"env: [{{name: A, valueFrom: {{secretKeyRef: {VALUE}}}}}]",
        f"envFrom: {VALUE}",
        f"livenessProbe: {{exec: login {VALUE}}}",
    ],
)
def test_text_in_the_place_of_a_mapping_or_a_list_is_not_quoted(field):
    outcome = volsim("run", "-", stdin=pod(app=field))
    assert "but found text" in outcome.output
    assert not leaks(outcome.output)
