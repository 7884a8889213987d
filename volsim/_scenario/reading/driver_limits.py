"""Settles which limits of a profile are held against the input, and notes those in doubt.

A limit is waived if it would refuse what a dump shows working, what volsim has assumed, or what
the input does not spell out.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.templates import is_template
from volsim._scenario.reading.unbound import Unbound, was_provisioned
from volsim_models.api.admission import default_class
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    PersistentVolume,
    Pod,
    StorageClass,
    pod_spec_of,
)
from volsim_models.api.specs import BLOCK, CsiSource, DriverSpec
from volsim_models.backend.exports import CEPHFS_DRIVER
from volsim_models.csi.drivers.limits import (
    LIMITS,
    OPTIONAL_INLINE,
    FsTypes,
    Holds,
    Limit,
    SharedBlockNeeds,
    Stage,
    Use,
)
from volsim_models.csi.drivers.provisioning import ACCESS_MODES, refusal_of
from volsim_models.csi.requests import AccessMode, VolumeCapability
from volsim_models.csi.sidecars.new_volumes import capabilities_of

_Excuses = tuple[type[Limit], ...]
_ALL: _Excuses = (Limit,)


class _Case(NamedTuple):
    """A claim or a volume, and the kinds of limit that must not refuse it."""

    driver: str
    owner: str
    use: Use
    stages: Collection[Stage]
    excuses: _Excuses
    is_asked: bool = True  # if not, it is only evidence: its volume is there already


def with_waivers(
    drivers: Sequence[DriverSpec],
    manifests: Sequence[tuple[Value, ApiObject]],
    objects: Sequence[ApiObject],
    notes: Notes,
) -> tuple[DriverSpec, ...]:
    """`objects` are those of the `manifests`, with assumed and patched ones."""
    if not any(each.profile for each in drivers):
        return tuple(drivers)
    asked = _Cases(manifests, objects)
    cases, at_work = list(asked), asked.volumes_at_work()
    settled = (_settled(e, [c for c in cases if c.driver == e.name], notes) for e in drivers)
    return tuple(_with_modes_at_work(each, at_work, notes) for each in settled)


def _with_modes_at_work(
    driver: DriverSpec, volumes: Sequence[PersistentVolume], notes: Notes
) -> DriverSpec:
    """Has it serve an access mode that it would refuse, if a dump shows a pod running on that."""
    refused = refusal_of(driver.name).modes
    for each in volumes:
        is_its_own = isinstance(each.source, CsiSource) and each.source.driver == driver.name
        modes = [mode for mode in each.access_modes if mode in refused]
        if is_its_own and modes and each.volume_mode != BLOCK:
            notes.assume(f"that {driver.name} serves {modes[0]}, as a pod runs on {each.name}")
            return evolve(driver, waived=driver.waived | {ACCESS_MODES})
    return driver


def _settled(driver: DriverSpec, cases: Sequence[_Case], notes: Notes) -> DriverSpec:
    limits = LIMITS.get(driver.profile, ())
    if driver.has_object:  # which tells whether inline volumes are turned on
        limits = tuple(each for each in limits if each is not OPTIONAL_INLINE)
    met = [
        (case, [each for each in limits if each.stage in case.stages and each.refused(case.use)])
        for case in cases
    ]
    waived = {e.aspect for case, found in met for e in found if isinstance(e, case.excuses)}
    doubts = defaultdict[tuple[str, bool], dict[str, None]](dict)  # the owners of each
    for case, found in met:
        if not case.is_asked:
            continue
        _note_fuse_mounter(driver, case, notes)
        if limit := _in_doubt(found, waived):
            is_undecided = limit.holds is Holds.LATELY and limit.aspect not in waived
            doubts[limit.refused(case.use), is_undecided][case.owner] = None
    for (refused, is_undecided), owners in doubts.items():
        what = f"{refused} in {some_of(list(owners))}"
        if is_undecided:
            notes.leave_out(f"{what}, which newer versions of {driver.name} refuse")
        else:
            notes.assume(f"that {what} is no obstacle, though {driver.name} may refuse that")
    has_run_inline = any(each.use.is_inline and each.excuses == _ALL for each in cases)
    if has_run_inline and not driver.has_object and "Ephemeral" not in driver.lifecycle_modes:
        notes.assume(f"that the CSIDriver of {driver.name} allows inline volumes, as one has run")
        driver = evolve(driver, lifecycle_modes=(*driver.lifecycle_modes, "Ephemeral"))
    return evolve(driver, waived=frozenset(waived))


def _in_doubt(met: Sequence[Limit], waived: set[str]) -> Limit | None:
    """Returns the limit to tell of, unless one of those met will give a finding."""
    in_force = [each for each in met if each.aspect not in waived]
    if not met or any(each.holds is Holds.ALWAYS for each in in_force):
        return None
    return next((each for each in in_force if each.holds is Holds.LATELY), met[0])


def _note_fuse_mounter(driver: DriverSpec, case: _Case, notes: Notes) -> None:
    """The profile of CephFS is that of the kernel's client, whose mounts outlive the plugin."""
    if driver.profile == CEPHFS_DRIVER and case.use.settings.get("mounter") == "fuse":
        notes.leave_out(
            f"mounter: fuse in {case.owner}, unless `drivers` gives {driver.name} kind: fuse and "
            "daemonsInPlugin: true"
        )


class _Cases:
    """Goes through all that the objects ask of CSI drivers."""

    def __init__(
        self, manifests: Sequence[tuple[Value, ApiObject]], objects: Sequence[ApiObject]
    ) -> None:
        self._objects = objects
        self._documents = {(item.kind, item.key): document for document, item in manifests}
        self._classes = [each for each in objects if isinstance(each, StorageClass)]
        self._volumes = {e.name: e for e in objects if isinstance(e, PersistentVolume)}
        unbound = Unbound(objects, found.name if (found := default_class(self._classes)) else "")
        self._static = set(filter(unbound.has_enough_volumes, unbound.claims))  # names of classes
        pods = [each for each in objects if isinstance(each, Pod) and _has_run(each)]
        self._used = {(pod.namespace, name) for pod in pods for name in pod.spec.claims}
        used = [each for each in objects if isinstance(each, Claim) and each.key in self._used]
        self._used_volumes = {each.volume for each in used}
        self._used_classes = {each.storage_class or "" for each in used if not each.volume}

    def __iter__(self) -> Iterator[_Case]:
        for item in self._objects:
            if isinstance(item, PersistentVolume):
                yield from self._of_volume(item)
            spec = pod_spec_of(item)
            templates = (
                *getattr(item, "claim_templates", ()),
                *(spec.ephemeral.values() if spec else ()),
            )
            for claim in (item,) if isinstance(item, Claim) else templates:
                yield from self._of_claim(claim, item)
            if spec:
                for source in spec.volumes.values():
                    if isinstance(source, CsiSource) and source.inline:
                        excuses = _ALL if _has_run(item) else ()
                        yield _mounted(source, item, is_block=False, excuses=excuses)

    def volumes_at_work(self) -> list[PersistentVolume]:
        """Returns the volumes of the pods that have run."""
        return list(filter(self._is_at_work, self._volumes.values()))

    def _is_at_work(self, volume: PersistentVolume) -> bool:
        return volume.name in self._used_volumes or volume.claim in self._used

    def _document(self, item: ApiObject) -> Value | None:
        """Returns its manifest. An assumed object has none."""
        return self._documents.get((item.kind, item.key))

    def _of_volume(self, volume: PersistentVolume) -> Iterator[_Case]:
        if not isinstance(volume.source, CsiSource):
            return
        is_used = self._is_at_work(volume) or volume.storage_class in self._used_classes
        excuses = _ALL if is_used or not self._document(volume) else ()
        yield _mounted(volume.source, volume, volume.volume_mode == BLOCK, excuses)

    def _of_claim(self, claim: Claim, holder: ApiObject) -> Iterator[_Case]:
        if claim.volume and not self._was_provisioned(claim.volume):
            return
        for each in self._classes:
            if each.name == claim.storage_class or (claim.takes_default_class and each.is_default):
                capabilities = capabilities_of(claim, each, default_type="")
                use = Use(dict(each.attributes), capabilities, is_copy=bool(claim.data_source))
                owner = f"{holder.kind}/{holder.name} of storageclass/{each.name}"
                case = _Case(each.provisioner, owner, use, tuple(Stage), _ALL)
                if claim.volume:
                    yield case._replace(stages=set(Stage) - {Stage.MOUNT}, is_asked=False)
                else:
                    yield case._replace(
                        excuses=self._excuses(holder, each), is_asked=each.name not in self._static
                    )

    def _was_provisioned(self, name: str) -> bool:
        """Says whether the input tells so. Of an assumed volume only the name can."""
        if not (volume := self._volumes.get(name)):
            return False
        return was_provisioned(
            volume if self._document(volume) else evolve(volume, provisioned_by="")
        )

    def _excuses(self, holder: ApiObject, its_class: StorageClass) -> _Excuses:
        """Returns the limits of a driver that a claim, or the owner of a template, may break."""
        document, of_class = self._document(holder), self._document(its_class)
        has_worked = holder.key in self._used if isinstance(holder, Claim) else _has_run(holder)
        if has_worked or not (document and of_class):
            return _ALL
        parameters = of_class.peek("parameters")
        keys = parameters if isinstance(parameters, dict) else [parameters]
        excuses: _Excuses = (SharedBlockNeeds,) if any(map(is_template, keys)) else ()
        if of_class.peek("provisioner") != its_class.provisioner:  # an in-tree plugin may serve it
            excuses += (FsTypes,)
        if any(_fields_named(document, "volumeAttributesClassName")):  # which overrides parameters
            excuses += (SharedBlockNeeds,)
        return excuses


def _mounted(source: CsiSource, holder: ApiObject, is_block: bool, excuses: _Excuses) -> _Case:
    fs_type = "" if is_block else source.fs_type
    capability = VolumeCapability(AccessMode.SINGLE_NODE_WRITER, fs_type, is_block=is_block)
    use = Use(dict(source.attributes), (capability,), is_inline=source.inline)
    return _Case(source.driver, f"{holder.kind}/{holder.name}", use, (Stage.MOUNT,), excuses)


def _has_run(item: ApiObject) -> bool:
    return isinstance(item, Pod) and item.dumped_phase in ("Running", "Succeeded")


def _fields_named(value: Value, name: str) -> Iterator[Value]:
    """Yields the fields of that name at any depth."""
    if isinstance(value.content, list):
        for item in value.content:
            yield from _fields_named(item, name)
    elif isinstance(value.content, dict):
        for key, item in value.content.items():
            yield from [item] if key == name else _fields_named(item, name)
