"""Supplies the context that the input lacks, so that no pod sticks for want of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.references import Reference
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    DaemonSet,
    Endpoints,
    PersistentVolume,
    Pod,
    Secret,
    StatefulSet,
    StorageClass,
    Workload,
    pod_spec_of,
)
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
    PodSpec,
    Source,
)
from volsim_models.core.releases import Change, Release
from volsim_models.csi.sidecars.provisioner import NODE_LOCAL

DISK_DRIVER, NETWORK_DRIVER = "disk.volsim.example", "network.volsim.example"


def _is_shared(access_modes: tuple[str, ...]) -> bool:
    return any(mode.endswith("Many") for mode in access_modes)


class Context:
    """Completes the input. `objects` then holds the given objects, followed by assumed ones."""

    def __init__(
        self,
        objects: list[ApiObject],
        patched: list[ApiObject],
        missing: set[Reference],
        release: Release,
        many_nodes: bool,
        notes: Notes,
    ) -> None:
        self.objects, self._missing, self._notes = list(objects), missing, notes
        self._keys = {(item.kind, *item.key) for item in objects}
        self._volumes = [item for item in objects if isinstance(item, PersistentVolume)]
        self._classes = {item.name: item for item in objects if isinstance(item, StorageClass)}
        self._named = {volume.name: volume for volume in self._volumes}
        self._reserved = {volume.claim: volume for volume in self._volumes}
        self._static_classes = {volume.storage_class for volume in self._volumes}
        self._default = next((c.name for c in self._classes.values() if c.is_default), None)
        self._has_csi = Change.VOLUME_MANAGER in release
        self._migrates = Change.CLOUD_DISKS_MIGRATED in release
        self.drivers: dict[str, set[str]] = {}  # the access modes that are asked of each
        self._specs = [(i.namespace, spec) for i in objects + patched if (spec := pod_spec_of(i))]
        self._namespaces = dict.fromkeys(namespace for namespace, _ in self._specs)
        users = Counter[tuple[str, str]]()
        for item in objects:
            for name in spec.claims if (spec := pod_spec_of(item)) else ():
                users[item.namespace, name] += (
                    2 if isinstance(item, DaemonSet) else getattr(item, "replicas", 1)
                )
        self._shared = {key for key, count in users.items() if count > 1 and many_nodes}
        for item in objects + patched:
            self._add_claims(item)
        taken = {each.volume for each in self.objects if isinstance(each, Claim)}
        self._spare_modes = {
            frozenset(volume.access_modes)
            for volume in self._volumes
            if not volume.storage_class and volume.name not in taken
        }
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
        return not given and (kind.kind, name) not in self._missing

    def _assume(self, item: ApiObject, detail: str = "") -> None:
        self.objects.append(item)
        self._keys.add((item.kind, *item.key))
        where = f" in {item.namespace}" if item.namespace and len(self._namespaces) > 1 else ""
        self._notes.assume(f"{item.kind}/{item.name}{where}{detail}")

    def _add_claims(self, item: ApiObject) -> None:
        templates = {claim.name for claim in getattr(item, "claim_templates", ())}
        for name in spec.claims if (spec := pod_spec_of(item)) else ():
            if name and name not in templates and self._lacks(Claim, item.namespace, name):
                mode = (
                    "ReadWriteMany" if (item.namespace, name) in self._shared else "ReadWriteOnce"
                )
                claim = Claim(name=name, namespace=item.namespace, access_modes=(mode,))
                if volume := self._reserved.get(claim.key):
                    claim = evolve(claim, access_modes=volume.access_modes, volume=volume.name)
                self._assume(claim, f" ({claim.access_modes[0]})" if claim.access_modes else "")

    def _use_driver(self, name: str, access_modes: tuple[str, ...]) -> None:
        if name in CLOUD_DISKS and self._migrates:
            name = CLOUD_DISKS[name].driver
        if name not in (NODE_LOCAL, *CLOUD_DISKS):
            self.drivers.setdefault(name, set()).update(access_modes)

    def _add_drivers(self) -> None:
        volumes = (item for item in self.objects if isinstance(item, PersistentVolume))
        uses = [(volume.source, volume.access_modes) for volume in volumes]
        for source, modes in uses + [(source, ()) for _, source in self._sources()]:
            if isinstance(source, AttachableSource):
                self._use_driver(getattr(source, "plugin", source.driver), modes)

    def _complete_templates(self, item: ApiObject) -> ApiObject:
        if not (spec := pod_spec_of(item)):
            return item
        ephemeral = {
            name: evolve(source, template=self._complete_claim(source.template))
            for name, source in spec.volumes.items()
            if isinstance(source, ClaimSource) and source.template
        }
        spec = evolve(spec, volumes=spec.volumes | ephemeral)
        if isinstance(item, StatefulSet):
            item = evolve(
                item, claim_templates=tuple(map(self._complete_claim, item.claim_templates))
            )
        if isinstance(item, Pod):
            return evolve(item, spec=spec.for_pod(item.name))
        assert isinstance(item, Workload)
        return evolve(item, template=spec)

    def _complete_claim(self, claim: Claim) -> Claim:
        """Settles its class, and sees that something can provide its volume."""
        name = self._default if claim.storage_class is None else claim.storage_class
        driver = NETWORK_DRIVER if _is_shared(claim.access_modes) else DISK_DRIVER
        driver = driver if self._has_csi else GcePdSource.plugin
        if claim.volume:
            return self._complete_named(claim, name, driver)
        static = (name or "") in self._static_classes
        if not name and static and (name == "" or self._has_volume_for(claim)):
            return evolve(claim, storage_class="")
        name = name or f"default-{'network' if driver == NETWORK_DRIVER else 'disk'}"
        if self._lacks(StorageClass, "", name):
            self._classes[name] = StorageClass(name=name, provisioner=driver)
            others = " for claims that the given volumes do not fit" if static else ""
            self._assume(self._classes[name], f", which provisions with {driver}{others}")
        if (known := self._classes.get(name)) and not known.provisioner and not static:
            self._classes[name] = evolve(known, provisioner=NODE_LOCAL)
            self._notes.assume(f"volumes of storageclass/{name}, as {NODE_LOCAL}")
        if name in self._classes and (provisioner := self._classes[name].provisioner):
            self._use_driver(provisioner, claim.access_modes)
        return evolve(claim, storage_class=name)

    def _has_volume_for(self, claim: Claim) -> bool:
        """Says whether a volume with no class is left for the claim."""
        return bool(claim.name) and any(set(claim.access_modes) <= m for m in self._spare_modes)

    def _complete_named(self, claim: Claim, class_name: str | None, driver: str) -> Claim:
        if self._lacks(PersistentVolume, "", claim.volume):
            known = self._classes.get(class_name or "")
            driver, handle = (known and known.provisioner) or driver, f"vol-{claim.volume}"
            others: dict[str, Source] = {
                **{plugin: disk(handle) for plugin, disk in CLOUD_DISKS.items()},
                NODE_LOCAL: HostPathSource(f"/opt/{handle}", "DirectoryOrCreate"),
            }
            source = others.get(driver, CsiSource(driver, handle))
            volume = PersistentVolume(
                name=claim.volume,
                source=source,
                access_modes=claim.access_modes,
                capacity=claim.request,
                storage_class=class_name or "",
            )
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
        for pod_namespace, source in self._sources():
            if isinstance(source, CsiSource):
                for namespace, name in filter(None, source.secrets):
                    namespace = pod_namespace if source.inline else namespace
                    if self._lacks(Secret, namespace, name):
                        self._assume(Secret(name=name, namespace=namespace, data={}))

    def _add_endpoints(self) -> None:
        for namespace, source in self._sources():
            if isinstance(source, GlusterfsSource) and self._lacks(
                Endpoints, namespace, source.endpoints
            ):
                self._assume(
                    Endpoints(name=source.endpoints, namespace=namespace, addresses=("192.0.2.1",))
                )


def _subpath_keys(spec: PodSpec) -> dict[str, list[str]]:
    """Returns, for each volume, the subPaths that may be keys of a Secret or a ConfigMap."""
    keys = defaultdict(list)
    for mount in (mount for each in spec.all_containers for mount in each.mounts):
        if mount.sub_path and "/" not in mount.sub_path and mount.sub_path[0] != ".":
            keys[mount.volume].append(mount.sub_path)
    return keys
