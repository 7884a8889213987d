"""Applies every rule to the evidence."""

from volsim._tools.diagnose.explanation import Explanation
from volsim._tools.diagnose.observed import (
    absences,
    attachments,
    claims,
    finalizers,
    node,
    plugins,
    pods,
    references,
)
from volsim._tools.diagnose.observed.case import Case

RULES = (
    node.busy_mounts,
    node.claimed_devices,
    plugins.node_plugin,
    plugins.controller,
    attachments.other_node,
    references.misnamed,
    claims.unbound,
    absences.storage_class,
    absences.configuration,
    claims.topology,
    pods.terminating,
    claims.protected,
    finalizers.described,
    pods.silent_wait,
    pods.permissions,
    pods.read_only,
    pods.nested_file,
)


def observe(case: Case) -> list[Explanation]:
    return [found for rule in RULES for found in rule(case)]
