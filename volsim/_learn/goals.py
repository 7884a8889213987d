"""What a lesson may ask of the cluster's state, and whether the cluster has it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from volsim._scenario.reading.document import Value
from volsim._scenario.scenario import VERDICTS
from volsim._scenario.steps.arguments import STATUSES
from volsim._shell.json_path import as_text, values_at
from volsim._shell.kubectl.documents import as_data
from volsim._shell.kubectl.kinds import SPELLINGS, find
from volsim._shell.kubectl.rollout import progress_of
from volsim._shell.node.paths import Files
from volsim._shell.shell import Login, Refusal, Shell
from volsim._views.timeline import clock_time
from volsim_models.api.objects import ApiObject
from volsim_models.linux.errno import SyscallError, WouldBlock

# Given the shell and the time at which the student began, it says what is not so, if anything.
Condition = Callable[[Shell, int], str]


class Goal(NamedTuple):
    conditions: list[Condition]
    hint: str


def read_goal(rules: Value) -> Goal:
    rules.only("want", "hint")
    if not (conditions := read_conditions(rules["want"])):
        rules.fail("a goal needs `want`, with at least one condition")
    return Goal(conditions, read_sentence(rules["hint"]))


def read_sentence(value: Value) -> str:
    return " ".join(value.text("").split())


def read_conditions(listed: Value) -> list[Condition]:
    conditions = []
    for each in listed.items():
        subject = next((key for key in each.mapping() if key in _READERS), None)
        if not subject:
            each.fail(f"a condition has one of {', '.join(_READERS)}")
        conditions.append(_READERS[subject](each))
    return conditions


def lacking(conditions: Sequence[Condition], shell: Shell, began: int) -> str:
    """Says in a sentence the first condition that does not hold, if there is one."""
    return next(filter(None, (condition(shell, began) for condition in conditions)), "")


def _pod(value: Value) -> Condition:
    name = value.only("pod", "status", "node")["pod"].text()
    status, node = value["status"].in_any_case(STATUSES, "status"), value["node"].text("")

    def check(shell: Shell, began: int) -> str:
        if not (life := shell.run.pods.find(name)):
            return f"There is no pod {name}."
        if life.status != status:
            return f"Pod {name} is {life.status}, not {status}."
        if node and life.pod.node != node:
            return f"Pod {name} is on {life.pod.node or 'no node'}, not on {node}."
        return ""

    return check


def _volume(value: Value) -> Condition:
    name = value.only("volume", "attachedTo", "mounts")["volume"].text()
    nodes = sorted(value["attachedTo"].texts()) if value["attachedTo"] else None
    count = value["mounts"].number() if value["mounts"] else None
    if nodes is None and count is None:
        value.fail("give `attachedTo` or `mounts`")

    def check(shell: Shell, began: int) -> str:
        cluster = shell.cluster
        stores = (store for store in cluster.cloud.stores.values() if store.name == name)
        attached = sorted(node for store in stores for node in store.attached)
        if nodes is not None and attached != nodes:
            return f"Volume {name} is attached to {', '.join(attached) or 'no node'}."
        mounts = (mount for host in cluster.hosts.values() for mount in host.kernel.host.mounts)
        mounted = sum(mount.filesystem.volume == name for mount in mounts)
        if count is not None and mounted != count:
            return f"The number of mounts of {name} is {mounted}, not {count}."
        return ""

    return check


def _file(value: Value) -> Condition:
    value.only("file", "in", "is")
    path, name, wanted = value["file"].text(), value["in"].text(), value["is"].text()

    def check(shell: Shell, began: int) -> str:
        life = shell.run.pods.find(name)
        if not (life and life.pod.node):
            return f"Pod {name} does not run."
        pod = life.pod
        try:
            with shell.logged_in(Login(pod.node, pod.uid, pod.spec.containers[0].name)):
                found = Files(shell).read(path).strip()
        except (Refusal, SyscallError, WouldBlock) as error:
            return f"Pod {name} cannot read {path}: {error}."
        return "" if found == wanted else f'Pod {name} reads "{found}" in {path}, not "{wanted}".'

    return check


def _finder(value: Value) -> Callable[[Shell], ApiObject | None]:
    spelt, _, name = value.text().partition("/")
    kind = SPELLINGS.get(spelt.lower())
    if not (kind and kind.model and name):
        value.fail("expected KIND/NAME, such as pvc/data")
    return lambda shell: next(iter(find(shell, [(kind, name)], None, quiet=True)), None)


def _object(value: Value) -> Condition:
    named = value.only("object", "path", "is")["object"]
    look_up, path, wanted = _finder(named), value["path"].text(), value["is"].text()

    def check(shell: Shell, began: int) -> str:
        if not (item := look_up(shell)):
            return f"There is no {named.text()}."
        found = " ".join(map(as_text, values_at(path, as_data(shell, [item], single=True))))
        if found != wanted:
            return f"{path} of {named.text()} is {found or 'not set'}, not {wanted}."
        return ""

    return check


def _rolled_out(value: Value) -> Condition:
    named = value.only("rolledOut")["rolledOut"]
    look_up = _finder(named)

    def check(shell: Shell, began: int) -> str:
        if not (item := look_up(shell)):
            return f"There is no {named.text()}."
        if not progress_of(shell, item.uid).is_done:
            return f"The rollout of {named.text()} has not finished."
        return ""

    return check


def _verdict(value: Value) -> Condition:
    wanted = value.only("verdict")["verdict"].one_of(VERDICTS, "verdict")

    def check(shell: Shell, began: int) -> str:
        future = shell.session.future()
        if future.verdict == wanted:
            return ""
        why = f": {future.findings[0].sentences()[0]}" if future.findings else ""
        return f"Left alone, this ends {future.verdict}, not {wanted}{why}."

    return check


def _within(value: Value) -> Condition:
    limit = value.only("within")["within"].duration()

    def check(shell: Shell, began: int) -> str:
        if (spent := shell.run.now - began) > limit:
            return f"{clock_time(spent)} have passed, and the limit is {clock_time(limit)}."
        return ""

    return check


_READERS = {
    "pod": _pod,
    "volume": _volume,
    "file": _file,
    "object": _object,
    "rolledOut": _rolled_out,
    "verdict": _verdict,
    "within": _within,
}
