"""Guards of the model, each with a fix that takes it out."""

import textwrap

from volsim_models.core.releases import MINORS

# The class, the method, and what the method does in place of its guard.
MUTANTS = {
    "pending-operation-check": ("PendingOperations", "is_operation_pending", "return False"),
    "one-operation-at-a-time": ("PendingOperations", "excludes", "return False"),
    "handshake-kubelet-half": ("Reconciler", "is_reported_in_use", "return True"),
    "handshake-controller-half": (
        "AttachDetachController",
        "verify_volume_is_safe_to_detach",
        "pass",
    ),
    "in-use-until-unstaged": (
        "VolumeManager",
        "get_volumes_in_use",
        "used = super().get_volumes_in_use()\n"
        "return used and tuple(filter(self.desired.volume_exists, used))",
    ),
    "in-use-kept-at-start": (
        "VolumeManager",
        "get_volumes_in_use",
        "return super().get_volumes_in_use() or ()",
    ),
    "mount-reference-check": ("Mounter", "get_mount_refs", "return []"),
    "subpaths-first": ("Subpather", "clean_subpaths", "pass"),
    "containers-stop-first": ("Populator", "should_runtime_be_removed", "return True"),
    "pods-known-before-unmount": ("Reconciler", "ready_to_unmount", "return True"),
    "uncertain-stage": ("OperationGenerator", "mark_device_error_state", "pass"),
    "uncertain-publish": ("OperationGenerator", "mark_volume_error_state", "pass"),
    "uncertain-attach": ("AttachDetachController", "mark_volume_as_uncertain", "pass"),
    "controller-recovery": ("AttachDetachController", "populate_actual_state_of_world", "pass"),
    "healthy-node-spared": ("AttachDetachController", "node_is_healthy", "return False"),
    "pod-waits-for-volumes": ("PodDirectories", "pod_volumes_exist", "return False"),
}


def source(name, release=f"1.{MINORS[-1]}"):
    owner, method, body = MUTANTS[name]
    return f"""from volsim.model import {owner}
KUBERNETES = "{release}"
class Mutant({owner}):
    def {method}(self, *_, **__):
{textwrap.indent(body, " " * 8)}
"""
