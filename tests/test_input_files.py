"""People's own files: dumps, templates and pasted snippets give what a clean file gives."""

import json
import textwrap

import pytest

from tests.helpers import CLAIMED, RUNNING, claim, header, pod, signatures, volsim, workload
from volsim._errors import InputError
from volsim._scenario.reading.sources import read_text
from volsim._scenario.scenario import Overrides, build, from_data
from volsim._sim.runs import run
from volsim._views.result_json import result_json

PLAIN = pod(volume="emptyDir: {}")
CLEAN = (header(RUNNING, "delete: pod/a") + claim() + pod(mount="subPath: x")).strip()


def read(text):
    return build(read_text(text, "test.yaml"), "test", "test.yaml", Overrides())


def simulate(text):
    return result_json(run(read(text)))


def refusal(text):
    with pytest.raises(InputError) as refused:
        read(text)
    return str(refused.value)


def with_metadata(manifest, fields):
    return manifest.replace("metadata: {", f"metadata: {{{fields}, ", 1)


def owned(manifest, kind, name):
    return with_metadata(manifest, f"ownerReferences: [{{kind: {kind}, name: {name}}}]")


def pods_of(result):
    return {each["pod"] for each in result["statuses"]}


class TestDumps:
    POD = owned(pod("web-5d4f-x7k2p"), "ReplicaSet", "web-5d4f")
    REPLICAS = owned(workload("ReplicaSet", name="web-5d4f"), "Deployment", "web")

    @pytest.mark.parametrize("others", [POD, REPLICAS, POD + REPLICAS], ids=["pod", "set", "both"])
    def test_a_deployment_and_what_it_owns_make_one_pod(self, others):
        result = simulate(others + workload())
        assert (result["verdict"], pods_of(result)) == ("ok", {"web-1"})
        assert any("/web-5d4f" in each for each in result["assumed"])

    @pytest.mark.parametrize(
        "owner",
        ["", with_metadata(workload(), "namespace: other"), workload(spec="replicas: 0")],
        ids=["absent", "elsewhere", "scaled to 0"],
    )
    def test_a_pod_that_nothing_would_make_is_run(self, owner):
        assert "web-5d4f-x7k2p" in pods_of(simulate(self.POD + owner))

    def test_an_ephemeral_claim_is_made_again(self):
        spec = "spec: {accessModes: [ReadWriteOnce]}"
        dumped = f"---\n{{kind: PersistentVolumeClaim, metadata: {{name: a-data}}, {spec}}}"
        user = pod(volume=f"ephemeral: {{volumeClaimTemplate: {{{spec}}}}}")
        assert simulate(user + owned(dumped, "Pod", "a"))["verdict"] == "ok"

    @pytest.mark.parametrize(
        ("status", "verdict"), [("status: {attached: true}", "ok"), ("", "undecided")]
    )
    def test_an_attachment_is_state_only_if_it_was_dumped(self, status, verdict):
        attachment = f"---\nkind: VolumeAttachment\nmetadata: {{name: csi-1}}\n{status}"
        assert simulate(claim() + pod() + attachment)["verdict"] == verdict

    @pytest.mark.parametrize(
        ("finalizer", "verdict"), [("batch.kubernetes.io/job-tracking", "ok"), ("a/b", "undecided")]
    )
    def test_only_a_finalizer_that_may_hold_a_pod_counts(self, finalizer, verdict):
        assert simulate(with_metadata(PLAIN, f"finalizers: [{finalizer}]"))["verdict"] == verdict

    def test_a_terminating_pod_is_said_to_start_afresh(self):
        result = simulate(with_metadata(PLAIN, "deletionTimestamp: '2024-01-01T00:00:00Z'"))
        assert "that the deletion of pod/a has not yet begun at time 0" in result["assumed"]

    def test_lists_give_their_items(self):
        (item,) = documents = read(PLAIN).documents
        bare = {key: value for key, value in item.items() if key != "kind"}
        for dump in (
            {"kind": "PodList", "items": [bare]},
            {"kind": "List", "items": [item]},
            [item],
        ):
            assert read(json.dumps(dump, indent="\t")).documents == documents

    def test_an_operator_s_kind_is_not_taken_for_its_namesake(self):
        node = "---\n{apiVersion: longhorn.io/v1beta2, kind: Node, metadata: {name: n}}"
        assert [each.name for each in read(PLAIN + node).cluster.nodes] == ["node-1"]

    def test_an_escaped_emoji_is_read(self):
        documents = read(pod(app="args: [🚀]")).documents
        assert from_data(documents, "test", Overrides()).documents == documents


class TestNamespaces:
    TWINS = "".join(with_metadata(pod(), f"namespace: {each}") for each in ("dev", "prod"))

    def test_namesakes_get_volumes_of_their_own(self):
        result = simulate(self.TWINS)
        volumes = {c["volume"] for c in result["calls"] if c["call"] == "NodeUnpublishVolume"}
        assert (result["verdict"], len(volumes)) == ("ok", 2)
        assert "persistentvolumeclaim/data in prod (ReadWriteOnce)" in result["assumed"]

    @pytest.mark.parametrize("step", [RUNNING, "delete: pod/a", "delete: pvc/data"])
    def test_a_step_does_not_guess_between_them(self, step):
        assert "the namespaces dev and prod both have a" in refusal(header(step) + self.TWINS)


class TestTemplates:
    @pytest.mark.parametrize(
        "image",
        ["{{ .Values.image }}", "{{ .Values.repo }}:{{ .Values.tag }}", '"{{ include "x" . }}"'],
    )
    def test_one_in_a_field_that_does_not_matter_is_skipped(self, image):
        scenario = read(pod(app=f"image: {image}"))
        result = result_json(run(scenario))
        assert (result["verdict"], result["skippedFields"]) == ("ok", ["image"])
        assert scenario.documents[0]["spec"]["containers"][0]["image"] == image.strip('"')

    @pytest.mark.parametrize(
        "text",
        [
            pod(mount="subPath: {{ .Values.path }}"),
            pod(mount="subPath: 'a/{{ .Values.path }}'"),
            pod(mount="readOnly: {{ .Values.ro }}"),
            pod(volume="persistentVolumeClaim: {claimName: {{ .Release.Name }}-data}"),
            pod(spec="nodeSelector: {disk: {{ .Values.disk }}}"),
            pod(spec="{{ .Values.key }}: x"),
            pod(spec="{{- if .Values.on }}"),
            pod(app="{{- if .Values.on }}"),
            "{{- if .Values.on }}\nkind: Pod\n",
            "kind: Pod\nmetadata:\n  labels: {{- include 'a' . | nindent 4 }}\n    tier: web\n",
            "{{- if .Values.on }}" + pod(),
            "{{/*\nA comment\nof some lines\n*/}}\nkind: Pod\n",
        ],
    )
    def test_one_that_matters_is_refused(self, text):
        line = next(n for n, each in enumerate(text.split("\n"), 1) if "{{" in each)
        assert refusal(text).startswith(f"test.yaml:{line}: ")
        assert "unrendered template, {{ ... }}; render it first" in refusal(text)

    def test_data_may_have_it_and_labels_and_notes_keep_it_as_text(self):
        rules = "---\n{kind: ConfigMap, metadata: {name: c}, data: {a: '{{', b: '{{ $x }}'}}"
        labelled = with_metadata(PLAIN, "labels: {app: '{{ .Chart.Name }}'}")
        scenario = read(header("note: say {{ this }}") + labelled + rules)
        assert scenario.documents[2]["data"] == {"a": "{{", "b": "redacted-1"}
        assert scenario.objects[0].spec.labels == {"app": "{{ .Chart.Name }}"}
        assert str(scenario.steps[0]) == "say {{ this }}"


PASTED = {
    "fenced": lambda text: f"It hangs: why?\n\n```yaml\n{text}\n```\nLog:\n```\nE01 a: b: c\n```",
    "indented": lambda text: textwrap.indent(text, "    "),
    "prompt": lambda text: f"$ kubectl get all -o yaml\n{text}",
    "root's prompt": lambda text: f"[root@a ~]# cat pod.yaml\n{textwrap.indent(text, '  ')}",
    "here document": lambda text: f"cat <<EOF | kubectl apply -f -\n{text}\nEOF\n",
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "several": lambda text: textwrap.indent(f"```\r\n$ cat a\r\n{text}\r\n```\r\n", "\u00a0 "),
}


@pytest.mark.parametrize("paste", PASTED.values(), ids=PASTED)
def test_a_snippet_is_read_as_the_clean_file_and_keeps_its_line_numbers(paste):
    assert read(paste(CLEAN)).documents == read(CLEAN).documents
    wrong = paste(CLEAN.replace("subPath", "subPaht"))
    line = wrong[: wrong.index("subPaht")].count("\n") + 1
    assert refusal(wrong).startswith(f"test.yaml:{line}: ")


def test_a_fence_or_a_prompt_in_a_value_is_data():
    text = "---\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  a: |\n    ```\n    $ ls\n    ```\n"
    assert read_text(PLAIN + text, "")[1]["data"].plain() == {"a": "```\n$ ls\n```\n"}


def test_steps_take_any_letter_case_and_short_names():
    steps = {
        "WAIT: {Pod: PO/A, STATUS: running}": RUNNING,
        "Wait: {call: nodestagevolume}": "wait: {call: NodeStageVolume}",
        "Open: {AS: x, no: NODE-1, Path: /tmp/F}": "open: {as: x, node: node-1, path: /tmp/F}",
        "Close: X": "close: x",
        "Kill: {pod: A, Container: APP}": "kill: {pod: a, container: app}",
        "Assert: {pod: a, CANUSE: /data}": "assert: {pod: a, canUse: /data}",
        "Restart: Kubelet/Node-1": "restart: kubelet/node-1",
        "Stop: Storage/PV-1": "stop: storage/pv-1",
        "Taint: {node: no/node-1, key: K, effect: noschedule}":
            "taint: {node: node-1, key: K, effect: NoSchedule}",
        "Heal: NODESTAGEVOLUME": "heal: NodeStageVolume",
        "Delete: Deploy/WEB": "delete: deployment/web",
        "delete: deployment.apps/web": "delete: deployment/web",
    }  # fmt: skip
    rest = claim() + pod() + workload()
    loose, usual = (read(header(*each) + rest).steps for each in (steps, steps.values()))
    assert [(s.verb, s.arguments) for s in loose] == [(s.verb, s.arguments) for s in usual]


def test_one_line_names_the_kinds_and_fields_that_were_skipped():
    text = pod(app="ports: [{containerPort: 80}]", spec="dnsPolicy: Default")
    output = volsim("run", "-", stdin=text + "---\n{kind: Service, metadata: {name: s}}").output
    assert "Skipped: service/s and the fields dnsPolicy, ports, as not touching volumes." in output


GROWN = claim().replace("requests: {storage: 1Gi", "requests: {storage: 2Gi")
RESIZING = ["the resizing of persistentvolumeclaim/data"]
CRON = (
    "---\n{kind: CronJob, metadata: {name: c}, spec: {jobTemplate: {spec: {template: {spec: %s}}}}}"
)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (pod() + claim() + "status: {capacity: {storage: 2Gi}}", []),
        (pod() + GROWN + "status: {capacity: {storage: 1Gi}}", RESIZING),
        (pod() + claim() + "status: {conditions: [{type: FileSystemResizePending}]}", RESIZING),
        (PLAIN + CRON % "{volumes: [{name: v}]}", ["cronjob/c"]),
        (PLAIN + CRON % "{}", []),
        (PLAIN + workload("Rollout"), ["rollout/web"]),
    ],
)  # fmt: skip
def test_what_touches_volumes_but_is_not_modelled_is_named_and_survives_a_replay(text, named):
    result = simulate(text)
    assert (result["unmodelled"], result["verdict"]) == (named, "undecided" if named else "ok")
    assert from_data(read(text).documents, "test", Overrides()).notes.unmodelled == named


READ_ONLY = "persistentVolumeClaim: {claimName: data, readOnly: true}"
NFS = "nfs: {server: s, path: /x, readOnly: true}"


@pytest.mark.parametrize(
    ("volume", "others"),
    [
        (NFS, ""),
        (READ_ONLY, ""),
        (READ_ONLY, claim()),
        (READ_ONLY, claim("local: {path: /mnt/disk}")),
        (CLAIMED, claim(NFS)),
        (CLAIMED, claim(NFS).replace(", volumeName: pv-1", "")),
    ],
    ids=["in the pod", "provisioned", "CSI", "local", "named", "matched"],
)
def test_a_subpath_of_a_read_only_volume_is_assumed_to_exist(volume, others):
    result = simulate(pod(volume=volume, mount="subPath: a/b") + others)
    assert result["verdict"] == "ok"
    assert any(each.endswith(" has a/b") for each in result["assumed"])


@pytest.mark.parametrize(("folders", "sticks"), [("[]", True), ("[a]", False)])
def test_a_scenario_may_say_which_folders_a_volume_has(folders, sticks):
    stated = header(spec=f"volumes: [{{name: data, folders: {folders}}}]")
    assert bool(signatures(simulate(stated + pod(volume=NFS, mount="subPath: a")))) == sticks


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("Chart.yaml", "name: web", "helm template"),
        ("kustomization.yaml", "patches: [{path: a}]", "kustomize build"),
        ("kustomization.yaml", "{kind: Kustomization, patches: [{path: a}]}", "kustomize build"),
    ],
)
def test_a_folder_that_needs_rendering_is_refused_with_the_command(name, text, advice, tmp_path):
    (tmp_path / "pod.yaml").write_text(PLAIN)
    (tmp_path / name).write_text(text)
    assert f"{name}:1: this is not a manifest; pipe in the output of `{advice}`" in (
        volsim("run", tmp_path).output
    )


def test_a_windows_path_is_refused_as_such():
    assert "only Linux nodes are modelled" in refusal(pod(volume=r"hostPath: {path: 'C:\k'}"))


def test_too_many_pods_or_objects_are_refused():
    many = workload(spec="replicas: 6000")
    assert "makes over 10,000 pods" in refusal(many + many.replace("web", "api"))
    assert "over 20,000 objects" in refusal("---\nkind: Service\n" * 20_001)
    listed = json.dumps({"kind": "List", "items": [{"kind": "Service"}] * 20_001})
    assert "over 20,000 objects" in refusal(listed)
