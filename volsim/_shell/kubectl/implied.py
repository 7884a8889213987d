"""The tables of the kinds that the model has no objects for, but whose content it knows."""

from collections.abc import Callable

from volsim._shell.kubectl.tables import Row
from volsim._shell.shell import Shell
from volsim_models.api.csi_driver import CsiDriver, as_declared
from volsim_models.api.objects import Node


def _namespaces(shell: Shell) -> list[Row]:
    names = {item.namespace for item in shell.cluster.api.everything() if item.namespace}
    return [{"NAME": name, "STATUS": "Active"} for name in sorted({"default", *names})]


def _drivers(shell: Shell) -> list[Row]:
    api, given = shell.cluster.api, shell.cluster.cloud.drivers.values()
    present = (
        each for each in given if not each.has_object or api.find(CsiDriver, ("", each.name))
    )
    drivers = {each.name: as_declared(api, each) for each in present}
    return [
        {
            "NAME": name,
            "ATTACHREQUIRED": str(driver.attach).lower(),
            "PODINFOONMOUNT": str(driver.pod_info_on_mount).lower(),
            "REQUIRESREPUBLISH": str(driver.republish).lower(),
        }
        for name, driver in sorted(drivers.items())
    ]


def _csi_nodes(shell: Shell) -> list[Row]:
    drivers = len(shell.cluster.cloud.drivers)
    return [
        {"NAME": node.name, "DRIVERS": str(drivers - len(node.unlisted_drivers))}
        for node in shell.cluster.api.all(Node)
    ]


IMPLIED: dict[str, Callable[[Shell], list[Row]]] = {
    **dict.fromkeys(("namespace", "namespaces", "ns"), _namespaces),
    **dict.fromkeys(("csidriver", "csidrivers"), _drivers),
    **dict.fromkeys(("csinode", "csinodes"), _csi_nodes),
}
