"""What is read as a cluster would take it, and what is run with a remark."""

import pytest

from tests.helpers import header, workload
from tests.test_input_files import pods_of, simulate

SCRATCH = "emptyDir: {}"


@pytest.mark.parametrize(("on_host", "pods"), [("true", 2), ("false", 1)])
def test_a_daemon_set_on_the_hosts_network_needs_no_other(on_host, pods):
    taint = "{key: node.kubernetes.io/network-unavailable, effect: NoSchedule}"
    nodes = header(spec=f"nodes: [{{name: n1}}, {{name: n2, taints: [{taint}]}}]")
    agent = workload("DaemonSet", template=f"hostNetwork: {on_host}", volume=SCRATCH)
    result = simulate(nodes + agent)
    assert (result["verdict"], len(pods_of(result))) == ("ok", pods)
