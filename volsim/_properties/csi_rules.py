"""The CSI specification's rules on the order of calls, checked as each call arrives."""

from collections import defaultdict

from attrs import Factory, define

from volsim._explain.chains import findings_for
from volsim._explain.findings import Finding, Rule
from volsim._explain.left_behind import mount_key
from volsim_models.api.csi_driver import as_declared
from volsim_models.core.causes.attachments import ForcedAfterTimeout
from volsim_models.core.causes.base import Cause, Causes, stamped
from volsim_models.core.causes.drivers import OverlappingCalls, StepForgotten, StepSkipped
from volsim_models.core.causes.symptoms import CalledTooEarly, CalledTwice, UndoneTooEarly
from volsim_models.core.causes.volume_manager import TakenAsUnmounted
from volsim_models.core.releases import Change
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Call
from volsim_models.csi.requests import FORWARD_METHODS, Code, Method
from volsim_models.world.cluster import Cluster

_Step = tuple[Method, str]  # a forward method, and for a publish its target


@define
class _Ledger:
    """The calls for one volume on one node. An abandoned call is given the benefit of the doubt."""

    done: set[_Step] = Factory(set)  # what a later step may build on
    owed: dict[_Step, Call] = Factory(dict)  # what must be undone before an earlier step is
    running: list[Call] = Factory(list)


class CsiRules:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._ledgers: dict[str, dict[tuple[str, str], _Ledger]] = {
            node: defaultdict(_Ledger) for node in cluster.hosts
        }
        self._found: dict[tuple[str, str], Finding] = {}
        cluster.journal.observers.append(self._observe)
        for host in cluster.hosts.values():
            host.power_cuts.append(self._discharge)

    def findings(self) -> list[Finding]:
        return list(self._found.values())

    def _discharge(self, node: str) -> None:
        """A power cut undoes every stage and publish."""
        for ledger in self._ledgers[node].values():
            ledger.done &= {(Method.CONTROLLER_PUBLISH, "")}
            ledger.owed.clear()

    def _observe(self, call: Call) -> None:
        if not call.method.is_mounting:
            return
        ledger = self._ledgers[call.node][call.driver, call.request.volume_id]
        if not call.over:
            self._check(call, ledger)
            ledger.running.append(call)
            return
        ledger.running.remove(call)
        step = call.method.forward, call.request.target_path
        worked = call.code is Code.OK or call.worked_at is not None
        known = call.code is Code.OK and not call.abandoned
        if not call.method.undoes:
            # An old kubelet goes by the mount that it sees, whatever the call's answer was.
            looks = Change.DRIVER_MAKES_TARGET not in self._cluster.release
            if known or (worked and (looks or call.method.is_controller)):
                ledger.done.add(step)
            if known and not call.method.is_controller:
                ledger.owed[step] = call
        elif worked:
            ledger.owed.pop(step, None)
            if known:
                ledger.done.discard(step)

    def _check(self, call: Call, ledger: _Ledger) -> None:
        rank = FORWARD_METHODS.index(call.method.forward)
        if call.method.undoes:
            has_later_steps = rank < len(FORWARD_METHODS) - 1
            if has_later_steps:
                for (method, _), owed in ledger.owed.items():
                    if FORWARD_METHODS.index(method) > rank:
                        self._report(call, UndoneTooEarly, method, *self._why_early(call, owed))
        elif (needed := self._needed_before(call, rank)) and (needed, "") not in ledger.done:
            self._report(call, CalledTooEarly, needed, self._why_skipped(call, needed))
        for other in ledger.running:
            alike = call.method.is_controller == other.method.is_controller
            if alike and call.path == other.path and not other.abandoned:
                cause = OverlappingCalls(other.method).at(other.arrived)
                self._report(call, CalledTwice, other.method, cause)

    def _needed_before(self, call: Call, rank: int) -> Method | None:
        cloud = self._cluster.cloud
        driver = as_declared(self._cluster.api, cloud.drivers[call.driver])
        earlier = [each for each in FORWARD_METHODS[:rank] if each.is_served_by(driver)]
        if not earlier or cloud.store(call.source, call.volume).is_inline:
            return None
        return earlier[-1]

    def _why_skipped(self, call: Call, needed: Method) -> Cause:
        read = self._cluster.notes.read
        if needed.is_controller:
            return StepSkipped(needed).after(read(Topic.NOT_ATTACHED, call.node, call.volume))
        staging = call.request.staging_target_path
        return StepSkipped(needed).after(read(Topic.NOT_MOUNTED, call.node, staging))

    def _why_early(self, call: Call, owed: Call) -> Causes:
        """Why the undoing call comes while the later step stands."""
        notes, host = self._cluster.notes, self._cluster.hosts[call.node]
        names = call.node, call.volume
        begun = notes.read(Topic.DETACH_BEGUN, *names) if call.method.is_controller else ()
        if begun and isinstance(begun[0], ForcedAfterTimeout):
            return begun
        if drop := host.tracking.drop_that_left(mount_key(owed.path), owed.arrived):
            *links, root = drop.causes
            if isinstance(root, TakenAsUnmounted):
                skipped = notes.read(Topic.STILL_MOUNTED, call.node, owed.path)
                return root, StepForgotten().after(skipped)
            return *links, StepForgotten().after(root)
        return (*begun, *notes.read(Topic.NOT_IN_USE, *names)) if begun else ()

    def _report(self, call: Call, rule: type[UndoneTooEarly], other: Method, *why: Cause) -> None:
        subject, now = f"volume/{call.volume}", call.arrived
        causes = stamped((rule(call.method, call.volume, call.node, other), *why), now)
        for each in findings_for(self._cluster, "unsafe", Rule.CSI_ORDER, subject, now, *causes):
            self._found.setdefault((each.signature(), subject), each)
