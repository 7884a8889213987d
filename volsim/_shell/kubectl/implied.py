"""The tables of the kinds that the model has no objects for, but whose content it knows."""

from collections.abc import Callable

from volsim._shell.kubectl.tables import Row
from volsim._shell.shell import Shell


def _namespaces(shell: Shell) -> list[Row]:
    names = {item.namespace for item in shell.cluster.api.everything() if item.namespace}
    return [{"NAME": name, "STATUS": "Active"} for name in sorted({"default", *names})]


def _drivers(shell: Shell) -> list[Row]:
    return [
        {
            "NAME": name,
            "ATTACHREQUIRED": str(driver.attach).lower(),
            "PODINFOONMOUNT": str(driver.pod_info_on_mount).lower(),
            "REQUIRESREPUBLISH": str(driver.republish).lower(),
        }
        for name, driver in sorted(shell.cluster.cloud.drivers.items())
    ]


IMPLIED: dict[str, Callable[[Shell], list[Row]]] = {
    **dict.fromkeys(("namespace", "namespaces", "ns"), _namespaces),
    **dict.fromkeys(("csidriver", "csidrivers"), _drivers),
}
