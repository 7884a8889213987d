"""Patches in the shell: each takes effect, fails, or says that it is not modelled."""

import json
from pathlib import Path

import pytest

from tests.helpers import header, pod, simulate
from tests.test_shell import UP, answers, last, shell

SET = """
kind: StorageClass
metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
provisioner: ebs.csi.aws.com
mountOptions: [noatime]
---
kind: StatefulSet
metadata: {name: web}
spec:
  replicas: 2
  serviceName: web
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web, tier: db}}
    spec:
      containers: [{name: app, image: nginx, volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
  - metadata: {name: data, labels: {backup: daily}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
"""
OTHERS = """
kind: ConfigMap
metadata: {name: conf}
immutable: true
data: {a: one}
---
kind: Secret
metadata: {name: tls}
immutable: true
---
kind: Deployment
metadata: {name: app}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app, tier: db}}
    spec:
      containers: [{name: app, image: nginx}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {noisy: "yes"}}}
"""
MINUTE = "advance -q 1m"
GROW = {"spec": {"resources": {"requests": {"storage": "3Gi"}}}}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.yaml").write_text(f"{SET}---{OTHERS}" + pod(volume="emptyDir: {}"))


def patch(name, merge):
    return f"k patch {name} --type merge -p '{json.dumps(merge)}'"


def field(name, path):
    return f"k get {name} -o jsonpath={{{path}}}"


def test_a_claim_without_its_owner_outlasts_the_stateful_set():
    orphan = patch("pvc data-web-1", {"metadata": {"ownerReferences": None}})
    left = last(MINUTE, orphan, "k delete sts web", MINUTE, "k get pvc -o name")
    assert left == "persistentvolumeclaim/data-web-1\n"


def test_a_new_owner_is_said_to_be_not_modelled():
    adopt = {"metadata": {"ownerReferences": [{"kind": "Pod", "name": "a", "uid": "1"}]}}
    assert "Not modelled: the patch of the ownerRef" in last(UP, patch("pvc data-web-0", adopt))


@pytest.mark.parametrize("name", ["pvc data-web-0", "pv pvc-data-web-0", "pod a"])
@pytest.mark.parametrize("part", ["labels", "annotations"])
def test_patched_metadata_shows(name, part):
    add, remove = (patch(name, {"metadata": {part: each}}) for each in ({"x": "z"}, None))
    show = field(name, f".metadata.{part}.x")
    _, first, again, added, _, removed = answers(UP, add, add, show, remove, show)
    assert (first.split()[1:], again.split()[1:]) == (["patched"], ["patched", "(no", "change)"])
    assert added.strip() == "z" and "Nothing is there" in removed


def test_a_patch_removes_what_the_cluster_has_set():
    clear = patch("pv pvc-data-web-0", {"spec": {"storageClassName": None, "mountOptions": None}})
    assert "Nothing is there" in last(
        UP, clear, field("pv pvc-data-web-0", ".spec.storageClassName")
    )


def test_a_resize_that_was_refused_can_be_asked_for_again():
    grow, allow = patch("pvc data-web-0", GROW), patch("sc fast", {"allowVolumeExpansion": True})
    said = answers(UP, grow, allow, grow, "advance -q 3m", "k get pvc data-web-0")
    assert said[1].startswith("Error from server") and " 3Gi " in said[-1]


@pytest.mark.parametrize(
    ("name", "merge", "path"),
    [
        ("cm conf", {"immutable": False}, "immutable"),
        ("cm conf", {"data": {"a": "two"}}, "data"),
        ("secret tls", {"immutable": None}, "immutable"),
        ("secret tls", {"type": "other"}, "type"),
        ("sc fast", {"reclaimPolicy": "Retain"}, "reclaimPolicy"),
        ("sts web", {"spec": {"serviceName": "x"}}, "spec.serviceName"),
        ("sts web", {"spec": {"podManagementPolicy": "Parallel"}}, "spec.podManagementPolicy"),
        ("sts web", {"spec": {"selector": {"matchLabels": {"tier": "db"}}}}, "spec.selector"),
        ("deploy app", {"spec": {"selector": {"matchLabels": {"tier": "db"}}}}, "spec.selector"),
    ],
)
def test_a_patch_of_an_immutable_field_fails_each_time_and_leaves_no_trace(name, merge, path):
    show = field(name, f".{path}")
    _, before, first, second, after = answers(UP, show, *[patch(name, merge)] * 2, show)
    assert f"is invalid: {path}: field is immutable" in first
    assert (second, after) == (first, before)


def test_an_immutable_field_may_be_given_its_default():
    spelt_out = patch("sts web", {"spec": {"podManagementPolicy": "OrderedReady"}})
    assert last(UP, spelt_out).startswith("statefulset.apps/web patched")


def test_a_scenario_opens_whose_patch_builds_on_a_refused_one():
    selector = "selector: {matchLabels: {app: z}}"
    labels = "template: {metadata: {labels: {app: z}}}"
    steps = (
        f"patch: {{object: sts/web, merge: {{spec: {{{spec}}}}}}}"
        for spec in (f"{selector}, {labels}", labels)
    )
    result = simulate(header(*steps) + "\n---" + SET)
    assert ["error" in each for each in result["steps"]] == [True, True]


def test_a_label_that_may_be_selected_is_not_patched():
    assert "noisy is not modelled" in last(
        UP, patch("pod a", {"metadata": {"labels": {"noisy": "yes"}}})
    )


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"restartPolicy": "Never"}, "Kubernetes does not allow spec.restartPolicy to be changed"),
        ({"tolerations": [{"operator": "Exists"}]}, "a pod's spec.tolerations is not modelled"),
    ],
)
def test_a_patch_of_a_pods_spec_is_refused_with_the_true_reason(spec, message):
    assert message in shell(UP, patch("pod a", {"spec": spec})).output


def test_a_new_image_for_a_pod_is_said_to_be_not_modelled():
    Path("b.yaml").write_text(
        "{kind: Pod, metadata: {name: b}, spec: {containers: [{name: c, image: x}]}}"
    )
    change = patch("pod b", {"spec": {"containers": [{"name": "c", "image": "y"}]}})
    assert "spec.containers[0].image is not modelled" in shell(change, source="b.yaml").output


def test_a_stateful_set_labels_its_claims_and_pods():
    one = "k get pods -l statefulset.kubernetes.io/pod-name=web-1 -o name"
    assert answers(MINUTE, "k get pvc -l app=web,backup=daily,!tier -o name", one)[1:] == [
        "persistentvolumeclaim/data-web-0\npersistentvolumeclaim/data-web-1\n",
        "pod/web-1\n",
    ]


@pytest.mark.parametrize(("name", "size"), [("data-web-0", "1Gi"), ("data", "<unknown>")])
def test_a_claim_shows_its_own_capacity_until_the_node_has_grown_it(name, size):
    Path("b.yaml").write_text(
        pod()
        if name == "data"
        else SET.replace("mountOptions: [noatime]", "allowVolumeExpansion: true")
    )
    lines = UP, "systemctl stop kubelet", patch(f"pvc {name}", GROW), UP, "k get pv", "k get pvc"
    *_, volumes, claims = answers(*lines, source="b.yaml")
    assert " 3Gi " in volumes and claims.splitlines()[1].split()[3] == size


def test_describe_shows_a_stateful_set_as_its_manifest_has_it():
    text = last("k describe sts web")
    assert "ClaimName" not in text and "\n  StorageClass:\n" in text


@pytest.mark.parametrize("deletes", [False, True])
def test_a_claim_has_no_class_until_there_is_a_default_again(deletes):
    def mark(value):
        marks = {"storageclass.kubernetes.io/is-default-class": value}
        return patch("sc fast", {"metadata": {"annotations": marks}})

    Path("class.yaml").write_text(SET.partition("---")[0])
    lose = "k delete sc fast" if deletes else mark("false")
    regain = "k apply -f class.yaml" if deletes else mark("true")
    show = "k get pvc data-web-2 --no-headers"
    said = answers(MINUTE, lose, "k scale sts web --replicas=3", MINUTE, show, regain, MINUTE, show)
    assert "Pending" in said[4] and "fast" not in said[4]
    assert "Bound" in said[-1] and "fast" in said[-1]


def test_apply_does_not_call_a_refused_change_configured():
    Path("b.yaml").write_text(OTHERS.replace("a: one", "a: two"))
    text = last(UP, "k apply -f b.yaml")
    assert "is immutable" in text and "configured" not in text and "app unchanged" in text
