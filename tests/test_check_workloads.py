"""The workloads and plans of a check's search for regressions, and how it compares two runs."""

from random import Random

import pytest

from volsim._engine.choices import Label, Point
from volsim._scenario.fix_files import read_patch
from volsim._scenario.reading.document import Value
from volsim._scenario.scenario import Overrides
from volsim._sim.runs import quiet_run, survey
from volsim._tools.check.aiming import (
    NEAR,
    SINGLE_FAILURES,
    aimed_plan,
    single_failures,
    single_restarts,
    slow_sites,
)
from volsim._tools.check.comparison import Fix
from volsim._tools.check.harms import needs_fault_out_of_reach
from volsim._tools.check.probe import Case, Setting, probe
from volsim._tools.check.workloads.answers import answered_with, codes_named_in
from volsim._tools.check.workloads.parts import App, Scene, Workload
from volsim._tools.check.workloads.sweep import PLAIN_LIFE, WHOLE_LIVES, swept
from volsim_models.core.protocol import Spread
from volsim_models.core.releases import Change


def setting_with(tmp_path, owner, method, body):
    head = 'from volsim.model import *\nKUBERNETES = "1.34"\n'
    (path := tmp_path / "fix.py").write_text(f"{head}class Fix({owner}):\n def {method}:\n  {body}")
    return Setting(Fix(read_patch(str(path))), Overrides(Value("1.34", "", 0)), ())


def probed(tmp_path, owner, method, body, workload):
    return probe(setting_with(tmp_path, owner, method, body), Case(workload, 0, (), varied_runs=0))


def test_the_newest_release_reads_each_swept_workload():
    setting, workloads = Setting(Fix(), Overrides(), ()), swept([], Random(0))
    assert len(workloads) > 300
    assert [each for each in workloads if not setting.base(Case(each, 0, ()))] == []


def test_a_raw_disk_on_a_release_without_csi_has_no_plugin():
    workload = Workload(("raw-disk",), is_provisioned=True, keeps_running=True)
    setting = Setting(Fix(), Overrides(Value("1.2", "", 0)), ())
    (signature,) = probe(setting, Case(workload, 0, (), varied_runs=0)).shared
    assert signature.startswith("pods-start/")


def test_a_pod_that_starts_only_once_a_later_step_frees_its_volume_is_slower(tmp_path):
    scenes = Scene(1, "create"), Scene(0, "delete")
    workload = Workload(("attached-share",), (App(), App(node=1)), scenes, 2, keeps_running=True)
    method = "is_multi_attach_allowed(self, volume)"
    found = probed(tmp_path, "AttachDetachController", method, "return False", workload)
    assert (found.suspects, next(iter(found.worse))) == ({}, "a pod takes longer to start")


def test_a_detach_that_waits_longer_in_an_outage_is_slower(tmp_path):
    workload = Workload(scenes=(Scene(0, "move", "out-of-service", length=3),), nodes=2)
    method = "detach_unwanted_volume(self, volume, node)"
    body = "yield Sleep(4 * MINUTE); yield from super().detach_unwanted_volume(volume, node)"
    found = probed(tmp_path, "AttachDetachController", method, body, workload)
    assert "a disk takes longer to detach" in found.worse


@pytest.mark.parametrize("seed", range(5))
def test_an_aimed_plan_departs_only_soon_after_its_moment(seed):
    faults, delay = {"api-error": (0, False)}, Spread(0, 0, 3000, "delay")
    points = [
        Point(time, Label("kubelet", "a", "site", time), None if time % 2 else delay, faults)
        for time in range(200)
    ]
    plan = aimed_plan(points, 100, Random(seed))
    assert plan
    assert all(100 <= label.occurrence < 100 + NEAR for label in plan)


def test_a_retry_that_is_dropped_shows_when_its_request_fails(tmp_path):
    method = "mark_as_attached(self, attachment)"
    body = "try: yield from super().mark_as_attached(attachment)\n  except Failure: pass"
    case = Case(WHOLE_LIVES[2], 0, SINGLE_FAILURES, plans=single_failures)
    found = probe(setting_with(tmp_path, "Attacher", method, body), case)
    (plan,) = found.suspects.values()
    assert [(label.site, fault) for label, fault in plan.items()] == [
        ("patch volumeattachment.fault", "api-error")
    ]


def test_a_mount_that_is_made_before_its_record_shows_when_the_kubelet_restarts(tmp_path):
    method = "set_up(self, spec, pod, occasion)"
    body = (
        "yield from super().set_up(spec, pod, occasion)\n"
        "  data = self.get_path(spec, pod.uid).replace('/mount', '/vol_data.json')\n"
        "  self.process.unlink(data)\n"
        "  yield Pause('save')\n"
        "  self.save_volume_data(spec, self.get_path(spec, pod.uid))"
    )
    case = Case(PLAIN_LIFE, 0, ("restart-kubelet",), plans=single_restarts)
    found = probe(setting_with(tmp_path, "CsiPlugin", method, body), case)
    assert {label.site for plan in found.suspects.values() for label in plan} >= {"save.strike"}


def test_each_site_is_slow_on_all_its_visits():
    labels = [Label("kubelet", "a", site, visit) for site in ("one", "other") for visit in (1, 2)]
    points = [Point(0, label, Spread(0, 0, 30), {}) for label in labels]
    assert list(slow_sites(points)) == [
        dict.fromkeys(labels[:2], 30),
        dict.fromkeys(labels[2:], 30),
    ]


def test_a_first_request_or_one_of_the_controller_also_fails_several_times_in_a_row():
    actors = "kubelet", "controller-manager"
    labels = [Label(actor, "a", "patch node.fault", visit) for actor in actors for visit in (1, 2)]
    points = [Point(0, label, None, {"api-error": (0, False)}) for label in labels]
    failing = [[each.occurrence for each in plan] for plan in single_failures(points)]
    assert failing == [[1], [1, 2, 3], [2], [1], [1, 2, 3], [2], [2, 3, 4]]


def test_a_flood_of_one_kind_of_write_shows_among_many_other_requests(tmp_path):
    method = "mount_volume(self, use, remount)"
    body = "yield from self.client.patch(use.pod)\n  yield from super().mount_volume(use, remount)"
    workload = Workload(scenes=(Scene(0, "create", "fails", "stage", length=2),))
    found = probed(tmp_path, "OperationGenerator", method, body, workload)
    assert list(found.worse) == ["more requests to patch pod"]


def test_a_hang_in_a_method_that_cannot_wait_is_undecided(tmp_path):
    method = "cleanup_orphaned_pod_dirs(self, known)"
    body = "self.files.remove_all('/var/lib/kubelet/pods/<a>') if '<a>' not in known else None"
    workload = Workload(("nfs",), scenes=(Scene(0, "force-delete", "storage", length=2),))
    assert (
        "run-settles/not-modelled"
        in probed(tmp_path, "PodDirectories", method, body, workload).suspects
    )


def test_a_disk_that_is_given_up_after_an_aborted_call_shows_in_the_sweep(tmp_path):
    body = "try: yield from super().delete(volume)\n  except RpcError as error:\n"
    body += "   if error.code != 'Aborted': raise"
    setting = setting_with(tmp_path, "Deleter", "delete(self, volume)", body)
    reclaims = [w for w in swept([], Random(0)) if w.scenes and w.scenes[0].action == "reclaim"]
    probes = (probe(setting, Case(each, 0, (), varied_runs=0)) for each in reclaims)
    assert any(each.suspects for each in probes)


def test_a_code_that_the_fix_names_is_tried_after_a_timeout(tmp_path):
    body = "return error.code == 'Aborted' or super().is_final_error(error)  # not OK, or unknown"
    setting = setting_with(tmp_path, "CsiPlugin", "is_final_error(self, error)", body)
    (code,) = codes_named_in(setting.fix.patch.source)
    probes = (probe(setting, Case(each, 0, (), varied_runs=0)) for each in answered_with(code))
    assert any(each.suspects for each in probes)


def test_a_delay_that_turns_a_detach_under_a_filesystem_into_an_early_one_is_no_new_harm(tmp_path):
    method = "controller_unpublish_volume(self, call, store)"
    body = "yield Sleep(200); yield from super().controller_unpublish_volume(call, store)"
    setting = setting_with(tmp_path, "ControllerService", method, body)
    case = Case(Workload(scenes=(Scene(trouble="node-deleted"),)), 0, (), varied_runs=0)
    after = quiet_run(setting.fix.applied_to(setting.base(case)), {})
    assert after.signatures == ["csi-order/unreported-after-restart"]
    assert probe(setting, case).suspects == {}


def test_a_fault_that_only_the_run_with_the_fix_comes_to_is_not_blamed_on_it():
    scenes = (
        Scene(0, "move", "times-out", at_undoing=True, length=3),
        Scene(0, "delete", "does-nothing", "stage"),
    )
    setting = Setting(
        Fix(pr=120595), Overrides(Value("1.28", "", 0), reverts=(Value("120595", "", 0),)), ()
    )
    case = Case(Workload(scenes=scenes, nodes=2), 0, (), varied_runs=0)
    after = quiet_run(setting.fix.applied_to(setting.base(case)), {})
    assert "nothing-leaks/false-unmount" in after.signatures
    assert quiet_run(setting.base(case), {}).signatures == []
    assert probe(setting, case).suspects == {}


def test_a_pod_that_is_deleted_before_it_ever_starts_is_slower(tmp_path):
    body = "claim = self.client.cached(Claim, key)\n"
    body += "  if not (claim and claim.phase == 'Lost'): yield from super().sync_claim(key)"
    workload = Workload(("nfs",), scenes=(Scene(0, "create", "volume-removed", length=2),))
    found = probed(tmp_path, "Binder", "sync_claim(self, key)", body, workload)
    assert (found.suspects, "a pod takes longer to start" in found.worse) == ({}, True)


def test_a_fault_is_out_of_reach_if_only_the_run_with_the_fix_makes_its_call(tmp_path):
    body = "yield from self.client.get(Node, ('', 'node-1')); yield from super().mount_device(spec)"
    setting = setting_with(tmp_path, "CsiPlugin", "mount_device(self, spec)", body)
    base = setting.base(Case(Workload(), 0, ("api-error",)))
    fixed = setting.fix.applied_to(base)
    usual, every = (
        {p.label for p in survey(s, {}, ["api-error"]) if p.faults} for s in (base, fixed)
    )
    for label, is_out_of_reach in ((min(every - usual), True), (min(every & usual), False)):
        shown = quiet_run(fixed, {label: "api-error"})
        assert needs_fault_out_of_reach(base, shown) == is_out_of_reach


@pytest.mark.parametrize(("release", "is_run"), [("1.17", False), ("1.18", True)])
def test_a_workload_is_run_only_on_a_release_that_has_what_it_needs(release, is_run):
    setting = Setting(Fix(), Overrides(Value(release, "", 0)), ())
    assert bool(setting.base(Case(Workload(needs=Change.UNCERTAIN_MOUNTS), 0, ()))) == is_run
