"""What would keep a pod from starting on a real cluster is modelled, or else is said."""

import pytest

from tests.helpers import claim, header, messages, pod, signatures, workload
from tests.test_input_clusters import node, reads_back_the_same
from tests.test_input_dumps import SCRATCH, dumped
from tests.test_input_files import read, simulate, with_metadata


def provisioned(provisioner, mode="ReadWriteOnce", fields="", name="data"):
    return f"""
---
{{kind: StorageClass, metadata: {{name: {name}}}, provisioner: {provisioner},
  volumeBindingMode: WaitForFirstConsumer, {fields}}}
---
{{kind: PersistentVolumeClaim, metadata: {{name: {name}}},
  spec: {{storageClassName: {name}, accessModes: [{mode}]}}}}
"""


@pytest.mark.parametrize("mode", ["ReadWriteMany", "ReadOnlyMany"])
def test_local_path_refuses_a_claim_for_many_nodes(mode):
    result = simulate(provisioned("rancher.io/local-path", mode) + pod())
    assert signatures(result) == ["pods-start/access-mode-refused"]
    assert "NodePath only supports" in messages(result, "ProvisioningFailed")[0]
    assert "no sharedFileSystemPath" in str(result["findings"][0]["assumes"])
    assert simulate(provisioned("k8s.io/minikube-hostpath", mode) + pod())["verdict"] == "ok"


class TestAllowedTopologies:
    ZONE = "topology.kubernetes.io/zone"

    def in_zones(self, zones, key=ZONE, name="data"):
        allowed = f"[{{matchLabelExpressions: [{{key: {key}, values: [{zones}]}}]}}]"
        return provisioned("example.com", fields=f"allowedTopologies: {allowed}", name=name)

    @pytest.mark.parametrize("key", [ZONE, "example.com/zone"])
    def test_no_assumed_node_is_in_both_a_pods_zone_and_its_classs(self, key):
        choosy = pod(spec=f"nodeSelector: {{{self.ZONE}: b}}")
        assert simulate(self.in_zones("a, b", key) + choosy)["verdict"] == "ok"
        result = simulate(self.in_zones("a", key) + choosy + pod("other"))
        assert [each["cause"][0].split()[:2] for each in result["findings"]] == [["pod", "a"]]

    def test_nor_in_the_zones_of_two_classes(self):
        second = "}, {name: more, persistentVolumeClaim: {claimName: more}"
        both = pod(volume=f"persistentVolumeClaim: {{claimName: data}}{second}")
        both = both.replace("volumeMounts: [", "volumeMounts: [{name: more, mountPath: /more}, ")
        text = self.in_zones("a") + self.in_zones("b", name="more") + both
        assert signatures(simulate(text)) == ["pods-start/topology-not-allowed"]
