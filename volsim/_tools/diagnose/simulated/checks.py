"""For a finding, a command that only reads, and what it shows if that is the cause."""

import re
import shlex

from volsim._explain.findings import Finding
from volsim_models.core import layout
from volsim_models.core.causes.base import Check, Thing, kubectl, names_of, on_node
from volsim_models.core.causes.kernel import MOUNTS, HeldOpen

_OF_MOUNT = on_node(MOUNTS, "it lists the mounts that the chain names")
_OTHERWISE = kubectl("describe pod POD", "its events tell the same story")
_PLACEHOLDER = re.compile(r"\{(path|pattern|tail|volume)\}")


def check_for(finding: Finding) -> Check:
    """The check of the deepest cause that has one, with the chain's own names in it."""
    causes = finding.causes
    named = (each.name_of(Thing.MOUNT) or each.name_of(Thing.PATH) for each in causes)
    paths, volumes = list(filter(None, named)), names_of(causes, Thing.VOLUME)
    if isinstance(causes[-1], HeldOpen):  # it is found by its mount, whichever file it holds
        paths = names_of(causes, Thing.MOUNT) or paths
    checks = (cause.check for cause in reversed(causes))
    check = next(filter(None, checks), _OF_MOUNT if paths else _OTHERWISE)
    around = re.split(r"<[^>]+>", paths[-1] if paths else layout.PODS)  # a pod's UID
    values = {
        "path": "*".join(map(shlex.quote, around)),
        "pattern": shlex.quote("*".join(around) + "*"),
        "tail": shlex.quote(around[-1]),
        "volume": shlex.quote(volumes[0] if volumes else "globalmount"),
    }
    return check._replace(command=_PLACEHOLDER.sub(lambda found: values[found[1]], check.command))
