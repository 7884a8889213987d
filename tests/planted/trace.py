"""Whether the trace has what a link says. It reads the records alone, and none of the notes."""

from volsim_models.csi.calls import Call

LATEST_EFFECT = 5  # ms from a step's record to what it does
# For each kind of cause that only a step or a fault brings about, the verbs of such steps.
VERBS = {
    "manual-unmount": {"umount"},
    "manual-removal": {"remove"},
    "made-by-hand": {"mkdir", "open", "mount"},
    "manual-detach": {"detach", "delete"},
    "device-held": {"hold"},
    **{kind: {"disk"} for kind in ("disk-full", "disk-unreadable", "filesystem-damaged")},
    "node-cordoned": {"drain", "patch"},
    "rolling-update": {"patch"},
    "claim-deleted": {"delete"},
    "node-deleted": {"delete"},
    "mounted-in-other-namespace": {"unshare"},
    **{kind: {"open"} for kind in ("open-file", "open-file-in-copy", "held-after-lazy-unmount")},
}
# And for each that says that a component stopped, the components.
PARTS = {
    "kubelet-down": {"kubelet", "node"},
    "kubelet-restarted": {"kubelet"},
    "caller-stopped": {"kubelet", "node"},
    "node-off": {"node"},
    "node-rebooted": {"node"},
    "lost-with-power": {"node"},
    "node-partitioned": {"network"},
    "controller-down": {"controller-manager"},
    "controller-restarted": {"controller-manager"},
    "attacher-down": {"attacher"},
    "registrar-down": {"registrar"},
    "resizer-down": {"resizer"},
    "provisioner-down": {"provisioner"},
    "creation-forgotten": {"provisioner"},
    "driver-down": {"driver", "node", "attacher"},
    "device-absent": {"device"},
    "device-lost": {"device"},
    "dead-fuse": {"fuse"},
    "hung-storage": {"storage", "server"},
    "server-down": {"server"},
    "not-exported": {"export"},
    "server-not-resolved": {"dns"},
    "credentials-refused": {"credentials"},
    "identity-refused": {"credentials"},
}


class Trace:
    def __init__(self, result):
        self.result = result
        self.times = {entry.time for entry in result.trace}
        self.calls = [entry.record for entry in result.trace if isinstance(entry.record, Call)]
        self.times |= {call.answered for call in self.calls}
        self.steps = [(each.time, each.step) for each in result.steps]
        self.steps += [(strike.time, strike.steps[0]) for strike in result.strikes]

    def steps_at(self, time):
        return [step for began, step in self.steps if began <= time <= began + LATEST_EFFECT]

    def calls_at(self, time, method):
        """The calls of that method that were running then."""
        return [
            call
            for call in self.calls
            if call.method == method and call.arrived <= time
            if call.answered is None or time <= call.answered
        ]

    def has(self, link):
        """A link without a time claims no event."""
        time, kind = link.time, link.kind
        if time is None:
            return True
        if kind in PARTS:
            stops = [s for s in self.steps_at(time) if s.verb in ("stop", "restart")]
            return any(step.component.part in PARTS[kind] for step in stops)
        if kind in VERBS and self._is_by_step(link):
            return any(step.verb in VERBS[kind] for step in self.steps_at(time))
        if kind == "driver-error":
            calls = self.calls_at(time, link.method)
            return any((call.answered, call.code) == (time, link.code) for call in calls)
        if kind == "driver-timeout":
            calls = self.calls_at(time, link.method)
            return any(time - call.arrived == link.seconds * 1000 for call in calls)
        if kind in ("false-mount", "false-unmount"):
            calls = self.calls_at(time, link.method)
            return any(call.code == "OK" and call.worked_at is None for call in calls)
        if kind in ("late-mount", "late-unmount"):
            return any(call.abandoned for call in self.calls_at(time, link.method))
        if kind == "api-error":
            return any((d.time, d.value) == (time, kind) for d in self.result.departures)
        if kind == "override":
            return any(time in times for times in self.result.override_calls.values())
        return time in self.times or bool(self.steps_at(time)) or self._is_within_a_pass(time)

    def _is_by_step(self, link):
        """A container's mount namespace is another namespace too, and the runtime makes it."""
        return link.kind != "mounted-in-other-namespace" or link.holder

    def _is_within_a_pass(self, time):
        """The populator and reconstruction record nothing, but the operations that follow do."""
        return any(time <= each <= time + 1000 for each in self.times)
