"""What a dump shows at work is believed, and what plays no part leaves the verdict alone."""

import json

import pytest
import yaml

from tests.helpers import claim, header, pod, pods_at, signatures, workload
from tests.test_input_clusters import node, reads_back_the_same
from tests.test_input_dumps import SCRATCH, dumped
from tests.test_input_files import owned, read, simulate, with_metadata
from tests.test_registration import plugin
from volsim import Simulation, loads
from volsim._scenario.reading.document import Value
from volsim._scenario.scenario import with_faults, with_steps
from volsim_models.core.releases import MINORS

IDLE = header("sleep: 1m")


def running(name="a", on="n1", spec="", phase="Running", **fields):
    return pod(name, spec=f"nodeName: {on}\n  {spec}", **fields) + f"status: {{phase: {phase}}}\n"


def document(data):
    return f"\n---\n{json.dumps(data)}\n"


def with_pod(manifest, name, labels=None, **status):
    """Returns a workload with that status, and one Running pod of it on n1."""
    data = yaml.safe_load(manifest)
    owner = {"kind": data["kind"], "name": data["metadata"]["name"]}
    metadata = {"name": name, "labels": labels or {}, "ownerReferences": [owner]}
    spec = data["spec"]["template"]["spec"] | {"nodeName": "n1"}
    made = {"kind": "Pod", "metadata": metadata, "spec": spec, "status": {"phase": "Running"}}
    return document(data | {"status": status}) + document(made)


def unmodelled(text):
    return read(text).notes.unmodelled


@pytest.mark.parametrize(
    ("source", "release"),
    [
        ("rbd: {monitors: [m], image: i}", "1.30"),
        ("gitRepo: {repository: /site.git}", "1.32"),
        ("glusterfs: {endpoints: e, path: p}", "1.25"),
    ],
)
def test_a_dump_with_no_nodes_runs_on_a_release_that_has_its_plugins(source, release):
    assert read(running(volume=source)).release.name == release
    assert read(running(volume=source, phase="Pending")).release.minor == MINORS[-1]


def test_so_does_one_whose_running_pod_has_such_a_claim():
    assert read(running() + claim("cephfs: {monitors: [m]}")).release.name == "1.30"


@pytest.mark.parametrize(("phase", "verdict"), [("Running", "ok"), ("Pending", "stuck")])
def test_a_driver_serves_an_access_mode_on_which_a_pod_runs(phase, verdict):
    disk = claim("csi: {driver: disk.csi.azure.com, volumeHandle: h}", "ReadOnlyMany")
    assert simulate(running(phase=phase) + disk)["verdict"] == verdict


class TestNodePlugins:
    CONFINED = plugin(propagation="None")
    ELSEWHERE = node() + plugin(spec="nodeSelector: {pool: a}") + claim()

    def csi_node(self, drivers):
        return f"\n---\n{{kind: CSINode, metadata: {{name: n1}}, spec: {{drivers: [{drivers}]}}}}\n"

    def test_one_with_the_socket_of_systemd_mounts_on_the_node(self):
        data = yaml.safe_load(self.CONFINED)
        spec = data["spec"]["template"]["spec"]
        spec["volumes"].append({"name": "init", "hostPath": {"path": "/run/systemd/private"}})
        spec["containers"][1]["volumeMounts"].append({"name": "init", "mountPath": "/init"})
        assert simulate(document(data) + claim() + pod())["verdict"] == "ok"

    def test_a_running_pod_is_no_sign_that_its_mounts_reach_the_node(self):
        given = with_pod(self.CONFINED, "csi-node-x") + claim()
        assert simulate(given + running())["verdict"] == "unsafe"

    @pytest.mark.parametrize("has_csi_node", [True, False])
    def test_one_may_be_built_into_a_node(self, has_csi_node):
        listing = self.csi_node("{name: example.com}") * has_csi_node
        result = simulate(self.ELSEWHERE + listing + running())
        assert result["verdict"] == "ok"
        assert "example.com runs on n1 without daemonset/csi-node" in str(result["assumed"])

    def test_but_not_without_a_sign_of_it(self):
        assert simulate(self.ELSEWHERE + running(phase="Pending"))["verdict"] == "stuck"
        assert simulate(self.ELSEWHERE + self.csi_node("") + running())["verdict"] == "stuck"

    @pytest.mark.parametrize(("name", "found"), [("csi-exampleplugin", 1), ("counterexample", 0)])
    def test_a_word_of_its_name_begins_with_the_drivers(self, name, found):
        given = plugin().replace("example.com", "own").replace("csi-node", name)
        (driver,) = read(given + claim() + pod()).cluster.drivers
        assert len(driver.daemon_sets) == found


@pytest.mark.parametrize(
    ("type", "volume", "enforces"),
    [
        ("spc_t", SCRATCH, False),
        ("container_t", SCRATCH, True),
        ("spc_t", "persistentVolumeClaim: {claimName: data}", True),
    ],
)
def test_an_unconfined_agent_is_no_sign_of_selinux(type, volume, enforces):
    spec = f"securityContext: {{seLinuxOptions: {{level: s0, type: {type}}}}}"
    assert bool(read(claim() + pod(spec=spec, volume=volume)).cluster.nodes[0].selinux) == enforces


class TestPodsWithoutTheirOwners:
    MANAGED = node() + claim() + owned(running(), "Database", "db")

    @pytest.mark.parametrize("step", ["delete: pod/a", "drain: n1", "taint: {node: n1, key: k}"])
    def test_removing_that_of_a_custom_kind_is_undecided(self, step):
        assert unmodelled(header(step) + self.MANAGED) == ["how database/db replaces pod/a"]

    def test_unless_it_stays_or_is_applied_again(self):
        assert simulate(self.MANAGED)["verdict"] == "ok"
        assert not unmodelled(header("delete: pod/a", "sleep: 1m", "apply: pod/a") + self.MANAGED)

    def test_any_other_is_said_not_to_be_replaced(self):
        notes = read(header("drain: n1") + claim() + dumped("a", "n1")).notes
        assert "that nothing replaces pod/a, whose owner the input lacks" in notes.assumed

    def test_a_drain_leaves_mirror_pods_and_those_of_daemon_sets(self):
        a, b, c, d = (running(name, volume=SCRATCH) for name in "abcd")
        mirror = with_metadata(a, "annotations: {kubernetes.io/config.mirror: abcdef}")
        pods = mirror + owned(b, "Node", "n1") + owned(c, "DaemonSet", "logs") + d
        result = simulate(header("sleep: 9s", "drain: n1", "sleep: 1m") + pods)
        assert set(pods_at(result)) == {"a", "b", "c"}


class TestRollouts:
    def stateful_set(self, revision, partition=0):
        data = yaml.safe_load(workload("StatefulSet", volume=SCRATCH))
        data["spec"]["updateStrategy"] = {"rollingUpdate": {"partition": partition}}
        labels = {"controller-revision-hash": revision}
        return with_pod(document(data), "web-0", labels, updateRevision="web-new")

    @pytest.mark.parametrize(
        ("revision", "partition", "rolls"),
        [("web-old", 0, True), ("web-new", 0, False), ("web-old", 1, False)],
    )
    def test_that_of_a_stateful_set_goes_on(self, revision, partition, rolls):
        text = IDLE + self.stateful_set(revision, partition)
        result = simulate(text)
        is_made = "create Pod web-0 in StatefulSet web successful" in str(result["events"])
        assert (is_made, signatures(result)) == (rolls, [])
        assert reads_back_the_same(text)

    def test_the_template_below_a_partition_is_not_known(self):
        assert unmodelled(header("delete: pod/web-0") + self.stateful_set("web-old", 1))

    @pytest.mark.parametrize("updated", [0, 1])
    def test_that_of_a_daemon_set_is_undecided(self, updated):
        status = {"currentNumberScheduled": 1, "updatedNumberScheduled": updated}
        given = with_pod(workload("DaemonSet", volume=SCRATCH), "web-x", **status)
        assert len(unmodelled(given)) == 1 - updated


class TestWhatPlaysNoPart:
    OTHER = running("b", "n2", volume=SCRATCH)
    RESIZED = claim() + "status: {conditions: [{type: FileSystemResizePending}]}"
    SCHEDULED = workload(template="schedulerName: packer", volume=SCRATCH) + owned(
        running("web-5d4f-x", spec="schedulerName: packer", volume=SCRATCH),
        "ReplicaSet",
        "web-5d4f",
    )
    SCHEDULER = "the schedulerName of deployment/web"

    @pytest.mark.parametrize(("phase", "count"), [("Succeeded", 0), ("Running", 1)])
    def test_a_pod_that_has_ended(self, phase, count):
        given = running(spec="runtimeClassName: kata", phase=phase, volume=SCRATCH)
        assert len(unmodelled(given + self.OTHER)) == count

    def test_a_workload_without_pods(self):
        data = yaml.safe_load(workload(template="runtimeClassName: kata", volume=SCRATCH))
        data["spec"]["replicas"], data["metadata"]["uid"] = 0, "u"
        given = document(data) + self.OTHER
        assert not unmodelled(given)
        assert unmodelled(
            header("patch: {object: deploy/web, merge: {spec: {replicas: 1}}}") + given
        )

    def test_a_claim_that_nothing_needs(self):
        result = simulate(self.OTHER + self.RESIZED)
        assert result["verdict"] == "ok"
        assert "nothing here depends on the resizing of" in str(result["assumed"])
        assert unmodelled(running() + self.RESIZED)
        assert unmodelled(header("delete: pvc/data") + self.OTHER + self.RESIZED)

    @pytest.mark.parametrize("step", ["sleep: 1m", "delete: pod/b", "drain: n2"])
    def test_the_scheduler_of_pods_that_stay(self, step):
        assert not unmodelled(header(step) + self.SCHEDULED + self.OTHER)

    @pytest.mark.parametrize("step", ["delete: pod/web-1", "drain: n1", "stop: kubelet/n1"])
    def test_it_is_named_once_if_they_may_move(self, step):
        assert unmodelled(header(step) + self.SCHEDULED) == [self.SCHEDULER]

    def test_so_it_is_for_a_pod_that_has_yet_to_run(self):
        assert unmodelled(self.SCHEDULED.replace("Running", "Pending")) == [self.SCHEDULER]

    def test_a_live_simulation_remembers_that_they_moved(self):
        live = Simulation(loads(self.SCHEDULED))
        live.do("delete: pod/web-1")
        live.advance("1s")
        assert live.settle().verdict == "undecided"

    def test_and_under_faults(self):
        faulty = with_faults(read(self.SCHEDULED), [Value("crash-node", "", 0)])
        written = read(header(spec="faults: {kinds: [crash-node]}") + self.SCHEDULED)
        for each in (faulty, with_steps(faulty, [{"sleep": "1s"}]), written):
            assert each.notes.unmodelled == [self.SCHEDULER]

    def test_a_surge_without_a_rollout(self):
        data = yaml.safe_load(workload("DaemonSet", volume=SCRATCH))
        data["spec"]["updateStrategy"] = {"rollingUpdate": {"maxSurge": 1}}
        merge = "{spec: {template: {metadata: {annotations: {a: b}}}}}"
        assert not unmodelled(document(data))
        assert unmodelled(header(f"patch: {{object: ds/web, merge: {merge}}}") + document(data))


class TestWindowsNodes:
    NODES = node() + node("win", os="windows") + pod(volume=SCRATCH)

    def test_they_are_skipped_with_their_pods_and_workloads(self):
        path = r"hostPath: {path: 'C:\k'}"
        result = simulate(self.NODES + workload(volume=path) + dumped("w", "win", volume=path))
        assert result["verdict"] == "ok"
        assert "so volsim skips win with deployment/web, pod/w" in str(result["assumed"])

    def test_one_that_a_step_names_stays(self):
        assert len(read(header("drain: win") + self.NODES).cluster.nodes) == 2
