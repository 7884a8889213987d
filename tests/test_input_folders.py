"""Folders that have a Kustomization, a chart's values or other files beside their manifests."""

import pytest

from tests.helpers import header, pod, signatures, volsim
from tests.test_input_files import PLAIN, read, with_metadata
from volsim._errors import InputError
from volsim._scenario.scenario import load
from volsim._sim.runs import run
from volsim._views.result_json import result_json

SETTINGS = "\n---\nkind: ConfigMap\nmetadata: {name: c}\ndata: {a: x}\n"
OTHER = pod("b", "emptyDir: {}")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Loads a folder with those files. A Kustomization needs no `kind` here."""
    monkeypatch.chdir(tmp_path)

    def loaded(**files):
        for name, text in files.items():
            kind = "kind: Kustomization\n" * (name == "kustomization")
            (tmp_path / f"{name}.yaml").write_text(kind + text)
        return load(["."])

    return loaded


def keys(scenario):
    return {"/".join(each.key) for each in scenario.objects}


def test_the_namespace_brings_objects_together(folder):
    user = pod(volume="configMap: {name: c, items: [{key: b, path: b}]}")
    text = with_metadata(SETTINGS, "namespace: old") + user
    scenario = folder(a=text, kustomization="namespace: app\nresources: [./a.yaml]")
    assert keys(scenario) == {"app/a", "app/c"}
    assert {each["metadata"]["namespace"] for each in scenario.documents} == {"app"}
    assert signatures(result_json(run(scenario))) == ["pods-start/missing-key"]


def test_files_that_are_not_listed_are_left_out_unless_they_are_named(folder):
    scenario = folder(a=PLAIN, b=OTHER, notes="todo: x", kustomization="resources: [a.yaml]")
    assert keys(scenario) == {"default/a"}
    assert "nothing is applied from b.yaml, notes.yaml, which" in str(scenario.notes.assumed)
    assert len(keys(load(["a.yaml", "b.yaml", "kustomization.yaml"]))) == 2


@pytest.mark.parametrize(
    "files",
    [{"a": SETTINGS}, {"a": PLAIN, "scenario": header("delete: pod/b")}],
    ids=["no other pod", "a scenario"],
)
def test_a_file_that_is_not_listed_stays_if_it_is_needed(files, folder):
    scenario = folder(**files, b=OTHER, kustomization="namespace: app\nresources: [a.yaml]")
    assert "app/b" in keys(scenario)
    assert "also has b.yaml, which kustomization.yaml does not list" in str(scenario.notes.assumed)


@pytest.mark.parametrize(
    "files",
    [
        {"a": PLAIN + with_metadata(PLAIN, "namespace: other")},
        {"a": PLAIN, "scenario": header("delete: pod/default/a")},
    ],
    ids=["namesakes", "named in a step"],
)
def test_a_namespace_that_cannot_be_applied_is_named(files, folder):
    scenario = folder(**files, kustomization="namespace: app\nresources: [a.yaml]")
    assert "default/a" in keys(scenario)
    assert "the same without the namespace of kustomization.yaml" in str(scenario.notes.assumed)


def test_the_rest_of_a_kustomization_is_named(folder):
    text = "namePrefix: x-\nresources: [a.yaml, ../base, 'https://me:hunter2@git.example/r']"
    assumed = str(folder(a=PLAIN, kustomization=text).notes.assumed)
    assert "need nothing from ../base, a remote resource, which" in assumed
    assert "without the namePrefix of" in assumed


def test_a_kustomization_in_a_stream_moves_nothing():
    scenario = read(PLAIN + "---\nkind: Kustomization\nnamespace: app")
    assert keys(scenario) == {"default/a"}
    assert "without the namespace of test.yaml" in str(scenario.notes.assumed)


def test_values_are_skipped_unless_they_are_alone_or_of_a_chart(folder):
    with pytest.raises(InputError, match="but a chart's values"):
        folder(values="replicas: 2")
    assert "that Helm makes from values.yaml" in str(folder(a=PLAIN).notes.assumed)
    with pytest.raises(InputError, match=r"Chart\.yaml:1: .* `helm template`"):
        folder(Chart="name: web")


def test_a_numbered_values_file_is_skipped(folder):
    assert "Helm makes from values2.yaml" in str(folder(a=PLAIN, values2="b: 2").notes.assumed)


def test_an_overlays_namespace_counts_for_a_base_that_is_given(folder, tmp_path):
    folder(a=PLAIN, kustomization="namespace: base\nresources: [a.yaml]")
    (overlay := tmp_path / "overlay").mkdir()
    text = "kind: Kustomization\nnamespace: prod\nresources: [..]"
    (overlay / "kustomization.yaml").write_text(text)
    assert keys(load(["overlay", "."])) == {"prod/a"}


def test_the_shell_says_what_is_left_out(folder):
    folder(a=PLAIN, b=OTHER, kustomization="resources: [a.yaml]")
    assert "nothing is applied" in volsim("shell", stdin="kubectl apply -f .\n").output


def test_a_kustomization_needs_no_kind(folder, tmp_path):
    (tmp_path / "kustomization.yaml").write_text("namespace: app\nresources: [a.yaml]")
    assert keys(folder(a=PLAIN, b=OTHER)) == {"app/a"}


def test_an_overlay_of_another_folder_says_how_to_render_it(tmp_path):
    (tmp_path / "kustomization.yaml").write_text("resources: [../base]")
    assert "kustomize build" in volsim("run", tmp_path).stderr


def test_what_several_files_repeat_is_listed_once_as_skipped(folder):
    space = "\n---\nkind: Namespace\nmetadata: {name: app}\n"
    assert folder(a=PLAIN + space, b=OTHER + space).notes.skipped == ["namespace/app"]


def stateful_set(size="1Gi", service="db", app="db", replicas=1):
    return f"""
kind: StatefulSet
metadata: {{name: db}}
spec:
  replicas: {replicas}
  serviceName: {service}
  selector: {{matchLabels: {{app: {app}}}}}
  template: {{metadata: {{labels: {{app: {app}}}}}, spec: {{containers: [{{name: app}}]}}}}
  volumeClaimTemplates:
    - metadata: {{name: data}}
      spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}}}
"""


FROZEN = SETTINGS + "immutable: true\n"


@pytest.mark.parametrize(
    ("first", "second", "part"),
    [
        (stateful_set(), stateful_set(size="2Gi"), "spec.volumeClaimTemplates"),
        (stateful_set(), stateful_set(service="other"), "spec.serviceName"),
        (stateful_set(), stateful_set(app="other"), "spec.selector"),
        (PLAIN + FROZEN, FROZEN.replace("a: x", "b: x"), "immutable data"),
        (PLAIN, pod(), "spec"),
    ],
    ids=["claims", "service", "selector", "data", "pod"],
)
def test_a_later_file_cannot_change_what_is_immutable(first, second, part, folder):
    with pytest.raises(InputError, match=rf"at a\.yaml:\d+, and differs in its {part}; it cannot"):
        folder(a=first, b=second)


def test_a_later_file_may_scale_a_stateful_set(folder):
    scenario = folder(a=stateful_set() + FROZEN, b=stateful_set("1024Mi", replicas=2) + FROZEN)
    assert [each.replicas for each in scenario.objects if each.name == "db"] == [2]


@pytest.mark.parametrize(
    "text",
    [
        "stages: [build]\nbuild: {script: [make]}",
        "services: {db: {image: db, volumes: ['data:/data']}}",
        "- hosts: all\n  tasks: []",
        "apiVersion: 1\ndatasources: []",
        '["a", "b"]',
    ],
)
def test_another_programs_file_is_skipped_beside_manifests(text, folder):
    with pytest.raises(InputError, match=r"other\.yaml:1: "):
        folder(other=text)
    scenario = folder(a=PLAIN)
    assert keys(scenario) == {"default/a"}
    assert "need nothing from other.yaml (kubectl reports" in str(scenario.notes.assumed)
    with pytest.raises(InputError, match=r"other\.yaml:1: "):
        load(["a.yaml", "other.yaml"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("b", "metadata: {name: data}\nspec: {accessModes: [ReadWriteOnce]}"),
        ("b", "apiVersion: v1\ndata: {a: x}"),
        ("b", "Kind: ConfigMap"),
        ("b", "- {op: remove, path: /spec/volumes}"),
        ("b", "- metadata: {name: data}"),
        ("b", "todo: x" + SETTINGS),
        ("b", '{{ include "claim" . }}'),
        ("scenario", "steps: []"),
    ],
)
def test_a_file_that_may_be_a_faulty_manifest_is_not_skipped(name, text, folder):
    with pytest.raises(InputError, match=rf"{name}\.yaml:1: "):
        folder(a=PLAIN, **{name: text})


def test_a_workload_that_makes_no_pod_is_said_to_be_untried():
    idle, said = stateful_set(replicas=0), "no pod is wanted of statefulset/db (scaled to 0"
    assert said in str(read(idle).notes.assumed)
    scaled = header("patch: {object: sts/db, merge: {spec: {replicas: 1}}}") + "---" + idle
    for text in (stateful_set(), scaled, idle.replace("{name: db}", "{name: db, uid: u}")):
        assert said not in str(read(text).notes.assumed)


def test_a_folder_gives_its_whole_name_to_the_run(tmp_path):
    (place := tmp_path / "v1.2").mkdir()
    (place / "a.yaml").write_text(PLAIN)
    assert load([str(place)]).name == "v1.2"
