"""What is read as a cluster would take it, and what is run with a remark."""

import json

import pytest

from tests.helpers import header, pod, scenario_of, workload
from tests.test_input_files import PLAIN, pods_of, read, refusal, simulate, with_metadata
from volsim._errors import InputError
from volsim._scenario.scenario import load

SCRATCH = "emptyDir: {}"


@pytest.mark.parametrize(("on_host", "pods"), [("true", 2), ("false", 1)])
def test_a_daemon_set_on_the_hosts_network_needs_no_other(on_host, pods):
    taint = "{key: node.kubernetes.io/network-unavailable, effect: NoSchedule}"
    nodes = header(spec=f"nodes: [{{name: n1}}, {{name: n2, taints: [{taint}]}}]")
    agent = workload("DaemonSet", template=f"hostNetwork: {on_host}", volume=SCRATCH)
    result = simulate(nodes + agent)
    assert (result["verdict"], len(pods_of(result))) == ("ok", pods)


def test_an_api_version_may_be_repeated_unless_a_separator_may_be_missing():
    assert simulate(PLAIN + "apiVersion: v1\n")["verdict"] == "ok"
    assert 'duplicate key "apiVersion"' in refusal(PLAIN + "apiVersion: apps/v1\n")
    assert 'duplicate key "kind"' in refusal(PLAIN + pod("b").replace("---", ""))


class TestAClassInTwoFiles:
    @staticmethod
    def loaded(folder, change):
        given = "kind: StorageClass\nmetadata: {name: fast}\nprovisioner: example.com\n"
        (folder / "1.yaml").write_text(given + PLAIN)
        (folder / "2.yaml").write_text(given + change)
        return load([str(folder)])

    def test_the_later_counts(self, tmp_path):
        scenario = self.loaded(tmp_path, "allowVolumeExpansion: true\nmountOptions: [noatime]")
        assert [e.allows_expansion for e in scenario.objects if e.name == "fast"] == [True]
        assert "2.yaml replaces that of" in str(scenario.notes.assumed)

    @pytest.mark.parametrize(
        "change",
        ["parameters: {a: b}", "reclaimPolicy: Retain", "volumeBindingMode: WaitForFirstConsumer"],
    )
    def test_an_immutable_field_must_stay(self, change, tmp_path):
        with pytest.raises(InputError, match="storageclass/fast is also given at"):
            self.loaded(tmp_path, change)


def secret(value, field="data"):
    return f"\n---\nkind: Secret\nmetadata: {{name: s}}\n{field}: {{pw: {json.dumps(value)}}}\n"


@pytest.mark.parametrize("value", ["hunter2", "hunter2!", "aHVudGVyMg", "${PASSWORD}"])
def test_secret_data_that_is_not_base64_is_named_and_not_shown(value):
    result = simulate(PLAIN + secret(value))
    assert "kubectl would refuse its data.pw (illegal base64 data)" in str(result["assumed"])
    assert value not in str(result)
    assert "would refuse" not in str(read(PLAIN + secret(value, "stringData")).notes.assumed)


@pytest.mark.parametrize("value", ["aHVudGVyMg==", "aHVu\ndGVy\n", "", "{{ .pw }}", "redacted-1"])
def test_base64_a_template_or_a_stand_in_passes(value):
    assert "would refuse" not in str(read(PLAIN + secret(value)).notes.assumed)


@pytest.mark.parametrize(("name", "count"), [("${NAMESPACE}", 1), ("a.b", 1), ("team-1", 0)])
def test_an_invalid_namespace_is_named_once(name, count):
    pods = (with_metadata(pod(each, SCRATCH), f'namespace: "{name}"') for each in "ab")
    assumed = str(read("".join(pods)).notes.assumed)
    assert assumed.count(f'namespace "{name}" is accepted, though kubectl would refuse') == count


TEMPLATE = "{template: {spec: {containers: [{name: app}]}}}"


@pytest.mark.parametrize(
    ("kind", "version", "body", "last", "first"),
    [
        ("Deployment", "extensions/v1beta1", f"spec: {TEMPLATE}", "1.2", "1.17"),
        ("StorageClass", "storage.k8s.io/v1beta1", "provisioner: example.com", "1.21", "1.22"),
        ("CSIDriver", "storage.k8s.io/v1beta1", "", "1.21", "1.22"),
        ("PriorityClass", "scheduling.k8s.io/v1beta1", "value: 1", "1.21", "1.22"),
        ("CronJob", "batch/v1beta1", f"spec: {{jobTemplate: {{spec: {TEMPLATE}}}}}", "1.24", "1.25"),
        ("PodDisruptionBudget", "policy/v1beta1", "", "1.24", "1.25"),
    ],
)  # fmt: skip
def test_an_api_version_is_named_from_the_release_that_removed_it(kind, version, body, last, first):
    def assumed(release):
        text = f"{PLAIN}---\napiVersion: {version}\nkind: {kind}\nmetadata: {{name: old}}\n{body}"
        return str(scenario_of(text, release).notes.assumed)

    assert f'(no matches for kind "{kind}" in version "{version}")' in assumed(first)
    assert "no matches" not in assumed(last)


def test_what_only_a_variable_needs_is_listed_as_assumed():
    env = "env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: pw}}}]"
    sources = "envFrom: [{configMapRef: {name: c}}, {secretRef: {name: o, optional: true}}]"
    text = pod(volume=SCRATCH, app=f"{env}\n      {sources}")
    assert read(text).notes.assumed[1:] == ["secret/s", "configmap/c"]
    assert read(text + secret("")).notes.assumed[1:] == ["configmap/c"]


def test_an_assumed_object_points_to_its_namesake():
    text = pod(volume="secret: {secretName: s}") + with_metadata(secret(""), "namespace: ops")
    assert "secret/s in default, though the input has one in ops" in read(text).notes.assumed


@pytest.mark.parametrize(
    ("kind", "volume"),
    [
        ("PersistentVolumeClaim", "persistentVolumeClaim: {claimName: %s}"),
        ("ConfigMap", "configMap: {name: %s}"),
        ("Secret", "secret: {secretName: %s}"),
    ],
)
def test_an_assumed_object_points_to_an_unused_one_of_a_like_name(kind, volume):
    given = f"\n---\nkind: {kind}\nmetadata: {{name: uploads}}\n"
    given += "spec: {accessModes: [ReadWriteOnce]}\n" * kind.endswith("Claim")
    slip, user = pod(volume=volume % "upload"), pod("b", volume % "uploads")
    assert "though the input has uploads, which no pod" in str(read(slip + given).notes.assumed)
    for text in (slip + user, pod(volume=volume % "cache")):
        assert "though the input" not in str(read(text + given).notes.assumed)


def test_a_custom_kind_with_a_known_name_is_given_with_its_group():
    text = refusal(workload("DaemonSet") + "apiVersion: apps.example.com/v1\n")
    assert "it has only DaemonSet.apps.example.com; daemonset.apps.example.com/web is not" in text


def with_unmounted_volume(size):
    claim = f"{{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: '{size}'}}}}}}"
    return f"""
kind: Pod
metadata: {{name: a}}
spec:
  containers: [{{name: app}}]
  volumes: [{{name: data, ephemeral: {{volumeClaimTemplate: {{spec: {claim} }}}}}}]
"""


@pytest.mark.parametrize(
    ("size", "release", "remark"),
    [("{{ .Values.size }}", "1.34", "unrendered template"), ("1Gi", "1.20", "1.20 lacks")],
)
def test_an_unmounted_volume_that_cannot_be_modelled_is_left_out(size, release, remark):
    (left_out,) = scenario_of(with_unmounted_volume(size), release).notes.unmodelled
    assert remark in left_out


@pytest.mark.parametrize(
    ("release", "gates", "is_assumed"),
    [("1.26", "{}", True), ("1.26", "{ReadWriteOncePod: true}", False), ("1.27", "{}", False)],
)
def test_a_gate_that_a_real_cluster_has_off_is_assumed(release, gates, is_assumed):
    claim = "---\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n"
    claim += "spec: {accessModes: [ReadWriteOncePod]}"
    scenario = scenario_of(header(spec=f"featureGates: {gates}") + pod() + claim, release)
    assert ("feature gate ReadWriteOncePod" in str(scenario.notes.assumed)) == is_assumed
