"""Supplies the context that the input lacks, so that no pod sticks for want of it."""

from collections.abc import Iterable

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.steps import Reference
from volsim_models.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    Endpoints,
    PersistentVolume,
    Secret,
    StatefulSet,
    StorageClass,
    pod_spec_of,
)
from volsim_models.specs import (
    CsiSource,
    DriverSpec,
    FilesSource,
    GlusterfsSource,
    HostPathSource,
    PodSpec,
    Source,
)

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
        notes: Notes,
    ) -> None:
        self.objects, self._missing, self._notes = list(objects), missing, notes
        self._keys = {(item.kind, *item.key) for item in objects}
        self._volumes = [item for item in objects if isinstance(item, PersistentVolume)]
        self._classes = {item.name: item for item in objects if isinstance(item, StorageClass)}
        self._driver_modes: dict[str, set[str]] = {}
        self._specs = [(i.namespace, spec) for i in objects + patched if (spec := pod_spec_of(i))]
        for item in objects + patched:
            self._add_claims(item)
        for index, item in enumerate(list(self.objects)):
            if isinstance(item, Claim):
                self.objects[index] = self._complete_claim(item)
            elif isinstance(item, StatefulSet):
                claims = tuple(map(self._complete_claim, item.claim_templates))
                self.objects[index] = evolve(item, claim_templates=claims)
        self._add_data()
        self._add_endpoints()

    def drivers(
        self, declared: list[DriverSpec], attach_required: dict[str, bool]
    ) -> list[DriverSpec]:
        """A driver that nothing describes gets a default."""
        for volume in (item for item in self.objects if isinstance(item, PersistentVolume)):
            if isinstance(volume.source, CsiSource):
                self._driver_modes.setdefault(volume.source.driver, set()).update(
                    volume.access_modes
                )
        drivers = {driver.name: driver for driver in declared}
        for name, modes in self._driver_modes.items():
            if name not in drivers:
                attach = attach_required.get(name, not _is_shared(tuple(modes)))
                kind = "disk" if attach and "ReadWriteMany" not in modes else "network"
                drivers[name] = DriverSpec(name, kind, attach)
                does = "attaches and stages" if attach else "stages, but does not attach"
                self._notes.assume(f"that {name} is a {kind} driver that {does}")
        return [evolve(d, attach=attach_required.get(d.name, d.attach)) for d in drivers.values()]

    def host_paths(self) -> tuple[HostPathSource, ...]:
        return tuple(source for _, source in self._sources() if isinstance(source, HostPathSource))

    def _sources(self) -> Iterable[tuple[str, Source | object]]:
        for namespace, spec in self._specs:
            yield from ((namespace, source) for source in spec.volumes.values())
        for volume in self._volumes:
            for namespace in dict.fromkeys(namespace for namespace, _ in self._specs):
                yield namespace, volume.source

    def _lacks(self, kind: type[ApiObject], namespace: str, name: str) -> bool:
        return (kind.kind, namespace, name) not in self._keys and (
            kind.kind,
            name,
        ) not in self._missing

    def _assume(self, item: ApiObject, detail: str = "") -> None:
        self.objects.append(item)
        self._keys.add((item.kind, *item.key))
        self._notes.assume(f"{item.kind}/{item.name}{detail}")

    def _add_claims(self, item: ApiObject) -> None:
        templates = {claim.name for claim in getattr(item, "claim_templates", ())}
        for name in spec.claims if (spec := pod_spec_of(item)) else ():
            if name not in templates and self._lacks(Claim, item.namespace, name):
                claim = Claim(name=name, namespace=item.namespace, access_modes=("ReadWriteOnce",))
                for volume in self._volumes:
                    if volume.claim == claim.key:
                        claim = evolve(claim, access_modes=volume.access_modes, volume=volume.name)
                self._assume(claim)

    def _complete_claim(self, claim: Claim) -> Claim:
        """Settles its class, and sees that something can provide its volume."""
        default = next((each.name for each in self._classes.values() if each.is_default), None)
        name = default if claim.storage_class is None else claim.storage_class
        driver = NETWORK_DRIVER if _is_shared(claim.access_modes) else DISK_DRIVER
        if claim.volume:
            return self._complete_named(claim, name, driver)
        static = any(volume.storage_class == (name or "") for volume in self._volumes)
        if not name and static:
            return evolve(claim, storage_class="")
        name = name or f"default-{driver.partition('.')[0]}"
        if self._lacks(StorageClass, "", name):
            self._classes[name] = StorageClass(name=name, provisioner=driver)
            self._assume(self._classes[name], f", which provisions with {driver}")
        if (known := self._classes.get(name)) and not known.provisioner and not static:
            self._classes[name] = evolve(known, provisioner=driver)
            self.objects[self.objects.index(known)] = self._classes[name]
            self._notes.assume(f"volumes of storageclass/{name}, provided by {driver}")
        if name in self._classes and (provisioner := self._classes[name].provisioner):
            self._driver_modes.setdefault(provisioner, set()).update(claim.access_modes)
        return evolve(claim, storage_class=name)

    def _complete_named(self, claim: Claim, class_name: str | None, driver: str) -> Claim:
        if self._lacks(PersistentVolume, "", claim.volume):
            known = self._classes.get(class_name or "")
            source = CsiSource((known and known.provisioner) or driver, f"vol-{claim.volume}")
            volume = PersistentVolume(
                name=claim.volume,
                source=source,
                access_modes=claim.access_modes,
                capacity=claim.request,
                storage_class=class_name or "",
            )
            self._assume(volume, f", a volume of {source.driver}")
        for volume in self._volumes:
            if volume.name == claim.volume and class_name is None and volume.storage_class:
                class_name = volume.storage_class
                self._notes.assume(f"that {class_name} is the cluster's default storage class")
        return evolve(claim, storage_class=class_name or "")

    def _add_data(self) -> None:
        """An assumed Secret or ConfigMap has the keys that pods ask of it."""
        wanted: dict[tuple[type[Secret] | type[ConfigMap], str, str], dict[str, str]] = {}
        for namespace, spec in self._specs:
            for name, source in spec.volumes.items():
                for each in source.projections if isinstance(source, FilesSource) else ():
                    kind = Secret if each.kind == "secret" else ConfigMap
                    if each.kind and self._lacks(kind, namespace, each.name):
                        keys = [key for key, _ in each.items] or _subpath_keys(spec, name)
                        data = wanted.setdefault((kind, namespace, each.name), {})
                        data.update(dict.fromkeys(keys, "assumed"))
        for (kind, namespace, name), data in wanted.items():
            self._assume(kind(name=name, namespace=namespace, data=data))

    def _add_endpoints(self) -> None:
        for namespace, source in self._sources():
            if isinstance(source, GlusterfsSource) and self._lacks(
                Endpoints, namespace, source.endpoints
            ):
                self._assume(
                    Endpoints(name=source.endpoints, namespace=namespace, addresses=("192.0.2.1",))
                )


def _subpath_keys(spec: PodSpec, volume: str) -> list[str]:
    mounts = [
        mount for each in spec.all_containers for mount in each.mounts if mount.volume == volume
    ]
    return [
        m.sub_path for m in mounts if m.sub_path and "/" not in m.sub_path and m.sub_path[0] != "."
    ]
