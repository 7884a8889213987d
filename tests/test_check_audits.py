"""The rules of conduct and the handovers that a check compares: each can be broken, and is seen."""

from inspect import isgeneratorfunction
from itertools import count

import pytest
from attrs import evolve

import volsim
from tests.test_check_guarantees import BY_NAME, audited_run, sweep_only
from volsim._observe.conduct import Conduct
from volsim._scenario.fix_files import read_overrides
from volsim._scenario.scenario import from_data
from volsim._sim.runs import quiet_run
from volsim._tools.check.audits import new_lapses
from volsim._tools.check.workloads.manifests import documents_of
from volsim._tools.check.workloads.parts import Scene, Workload
from volsim_models.api.klog import Log
from volsim_models.api.objects import Node, PersistentVolume
from volsim_models.controllers.attachdetach.cache import Attachments
from volsim_models.controllers.attachdetach.controller import AttachDetachController
from volsim_models.controllers.persistentvolume.binder import Binder
from volsim_models.core.releases import Change, Release
from volsim_models.csi.requests import Method
from volsim_models.csi.sidecars.attacher import Attacher
from volsim_models.csi.sidecars.deleter import Deleter
from volsim_models.kubelet.container_mounts import ContainerMounts
from volsim_models.kubelet.kubelet import Kubelet
from volsim_models.kubelet.node_status import NodeStatus
from volsim_models.kubelet.plugin_manager import PluginManager
from volsim_models.kubelet.podworkers.phased import PodWorkers
from volsim_models.kubelet.runtime_manager import RuntimeManager
from volsim_models.kubelet.status_manager import StatusManager
from volsim_models.kubelet.volumemanager.manager import VolumeManager
from volsim_models.kubelet.volumemanager.node_expander import NodeExpander
from volsim_models.kubelet.volumemanager.reconciler import Reconciler
from volsim_models.linux.devices import Devices
from volsim_models.volume.csi_block import CsiBlockMapper
from volsim_models.volume.csi_plugin import CsiPlugin
from volsim_models.volume.pending_operations import PendingOperations
from volsim_models.volume.projected import FilesPlugin

DROPS_SECRETS = '''"""Ask for no secret."""
from volsim.model import CsiPlugin
from attrs import evolve
KUBERNETES = "1.34"
class Fix(CsiPlugin):
    def mount_device(self, spec):
        secrets = spec.source.secrets._replace(node_stage=None)
        yield from super().mount_device(evolve(spec, source=evolve(spec.source, secrets=secrets)))
'''


def giving(value):
    """Makes a replacement of a method, which does nothing and gives that value."""

    def steps(*_):
        yield from ()
        return value

    return lambda original: steps if isgeneratorfunction(original) else lambda *_: value


def as_writable(use):
    return evolve(use, spec=evolve(use.spec, read_only=False))


def never_unlisting(report):
    return lambda self, volume, node, is_listed: is_listed and report(self, volume, node, True)


def only_when_stopping(get_volumes_in_use):
    def replacement(self):
        is_stopping = any(pod.deleting for pod in self._pods.by_uid.values())
        return () if is_stopping else get_volumes_in_use(self)

    return replacement


def leaving_the_status(_):
    def finish(self, claim, size, failed):
        yield from self.client.update(claim, capacity=size)

    return finish


def only_when_ready(try_update):
    def replacement(self):
        if all(each.ready for each in self._component.client.server.all(Node)):
            yield from try_update(self)

    return replacement


def first_container(_):
    return lambda self, pod, status: [] if pod.deleting else list(pod.spec.containers[:1])


def always_labelled(mount_request):
    return lambda self, spec, *rest: mount_request(self, evolve(spec, selinux_label="s0"), *rest)


def telling_of_the_pod(declared):
    return lambda self, spec: evolve(declared(self, spec), pod_info_on_mount=True)


def rejecting_ended_pods(admit):
    return lambda self, pod: admit(self, evolve(pod, status=pod.status._replace(phase="Running")))


def not_awaiting_detach(has):
    return lambda self, change: change is not Change.DELETION_AWAITS_DETACH and has(self, change)


def unprotecting(_):
    def sync_volume(self, key):
        if (volume := self.client.cached(PersistentVolume, key)) and volume.deleting:
            yield from self.client.patch(volume, finalizers=())

    return sync_volume


def listing_at_once(attach):
    def replacement(self, volume, node):
        self.state.report(volume, node, True)
        yield from attach(self, volume, node)

    return replacement


def forgetting_containers(sync_pod):
    return lambda self, pod, status: sync_pod(self, pod, status._replace(containers={}))


def leaving_the_error(_):
    def mark_as_attached(self, attachment):
        yield from self.client.patch(attachment, attached=True)

    return mark_as_attached


def of_any_policy(should_delete):
    return lambda self, volume: should_delete(self, evolve(volume, reclaim_policy="Delete"))


def always_calling(sync_attach):
    def replacement(self, attachment):
        request = yield from self._request(attachment, Method.CONTROLLER_PUBLISH)
        yield from self._call(attachment, Method.CONTROLLER_PUBLISH, request)
        yield from sync_attach(self, attachment)

    return replacement


LAPSES = [
    (
        Conduct.ATTACHES_FIRST,
        "attach-that-fails-for-a-while",
        AttachDetachController,
        "attach",
        listing_at_once,
    ),
    (Conduct.CALLS_ONCE, "calls-that-are-slow", PendingOperations, "_find", giving(None)),
    (
        Conduct.SPARES_CONTROLLER,
        "driver-with-no-controller",
        Attacher,
        "sync_attach",
        always_calling,
    ),
    (Conduct.LOCKS_DEVICE, "what-a-driver-is-told", Devices, "attach_loop", giving(None)),
    (
        Conduct.RUNS_ONCE,
        "pod-that-never-restarts",
        RuntimeManager,
        "sync_pod",
        forgetting_containers,
    ),
    (Conduct.OUTLASTS_ATTACHMENT, "volume-being-deleted", Binder, "sync_volume", unprotecting),
    (Conduct.DELETES_RELEASED, "volumes-that-do-not-fit", Deleter, "should_delete", of_any_policy),
    (Conduct.REPORTS_RELEASE, "reclaim-policies", Binder, "sync_volume", giving(None)),
    (
        Conduct.CLEARS_ERROR,
        "pod-that-comes-during-a-detach",
        Attacher,
        "mark_as_attached",
        leaving_the_error,
    ),
    (
        Conduct.FOLLOWS_KEYS,
        "files-follow-their-objects",
        FilesPlugin,
        "requires_remount",
        giving(False),
    ),
    (Conduct.OUTLASTS_CLAIM, "volume-being-deleted", Binder, "sync_volume", unprotecting),
    (Conduct.DELETES_DETACHED, "reclaim-policies", Release, "__contains__", not_awaiting_detach),
    (Conduct.REPORTS_BINDING, "volume-that-was-removed", Binder, "_sync_bound_claim", giving(None)),
    (Conduct.UNLISTS_FIRST, "secrets-of-a-driver", Attachments, "report", never_unlisting),
    (Conduct.LISTS_ATTACHED, "secrets-of-a-driver", Attachments, "report", never_unlisting),
    (Conduct.MARKS_FIRST, "fs-groups", Reconciler, "is_reported_in_use", giving(True)),
    (Conduct.KEEPS_MARK, "grace-periods", VolumeManager, "get_volumes_in_use", only_when_stopping),
    (
        Conduct.CALLS_WHAT_IS_SERVED,
        "drivers-that-skip-a-step",
        CsiBlockMapper,
        "_stages",
        giving(True),
    ),
    (
        Conduct.TAKES_TURNS,
        "three-pods-in-three-troubles",
        PendingOperations,
        "excludes",
        lambda _: lambda self, one, other: one == other,
    ),
    (
        Conduct.SPARES_READ_ONLY,
        "resize-that-must-wait",
        NodeExpander,
        "expand_during_mount",
        lambda expand: lambda self, use, path: expand(self, as_writable(use), path),
    ),
    (
        Conduct.RUNS_INIT_FIRST,
        "init-containers-and-sidecars",
        RuntimeManager,
        "_containers_to_start",
        first_container,
    ),
    (
        Conduct.STARTS_ONCE,
        "init-containers-and-sidecars",
        RuntimeManager,
        "_containers_to_start",
        first_container,
    ),
    (
        Conduct.REPORTS_READY,
        "shared-volume-resized",
        NodeStatus,
        "try_update_node_status",
        only_when_ready,
    ),
    (Conduct.REPORTS_PODS, "shared-volume-resized", StatusManager, "reconcile", giving(None)),
    (
        Conduct.REPORTS_END,
        "pods-that-have-ended",
        StatusManager,
        "_status_to_send",
        lambda status: lambda self, pod: status(self, pod)._replace(phase="Running"),
    ),
    (
        Conduct.REPORTS_DRIVERS,
        "node-without-the-driver",
        PluginManager,
        "_update_csi_node",
        giving(None),
    ),
    (Conduct.OMITS_POD_INFO, "fs-groups", CsiPlugin, "_declared", telling_of_the_pod),
    (Conduct.OMITS_CONTEXT, "fs-groups", CsiPlugin, "mount_request", always_labelled),
    (
        Conduct.STOPS_FIRST,
        "node-selectors",
        PodWorkers,
        "could_have_running_containers",
        giving(False),
    ),
    (Conduct.KEEPS_END, "node-selectors", PodWorkers, "admit", rejecting_ended_pods),
    (Conduct.REMOVES_CONTAINERS, "grace-periods", Kubelet, "_forget", giving(None)),
    (
        Conduct.CLEARS_RESIZE,
        "expansion-refused-in-use",
        NodeExpander,
        "_finish",
        leaving_the_status,
    ),
    (
        Conduct.TIDIES_UP,
        "what-a-driver-is-told",
        CsiBlockMapper,
        "cleanup_orphan_device_files",
        giving(None),
    ),
]


def test_each_rule_is_tried():
    assert {rule for rule, *_ in LAPSES} == set(Conduct)


@pytest.mark.parametrize(("rule", "name", "owner", "method", "replace"), LAPSES)
def test_a_lapse_is_seen(monkeypatch, rule, name, owner, method, replace):
    assert rule not in audited_run(BY_NAME[name]).lapses
    monkeypatch.setattr(owner, method, replace(getattr(owner, method)))
    assert rule in audited_run(BY_NAME[name]).lapses


def test_a_file_is_no_new_lapse_where_the_volume_stayed_staged_anyway():
    restart = Scene(0, "create", "kubelet", "stage", begins_at_call=True, rest=1, also="times-out")
    documents = documents_of(Workload(("raw-disk",), scenes=(restart,)))
    before, after = (
        quiet_run(evolve(from_data(documents, "", read_overrides("1.17", f)), is_audited=True), {})
        for f in ([], ["82492"])
    )
    assert before.lapses[Conduct.TIDIES_UP].details == "pv-1 stays staged on node-1"
    assert "vol_data.json stays" in after.lapses[Conduct.TIDIES_UP].details
    assert new_lapses(before, after) == {}


@pytest.mark.parametrize(
    ("owner", "method", "replace", "lost"),
    [
        (ContainerMounts, "make_block_volumes", giving([]), "the device of pv-raw at /dev/data"),
        (CsiPlugin, "_get_publish_context", giving({}), "devicePath in its publish context"),
    ],
)
def test_only_what_is_taken_away_counts(monkeypatch, owner, method, replace, lost):
    whole = audited_run(BY_NAME["what-a-driver-is-told"])
    monkeypatch.setattr(owner, method, replace(getattr(owner, method)))
    less = audited_run(BY_NAME["what-a-driver-is-told"])
    assert {each.details.partition(" lacks ")[2] for each in new_lapses(whole, less).values()} == {
        lost
    }
    assert new_lapses(less, whole) == new_lapses(less, less) == {}


def test_what_is_lost_at_a_later_start_counts_after_the_same_attempts(monkeypatch):
    whole = audited_run(BY_NAME["volume-with-a-group"])
    add_groups, starts = ContainerMounts.with_volume_groups, count()

    def only_at_first(self, pod, container):
        return container if next(starts) else add_groups(self, pod, container)

    monkeypatch.setattr(ContainerMounts, "with_volume_groups", only_at_first)
    less = audited_run(BY_NAME["volume-with-a-group"])
    assert list(new_lapses(whole, less)) == ["a container is given less"]
    assert new_lapses(whole, evolve(less, effort=less.effort._replace(failures=[0]))) == {}


def test_a_failure_may_not_lose_its_warning(monkeypatch):
    warned = audited_run(BY_NAME["expansion-by-hand-that-fails"])
    monkeypatch.setattr(Log, "warning_event", lambda *arguments: None)
    silent = audited_run(BY_NAME["expansion-by-hand-that-fails"])
    assert list(new_lapses(warned, silent)) == [
        "it no longer holds that a failure has its Warning event"
    ]
    assert new_lapses(silent, warned) == {}
    other_failures = [time + 3_600_000 for time in silent.effort.failures]
    unlike = evolve(silent, effort=silent.effort._replace(failures=other_failures))
    assert new_lapses(warned, unlike) == {}


def test_a_run_in_which_nothing_fails_may_not_get_a_warning(monkeypatch):
    quiet = audited_run(BY_NAME["volume-with-a-group"])
    monkeypatch.setattr(Log, "event", lambda *arguments: Log.warning_event(*arguments, ()))
    noisy = audited_run(BY_NAME["volume-with-a-group"])
    assert list(new_lapses(quiet, noisy)) == [
        "it no longer holds that a run in which nothing fails has no Warning event"
    ]
    assert new_lapses(noisy, quiet) == {}


def test_a_fix_that_withholds_a_secret_regresses(tmp_path, monkeypatch):
    sweep_only(monkeypatch, "what-a-driver-is-told")
    (path := tmp_path / "fix.py").write_text(DROPS_SECRETS)
    done = volsim.check(path, runs=4, jobs=1)
    assert done.outcome == "regresses"
    assert any("lacks the secret user" in each for each in done.broken)
