"""A mutation test of the search: take one guard out of the newest model, and see `check` object.

Each mutant is a fix like any other. Exits with 1 if more than one in twelve survives.
Usage: python benchmarks/mutants.py [SEED] [NAME...]
"""

import os
import sys
import tempfile
import textwrap
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import volsim
from volsim._collector import tune_collector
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


def source(name):
    owner, method, body = MUTANTS[name]
    return f"""from volsim.model import {owner}
KUBERNETES = "1.{MINORS[-1]}"
class Mutant({owner}):
    def {method}(self, *_, **__):
{textwrap.indent(body, " " * 8)}
"""


def check(seed, name):
    tune_collector()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"{name}.py")).write_text(source(name))
        return volsim.check(path, seed=seed).to_json()


def main(seed="0", *names):
    names, caught = names or list(MUTANTS), 0
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for name, result in zip(names, pool.map(partial(check, int(seed)), names), strict=True):
            caught += result["outcome"] == "regresses"
            search, came = result["search"], ", ".join(result["came"]) or "SURVIVED"
            print(
                f"{name:28}{search['runs']:4} runs {search['seconds']:3.0f} s  {came}", flush=True
            )
    print(f"{caught} of {len(names)} caught with seed {seed}")
    return 12 * caught >= 11 * len(names)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
