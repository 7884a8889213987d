"""How each CSI driver behaves: as the Scenario says, as its profile has it, or by default."""

import re

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import read_driver_name
from volsim._scenario.reading.node_plugins import can_stage
from volsim_models.api.csi_driver import CsiDriver
from volsim_models.api.objects import DaemonSet
from volsim_models.api.specs import BLOCK, EXPANSIONS, DriverSpec
from volsim_models.backend.exports import AZURE_FILE_DRIVER
from volsim_models.csi.drivers.profiles import TITLES, profile_for

FIELDS = (
    *("name", "kind", "attach", "stage", "recover", "lock", "checksStaging"),
    *("attachTime", "detachTime", "stageTime", "maxVolumes", "expand", "daemonsInPlugin"),
    *("registersOnce", "deviceWait", "nouuid", "makesStagingPath"),
)
_FS_GROUP_POLICIES = ("ReadWriteOnceWithFSType", "File", "None")
_MODES = ("Persistent", "Ephemeral")
# A name with a slash is that of a provisioner from before CSI, which attaches nothing.
_ATTACHES_NOTHING = re.compile(
    r"^(?!kubernetes\.io/).*/|nfs|smb|cifs|\befs|file|cephfs|gluster|lustre|fuse|\bs3|blob|\bnas"
)


def read_drivers(
    declared: Value,
    objects: list[Value],
    used: dict[str, set[str]],
    plugins: dict[str, list[DaemonSet]],
    notes: Notes,
) -> tuple[DriverSpec, ...]:
    """Returns every driver. `objects` are CSIDrivers; `used` has the modes asked of each."""
    specs = {each["metadata"]["name"].text(): each["spec"] for each in objects}
    drivers = {driver.name: driver for driver in map(_read_driver, declared.items())}
    for name, modes in used.items():
        if name not in drivers:
            stages = all(map(can_stage, plugins.get(name, ())))
            drivers[name] = _assumed(name, modes, specs.get(name), stages, notes)
        elif profile := drivers[name].profile:
            notes.assume(f"that {name} otherwise behaves as volsim's profile of {TITLES[profile]}")
    for name, sets in plugins.items():
        drivers[name] = evolve(drivers[name], daemon_sets=tuple(each.key for each in sets))
    documents = {each["metadata"]["name"].text(): each for each in objects}
    return tuple(_honouring(each, documents.get(name)) for name, each in drivers.items())


def _read_driver(item: Value) -> DriverSpec:
    """Reads an entry of `drivers`. One with a `kind` has no profile, whatever its name."""
    name = read_driver_name(item.only(*FIELDS)["name"])
    kind = item["kind"].one_of(("disk", "network", "fuse"), "kind of driver", "disk")
    base = (not item["kind"] and profile_for(name)) or DriverSpec(name, kind, kind == "disk")
    recover = item["recover"].one_of(("none", "rebind"), "recovery", base.recover)
    if recover != "none" and base.kind != "fuse":
        item["recover"].fail("only a driver of kind fuse recovers")
    if item["daemonsInPlugin"].flag() and base.kind != "fuse":
        item["daemonsInPlugin"].fail("only a driver of kind fuse has daemons")
    return evolve(
        base,
        daemons_in_plugin=item["daemonsInPlugin"].flag(),
        registers_once=item["registersOnce"].flag(),
        attach=item["attach"].flag(base.attach),
        stage=item["stage"].flag(base.stage),
        recover=recover,
        lock=item["lock"].flag(base.lock),
        checks_staging=item["checksStaging"].flag(base.checks_staging),
        attach_time=item["attachTime"].duration(base.attach_time),
        detach_time=item["detachTime"].duration(base.detach_time),
        stage_time=item["stageTime"].duration(base.stage_time),
        device_wait=item["deviceWait"].duration(base.device_wait),
        makes_staging_path=item["makesStagingPath"].flag(base.makes_staging_path),
        nouuid=item["nouuid"].flag(base.nouuid),
        max_volumes=item["maxVolumes"].number() if item["maxVolumes"] else None,
        expand=item["expand"].one_of(EXPANSIONS, "kind of expansion", base.expand),
    )


def _assumed(
    name: str, modes: set[str], spec: Value | None, stages: bool, notes: Notes
) -> DriverSpec:
    if profile := profile_for(name):
        if spec is not None:
            _note_other_attach(profile, spec["attachRequired"].flag(True), notes)
        notes.assume(f"that {name} behaves as volsim's profile of {TITLES[profile.profile]}")
        return profile
    single = bool(modes) and not any(mode.endswith("Many") for mode in modes)
    single = (single and not _ATTACHES_NOTHING.search(name.lower())) or BLOCK in modes
    attach = single if spec is None else spec["attachRequired"].flag(True)
    kind = "disk" if attach and modes and "ReadWriteMany" not in modes else "network"
    kind = "disk" if BLOCK in modes else kind
    does = "attaches and stages" if attach else "stages, but does not attach"
    if not stages:
        does = "attaches, but does not stage" if attach else "neither attaches nor stages"
    notes.assume(text := f"that {name} is a {kind} driver that {does}")
    if spec is None:
        notes.of_drivers[name] = text
    return DriverSpec(name, kind, attach, stages)


def _note_other_attach(profile: DriverSpec, is_required: bool, notes: Notes) -> None:
    """Notes a CSIDriver whose `attachRequired` is one with which the real driver cannot work."""
    works_either_way = profile.attach_is_no_op or profile.profile == AZURE_FILE_DRIVER
    if is_required != profile.attach and not works_either_way:
        trouble = "which has no attacher" if is_required else "whose disks need an attach"
        given = f"attachRequired: {str(is_required).lower()}"
        notes.leave_out(f"{given} in csidriver/{profile.name}, {trouble}")


def _honouring(driver: DriverSpec, document: Value | None) -> DriverSpec:
    return driver if document is None else read_csi_driver(document, Notes()).applied_to(driver)


def read_csi_driver(document: Value, notes: Notes) -> CsiDriver:
    spec, policies = document["spec"], _FS_GROUP_POLICIES
    modes = [each.one_of(_MODES, "mode") for each in spec["volumeLifecycleModes"].items()]
    return CsiDriver(
        name=document["metadata"]["name"].text(),
        attach_required=spec["attachRequired"].flag(True),
        pod_info_on_mount=spec["podInfoOnMount"].flag(),
        requires_republish=spec["requiresRepublish"].flag(),
        fs_group_policy=spec["fsGroupPolicy"].one_of(policies, "policy", policies[0]),
        selinux_mount=spec["seLinuxMount"].flag(),
        keeps_pods_away=spec["preventPodSchedulingIfMissing"].flag(),
        lifecycle_modes=tuple(modes or _MODES[:1]),
    )
