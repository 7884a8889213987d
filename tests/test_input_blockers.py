"""What would keep a pod from starting on a real cluster is modelled, or else is said."""

import pytest

from tests.helpers import claim, messages, pod, signatures, workload
from tests.test_input_clusters import node, reads_back_the_same
from tests.test_input_dumps import SCRATCH, dumped
from tests.test_input_files import read, simulate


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


def csi_node(name, count=None, driver="example.com"):
    limit = f", allocatable: {{count: {count}}}" * bool(count)
    drivers = f"[{{name: {driver}, nodeID: i{limit}}}]" if driver else "null"
    listing = f"{{kind: CSINode, metadata: {{name: {name}}}, spec: {{drivers: {drivers}}}}}"
    return f"{node(name)}---\n{listing}\n"


class TestCsiNodes:
    MORE = "persistentVolumeClaim: {claimName: more}"
    RUNNING = claim() + dumped("a", "n1") + provisioned("example.com", name="more")

    def test_a_limit_that_every_node_has_is_modelled(self):
        text = self.RUNNING + pod("b", self.MORE)
        assert signatures(simulate(csi_node("n1", 1) + text)) == ["pods-start/attach-limit"]
        assert simulate(csi_node("n1", 2) + text)["verdict"] == "ok"
        assert reads_back_the_same(csi_node("n1", 1) + text)

    @pytest.mark.parametrize(("its_node", "verdict"), [("n1", "undecided"), ("n2", "ok")])
    def test_limits_that_differ_count_only_if_one_is_passed(self, its_node, verdict):
        waiting = dumped("b", its_node, phase="Pending", volume=self.MORE)
        text = csi_node("n1", 1) + csi_node("n2", 2) + self.RUNNING + waiting
        text = text.replace("WaitForFirstConsumer", "Immediate")
        assert simulate(text)["verdict"] == verdict

    @pytest.mark.parametrize(("its_node", "verdict"), [("n1", "ok"), ("n2", "undecided")])
    def test_an_unlisted_driver_counts_only_where_a_pod_waits(self, its_node, verdict):
        text = csi_node("n1") + csi_node("n2", driver="") + claim()
        assert simulate(text + dumped("a", its_node, phase="Pending"))["verdict"] == verdict

    def test_a_driver_that_no_node_lists_counts(self):
        assert simulate(csi_node("n1", driver="") + claim() + workload())["verdict"] == "undecided"


@pytest.mark.parametrize("kind", ["ConfigMap", "Secret"])
@pytest.mark.parametrize(
    ("reference", "phase", "verdict"),
    [
        ("key: lacking", "Pending", "undecided"),
        ("key: lacking", "Running", "ok"),
        ("key: lacking, optional: true", "Pending", "ok"),
        ("key: there", "Pending", "ok"),
    ],
)
def test_a_variable_needs_its_key(kind, reference, phase, verdict):
    field = f"{kind[0].lower()}{kind[1:]}KeyRef"
    env = f"env: [{{name: A, valueFrom: {{{field}: {{name: c, {reference}}}}}}}]"
    given = f"---\n{{kind: {kind}, metadata: {{name: c}}, data: {{there: x}}}}"
    assert simulate(given + dumped("a", "n1", phase=phase, app=env))["verdict"] == verdict


@pytest.mark.parametrize(
    ("text", "mistake", "mended", "field"),
    [
        (pod(mount="}, {name: data, mountPath: /data "), "/data ", "/other", "mountPath /data"),
        (
            pod(mount="mountPropagation: Bidirectional", app="securityContext: {privileged: no}"),
            *("privileged: no", "privileged: true", "Bidirectional mount"),
        ),
        (pod(volume="secret: {secretName: s, defaultMode: 644}"), "644", "0644", "defaultMode 644"),
        (
            workload(volume="projected: {sources: [{secret: {name: s, items: [{key: k, path: p, mode: 600}]}}]}"),
            *("600", "0600", "mode 600"),
        ),
        (claim("nfs: {server: s, path: export}") + pod(), "export", "/export", "nfs.path"),
        (
            claim("local: {path: /mnt}") + pod(),
            *("local:", "nodeAffinity: {required: {}}, local:", "missing nodeAffinity"),
        ),
        (claim(mode="ReadWriteOncePod, ReadWriteOnce") + pod(), "ReadWriteOncePod, ", "", "accessModes"),
        (claim().replace("1Gi", "0Gi") + pod(), "0Gi", "1Gi", "resources.requests.storage"),
        (claim().replace("capacity: {storage: 1Gi}", "capacity: {}") + pod(), "{}", "{storage: 1Gi}", "missing capacity.storage"),
        (pod(volume=SCRATCH).replace("name: data", "name: a.b"), "a.b", "a", "volume name a.b"),
        (
            pod(volume="ephemeral: {volumeClaimTemplate: {spec: {accessModes: [], resources: {requests: {storage: 1Gi}}}}}"),
            *("accessModes: []", "accessModes: [ReadWriteOnce]", "missing accessModes"),
        ),
    ],
    ids=["path", "propagation", "default-mode", "mode", "nfs", "local", "modes", "zero", "capacity", "dot", "ephemeral"],
)  # fmt: skip
def test_what_the_api_server_would_refuse_is_said(text, mistake, mended, field):
    assert f"kubectl would refuse its {field} (" in str(read(text).notes.assumed)
    assert "would refuse" not in str(read(text.replace(mistake, mended)).notes.assumed)


class TestSubPathsFromMetadata:
    @staticmethod
    def asking(manifest, field):
        env = f'env: [{{name: P, valueFrom: {{fieldRef: {{fieldPath: "metadata.{field}"}}}}}}]'
        mount = "[{name: data, mountPath: /data, subPathExpr: $(P)}]"
        return manifest.replace("[{name: data, mountPath: /data}]", f"{mount}, {env}")

    @pytest.mark.parametrize("part", ["labels", "annotations"])
    def test_the_pod_must_have_the_key(self, part):
        lacking = self.asking(workload(volume=SCRATCH), f"{part}['tenant']")
        assert "missing value for P" in str(simulate(lacking)["events"])
        having = lacking.replace("labels: {app: web}", f"{part}: {{tenant: blue}}")
        assert simulate(having)["verdict"] == "ok"
        assert reads_back_the_same(having)

    @pytest.mark.parametrize(
        ("kind", "label", "verdict"),
        [
            ("Deployment", "pod-template-hash", "ok"),
            ("StatefulSet", "statefulset.kubernetes.io/pod-name", "ok"),
            ("StatefulSet", "apps.kubernetes.io/pod-index", "ok"),
            ("Deployment", "apps.kubernetes.io/pod-index", "stuck"),
        ],
    )
    def test_a_controller_adds_labels_of_its_own(self, kind, label, verdict):
        text = self.asking(workload(kind, volume=SCRATCH), f"labels['{label}']")
        assert simulate(text)["verdict"] == verdict


class TestLabelsOfAJobsPods:
    def jobs(self, term, fields=""):
        apart = f"[{{topologyKey: kubernetes.io/hostname, {term}}}]"
        affinity = (
            f"{{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {apart}}}}}"
        )
        pod_spec = f"{{restartPolicy: Never, containers: [{{name: app}}], affinity: {affinity}}}"
        spec = f"{{{fields} template: {{spec: {pod_spec}}}}}"
        jobs = [f"{{kind: Job, metadata: {{name: {name}}}, spec: {spec}}}" for name in "ab"]
        return "\n---\n".join(jobs)

    def on_one_node(self, term, fields=""):
        scenario = "\n---\n{apiVersion: volsim/v1, kind: Scenario, spec: {nodes: [{name: n}]}}"
        return simulate(self.jobs(term, fields) + scenario)

    def test_a_term_selects_by_the_jobs_name(self):
        of_a_third = self.on_one_node("labelSelector: {matchLabels: {job-name: c}}")
        assert of_a_third["verdict"] == "ok"
        assert not messages(of_a_third, "FailedScheduling")
        of_the_first = "labelSelector: {matchLabels: {job-name: a}}"
        assert "anti-affinity" in messages(self.on_one_node(of_the_first), "FailedScheduling")[0]
        unlabelled = self.on_one_node(of_the_first, "manualSelector: true,")
        assert not messages(unlabelled, "FailedScheduling")

    def test_match_label_keys_keep_two_jobs_from_selecting_each_other(self):
        assert messages(self.on_one_node("labelSelector: {}"), "FailedScheduling")
        result = self.on_one_node("labelSelector: {}, matchLabelKeys: [job-name]")
        assert not messages(result, "FailedScheduling")

    def test_a_key_that_the_models_pods_lack_is_said(self):
        result = self.on_one_node("labelSelector: {}, matchLabelKeys: [controller-uid]")
        assert result["verdict"] == "undecided"
        assert "the label controller-uid, by which job/a selects pods" in str(result)
