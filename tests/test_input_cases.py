"""Small inputs that each stand for a kind of mistake that a reader can make."""

import json

import pytest
import yaml

from tests.helpers import (
    CASES,
    RUNNING,
    claim,
    header,
    pod,
    scenario_of,
    signatures,
    simulate,
    volsim,
    workload,
)
from volsim._errors import InputError
from volsim._output import yaml_text
from volsim._scenario.reading.sources import read_text
from volsim._scenario.scenario import load
from volsim._sim.runs import run
from volsim._views.result_json import result_json

INPUT = CASES / "input"
SCRATCH = "emptyDir: {}"
PLAIN = pod(volume=SCRATCH)
OUTCOMES = {
    "sock-two-types.yaml": [],
    "nested-ro-hostvar.yaml": [],
    "dump-done-pod.yaml": [],
    "aff-other-ns.yaml": [],
    "nfs-provisioner.yaml": [],
    "milli-quantity.yaml": [],
    "merge-key.yaml": [],
    "y-n.yaml": [],
    "podcert.yaml": [],
    "jq-stream.json": [],
    "helm-oci.yaml": [],
    "unmounted-missing-claim.yaml": ["pods-start/missing-persistentvolumeclaim"],
    "removed-intree.yaml": ["pods-start/no-provisioner-plugin"],
    "ebs-rwx.yaml": ["pods-start/access-mode-refused"],
    "failing-detach.yaml": ["nothing-leaks/driver-error"],
}


@pytest.mark.parametrize(("name", "found"), OUTCOMES.items())
def test_each_case_gives_what_a_cluster_would(name, found):
    result = run(load([str(INPUT / name)]))
    assert (result.signatures, bool(result.started)) == (found, "pods-start" not in str(found))


def test_an_in_tree_provisioner_works_until_its_removal():
    assert simulate((INPUT / "removed-intree.yaml").read_text(), "1.30")["verdict"] == "ok"


def test_a_misplaced_field_is_refused_with_its_line():
    outcome = volsim("run", INPUT / "mounts-misplaced.yaml")
    assert outcome.exit_code == 2
    assert ':17: spec: unknown field "volumeMounts"; it belongs in a container' in outcome.output


def test_an_octal_mode_is_saved_as_a_number():
    (saved,) = load([str(INPUT / "octal-mode.yaml")]).documents
    assert saved["spec"]["volumes"][0]["secret"]["defaultMode"] == 420


def test_a_restarted_kubelet_publishes_again_over_an_emptied_vol_data_file():
    result = simulate((INPUT / "empty-vol-data.yaml").read_text())
    assert "NodePublishVolume" in [each["call"] for each in result["afterwards"]["calls"]]


def test_four_times_the_stuck_replicas_take_four_times_the_events():
    text = (INPUT / "stuck-30.yaml").read_text()
    few, many = (
        run(scenario_of(text.replace("replicas: 30", f"replicas: {count}")), recording=False)
        for count in (6, 24)
    )
    assert len(many.findings) == 24
    assert many.events < 4.2 * few.events


# Each was put to kubectl and an API server of release 1.34.
@pytest.mark.parametrize(
    ("written", "seconds"),
    [
        *(("017", 15), ("0o17", 15), ("0x1F", 31), ("0b11", 3), ("08", 8), ("+5", 5)),
        *(("1_0", 10), ("1e3", 1000), ("2.0", 2)),
        ("1\n  terminationGracePeriodSeconds: 2", 2),
        ("5\n  <<: [{terminationGracePeriodSeconds: 6}, {terminationGracePeriodSeconds: 7}]", 6),
    ],
)
def test_numbers_and_repeated_keys_are_read_as_kubectl_reads_them(written, seconds):
    scenario = scenario_of(pod(volume=SCRATCH, spec=f"terminationGracePeriodSeconds: {written}"))
    assert scenario.objects[0].spec.grace_period == seconds * 1000
    assert scenario.documents[0]["spec"]["terminationGracePeriodSeconds"] == seconds


@pytest.mark.parametrize(
    ("written", "amount"),
    [("1.5Gi", 1.5 * 2**30), ("500m", 0.5), ("1e3", 1000), ("1E", 1e18), ("+2k", 2000), ("0x10", 16)],
)  # fmt: skip
def test_quantities(written, amount):
    scenario = scenario_of(pod(volume=SCRATCH, app=f"resources: {{requests: {{cpu: {written}}}}}"))
    assert scenario.objects[0].spec.placement.requests == (("cpu", amount),)


@pytest.mark.parametrize(
    ("written", "milliseconds"),
    [("0", 0), ("'0'", 0), ("+1h2m", 3_720_000), ("1500us", 2), ("2000000ns", 2), (".5s", 500)],
)
def test_durations(written, milliseconds):
    assert scenario_of(header(f"sleep: {written}") + PLAIN).steps[0].duration == milliseconds


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pod(spec="terminationGracePeriodSeconds: 1:30"), "expected a whole number"),
        (pod(app="resources: {limits: {memory: 1GB}}"), "expected a quantity"),
        (pod(app="resources: {limits: {memory: h}}"), "expected a quantity"),
        (PLAIN + workload("Deployment."), 'did you mean "Deployment"?'),
        (pod(volume="persistentVolumeClaim: {claimName: ''}"), "this is required"),
        (header("sleep: 1d") + PLAIN, "expected a duration"),
        (header("sleep: -1s") + PLAIN, "expected a duration"),
        (pod(app="resources: {volumeMounts: []}"), "it belongs in a container"),
        (pod(app="livenessProbe: {exec: {volumes: []}}"), "it belongs in the pod's spec"),
        (pod(volume="nfs: {server: s, path: /, readonly: true}"), 'did you mean "readOnly"?'),
        (workload(spec="selector: {matchLabels: {app: db}}"), "does not match the labels"),
        (header("patch: {object: deploy/web, merge: {replicas: 2}}") + workload(), "it belongs in"),
    ],
)
def test_what_kubectl_refuses_is_refused(text, message):
    with pytest.raises(InputError) as refusal:
        scenario_of(text)
    assert message in str(refusal.value)


def test_text_that_looks_like_a_number_or_a_boolean_is_saved_as_text():
    words = ["y", "N", "on", "1e3", "0o17", "08", "1:30", "010", "1.0"]
    labels = ", ".join(f"k{n}: {word}" for n, word in enumerate(words))
    text = header("checkpoint: n") + PLAIN.replace(
        "{name: a}", f"{{name: y, labels: {{{labels}}}}}"
    )
    documents = scenario_of(text).documents
    saved = yaml_text(documents)
    assert [each.plain() for each in read_text(saved, "")] == documents
    assert list(yaml.safe_load_all(saved)) == documents
    assert list(documents[1]["metadata"]["labels"].values()) == words
    assert "checkpoint: 'n'" in saved


def test_helms_account_of_a_release_gives_its_manifests():
    before = "NAME: x\nSTATUS: deployed\nUSER-SUPPLIED VALUES:\na: b\n\nHOOKS:\nMANIFEST:"
    documents = read_text(f"{before}{PLAIN}\nNOTES:\n1. Run: this: now\n", "")
    assert [(each["kind"].text(), each.line) for each in documents] == [("Pod", 9)]


def test_an_error_in_a_stream_of_json_objects_has_its_line():
    text = (INPUT / "jq-stream.json").read_text().replace("accessModes", "accessMode")
    assert "<stdin>:37: spec: unknown field" in volsim("run", "-", stdin=text).output


def test_a_later_files_workload_replaces_an_earlier_ones(tmp_path):
    for count in (1, 2):
        (tmp_path / f"{count}.yaml").write_text(workload(spec=f"replicas: {count}"))
    scenario = load([str(tmp_path)])
    assert [each["spec"]["replicas"] for each in scenario.documents] == [2]
    assert any("2.yaml replaces that of" in each for each in scenario.notes.assumed)


def test_a_cron_job_runs_once():
    template = yaml.safe_load(workload("Job", template="restartPolicy: Never"))["spec"]
    spec = {"schedule": "@daily", "jobTemplate": {"spec": template}}
    text = json.dumps({"kind": "CronJob", "metadata": {"name": "backup"}, "spec": spec})
    result = result_json(run(scenario_of(text)))
    assert (result["verdict"], result["calls"][-1]["volume"]) == ("ok", "pvc-data")
    assert "that cronjob/backup runs once, at time 0, as job/backup" in result["assumed"]


CLASSLESS = """
---
kind: PersistentVolume
metadata: {name: one}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /srv}}
"""


def stateful_set(replicas, size):
    spec = f"{{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}}}"
    templates = f"volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {spec}}}]"
    return workload("StatefulSet", f"replicas: {replicas}\n  {templates}") + CLASSLESS


def test_a_default_class_is_assumed_if_the_given_volumes_are_too_few():
    assert simulate(stateful_set(3, "1Gi"))["verdict"] == "ok"


def test_a_default_class_is_not_both_assumed_and_denied():
    assumed = simulate(
        stateful_set(3, "1Gi") + pod(volume="persistentVolumeClaim: {claimName: x}")
    )["assumed"]
    assert "storageclass/default-disk" in str(assumed)
    assert "that the cluster has no default storage class" not in assumed
    assert "that no default storage class is given to persistentvolumeclaim/x" in assumed


def test_a_claim_that_no_volume_fits_rests_on_the_lack_of_a_default_class():
    finding = simulate(stateful_set(1, "2Gi"))["findings"][0]
    assert finding["assumes"] == ["that the cluster has no default storage class"]


@pytest.mark.parametrize(
    "text",
    [pod(volume="cephfs: {monitors: [m]}"), pod() + claim("rbd: {monitors: [m], image: i}")],
    ids=["in a pod", "in a volume"],
)
def test_a_volume_of_a_removed_plugin_is_undecided_until_it_sticks(text):
    before, after = simulate(text, "1.30"), simulate(text, "1.31")
    assert (before["verdict"], len(before["unmodelled"])) == ("undecided", 1)
    assert (signatures(after), after["unmodelled"]) == (["pods-start/no-plugin"], [])


def test_a_git_repo_volume_is_refused_once_its_plugin_is_off():
    text = pod(volume="gitRepo: {repository: /site.git}")
    assert simulate(text, "1.32")["verdict"] == "undecided"
    assert signatures(simulate(text, "1.33")) == ["pods-start/no-plugin"]
    turned_on = header(spec="featureGates: {GitRepoVolumeDriver: true}") + text
    assert simulate(turned_on, "1.33")["verdict"] == "undecided"


@pytest.mark.parametrize(("name", "verdict"), [("nvidia", "ok"), ("kata", "undecided")])
def test_only_a_runtime_class_that_mounts_as_runc_does_is_decided(name, verdict):
    assert simulate(pod(volume=SCRATCH, spec=f"runtimeClassName: {name}"))["verdict"] == verdict


def test_the_mount_options_of_a_class_reach_its_volumes():
    default = "annotations: {storageclass.kubernetes.io/is-default-class: 'true'}"
    its_class = f"kind: StorageClass\nmetadata: {{name: c, {default}}}\nprovisioner: example.com"
    write = header(RUNNING, "write: {pod: a, path: /data/f, text: t}")
    result = run(scenario_of(f"{write}{pod()}---\n{its_class}\nmountOptions: [ro]"))
    assert result.verdict == "ok"
    assert "read-only file system" in str(result.steps[-1])


def test_a_claim_that_is_assumed_for_a_device_is_a_block_one():
    as_device = pod().replace("volumeMounts", "volumeDevices").replace("mountPath", "devicePath")
    result = simulate(as_device)
    assert result["verdict"] == "ok"
    assert "persistentvolumeclaim/data (ReadWriteOnce, Block)" in result["assumed"]


@pytest.mark.parametrize("given", ["of-source", "of-copy"])
def test_the_assumed_class_of_a_claim_or_its_copy_has_the_others_driver(given):
    def claim_named(name, more):
        spec = f"{{accessModes: [ReadWriteOnce], {more}}}"
        return f"---\n{{kind: PersistentVolumeClaim, metadata: {{name: {name}}}, spec: {spec}}}\n"

    copied = "dataSource: {kind: PersistentVolumeClaim, name: source}"
    text = pod() + claim_named("source", "storageClassName: of-source")
    text += claim_named("data", f"storageClassName: of-copy, {copied}")
    text += f"---\n{{kind: StorageClass, metadata: {{name: {given}}}, provisioner: example.com}}"
    assert simulate(text)["verdict"] == "ok"


@pytest.mark.parametrize("grace", [0, 120, 3600])
def test_the_default_steps_wait_out_a_grace_period(grace):
    result = simulate(pod(spec=f"terminationGracePeriodSeconds: {grace}", app="command: [serve]"))
    assert result["verdict"] == "ok"
    assert not [each for each in result["steps"] if "error" in each]
