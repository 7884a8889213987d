"""What a dump says of its cluster counts: its nodes, its release and the pods that are going."""

import json

import pytest

from tests.helpers import claim, header, pod, pods_at, scenario_of, volsim, workload
from tests.test_input_dumps import SCRATCH, dumped
from tests.test_input_files import read, refusal, simulate, with_metadata
from volsim._scenario.scenario import Overrides, from_data


def node(name="n1", version="", os="linux"):
    status = f", status: {{nodeInfo: {{kubeletVersion: {version}, bootID: b}}}}" * bool(version)
    metadata = f"{{name: {name}, labels: {{kubernetes.io/os: {os}}}}}"
    return f"\n---\n{{kind: Node, metadata: {metadata}{status}}}\n"


def terminating(manifest):
    return with_metadata(manifest, "deletionTimestamp: '2024-01-01T00:00:00Z'")


def reads_back_the_same(text):
    given = read(text)
    saved = from_data(given.documents, "test", Overrides())
    return all(getattr(saved, k) == getattr(given, k) for k in ("release", "objects", "cluster"))


def test_a_kubelet_of_another_release_is_said_to_be_taken_for_the_same():
    result = simulate(node("n1", "v1.31.6") + node("n2", "v1.32.2") + pod(volume=SCRATCH))
    assert "that every kubelet is of 1.3" in str(result["assumed"])


class TestNodesThatTheDumpLacks:
    CHOOSY = pod(volume=SCRATCH, spec="nodeSelector: {gpu: a}")

    @pytest.mark.parametrize("phase", ["Succeeded", "Failed"])
    def test_a_finished_pod_adds_none(self, phase):
        text = node() + dumped("old", "n9", phase=phase, volume=SCRATCH)
        assert [each.name for each in read(text).cluster.nodes] == ["n1"]
        assert simulate(text + pod())["verdict"] == "ok"
        assert simulate(text + self.CHOOSY)["verdict"] == "stuck"

    def test_nor_does_one_that_is_going(self):
        pods = terminating(dumped("web-5d4f-a", "n9")) + dumped("web-5d4f-b", "n1")
        text = node() + claim() + workload() + pods
        assert (len(read(text).cluster.nodes), simulate(text)["verdict"]) == (1, "ok")

    def test_that_of_a_running_pod_is_said_to_be_assumed(self):
        result = simulate(node() + dumped("b", "n9", volume=SCRATCH) + self.CHOOSY)
        assert "there is n9, matching every selector" in str(result["assumed"])


class TestWindowsDaemonSets:
    SELECTOR = "nodeSelector: {kubernetes.io/os: windows}"
    AFFINITY = """affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: NotIn, values: [linux]}]}]}}}"""
    PATH = r"hostPath: {path: 'C:\k'}"

    @pytest.mark.parametrize("choice", [SELECTOR, AFFINITY], ids=["selector", "affinity"])
    @pytest.mark.parametrize("nodes", ["", node()], ids=["assumed", "given"])
    def test_one_that_has_no_node_is_skipped(self, nodes, choice):
        result = simulate(nodes + pod() + workload("DaemonSet", template=choice, volume=self.PATH))
        assert result["verdict"] == "ok"
        assert "that no node runs Windows, so volsim skips daemonset/web" in result["assumed"]

    def test_one_is_refused_where_every_node_runs_windows(self):
        given = workload("DaemonSet", template=self.SELECTOR, volume=self.PATH)
        assert "a Windows path" in refusal(node(os="windows") + pod() + given)

    def test_one_that_a_step_names_stays(self):
        given = workload("DaemonSet", template=self.SELECTOR, volume=SCRATCH)
        assert simulate(header("delete: ds/web") + pod() + given)["verdict"] == "undecided"


class TestRelease:
    GLUSTER = claim("glusterfs: {endpoints: g, path: v}") + pod()
    OLD = node("n1", "v1.23.1") + node("n2", "v1.24.17-eks-1") + node("n3", "v1.24.17-eks-1")

    def test_it_is_the_commonest_of_the_nodes(self):
        result = simulate(self.OLD + self.GLUSTER)
        assert result["verdict"] == "ok"
        assert "Kubernetes 1.24.17, the commonest" in str(result["assumed"])
        assert reads_back_the_same(self.OLD + self.GLUSTER)

    def test_the_scenario_and_the_flag_come_first(self):
        assert read(header(spec="kubernetes: '1.30'") + self.OLD + pod()).release.name == "1.30"
        assert scenario_of(self.OLD + pod(), "1.31").release.name == "1.31"

    @pytest.mark.parametrize(
        ("version", "why"), [("v1.9.0", "1.9 is not modelled"), ("v1.20.0", "1.20 lacks sidecar")]
    )
    def test_one_that_will_not_do_gives_way_to_the_newest(self, version, why):
        given = pod(spec="initContainers: [{name: side, restartPolicy: Always}]")
        scenario = read(node(version=version) + given)
        assert scenario.release == read(given).release
        assert why in str(scenario.notes.assumed)

    def test_a_counterexample_has_it(self, tmp_path):
        saved, text = tmp_path / "a.json", self.OLD + pod(spec="nodeSelector: {gpu: a}")
        volsim("explore", "-", "--runs", 1, "--jobs", 1, "--save", saved, stdin=text)
        assert json.loads(saved.read_text())["kubernetes"] == "1.24.17"


class TestTerminatingPods:
    GOING, NEXT = terminating(dumped("a", "n1")), dumped("b", "n2", phase="Pending")

    @pytest.mark.parametrize("other", [NEXT, pod("b", spec="nodeName: n2")], ids=["next", "bare"])
    def test_one_whose_owner_is_absent_gives_way(self, other):
        text = claim() + self.GOING + other
        assert simulate(text)["verdict"] == "ok"
        assert pods_at(simulate(header("sleep: 1m") + text)) == {"b": ("Running", "n2")}

    def test_one_that_a_step_deletes_runs_until_then(self):
        steps = header("wait: {pod: a, status: Running}", "checkpoint: x", "delete: pod/a")
        assert pods_at(simulate(steps + self.GOING + self.NEXT), "x")["a"] == ("Running", "n1")

    def test_a_finding_says_that_one_was_taken_as_not_deleted(self):
        going = terminating(pod(spec="nodeName: n1", volume="hostPath: {path: /x, type: File}"))
        (finding,) = simulate(header(spec="nodes: [{name: n1}]") + going)["findings"]
        assert finding["assumes"] == ["that the deletion of pod/a has not yet begun at time 0"]
