"""Supplies the context that the input lacks, so that no pod sticks for want of it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from attrs import evolve

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.absent_classes import DISK_DRIVER, NETWORK_DRIVER, AbsentClasses
from volsim._scenario.reading.absent_data import (
    assume_csi_secrets,
    assume_data,
    assume_endpoints,
    note_variable_sources,
)
from volsim._scenario.reading.fields import NAME
from volsim._scenario.reading.known_objects import KnownObjects
from volsim._scenario.references import Reference
from volsim_models.api.admission import default_class
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    DaemonSet,
    Deployment,
    Key,
    PersistentVolume,
    Pod,
    ReplicaSet,
    StatefulSet,
    StorageClass,
    pod_spec_of,
    with_pod_spec,
)
from volsim_models.api.placement import ZONE
from volsim_models.api.specs import (
    BLOCK,
    CLOUD_DISKS,
    AttachableSource,
    ClaimSource,
    CsiSource,
    GcePdSource,
    HostPathSource,
    LocalSource,
    NfsSource,
    NodeSpec,
    PodSpec,
    Source,
)
from volsim_models.backend.exports import SHARE
from volsim_models.core.releases import Change, Release
from volsim_models.csi.drivers.profiles import profile_for
from volsim_models.csi.requests import modes_clash
from volsim_models.csi.sidecars.new_volumes import LOCAL_PATH, makes_nfs_folders
from volsim_models.csi.sidecars.provisioner import NODE_LOCAL


def _is_shared(access_modes: tuple[str, ...]) -> bool:
    return any(mode.endswith("Many") for mode in access_modes)


def _serves(storage_class: StorageClass, claim: Claim) -> bool:
    """Says whether a volume of the class's driver is sure to work with the claim's modes."""
    modes = claim.access_modes
    is_refused = modes_clash(modes) or not set(modes).isdisjoint(storage_class.refused_modes)
    return not (is_refused or _lacks_raw_disks(storage_class, claim))


def _lacks_raw_disks(storage_class: StorageClass, claim: Claim) -> bool:
    """Says whether the claim is for a raw disk, and the class is known to make only folders."""
    name = storage_class.provisioner
    profile = profile_for(name)
    makes_folders = name == NODE_LOCAL or makes_nfs_folders(name)
    return claim.volume_mode == BLOCK and (profile.kind != "disk" if profile else makes_folders)


def _shares_files(driver: str) -> bool:
    profile = profile_for(driver)
    return profile is not None and profile.shares_files


def _claims_used_as_devices(spec: PodSpec) -> set[str]:
    sources = (spec.volumes[each.volume] for c in spec.all_containers for each in c.devices)
    return {each.claim for each in sources if isinstance(each, ClaimSource)}


def _clones_and_sources(objects: Sequence[ApiObject]) -> dict[Key, Claim]:
    """Maps each claim that is copied to its copy, and each copy to its source."""
    claims = {each.key: each for each in objects if isinstance(each, Claim)}
    partners = {}
    for copy in claims.values():
        if source := claims.get((copy.namespace, copy.data_source)):
            partners[source.key], partners[copy.key] = copy, source
    return partners


class Context:
    """Completes the input. `objects` then holds the given objects, followed by assumed ones."""

    def __init__(
        self,
        objects: list[ApiObject],
        patched: list[ApiObject],
        missing: set[Reference],
        release: Release,
        nodes: Sequence[NodeSpec],
        notes: Notes,
    ) -> None:
        self._known = known = KnownObjects(objects, patched, missing, notes)
        self.objects, self._volumes, self._notes = known.objects, known.volumes, notes
        self._classes = {item.name: item for item in objects if isinstance(item, StorageClass)}
        self._named = {volume.name: volume for volume in self._volumes}
        self._reserved = {volume.claim: volume for volume in self._volumes}
        self._static_classes = {volume.storage_class for volume in self._volumes}
        self._default = default.name if (default := default_class(self._classes.values())) else None
        self._ever_default = [
            c for c in objects + patched if isinstance(c, StorageClass) and c.is_default
        ]
        self._takes_newest_default = Change.NEWEST_DEFAULT_CLASS in release
        self._has_csi = Change.VOLUME_MANAGER in release
        self._migrates = Change.CLOUD_DISKS_MIGRATED in release
        self.drivers: dict[str, set[str]] = {}  # the access and volume modes asked of each
        self._shared = _claims_of_several_pods(objects) if len(nodes) > 1 else set()
        self._pinned = _pinned_users(objects)
        self._partners = _clones_and_sources(objects)
        self._has_zones = len({(node.labels or {}).get(ZONE) for node in nodes}) > 1
        self._has_many_nodes = len(nodes) > 1
        self._assumed_classes: set[str] = set()
        self._classless: list[str] = []  # the claims that are left to volumes with no class
        self._assumes_a_default = False
        for item in objects + patched:
            self._add_claims(item)
        self._absent = AbsentClasses(
            self.objects + patched, self._default or "", self._has_csi, notes
        )
        taken = {each.volume for each in self.objects if isinstance(each, Claim)}
        self._spare_modes = Counter(
            frozenset(volume.access_modes)
            for volume in self._volumes
            if not volume.storage_class and volume.name not in taken
        )
        for index, item in enumerate(list(self.objects)):
            if isinstance(item, Claim):
                self.objects[index] = self._complete_claim(item)
            else:
                self.objects[index] = self._complete_templates(item)
        self.patched = [self._complete_templates(item) for item in patched]
        if self._classless:
            self._absent.note_no_default(self._classless if self._assumes_a_default else ())
        self.objects[:] = [
            self._classes[item.name] if isinstance(item, StorageClass) else item
            for item in self.objects
        ]
        assume_data(known)
        assume_csi_secrets(known, self._classes.values())
        assume_endpoints(known)
        self._add_drivers()
        note_variable_sources(known, notes)

    def host_paths(self) -> tuple[HostPathSource, ...]:
        sources = dict.fromkeys(source for _, source in self._known.sources())
        local = [HostPathSource(each.path) for each in sources if isinstance(each, LocalSource)]
        return (*(each for each in sources if isinstance(each, HostPathSource)), *local)

    def _add_claims(self, item: ApiObject) -> None:
        if not (spec := pod_spec_of(item)):
            return
        templates = {claim.name for claim in getattr(item, "claim_templates", ())}
        for name in spec.claims:
            can_exist = NAME.fullmatch(name) and name not in templates
            if can_exist and self._known.lacks(Claim, item.namespace, name):
                self._assume_claim(item.namespace, name, spec)

    def _assume_claim(self, namespace: str, name: str, spec: PodSpec) -> None:
        """Adds a claim that suits the pods of that spec, and any volume that is reserved for it."""
        mode = "ReadWriteMany" if (namespace, name) in self._shared else "ReadWriteOnce"
        claim = Claim(name=name, namespace=namespace, access_modes=(mode,))
        if name in _claims_used_as_devices(spec):
            claim = evolve(claim, volume_mode="Block")
        if volume := self._reserved.get(claim.key):
            claim = evolve(claim, access_modes=volume.access_modes, volume=volume.name)
        elif self._default and not self._suits(self._default, claim):
            claim = evolve(claim, storage_class=self._usual_class(claim))
        traits = list(claim.access_modes[:1])
        if claim.volume_mode != "Filesystem":
            traits.append(claim.volume_mode)
        self._known.assume(claim, f" ({', '.join(traits)})" if traits else "")

    def _suits(self, class_name: str, claim: Claim) -> bool:
        """Says whether the class is sure to provide a volume for an assumed claim."""
        its_class, mode = self._classes[class_name], claim.access_modes[0]
        if _lacks_raw_disks(its_class, claim):
            return False
        if mode == "ReadWriteMany" and its_class.provisioner == NODE_LOCAL:
            return False
        lacks_volumes = not its_class.provisioner and class_name in self._static_classes
        return not (its_class.absent_plugin or lacks_volumes or mode in its_class.refused_modes)

    def _usual_driver(self, claim: Claim) -> str:
        if not self._has_csi:
            return GcePdSource.plugin
        return NETWORK_DRIVER if _is_shared(claim.access_modes) else DISK_DRIVER

    def _usual_class(self, claim: Claim) -> str:
        return f"default-{'network' if self._usual_driver(claim) == NETWORK_DRIVER else 'disk'}"

    def _use_driver(self, name: str, access_modes: tuple[str, ...]) -> None:
        if name in CLOUD_DISKS and self._migrates:
            name = CLOUD_DISKS[name].driver
        if makes_nfs_folders(name):
            self._notes.assume(f"that {name} makes nfs volumes, as the NFS subdir provisioner does")
        elif name not in (NODE_LOCAL, *CLOUD_DISKS):
            self.drivers.setdefault(name, set()).update(access_modes)

    def _add_drivers(self) -> None:
        volumes = (item for item in self.objects if isinstance(item, PersistentVolume))
        claims = (item for item in self.objects if isinstance(item, Claim) and item.volume)
        modes_seen = {claim.volume: self._modes_seen(claim) for claim in claims}
        uses = [
            (v.source, (*v.access_modes, *modes_seen.get(v.name, ()), v.volume_mode))
            for v in volumes
        ]
        for source, modes in uses + [(source, ()) for _, source in self._known.sources()]:
            if isinstance(source, AttachableSource):
                self._use_driver(getattr(source, "plugin", source.driver), modes)

    def _modes_seen(self, claim: Claim) -> tuple[str, ...]:
        """Returns ReadWriteMany if a dump shows the claim in use on several nodes."""
        return ("ReadWriteMany",) if len(self._nodes_seen(claim)) > 1 else ()

    def _nodes_seen(self, claim: Claim) -> set[str]:
        """Returns the nodes on which a dump shows the claim in use."""
        users = self._pinned.get(claim.key, ())
        return {each.node for each in users if isinstance(each, Pod) and _was_running(each)}

    def _complete_templates(self, item: ApiObject) -> ApiObject:
        if not (spec := pod_spec_of(item)):
            return item

        def completed(_: str, source: ClaimSource) -> ClaimSource:
            assert source.template
            return evolve(source, template=self._complete_claim(source.template, _pinned(item)))

        spec = spec.with_ephemeral(completed)
        if isinstance(item, StatefulSet):
            users, copies = _pinned(item), item.replicas
            claims = [self._complete_claim(each, users, copies) for each in item.claim_templates]
            item = evolve(item, claim_templates=tuple(claims))
        if isinstance(item, Deployment) and item.dumped_sets:
            sets = [self._complete_templates(each) for each in item.dumped_sets]
            item = evolve(item, dumped_sets=tuple(e for e in sets if isinstance(e, ReplicaSet)))
        return with_pod_spec(item, spec.for_pod(item.name) if isinstance(item, Pod) else spec)

    def _complete_claim(
        self, claim: Claim, users: Sequence[ApiObject] = (), copies: int = 1
    ) -> Claim:
        """Settles its class, and its node if it was or must be provisioned for a certain one."""
        claim = self._with_class(claim, copies)
        if claim.data_source and not self._known.is_named(Claim.kind, claim.data_source):
            self._notes.assume(f"that persistentvolumeclaim/{claim.data_source} can be copied")
            claim = evolve(claim, data_source="")
        if claim.volume:
            return claim
        is_assumed = claim.storage_class in self._assumed_classes
        for user in users or self._pinned.get(claim.key, ()):
            spec = pod_spec_of(user)
            if spec and (is_assumed or _was_running(user)):
                return evolve(claim, selected_node=spec.node_name)
        return claim

    def _note_several_defaults(self) -> None:
        names = sorted({each.name for each in self._ever_default})
        if len(names) > 1 and not self._takes_newest_default:
            self._notes.leave_out(
                f"several default classes ({some_of(names)}): while there are, the API server of "
                "a release before 1.26 refuses a claim that names no class"
            )

    def _with_class(self, claim: Claim, copies: int) -> Claim:
        """Settles its class, and sees that something can provide its volume."""
        name = self._default if claim.storage_class is None else claim.storage_class
        driver = self._partners_driver(claim) or self._usual_driver(claim)
        if claim.volume:
            return self._complete_named(claim, name, driver)
        if claim.storage_class is None and self._ever_default:
            claim = evolve(claim, takes_default_class=True)
            self._note_several_defaults()
            for provisioner in filter(None, (each.provisioner for each in self._ever_default)):
                self._use_driver(provisioner, (*claim.access_modes, claim.volume_mode))
        static = (name or "") in self._static_classes
        if not name and static and (name == "" or self._has_volumes_for(claim, copies)):
            if name is None:
                self._classless.append(f"{claim.kind}/{claim.name}")
            return evolve(claim, storage_class="")
        self._assumes_a_default |= name is None
        name = name or self._usual_class(claim)
        if self._known.lacks(StorageClass, "", name):
            self._assume_class(name, driver)
        if its_class := self._classes.get(name):
            if not static:
                self._assume_local_provisioner(its_class)
            self._note_local_path_defaults(its_class, claim)
        if name in self._classes and (provisioner := self._classes[name].provisioner):
            self._use_driver(
                provisioner, (*claim.access_modes, *self._modes_seen(claim), claim.volume_mode)
            )
        return evolve(claim, storage_class=name)

    def _assume_class(self, name: str, driver: str) -> None:
        self._classes[name] = made = self._absent.assume(name, driver, self._has_zones)
        self._known.add(made)
        if made.provisioner:
            self._assumed_classes.add(name)

    def _assume_local_provisioner(self, its_class: StorageClass) -> None:
        """Lets a given class that has no provisioner make folders on the nodes."""
        if its_class.provisioner or its_class.absent_plugin or its_class.is_assumed:
            return
        name, waits = its_class.name, its_class.waits_for_consumer or self._has_many_nodes
        self._classes[name] = evolve(its_class, provisioner=NODE_LOCAL, waits_for_consumer=waits)
        self._notes.assume(f"volumes of storageclass/{name}, as {NODE_LOCAL}")

    def _note_local_path_defaults(self, its_class: StorageClass, claim: Claim) -> None:
        """Notes the setting for want of which local-path refuses the claim's access mode."""
        is_refused = set(claim.access_modes) & set(its_class.refused_modes)
        if its_class.provisioner == NODE_LOCAL and is_refused:
            text = f"that {LOCAL_PATH} has no sharedFileSystemPath, as by default"
            self._notes.assume(text)
            of_class = self._notes.of_drivers[NODE_LOCAL] if its_class.is_assumed else ""
            self._notes.of_drivers[LOCAL_PATH] = f"{of_class}; {text}" if of_class else text

    def _partners_driver(self, claim: Claim) -> str:
        """Returns the driver of the claim's copy or source, if known, since the two need one."""
        if not (other := self._partners.get(claim.key)):
            return ""
        if (volume := self._named.get(other.volume)) and isinstance(volume.source, CsiSource):
            return volume.source.driver
        its_class = self._classes.get(other.storage_class or self._default or "")
        return its_class.provisioner if its_class else ""

    def _has_volumes_for(self, claim: Claim, copies: int) -> bool:
        """Says whether there are enough volumes with no class for so many copies of the claim."""
        fitting = (n for modes, n in self._spare_modes.items() if set(claim.access_modes) <= modes)
        return bool(claim.name) and sum(fitting) >= max(copies, 1)

    def _complete_named(self, claim: Claim, class_name: str | None, driver: str) -> Claim:
        if self._known.lacks(PersistentVolume, "", claim.volume):
            its_class = self._classes.get(class_name or "")
            if its_class and its_class.provisioner and _serves(its_class, claim):
                driver = its_class.provisioner
            elif not its_class and claim.key not in self._partners:
                driver = self._absent.driver_by_name(class_name or "", [claim]) or driver
            handle = f"vol-{claim.volume}"
            others: dict[str, Source] = {
                **{plugin: disk(handle) for plugin, disk in CLOUD_DISKS.items()},
                NODE_LOCAL: HostPathSource(f"/opt/{handle}", "DirectoryOrCreate"),
            }
            attributes = (
                (SHARE,) if _is_shared(claim.access_modes) and _shares_files(driver) else ()
            )
            source = others.get(driver, CsiSource(driver, handle, attributes=attributes))
            if makes_nfs_folders(driver):
                source = NfsSource(f"server-of-{class_name}", f"/export/{claim.volume}")
            volume = PersistentVolume(
                name=claim.volume,
                source=source,
                access_modes=claim.access_modes,
                capacity=claim.request,
                storage_class=class_name or "",
                volume_mode=claim.volume_mode,
                provisioned_by=driver,
            )
            if driver == NODE_LOCAL and (not its_class or its_class.is_assumed):
                volume = self._absent.kept_on(volume, self._nodes_seen(claim))
            self._known.assume(volume, f", a volume of {driver}")
        if class_name is None and (given := self._named.get(claim.volume)) and given.storage_class:
            class_name = given.storage_class
            self._notes.assume(f"that {class_name} is the cluster's default storage class")
        return evolve(claim, storage_class=class_name or "")


def _was_running(item: ApiObject) -> bool:
    return isinstance(item, Pod) and item.dumped_phase == "Running"


def _pinned(item: ApiObject) -> list[ApiObject]:
    """Returns a list of the manifest alone if its pods are to run on a node that it names."""
    spec = pod_spec_of(item)
    has_ended = isinstance(item, Pod) and (item.status.finished or item.deleting)
    return [item] if spec and spec.node_name and not has_ended else []


def _pinned_users(objects: list[ApiObject]) -> dict[Key, list[ApiObject]]:
    """Returns, for each claim, the manifests that use it on a node that they name."""
    users = defaultdict(list)
    for item in objects:
        if (spec := pod_spec_of(item)) and _pinned(item):
            for name in spec.claims:
                users[item.namespace, name].append(item)
    return dict(users)


def _claims_of_several_pods(objects: list[ApiObject]) -> set[Key]:
    users = Counter[Key]()
    for item in objects:
        count = 2 if isinstance(item, DaemonSet) else getattr(item, "replicas", 1)
        is_counted_in_owner = isinstance(item, Pod) and item.has_dumped_owner
        if (spec := pod_spec_of(item)) and not is_counted_in_owner:
            for name in spec.claims:
                users[item.namespace, name] += count
    return {key for key, count in users.items() if count > 1}
