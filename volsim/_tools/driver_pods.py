"""Tells a CSI driver's own pods and workloads from others, by what their specs mention."""

import json
import re

from volsim._scenario.reading.node_plugins import telling_word
from volsim._tools.objects import Item

_SIDECARS = re.compile(r"provisioner|attacher")


def registration_folder(item: Item) -> str:
    """Returns the host's folder in which a node plugin registers, or nothing for another pod."""
    paths = (each.text("hostPath", "path").rstrip("/") for each in item.pod_spec.each("volumes"))
    return next((each for each in paths if each.endswith("/plugins_registry")), "")


def is_node_plugin(item: Item, driver: str) -> bool:
    return bool(registration_folder(item)) and _mentions(item, driver)


def is_controller(item: Item, driver: str) -> bool:
    has_sidecar = any(_SIDECARS.search(each.text("image")) for each in item.containers)
    return has_sidecar and _mentions(item, driver)


def _mentions(item: Item, driver: str) -> bool:
    """Says whether its pod spec names the driver, or its name has the driver's telling word."""
    if driver in json.dumps(item.pod_spec.data):
        return True
    word = telling_word(driver)
    return bool(word) and word in item.name
