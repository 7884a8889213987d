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
