"""Supplies the context that the input lacks, so that no pod sticks for want of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from attrs import evolve

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.absent_classes import DISK_DRIVER, NETWORK_DRIVER, AbsentClasses
from volsim._scenario.reading.fields import DATA_KEY, NAME
from volsim._scenario.references import Reference
from volsim_models.api.admission import default_class
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    DaemonSet,
    Deployment,
    Endpoints,
    Key,
    PersistentVolume,
    Pod,
    ReplicaSet,
    Secret,
    StatefulSet,
    StorageClass,
    pod_spec_of,
    with_pod_spec,
)
from volsim_models.api.placement import ZONE
from volsim_models.api.specs import (
    CLOUD_DISKS,
    AttachableSource,
    ClaimSource,
    CsiSource,
    FilesSource,
    GcePdSource,
    GlusterfsSource,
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
from volsim_models.csi.sidecars.secrets import secrets_of


def _is_shared(access_modes: tuple[str, ...]) -> bool:
    return any(mode.endswith("Many") for mode in access_modes)


def _serves(storage_class: StorageClass, access_modes: tuple[str, ...]) -> bool:
    """Says whether a volume of the class's driver is sure to work with those modes."""
    return not modes_clash(access_modes) and set(access_modes).isdisjoint(
        storage_class.refused_modes
    )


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
        self.objects, self._missing, self._notes = list(objects), missing, notes
        self._keys = {(item.kind, *item.key) for item in objects}
        self._homes: dict[tuple[str, str], list[str]] = {}  # the namespaces that have each name
        for item in objects:
            self._homes.setdefault((item.kind, item.name), []).append(item.namespace)
        self._volumes = [item for item in objects if isinstance(item, PersistentVolume)]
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
        self._specs = [(i.namespace, spec) for i in objects + patched if (spec := pod_spec_of(i))]
        self._namespaces = dict.fromkeys(namespace for namespace, _ in self._specs)
        self._shared = _claims_of_several_pods(objects) if len(nodes) > 1 else set()
        self._pinned = _pinned_users(objects)
        self._partners = _clones_and_sources(objects)
        self._has_zones = len({(node.labels or {}).get(ZONE) for node in nodes}) > 1
        self._has_many_nodes = len(nodes) > 1
        self._assumed_classes: set[str] = set()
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
        self.objects = [
            self._classes[item.name] if isinstance(item, StorageClass) else item
            for item in self.objects
        ]
        self._add_data()
        self._add_csi_secrets()
        self._add_endpoints()
        self._add_drivers()
        self._note_variable_sources()

    def host_paths(self) -> tuple[HostPathSource, ...]:
        sources = dict.fromkeys(source for _, source in self._sources())
        local = [HostPathSource(each.path) for each in sources if isinstance(each, LocalSource)]
        return (*(each for each in sources if isinstance(each, HostPathSource)), *local)

    def _sources(self) -> Iterable[tuple[str, Source]]:
        for namespace, spec in self._specs:
            sources = spec.volumes.values()
            yield from ((namespace, each) for each in sources if not isinstance(each, ClaimSource))
        for volume in self._volumes:
            # Only Endpoints are looked up in the namespace of the pod.
            everywhere = isinstance(volume.source, GlusterfsSource)
            for namespace in islice(self._namespaces, None if everywhere else 1):
                yield namespace, volume.source

    def _lacks(self, kind: type[ApiObject], namespace: str, name: str) -> bool:
        given = (kind.kind, namespace, name) in self._keys
        return not given and not self._is_missing(kind.kind, namespace, name)

    def _is_named(self, kind: str, name: str) -> bool:
        """Says whether the input has such an object in any namespace, or lists it as missing."""
        missing = ((each, full.rpartition("/")[2]) for each, full in self._missing)
        return (kind, name) in (*((key[0], key[2]) for key in self._keys), *missing)

    def _is_missing(self, kind: str, namespace: str, name: str) -> bool:
        return not self._missing.isdisjoint({(kind, name), (kind, f"{namespace}/{name}")})

    def _note_variable_sources(self) -> None:
        """Notes each absent Secret and ConfigMap that only variables need."""
        for namespace, spec in self._specs:
            for kind, name in spec.variable_sources:
                is_mounted = any(
                    (each.kind, each.name) == (kind, name) for each in spec.projections
                )
                if self._is_missing(kind, namespace, name) and not is_mounted:
                    self._notes.leave_out(f"the variables that need the missing {kind}/{name}")
                elif self._lacks(Secret if kind == Secret.kind else ConfigMap, namespace, name):
                    self._note_assumed(kind, namespace, name)

    def _assume(self, item: ApiObject, detail: str = "") -> None:
        self.objects.append(item)
        self._keys.add((item.kind, *item.key))
        self._note_assumed(item.kind, item.namespace, item.name, detail)

    def _note_assumed(self, kind: str, namespace: str, name: str, detail: str = "") -> None:
        others = self._homes.get((kind, name))
        where = f" in {namespace}" if namespace and (others or len(self._namespaces) > 1) else ""
        though = f", though the input has one in {some_of(others)}" if others else ""
        self._notes.assume(f"{kind}/{name}{where}{detail}{though}")

    def _add_claims(self, item: ApiObject) -> None:
        templates = {claim.name for claim in getattr(item, "claim_templates", ())}
        for name in spec.claims if (spec := pod_spec_of(item)) else ():
            can_exist = NAME.fullmatch(name) and name not in templates
            if can_exist and self._lacks(Claim, item.namespace, name):
                mode = (
                    "ReadWriteMany" if (item.namespace, name) in self._shared else "ReadWriteOnce"
                )
                claim = Claim(name=name, namespace=item.namespace, access_modes=(mode,))
                if spec and name in _claims_used_as_devices(spec):
                    claim = evolve(claim, volume_mode="Block")
                if volume := self._reserved.get(claim.key):
                    claim = evolve(claim, access_modes=volume.access_modes, volume=volume.name)
                elif self._default and not self._suits_any_claim(self._default, mode):
                    claim = evolve(claim, storage_class=self._usual_class(claim))
                traits = [*claim.access_modes[:1], *({claim.volume_mode} - {"Filesystem"})]
                self._assume(claim, f" ({', '.join(traits)})" if traits else "")

    def _suits_any_claim(self, class_name: str, mode: str) -> bool:
        """Says whether the class is sure to provide a volume for an assumed claim."""
        known = self._classes[class_name]
        if mode == "ReadWriteMany" and known.provisioner == NODE_LOCAL:
            return False
        lacks_volumes = not known.provisioner and class_name in self._static_classes
        return not (known.absent_plugin or lacks_volumes or mode in known.refused_modes)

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
        for source, modes in uses + [(source, ()) for _, source in self._sources()]:
            if isinstance(source, AttachableSource):
                self._use_driver(getattr(source, "plugin", source.driver), modes)

    def _modes_seen(self, claim: Claim) -> tuple[str, ...]:
        """A claim that a dump shows in use on several nodes is shared, whatever it says."""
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
        if claim.data_source and not self._is_named(Claim.kind, claim.data_source):
            self._notes.assume(f"that persistentvolumeclaim/{claim.data_source} can be copied")
            claim = evolve(claim, data_source="")
        is_assumed = claim.storage_class in self._assumed_classes
        for user in () if claim.volume else users or self._pinned.get(claim.key, ()):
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
                self._absent.note_no_default()
            return evolve(claim, storage_class="")
        name = name or self._usual_class(claim)
        if self._lacks(StorageClass, "", name):
            self._classes[name] = made = self._absent.assume(name, driver, self._has_zones)
            self.objects.append(made)
            self._keys.add((made.kind, *made.key))
            if made.provisioner:
                self._assumed_classes.add(name)
        known = self._classes.get(name)
        if known and not (known.provisioner or known.absent_plugin or known.is_assumed or static):
            waits = known.waits_for_consumer or self._has_many_nodes
            self._classes[name] = evolve(known, provisioner=NODE_LOCAL, waits_for_consumer=waits)
            self._notes.assume(f"volumes of storageclass/{name}, as {NODE_LOCAL}")
        is_local = known and known.provisioner == NODE_LOCAL
        if known and is_local and set(claim.access_modes) & set(known.refused_modes):
            text = f"that {LOCAL_PATH} has no sharedFileSystemPath, as by default"
            self._notes.assume(text)
            of_class = self._notes.of_drivers[NODE_LOCAL] if known.is_assumed else ""
            self._notes.of_drivers[LOCAL_PATH] = f"{of_class}; {text}" if of_class else text
        if name in self._classes and (provisioner := self._classes[name].provisioner):
            self._use_driver(
                provisioner, (*claim.access_modes, *self._modes_seen(claim), claim.volume_mode)
            )
        return evolve(claim, storage_class=name)

    def _partners_driver(self, claim: Claim) -> str:
        """A claim and its copy need one driver. Returns the other's, if the input tells it."""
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
        if self._lacks(PersistentVolume, "", claim.volume):
            known = self._classes.get(class_name or "")
            if known and known.provisioner and _serves(known, claim.access_modes):
                driver = known.provisioner
            elif not known and claim.key not in self._partners:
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
            if driver == NODE_LOCAL and (not known or known.is_assumed):
                volume = self._absent.kept_on(volume, self._nodes_seen(claim))
            self._assume(volume, f", a volume of {driver}")
        if class_name is None and (given := self._named.get(claim.volume)) and given.storage_class:
            class_name = given.storage_class
            self._notes.assume(f"that {class_name} is the cluster's default storage class")
        return evolve(claim, storage_class=class_name or "")

    def _add_data(self) -> None:
        """Assumes each Secret and ConfigMap that is lacking, with the keys that pods ask of it."""
        wanted: dict[tuple[type[Secret] | type[ConfigMap], str, str], dict[str, str]] = {}
        for namespace, spec in self._specs:
            mounted = _subpath_keys(spec)
            for name, source in spec.volumes.items():
                for each in source.projections if isinstance(source, FilesSource) else ():
                    kind = Secret if each.kind == "secret" else ConfigMap
                    if each.kind and self._lacks(kind, namespace, each.name):
                        keys = [key for key, _ in each.items] or mounted[name]
                        data = wanted.setdefault((kind, namespace, each.name), {})
                        data.update(dict.fromkeys(keys, "assumed"))
        for (kind, namespace, name), data in wanted.items():
            self._assume(kind(name=name, namespace=namespace, data=data))

    def _add_csi_secrets(self) -> None:
        keys = [
            (pod_namespace if source.inline else namespace, name)
            for pod_namespace, source in self._sources()
            if isinstance(source, CsiSource)
            for namespace, name in filter(None, source.secrets)
        ]
        claims = (each for each in self.objects if isinstance(each, Claim))
        namespaces = dict.fromkeys((*self._namespaces, *(each.namespace for each in claims)))
        for known in (each for each in self._classes.values() if each.attributes):
            keys += [key for each in namespaces for key in secrets_of(known, each) if key]
        for namespace, name in keys:
            if self._lacks(Secret, namespace, name):
                self._assume(Secret(name=name, namespace=namespace, data={"key": "assumed"}))

    def _add_endpoints(self) -> None:
        for namespace, source in self._sources():
            if isinstance(source, GlusterfsSource) and self._lacks(
                Endpoints, namespace, source.endpoints
            ):
                self._assume(
                    Endpoints(name=source.endpoints, namespace=namespace, addresses=("192.0.2.1",))
                )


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
        for name in spec.claims if (spec := pod_spec_of(item)) and _pinned(item) else ():
            users[item.namespace, name].append(item)
    return dict(users)


def _claims_of_several_pods(objects: list[ApiObject]) -> set[Key]:
    users = Counter[Key]()
    for item in objects:
        count = 2 if isinstance(item, DaemonSet) else getattr(item, "replicas", 1)
        is_counted_in_owner = isinstance(item, Pod) and item.has_dumped_owner
        for name in spec.claims if (spec := pod_spec_of(item)) and not is_counted_in_owner else ():
            users[item.namespace, name] += count
    return {key for key, count in users.items() if count > 1}


def _subpath_keys(spec: PodSpec) -> dict[str, list[str]]:
    """Returns, for each volume, the subPaths that may be keys of a Secret or a ConfigMap."""
    keys = defaultdict(list)
    for mount in (mount for each in spec.all_containers for mount in each.mounts):
        if DATA_KEY.fullmatch(mount.sub_path):
            keys[mount.volume].append(mount.sub_path)
    return keys
