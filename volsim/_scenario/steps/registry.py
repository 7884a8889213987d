"""Every step, by its verb."""

from volsim._scenario.steps import control, disks, failures, files, kubectl, nodes, timing
from volsim._scenario.steps.base import Step

STEPS: dict[str, type[Step]] = {
    each.verb: each
    for module in (kubectl, control, failures, disks, nodes, files, timing)
    for each in vars(module).values()
    if isinstance(each, type) and issubclass(each, Step) and "verb" in vars(each)
}
