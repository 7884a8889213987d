"""The CSI specification's rules on the order of calls, checked as each call arrives."""

from attrs import Factory, define

from volsim._explain.chains import findings_for
from volsim._explain.findings import Finding
from volsim_models.core.errors import Cause, Causes
from volsim_models.csi.calls import METHODS, Call
from volsim_models.world.cluster import Cluster

_ATTACH, _STAGE, _PUBLISH = _FORWARD = METHODS[:3]
_UNDOES = dict(zip(METHODS[:2:-1], _FORWARD, strict=True))
_Step = tuple[str, str]  # a forward method, and for a publish its target


@define
class _Ledger:
    """Of one volume on one node. Where a caller gave up, it is given the benefit of the doubt."""

    done: set[_Step] = Factory(set)  # what a later step may build on
    owed: dict[_Step, None] = Factory(dict)  # what must be undone before an earlier step is
    running: list[Call] = Factory(list)


class CsiRules:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._ledgers: dict[str, dict[str, _Ledger]] = {name: {} for name in cluster.hosts}
        self._found: dict[tuple[str, str], Finding] = {}
        cluster.journal.observers.append(self._observe)
        for host in cluster.hosts.values():
            host.power_cuts.append(self._discharge)

    def findings(self) -> list[Finding]:
        return list(self._found.values())

    def _discharge(self, node: str) -> None:
        for ledger in self._ledgers[node].values():
            ledger.done &= {(_ATTACH, "")}
            ledger.owed.clear()

    def _observe(self, call: Call) -> None:
        ledgers = self._ledgers[call.node]
        ledger = ledgers.get(call.store) or ledgers.setdefault(call.store, _Ledger())
        if not call.over:
            self._check(call, ledger)
            ledger.running.append(call)
            return
        ledger.running.remove(call)
        forward = _UNDOES.get(call.method, call.method)
        step = forward, call.path if forward == _PUBLISH else ""
        worked = call.code == "OK" or call.worked_at is not None
        known = call.code == "OK" and call.abandoned_at is None
        if call.method == forward:
            if worked:
                ledger.done.add(step)
            if known and forward != _ATTACH:
                ledger.owed[step] = None
        elif worked:
            ledger.owed.pop(step, None)
            if known:
                ledger.done.discard(step)

    def _check(self, call: Call, ledger: _Ledger) -> None:
        if call.method in _UNDOES:
            later = _FORWARD[_FORWARD.index(_UNDOES[call.method]) + 1 :]
            for method, _ in (step for step in ledger.owed if step[0] in later):
                self._report(call, f"its {method} has not been undone", self._why_early(call))
        elif (needed := self._needed_before(call)) and (needed, "") not in ledger.done:
            text = f"the kubelet takes the {needed} to have been done"
            self._report(call, f"no {needed} is in force", (Cause(text, "step-skipped"),))
        for other in ledger.running:
            paired = call.method[:4] == other.method[:4] and call.path == other.path
            if paired and other.abandoned_at is None:
                cause = Cause("nothing keeps the two operations apart", "overlapping-calls")
                self._report(call, f"a {other.method} is running", (cause,))

    def _needed_before(self, call: Call) -> str | None:
        driver = self._cluster.cloud.drivers[
            getattr(self._cluster.cloud.stores[call.store].source, "driver", "")
        ]
        steps = [_ATTACH] * driver.attach + [_STAGE] * driver.stage
        earlier = [each for each in steps if _FORWARD.index(each) < _FORWARD.index(call.method)]
        return earlier[-1] if earlier and not call.inline else None

    def _why_early(self, call: Call) -> Causes:
        forced = self._cluster.cloud.waits.obstacles(("detaching", call.node, call.volume))
        if _UNDOES[call.method] == _ATTACH and forced and forced[0]:
            return forced[0]
        return (Cause("the kubelet has lost track of that step", "step-forgotten"),)

    def _report(self, call: Call, though: str, why: Causes) -> None:
        cluster, subject = self._cluster, f"volume/{call.volume}"
        text = f"{call.method} is called for {call.volume} on {call.node}, though {though}"
        symptom = Cause(text, "", ("volume", call.volume))
        for each in findings_for(
            cluster, "unsafe", "csi-order", subject, call.arrived, symptom, *why
        ):
            self._found.setdefault((each.signature(), subject), each)
