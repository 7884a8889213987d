"""What to gather next, when nothing fits."""

from volsim._tools.diagnose.given import Given
from volsim._tools.diagnose.names import command


def next_steps(given: Given) -> list[tuple[str, str]]:
    """Returns commands that only read, each with what it adds."""
    subject, steps = given.subject, []
    names = {"pod": subject.name, "namespace": subject.namespace}
    if not given.objects.whole_kinds:
        collect = command("volsim collect {pod} -n {namespace} -o bundle", names)
        steps.append((collect, "the pod's events, claims, attachments and driver"))
    if not given.snapshot:
        where = subject.node or "the pod's node"
        steps.append(("volsim collect --node -o bundle", f"as root on {where}: its log and mounts"))
    if steps:
        steps.append(("volsim diagnose bundle", "diagnoses those"))
    logs = "kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h"
    return [*steps, (logs, "the driver's own errors, to give with --symptom")]
