"""Runs the lab, and gathers a bundle for pod a at the checkpoint `a-deleted`.

The bundle's files and lsof's list leave the lab among its logs.
"""

import os
import sys

from volsim._tools.confirm.lab import main
from volsim._tools.confirm.lab.common import LOGS, STATE, run
from volsim._tools.confirm.lab.control_plane import KUBECONFIG
from volsim._tools.confirm.lab.observer import Observer

COLLECT = (sys.executable, "-m", "volsim", "collect", "-o", str(STATE / "bundle"))


class CollectingObserver(Observer):
    def checkpoint(self, name):
        super().checkpoint(name)
        if name == "a-deleted":
            node = self._nodes["node-1"]
            run(*COLLECT, "a")
            node.run(*COLLECT, "--node", "--kubelet-log", str(node.kubelet.log))
            for file in (STATE / "bundle").iterdir():
                (LOGS / f"{file.name}.log").write_text(file.read_text())
            listing = "lsof -w /var/lib/kubelet/pods/*/volume-subpaths/pv-1/app/0 || true"
            (LOGS / "lsof.log").write_text(node.run("sh", "-c", listing))


os.environ["KUBECONFIG"] = str(KUBECONFIG)
main.Observer = CollectingObserver
main.main()
