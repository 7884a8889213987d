"""What is assumed of a storage class that claims name and the input lacks."""

import pytest

from tests.helpers import TWO_NODES, header, pod, signatures, workload
from tests.test_input_evidence import running
from tests.test_input_files import read, simulate, with_metadata

NO_PROVISIONER = "that storageclass/{} has no provisioner, and no volumes but those given"
STAYS = "that storageclass/{} makes folders that stay on their node"
MOVE = header(
    *("wait: {pod: web-1, status: Running}", "drain: node-1"),
    "wait: {pod: web-2, status: Running}",
    spec=TWO_NODES,
)


def volume(of="slow", name="one"):
    return f"""
---
kind: PersistentVolume
metadata: {{name: {name}}}
spec:
  storageClassName: {of}
  accessModes: [ReadWriteOnce]
  capacity: {{storage: 1Gi}}
  hostPath: {{path: /srv/{name}}}
"""


def claim_spec(of="slow", size="1Gi", mode="ReadWriteOnce", more=""):
    requests = f"resources: {{requests: {{storage: {size}}}}}"
    return f"{{storageClassName: {of}, accessModes: [{mode}], {requests}, {more}}}"


def claim(*arguments, **fields):
    spec = claim_spec(*arguments, **fields)
    return f"\n---\nkind: PersistentVolumeClaim\nmetadata: {{name: data}}\nspec: {spec}\n"


def stateful_set(replicas, template="", **fields):
    templates = (
        f"volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {claim_spec(**fields)}}}]"
    )
    return workload("StatefulSet", f"replicas: {replicas}\n  {templates}", template)


class TestStaticVolumes:
    @pytest.mark.parametrize(
        ("text", "name"),
        [
            (volume() + claim(size="2Gi") + pod(), "slow"),
            (volume() + claim(mode="ReadWriteMany") + pod(), "slow"),
            (volume() + stateful_set(3, size="2Gi"), "slow"),
            (volume("fast") + claim("manual") + pod(), "manual"),
        ],
        ids=["size", "mode", "every-claim", "class"],
    )
    def test_a_claim_that_does_not_fit_sticks_and_says_on_what(self, text, name):
        finding = simulate(text)["findings"][0]
        assert finding["signature"] == "pods-start/unbindable-claim"
        assert finding["assumes"] == [NO_PROVISIONER.format(name)]

    def test_a_claim_that_fits_needs_no_driver(self):
        result = simulate(volume() + claim() + pod())
        assert (result["verdict"], "volsim.example" in str(result)) == ("ok", False)

    @pytest.mark.parametrize(
        "text",
        [
            stateful_set(3),
            header("patch: {object: sts/web, merge: {spec: {replicas: 2}}}", "sleep: 1m")
            + stateful_set(1),
        ],
        ids=["given", "scaled"],
    )
    def test_volumes_that_are_only_too_few_may_be_elsewhere(self, text):
        result = simulate(text + volume())
        assert result["verdict"] == "ok"
        assert "in place of the volumes that the input lacks" in str(result["assumed"])

    def test_a_provisioned_volume_shows_a_provisioner(self):
        made = with_metadata(volume(), "annotations: {pv.kubernetes.io/provisioned-by: a.example}")
        assert simulate(made + claim(size="2Gi") + pod())["verdict"] == "ok"

    def test_a_claim_alone_gets_a_volume(self):
        assert simulate(claim("manual") + pod())["verdict"] == "ok"

    def test_a_volume_of_another_class_is_pointed_out(self):
        result = simulate(volume("fast") + claim("gp3") + pod())
        assert result["verdict"] == "ok"
        assert "no claim asks for the class of persistentvolume/one" in str(result["assumed"])


class TestWellKnownNames:
    @pytest.mark.parametrize("name", ["local-path", "openebs-hostpath", "microk8s-hostpath"])
    def test_a_folder_stays_on_its_node(self, name):
        result = simulate(MOVE + claim(name) + workload())
        assert (result["verdict"], result["calls"]) == ("stuck", [])
        assert STAYS.format(name) in str(result["findings"][0]["assumes"])

    def test_a_dumped_claims_folder_is_where_its_pod_runs(self):
        text = claim("local-path", more="volumeName: pvc-1") + running(on="n2")
        (made,) = (each for each in read(text).objects if each.name == "pvc-1")
        assert made.node_terms[0][0].values == ("n2",)
        assert simulate(text)["verdict"] == "ok"

    def test_local_path_refuses_to_share_and_says_on_what(self):
        (finding,) = simulate(claim("local-path", mode="ReadWriteMany") + pod())["findings"]
        assert STAYS.format("local-path") in str(finding["assumes"])

    @pytest.mark.parametrize(
        "text",
        [
            claim("local-path") + pod(spec="nodeName: n1"),
            stateful_set(1, "nodeName: n1", of="local-path"),
            claim("local-path", more="selector: {matchLabels: {a: b}}") + pod(),
            claim("local-path") + pod(volume="emptyDir: {}"),
        ],
        ids=["pinned", "pinned-set", "selector", "unused"],
    )
    def test_the_name_causes_no_other_finding(self, text):
        assert signatures(simulate(text)) == []

    def test_a_class_of_nfs_attaches_nothing(self):
        result = simulate(MOVE + claim("managed-nfs") + workload())
        assert result["verdict"] == "ok"
        assert "NodePublishVolume" in str(result["calls"])
        assert "ControllerPublishVolume" not in str(result["calls"])


GROW = "patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}"
AGAIN = "delete: pod/a", "delete: pvc/data", "sleep: 1m", "apply: pvc/data", "apply: pod/a"


@pytest.mark.parametrize(
    ("steps", "text", "premise"),
    [
        ([GROW], claim("local-path"), STAYS.format("local-path")),
        (AGAIN, volume() + claim(), NO_PROVISIONER.format("slow")),
    ],
    ids=["resized", "released"],
)
def test_a_later_finding_rests_on_the_class_too(steps, text, premise):
    result = simulate(header("wait: {pod: a, status: Running}", *steps, "sleep: 5m") + text + pod())
    assert premise in str(result["findings"][0]["assumes"])


@pytest.mark.parametrize("of", ["null", "slow", "local-path"])
def test_an_ephemeral_volume_that_no_container_mounts_gets_a_class_too(of):
    result = simulate(f"""
kind: Pod
metadata: {{name: a}}
spec:
  containers: [{{name: app}}]
  volumes: [{{name: data, ephemeral: {{volumeClaimTemplate: {{spec: {claim_spec(of)}}}}}}}]
""")
    assert result["verdict"] == "ok"
