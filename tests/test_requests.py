"""What a CSI call carries."""

from tests.helpers import claim, pod, scenario_of
from volsim._sim.runs import run
from volsim_models.csi.calls import Call

SOURCE = """mountOptions: [noatime], csi: {driver: example.com, volumeHandle: vol-1, fsType: xfs,
  volumeAttributes: {tier: fast}, nodeStageSecretRef: {name: keys, namespace: default}}"""
OTHERS = """
---
{kind: Secret, metadata: {name: keys}, stringData: {password: hunter2}}
---
{kind: CSIDriver, metadata: {name: example.com}, spec: {podInfoOnMount: true}}
"""


def test_a_request_has_the_capability_the_contexts_and_the_secrets_keys():
    trace = run(scenario_of(claim(SOURCE) + pod() + OTHERS)).trace
    requests = {e.record.method: e.record.request for e in trace if isinstance(e.record, Call)}
    stage, publish = requests["NodeStageVolume"], requests["NodePublishVolume"]
    capability = stage.volume_capability
    assert (capability.access_mode, capability.fs_type) == ("SINGLE_NODE_WRITER", "xfs")
    assert stage.mount_flags == ("noatime",)
    assert stage.volume_context == {"tier": "fast"}
    assert list(stage.publish_context) == ["devicePath"]
    assert list(stage.secrets) == ["password"]
    assert "hunter2" not in repr(stage)
    assert publish.volume_context["csi.storage.k8s.io/pod.name"] == "a"
    assert publish.staging_target_path == stage.staging_target_path
    assert requests["NodeUnpublishVolume"].volume_capability is None
