"""Workloads whose steps time their trouble, so that the typical run of each is enough."""

from collections.abc import Iterable, Iterator
from itertools import chain, product, zip_longest
from random import Random

from attrs import evolve

from volsim._tools.check.aiming import EACH_FAILURE, EACH_RESTART, EACH_SITE_SLOW
from volsim._tools.check.workloads.parts import (
    EXPANSIONS,
    IN_POD,
    INJECTIONS,
    OPEN_ENDS,
    OTHER_PERSISTENT,
    OUTAGES,
    REFUSALS,
    STAGES,
    App,
    Mount,
    Scene,
    Workload,
)
from volsim_models.core.releases import Change
from volsim_models.csi.requests import Code

_FAILURES = ("fails", "times-out", "fails-after-work")
_RESTARTS = {"attach": "controller-manager", "stage": "kubelet", "publish": "kubelet"}
_SHORT_OUTAGES = "kubelet", "controller-manager", "node", "network", "node-deleted"
_EITHER = False, True
_APART = App(), App(node=1)
_SECOND_COMES = Scene(1, "create")
_COMES, _GOES = Scene(action="create", rest=2), Scene(rest=2)
_KINDS = ("disk", "raw-disk", "unstaged", "fuse", *OTHER_PERSISTENT, *IN_POD)
_WHOLE_AND_SUBPATH = (App((Mount(), Mount(sub_path="sub"))),)
_BY_SUBPATH = (App((Mount(sub_path="sub"),)),)
# Workloads that are run once more for each of their requests and syscalls, with that one failing.
WHOLE_LIVES = (
    Workload(
        apps=_BY_SUBPATH,
        scenes=(_COMES, Scene(0, "none", "kubelet", rest=2), Scene(0, "move", rest=2), _GOES),
        nodes=2,
    ),
    Workload(
        ("raw-disk",),
        scenes=(
            Scene(0, "create", "registrar", length=1, rest=2),
            Scene(0, "delete", "kubelet", rest=2),
        ),
    ),
    Workload(scenes=(_COMES, Scene(0, "delete", is_reversed=True, rest=2)), keeps_running=True),
    Workload(scenes=(Scene(0, "force-delete", "kubelet", rest=2),)),
    Workload(
        scenes=(
            Scene(0, "resize", "fails", at_undoing=True, rest=2),
            Scene(action="resize-unused", rest=2),
        ),
        is_provisioned=True,
        keeps_running=True,
    ),
    Workload(scenes=(Scene(action="reclaim", rest=2),), is_provisioned=True, keeps_running=True),
    Workload(
        ("inline-csi", "nfs", "secret"),
        (App((Mount(), Mount(1, sub_path="sub"), Mount(2))),),
        (_COMES, Scene(0, "kill", "kubelet", rest=2), _GOES),
    ),
)
# This one is run once more for each site, with the component that is there restarting.
PLAIN_LIFE = Workload(
    apps=_BY_SUBPATH, scenes=(Scene(action="create"), Scene(action="force-delete"))
)
# Workloads whose steps follow each other closely. They are run once more with each site slow.
CLOSE_CALLS = (
    Workload(
        ("disk", "disk"),
        (*_BY_SUBPATH, App((Mount(1),), ignores_sigterm=True)),
        (Scene(1, "force-delete", "kubelet", rest=1), Scene(0, "kill"), Scene(0, "none")),
    ),
    Workload(
        apps=(App(owner="Job"),), scenes=(Scene(0, "create", stage="publish", is_reversed=True),)
    ),
    Workload(
        scenes=(Scene(0, "move", "controller-manager", rest=1), Scene(0, "move"), Scene(0, "none")),
        nodes=2,
    ),
    Workload(
        ("nfs", "local", "secret"),
        (App((Mount(), Mount(1, sub_path="sub"), Mount(2))),),
        (_COMES, _GOES),
    ),
)
SITE_SWEEPS = {
    **dict.fromkeys(WHOLE_LIVES, EACH_FAILURE),
    PLAIN_LIFE: EACH_RESTART,
    **dict.fromkeys(CLOSE_CALLS, EACH_SITE_SLOW),
}


def swept(experiments: Iterable[str], random: Random) -> list[Workload | str]:
    """Gives them and the experiments, a group at a time, so that a short check has some of each."""
    groups: tuple[Iterable[Workload | str], ...] = (
        experiments,
        _at_each_call("disk", INJECTIONS, STAGES),
        _at_each_call("disk", (*OUTAGES, "node-deleted"), STAGES),
        _at_each_call("raw-disk", (*_FAILURES, "kubelet", "registrar"), STAGES[1:]),
        _at_each_call("disk", ("registrar",), STAGES[1:]),
        _at_each_call("inline-csi", (*_FAILURES, "kubelet", "driver"), STAGES[2:]),
        _at_each_call("disk", _SHORT_OUTAGES, STAGES, is_short=True),
        _returns_amid_failed_undoing(),
        chain(_restarts_amid_failures(), _restarts_amid_outages(), _moves_amid_failed_undoing()),
        chain(_outages_during_slow_calls(), _restarts_amid_mishaps(), _calls_that_end_late()),
        _resizes(),
        _reclaims(),
        _other_answers(),
        _disks_that_change_places(),
        chain(_subpaths_that_will_not_go(), _mounts_that_die()),
        chain(_shared_volumes(), _long_troubles()),
        _changes_around_a_pod(),
        _claims_named_late_or_twice(),
        chain(_pods_that_end(), _containers_that_restart(), _second_episodes()),
        chain(_outages_after_timeouts(), _mishaps_amid_failed_detaches()),
        chain(_settings_of_a_pod(), _kinds_through_outages(), _shared_resizes()),
    )
    shuffled = [random.sample(group, len(group)) for group in map(list, groups)]
    in_turn = (each for turn in zip_longest(*shuffled) for each in turn if each)
    return [*in_turn, *SITE_SWEEPS]


def _at_each_call(
    kind: str, troubles: tuple[str, ...], stages: tuple[str, ...], is_short: bool = False
) -> Iterator[Workload]:
    """Each trouble at each call, with the pod's course reversed there and not.

    A short one ends before any timeout or eviction, and nothing is reversed.
    """
    reversals = (False,) if is_short else _EITHER
    for trouble, stage, undoes, is_reversed in product(troubles, stages, _EITHER, reversals):
        is_once = trouble in INJECTIONS and undoes and is_reversed
        length = 0 if is_once else 1 if is_short else 2
        action = "delete" if undoes else "create"
        scene = Scene(0, action, trouble, stage, undoes, True, is_reversed, length)
        yield Workload((kind,), scenes=(scene,), keeps_running=True)


def _returns_amid_failed_undoing() -> Iterator[Workload]:
    """The pod is made again after a call that undoes has failed, and while it goes on failing."""
    for kind, stage, failure in product(("disk", "raw-disk"), STAGES, _FAILURES):
        scenes = Scene(0, "delete", failure, stage, length=2), Scene(action="create", rest=2)
        yield Workload((kind,), scenes=scenes)


def _restarts_amid_failures() -> Iterator[Workload]:
    """The caller restarts while its calls fail, and the pod goes or comes back meanwhile."""
    for kind, stage, failure in product(("disk", "raw-disk"), STAGES, _FAILURES[:2]):
        if (kind, stage) == ("raw-disk", "attach"):
            continue
        for action in ("create", "none", "delete"):
            restart = Scene(0, action, _RESTARTS[stage], stage, rest=1, length=1, also=failure)
            restart = evolve(restart, begins_at_call=action != "none")
            then = Scene(action="create" if action == "delete" else "delete")
            yield Workload((kind,), scenes=(restart, then), keeps_running=True)
        if stage != "attach":
            reboot = Scene(0, "none", "node", stage, rest=1, length=1, also=failure)
            yield Workload((kind,), scenes=(reboot, Scene()))


def _restarts_amid_outages() -> Iterator[Workload]:
    """A component starts while another that it needs is away."""
    pairs = (
        *product(("kubelet", "node"), ("network", "driver", "controller-manager")),
        *product(("controller-manager",), ("attacher", "node-deleted")),
    )
    for (trouble, also), action in product(pairs, ("create", "force-delete", "replace")):
        yield Workload(scenes=(Scene(0, action, trouble, length=1, also=also),))


def _outages_during_slow_calls() -> Iterator[Workload]:
    """An outage begins during one call, so that it is the next one that meets it."""
    outages = *product(("disk",), ("registrar", "network", "storage")), ("raw-disk", "registrar")
    for (kind, outage), stage, undoes in product(outages, STAGES, _EITHER):
        action = "delete" if undoes else "create"
        scene = Scene(0, action, outage, stage, undoes, True, length=2, also="is-slow")
        yield Workload((kind,), scenes=(scene,), keeps_running=True)


def _outages_after_timeouts() -> Iterator[Workload]:
    """A call may have worked, its retries meet an outage, and then the pod goes."""
    calls = *product(("disk", "raw-disk"), STAGES[1:]), ("inline-csi", "publish")
    for (kind, stage), outage in product(calls, ("registrar", "network")):
        comes = Scene(0, "create", outage, stage, begins_at_call=True, length=1, also="times-out")
        yield Workload((kind,), scenes=(evolve(comes, rest=1), Scene()))


def _mishaps_amid_failed_detaches() -> Iterator[Workload]:
    """An object that a volume needs goes while its detach is failing."""
    mishaps = "node-deleted", "claim-deleted", "volume-removed", "attach-no-longer-required"
    for mishap, failure in product(mishaps, _FAILURES[:2]):
        scene = Scene(0, "delete", mishap, begins_at_call=True, length=2, also=failure)
        yield Workload(scenes=(scene,))


def _calls_that_end_late() -> Iterator[Workload]:
    """A mount does its work just after its timeout, in a driver whose lock makes that safe."""
    for stage, is_reversed in product(STAGES[1:], _EITHER):
        scene = Scene(0, "create", "barely-outlasts", stage, is_reversed=is_reversed)
        workload = Workload(("locking-disk",), scenes=(scene,), keeps_running=True)
        yield evolve(workload, needs=Change.UNCERTAIN_MOUNTS)


def _restarts_amid_mishaps() -> Iterator[Workload]:
    """The kubelet starts while a mount is dead, hung, busy or gone, with its pod and without."""
    mishaps = (
        *product(("nfs", "network"), ("export", "storage")),
        *product(("xfs-disk",), ("filesystem-failed", "device-gone")),
        *product(("disk",), ("holder", "unmounted", "volume-removed")),
        ("fuse", "fuse"),
    )
    for (kind, mishap), action in product(mishaps, ("delete", "force-delete")):
        yield Workload((kind,), scenes=(Scene(0, action, "kubelet", length=1, also=mishap),))


def _moves_amid_failed_undoing() -> Iterator[Workload]:
    """A pod moves during an outage of its old node, where its volume then long fails to go."""
    for outage, stage in product(("network", "kubelet", "controller-manager"), STAGES[1:]):
        scene = Scene(0, "move", outage, stage, at_undoing=True, length=2, also="fails")
        yield Workload(scenes=(scene,), nodes=2, keeps_running=True)


def _resizes() -> Iterator[Workload]:
    """A claim grows, in use or not, while a call fails or a component is down; and grows again."""

    def grown(*scenes: Scene, kind: str = "disk", expansion: str = "online") -> Workload:
        workload = Workload((kind,), scenes=scenes, is_provisioned=True, keeps_running=True)
        return evolve(workload, expansion=expansion)

    once = Scene(action="resize", rest=2)
    for action in ("resize", "resize-unused"):
        plain = Scene(action=action, rest=2)
        for expansion in EXPANSIONS:
            yield grown(plain, evolve(plain, rest=0), expansion=expansion)
        yield grown(plain, kind="raw-disk")
        yield evolve(grown(plain, kind="network"), apps=_APART, nodes=2)
        yield evolve(grown(plain), apps=(App(), App((Mount(read_only=True),))))
        for trouble, on_node in product((*_FAILURES[:2], *REFUSALS), _EITHER):
            scene = Scene(0, action, trouble, at_undoing=on_node, length=1, rest=2)
            yield grown(scene, *([Scene(action="replace")] if trouble in REFUSALS else []))
        for trouble in ("kubelet", "resizer", "network"):
            yield grown(Scene(0, action, trouble, length=2), once)
        failing = Scene(0, action, "fails", at_undoing=True, length=2, rest=0)
        yield grown(failing, Scene(action="delete"))


def _shared_resizes() -> Iterator[Workload]:
    """A claim that two pods use grows, with each kind of expansion, and while calls fail."""
    grows = Scene(action="resize", rest=2)
    reader = App((Mount(has_read_only_source=True),))
    shared = Workload(("network",), _APART, (grows,), 2, is_provisioned=True, keeps_running=True)
    for expansion in (*EXPANSIONS, "unneeded"):
        yield evolve(shared, scenes=(grows, Scene(1, "replace")), expansion=expansion)
    for trouble in (*_FAILURES[:2], *REFUSALS, "kubelet", "driver"):
        yield evolve(shared, scenes=(evolve(grows, trouble=trouble, at_undoing=True, length=2),))
    for apps in ((reader, App()), (App(), reader)):
        yield evolve(shared, volumes=("disk",), apps=apps)


def _reclaims() -> Iterator[Workload]:
    """A claim is deleted and made anew, while a call fails or a component is down."""

    def reclaimed(scene: Scene) -> Workload:
        scenes = scene, Scene(action="create")
        return Workload(scenes=scenes, is_provisioned=True, keeps_running=True)

    for undoes in _EITHER:
        plain = Scene(action="reclaim", at_undoing=undoes, rest=2)
        for trouble, length in product(_FAILURES, (0, 2)):
            yield reclaimed(evolve(plain, trouble=trouble, length=length))
        for trouble in (*OPEN_ENDS, "outlasts"):
            yield reclaimed(evolve(plain, trouble=trouble))
        yield reclaimed(evolve(plain, trouble="fails", code=Code.INVALID_ARGUMENT.value))
        for trouble, also in product(("provisioner", "controller-manager"), ("none", "times-out")):
            outage = evolve(plain, trouble=trouble, length=1, also=also)
            yield reclaimed(evolve(outage, begins_at_call=not undoes))


def _other_answers() -> Iterator[Workload]:
    """Each call gets each of the rarer codes, for a fix that treats one of them apart."""
    for trouble in OPEN_ENDS:
        for stage in STAGES:
            comes = Scene(0, "create", trouble, stage, is_reversed=trouble == "hangs-up", length=1)
            for scene in (comes, Scene(0, "delete", trouble, stage)):
                yield Workload(scenes=(scene,), keeps_running=True)
        for on_node in _EITHER:
            scene = Scene(0, "resize", trouble, at_undoing=on_node, rest=2)
            yield Workload(scenes=(scene,), is_provisioned=True, keeps_running=True)


def _subpaths_that_will_not_go() -> Iterator[Workload]:
    """A pod goes while a process holds its subPath, or while its server does not answer."""
    troubles = *product(("disk", "nfs", "fuse"), ("holder", "storage")), ("empty-dir", "holder")
    for (kind, trouble), action in product(troubles, ("delete", "force-delete")):
        yield Workload((kind,), _BY_SUBPATH, (Scene(0, action, trouble, length=2),))


def _long_troubles() -> Iterator[Workload]:
    """A pod comes or goes in a trouble of over an hour, for a fix that gives up after a time."""
    troubles = (
        *product(("disk",), ("driver", "attacher", "registrar", "device-held")),
        *product(("nfs", "network"), ("storage",)),
    )
    for (kind, trouble), action in product(troubles, ("create", "delete")):
        yield Workload((kind,), scenes=(Scene(0, action, trouble, length=4),))
    for apps in ((App(),), _BY_SUBPATH):
        yield Workload(apps=apps, scenes=(Scene(0, "delete", "holder", length=4),))
    for stage in STAGES:
        yield Workload(scenes=(Scene(0, "delete", "fails", stage, length=4),))


def _mounts_that_die() -> Iterator[Workload]:
    """A pod goes after its mount has begun to give errors."""
    deaths = (
        *product(("nfs", "network"), ("export",)),
        *product(("disk",), ("filesystem-failed", "device-gone")),
    )
    for (kind, trouble), apps in product(deaths, ((App(),), _BY_SUBPATH)):
        yield Workload((kind,), apps, (Scene(0, "delete", trouble, length=2),))


def _disks_that_change_places() -> Iterator[Workload]:
    """A disk comes back to its node after another has taken the name of its device."""
    scenes = Scene(0, "delete"), _SECOND_COMES, Scene(0, "create")
    for kind in ("disk", "raw-disk", "gce-pd"):
        yield Workload((kind, kind), (App(), App((Mount(1),))), scenes)


def _shared_volumes() -> Iterator[Workload]:
    """A second pod comes for a volume that is in use, and the first goes."""
    for kind in ("disk", "raw-disk", "rbd-disk", "attached-share", "network", "single-pod-disk"):
        for apps, first_goes in product((_APART, (App(), App())), ("delete", "force-delete")):
            scenes = _SECOND_COMES, Scene(0, first_goes)
            yield Workload((kind,), apps, scenes, nodes=2, keeps_running=True)
    for kind, outage in product(("disk", "raw-disk"), ("network", "node-deleted", "kubelet")):
        for length in (0, 3):  # the other pod stays, and a third comes, through the outage
            turns = Scene(0), Scene(1, "none", outage, length=length), Scene(2, "create")
            yield Workload((kind,), (App(),) * 3, turns)
    for kind, outage in product(("disk", "raw-disk", "unstaged"), ("driver", "registrar")):
        yield Workload((kind,), (App(), App()), (Scene(1, "create", outage, length=2),))
    for kind in ("attached-share", "many-readers-disk"):
        yield Workload((kind,), _APART, nodes=2, keeps_running=True)
    for kind in ("disk", "single-pod-disk"):
        for trouble in ("none", "kubelet"):
            turns = Scene(0, "none", trouble), _SECOND_COMES, Scene(0)
            yield Workload((kind,), (App(), App()), turns, keeps_running=True, has_selinux=True)
    for kind in ("raw-disk", "network", "nfs"):  # which pods with different levels can share
        yield Workload((kind,), (App(), App()), keeps_running=True, has_selinux=True)


def _changes_around_a_pod() -> Iterator[Workload]:
    """Something else than the pod changes, and then the pod is made again."""
    changes = [
        *product(("disk", "pd-disk"), ("detached", "attachment-deleted")),
        *product(("disk",), ("node-deleted", "attach-no-longer-required", "out-of-service")),
        *product(("disk", "raw-disk", "nfs"), ("node", "network", "controller-manager")),
        *product(("disk", "raw-disk", "network"), ("volume-data-damaged",)),
    ]
    for (kind, trouble), action in product(changes, ("move", "replace")):
        scene = Scene(0, action, trouble, length=3 if action == "move" else 1)
        yield Workload((kind,), scenes=(scene,), nodes=2, keeps_running=True)
    for kind, action in product(("disk", "nfs"), ("create", "delete", "replace")):
        yield Workload((kind,), scenes=(Scene(0, action, "volume-removed", length=2),))
    for stage in STAGES:  # while the pod waits for a call that fails
        scene = Scene(0, "create", "driver-object-changed", stage, length=2, also="fails")
        yield Workload(scenes=(scene,), keeps_running=True)
    mishaps = "attachment-deleted", "detached", "node-deleted", "claim-deleted"
    for kind, mishap, stage in product(("disk", "raw-disk"), mishaps, STAGES[1:]):
        scene = Scene(0, "create", mishap, stage, begins_at_call=True, length=1, also="fails")
        yield Workload((kind,), scenes=(scene,))


def _claims_named_late_or_twice() -> Iterator[Workload]:
    """A pod comes before its claim, or has two volumes for one claim."""
    twice = App((Mount(), Mount(is_named_again=True)))
    for kind in ("disk", "raw-disk", "network", "nfs"):
        for is_provisioned in _EITHER:
            yield Workload((kind,), has_late_claims=True, is_provisioned=is_provisioned)
        for trouble in ("none", "kubelet"):
            yield Workload((kind,), (twice,), (Scene(0, "kill", trouble),))


def _pods_that_end() -> Iterator[Workload]:
    """A pod finishes or fails, or is force-deleted while it runs or while its kubelet is away."""
    for kind in ("disk", "nfs", "empty-dir"):
        for ending in (Scene(0, "kill"), Scene(0, "none", "node")):
            yield Workload((kind,), (App(never_restarts=True),), (ending,), keeps_running=True)
        for trouble in ("none", "kubelet"):
            scenes = (Scene(0, "create", trouble, "publish", begins_at_call=True, length=1),)
            yield Workload((kind,), (App(owner="Job"),), scenes, keeps_running=True)
            app = App((Mount(), Mount(sub_path="sub")), ignores_sigterm=True)
            for action in ("delete", "force-delete"):
                yield Workload((kind,), (app,), (Scene(0, action, trouble, length=1),))
        yield Workload(
            (kind,), (App(owner="Job"),), (Scene(0, "none"), Scene(0, "none", "kubelet"))
        )


def _containers_that_restart() -> Iterator[Workload]:
    """A container restarts with each kind of volume, and again under a new kubelet."""
    scenes = Scene(0, "kill"), Scene(0, "kill", "kubelet")
    for kind in _KINDS:
        yield Workload((kind,), _WHOLE_AND_SUBPATH, scenes)


def _settings_of_a_pod() -> Iterator[Workload]:
    """A pod keeps its fsGroup, its readOnly and its SELinux level through each kind of restart."""
    scenes = Scene(0, "none", "kubelet"), Scene(0, "kill"), Scene(0, "none", "node")
    for kinds in (("disk", "raw-disk"), ("network", "nfs", "inline-csi"), ("local", "secret")):
        mounts = tuple(Mount(volume) for volume in range(len(kinds)))
        only_read = tuple(evolve(each, has_read_only_source=True) for each in mounts)
        apps = App(mounts, has_fs_group=True, has_init_container=True), App(only_read)
        for app, has_selinux in product(apps, _EITHER):
            yield Workload(kinds, (app,), scenes, has_selinux=has_selinux)


def _kinds_through_outages() -> Iterator[Workload]:
    """With each kind of volume, a pod is replaced while its kubelet is away or its node is off."""
    for kind, outage in product(_KINDS, ("kubelet", "node")):
        yield Workload((kind,), _WHOLE_AND_SUBPATH, (Scene(0, "replace", outage, length=1),))


def _second_episodes() -> Iterator[Workload]:
    """A pod goes in an outage, long after an earlier trouble of which something may be left."""
    earlier = (
        Scene(action="replace"),
        Scene(0, "delete", "fails", "attach", True, is_reversed=True),
        Scene(0, "delete", "fails", "stage", True, is_reversed=True),
        Scene(0, "none", "kubelet"),
        Scene(0, "none", "controller-manager"),
    )
    for first, outage in product(earlier, ("kubelet", "network", "controller-manager")):
        scenes = evolve(first, rest=2), Scene(0, "move", outage, length=2)
        yield Workload(scenes=scenes, nodes=2)
