"""What a storage class is taken to be, when claims name it and the input lacks it."""

from collections.abc import Collection, Sequence
from functools import cached_property

from attrs import evolve

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.unbound import Unbound, was_provisioned
from volsim_models.api.objects import ApiObject, Claim, PersistentVolume, StorageClass
from volsim_models.api.placement import NODE_NAME, Requirement
from volsim_models.api.specs import BLOCK
from volsim_models.csi.sidecars.new_volumes import LOCAL_PATH, NODE_LOCAL

DISK_DRIVER, NETWORK_DRIVER = "disk.volsim.example", "network.volsim.example"
NFS_DRIVER = "nfs.volsim.example"
STAND_IN_DRIVERS = (DISK_DRIVER, NETWORK_DRIVER, NFS_DRIVER)
# The classes of distributions whose volumes are folders, and their provisioners.
_NODE_LOCAL_CLASSES = {
    "local-path": LOCAL_PATH,
    "openebs-hostpath": "openebs.io/local",
    "microk8s-hostpath": "microk8s.io/hostpath",
}
_STATIC_CLASSES = ("manual", "local-storage")  # as Kubernetes' documentation names them


class AbsentClasses:
    """Tells what each is from its name, and from the volumes that are given."""

    def __init__(
        self, objects: Sequence[ApiObject], default: str, has_csi: bool, notes: Notes
    ) -> None:
        self._objects, self._default = objects, default
        self._has_csi, self._notes = has_csi, notes
        volumes = [each for each in objects if isinstance(each, PersistentVolume)]
        self._with_volumes = {each.storage_class for each in volumes}
        self._dynamic = {each.storage_class for each in volumes if was_provisioned(each)}

    @cached_property
    def _unbound(self) -> Unbound:
        return Unbound(self._objects, self._default)

    def assume(self, name: str, usual_driver: str, has_zones: bool) -> StorageClass:
        """Returns the class, and notes what is assumed of it."""
        item = StorageClass(name=name, allows_expansion=True, is_assumed=True)
        driver = self.driver_by_name(name, self._unbound.claims.get(name, ()))
        if driver == NODE_LOCAL:
            self._note_node_local(name)
            refused = ("ReadWriteMany", "ReadOnlyMany") if name == "local-path" else ()
            return evolve(item, provisioner=driver, waits_for_consumer=True, refused_modes=refused)
        if self._is_static(name):
            text = f"that storageclass/{name} has no provisioner, and no volumes but those given"
            self._note_no_provisioner(text)
            return item
        driver = driver or usual_driver
        self._notes.assume(
            f"storageclass/{name}, which provisions with {driver}{self._aside(name)}"
        )
        # It waits so that a disk is made in its pod's zone.
        waits = has_zones and name not in self._with_volumes
        return evolve(item, provisioner=driver, waits_for_consumer=waits)

    def driver_by_name(self, name: str, claims: Sequence[Claim]) -> str:
        """Returns the driver that a class's name tells of, if that could serve those claims."""
        if not self._has_csi or any(e.volume_mode == BLOCK or e.data_source for e in claims):
            return ""
        if name in _NODE_LOCAL_CLASSES and not any(each.selector for each in claims):
            return NODE_LOCAL
        return NFS_DRIVER if "nfs" in name else ""

    def kept_on(self, volume: PersistentVolume, nodes: Collection[str]) -> PersistentVolume:
        """Ties an assumed folder to its node, if it is seen on just one."""
        if len(nodes) != 1 or volume.storage_class not in _NODE_LOCAL_CLASSES:
            return volume
        self._note_node_local(volume.storage_class)
        return evolve(volume, node_terms=((Requirement(NODE_NAME, "In", tuple(nodes)),),))

    def _note_node_local(self, name: str) -> None:
        text = (
            f"that storageclass/{name} makes folders that stay on their node, "
            f"as {_NODE_LOCAL_CLASSES[name]} does"
        )
        self._notes.assume(text)
        of_drivers = self._notes.of_drivers
        of_drivers[NODE_LOCAL] = _joined(of_drivers.get(NODE_LOCAL, ""), text)

    def note_no_default(self, only_for: Sequence[str]) -> None:
        """`only_for` names the claims that get none, if other claims get one."""
        text = "that the cluster has no default storage class"
        if only_for:
            claims = some_of(list(dict.fromkeys(only_for)))
            text = f"that no default storage class is given to {claims}"
        self._note_no_provisioner(text)

    def _note_no_provisioner(self, text: str) -> None:
        self._notes.assume(text)
        self._notes.of_classes = _joined(self._notes.of_classes, text)

    def _is_static(self, name: str) -> bool:
        """Says whether the input seems to have all the volumes that are meant for the class."""
        may_be = name in self._with_volumes or (
            name in _STATIC_CLASSES and bool(self._unbound.strays)
        )
        return may_be and name not in self._dynamic and not self._unbound.has_too_few_volumes(name)

    def _aside(self, name: str) -> str:
        if name in self._dynamic:
            return " for claims that the given volumes do not fit"
        if name in self._with_volumes:
            return " in place of the volumes that the input lacks, as it has more claims"
        strays = [f"{each.kind}/{each.name}" for each in self._unbound.strays]
        return f", while no claim asks for the class of {some_of(strays)}" if strays else ""


def _joined(texts: str, text: str) -> str:
    return texts if text in texts else "; ".join(filter(None, (texts, text)))
