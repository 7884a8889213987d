"""Where something that is not modelled may prevent a finding, the verdict is undecided."""

import pytest

from tests.helpers import claim, header, pod, signatures, volsim
from tests.test_input_files import simulate

NFS = "nfs: {server: files, path: /export}"
WRITES = header(
    "wait: {pod: a, status: Running}",
    "write: {pod: a, path: /data/x, text: hi}",
    spec="volumes: [{name: pv-1, mode: 0755}]",
)


def with_init_container(fields, mount=""):
    mounts = f"volumeMounts: [{{name: data, mountPath: /work, {mount}}}]"
    init = f"initContainers: [{{name: prepare, {fields}, {mounts}}}]"
    return WRITES + claim() + pod(spec=init, app="securityContext: {runAsUser: 1001}")


@pytest.mark.parametrize("fields", ["command: [chown]", "args: [chown]"])
def test_an_init_container_may_change_an_owner(fields):
    (finding,) = simulate(with_init_container(fields))["findings"]
    assert finding["verdict"] == "undecided"
    assert 'init container "prepare"' in finding["cause"][0]
    assert "belongs to 0:0" in finding["cause"][0]


@pytest.mark.parametrize(
    ("fields", "mount"),
    [
        ("command: [chown]", "readOnly: true"),
        ("command: [chown], securityContext: {runAsUser: 1001}", ""),
        ("image: busybox", ""),
        ("args: []", ""),
    ],
)
def test_one_that_cannot_leaves_the_finding(fields, mount):
    result = simulate(with_init_container(fields, mount))
    assert signatures(result) == ["volumes-stay-usable/permission-denied"]


@pytest.mark.parametrize(("mode", "is_denied"), [("0755", True), ("0777", False)])
def test_the_assumption_on_modes_yields_to_a_finding(mode, is_denied):
    text = with_init_container("image: busybox").replace("0755", mode)
    but = "use their volumes, but where a finding says otherwise"
    assert (but in str(simulate(text)["assumed"])) == is_denied
    assert (but in " ".join(volsim("run", "-", stdin=text).output.split())) == is_denied


@pytest.mark.parametrize(("step", "verdict"), [(1, "undecided"), (-1, "stuck")])
def test_only_an_earlier_init_container_can_make_a_mount_point(step, verdict):
    inits = [
        "{name: prepare, command: [mkdir], volumeMounts: [{name: a, mountPath: /a}]}",
        "{name: use, volumeMounts: [{name: a, mountPath: /a, readOnly: true},"
        " {name: b, mountPath: /a/b}]}",
    ]
    text = f"""
kind: Pod
metadata: {{name: a}}
spec:
  initContainers: [{", ".join(inits[::step])}]
  containers: [{{name: app, volumeMounts: [{{name: a, mountPath: /a}}]}}]
  volumes: [{{name: a, emptyDir: {{}}}}, {{name: b, emptyDir: {{}}}}]
"""
    assert simulate(text)["verdict"] == verdict


@pytest.mark.parametrize(
    ("option", "verdict"),
    [
        ("hard", "stuck"),
        ("soft", "undecided"),
        ("soft, hard", "stuck"),
        ("hard, soft", "undecided"),
    ],
)
def test_a_soft_mount_does_not_hang_for_good(option, verdict):
    steps = header("wait: {pod: a, status: Running}", "stop: server/pv-1")
    result = simulate(steps + claim(f"{NFS}, mountOptions: [{option}]") + pod())
    assert result["verdict"] == verdict


@pytest.mark.parametrize(("path", "verdict"), [("/proc/meminfo", "ok"), ("/proc/a", "undecided")])
def test_a_mount_inside_proc(path, verdict):
    assert simulate(pod(volume="emptyDir: {}").replace("/data", path))["verdict"] == verdict


@pytest.mark.parametrize(
    ("medium", "limits", "verdict"),
    [
        ("HugePages", "hugepages-2Mi: 2Mi", "ok"),
        ("HugePages-1Gi", "hugepages-1Gi: 1Gi, hugepages-2Mi: 2Mi", "ok"),
        ("HugePages-1Gi", "hugepages-2Mi: 2Mi", "undecided"),
        ("HugePages", "cpu: 1", "undecided"),
        ("HugePages", "hugepages-2Mi: '{{ .pages }}'", "ok"),
        ("HugePages-2Mi", "hugepages-2Mi: '{{ .pages }}'", "ok"),
        ("HugePages-1Gi", "hugepages-2Mi: '{{ .pages }}'", "undecided"),
    ],
)
def test_huge_pages_need_a_request(medium, limits, verdict):
    text = pod(volume=f"emptyDir: {{medium: {medium}}}", app=f"resources: {{limits: {{{limits}}}}}")
    assert simulate(text)["verdict"] == verdict


@pytest.mark.parametrize(
    ("medium", "verdict"), [("${MEDIUM}", "ok"), ("<medium>", "ok"), ("memory", "stuck")]
)
def test_a_placeholder_is_no_unknown_medium(medium, verdict):
    result = simulate(pod(volume=f"emptyDir: {{medium: '{medium}'}}"))
    assert result["verdict"] == verdict
    assert ("stands for the default" in str(result["assumed"])) == (verdict == "ok")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (pod(spec="activeDeadlineSeconds: 600"), "ok"),
        (pod(spec="activeDeadlineSeconds: 5"), "undecided"),
        (header("sleep: 1s") + pod(spec="activeDeadlineSeconds: 600"), "undecided"),
        (pod(spec="activeDeadlineSeconds: 600") + "status: {phase: Running}\n", "undecided"),
    ],
    ids=["deleted sooner", "still starting", "left running", "of unknown age"],
)
def test_a_pods_deadline_matters_only_if_it_lives_that_long(text, verdict):
    result = simulate(text + claim())
    assert result["verdict"] == verdict
    assert ("activeDeadlineSeconds" in str(result["unmodelled"])) == (verdict == "undecided")
