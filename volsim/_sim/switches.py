"""Stops and starts components by name, for steps and for faults."""

from volsim_models.api.objects import PersistentVolume
from volsim_models.backend.cloud import Store
from volsim_models.core.errors import Failure
from volsim_models.world.cluster import Cluster, Switch

Name = tuple[str, ...]  # such as ("kubelet", "node-1")


class Switches:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.left_off: set[Name] = set()  # by a step, so that no fault's healing starts them

    def __getitem__(self, name: Name) -> Switch:
        cluster = self._cluster
        match name:
            case "fuse", node, volume:
                host, store = cluster.hosts[node], self.store(volume)
                return Switch(lambda: host.stop_fuse(store), lambda: host.start_fuse(store))
            case "storage", volume:
                medium, answer = self.store(volume).medium, cluster.cloud.set_answering
                return Switch(lambda: answer(medium, False), lambda: answer(medium, True))
        return cluster.switch(*name)

    def store(self, volume: str) -> Store:
        """What lies behind a PV, or behind a volume that is written in a pod."""
        cluster = self._cluster
        if not cluster.api.find(PersistentVolume, ("", volume)):
            for store in cluster.cloud.stores.values():
                if store.name == volume:
                    return store
        source = cluster.api.get(PersistentVolume, ("", volume)).source
        if not (found := cluster.store_of(source, volume)):
            raise Failure(f"{volume} is a path on the node, and has no server")
        return found
