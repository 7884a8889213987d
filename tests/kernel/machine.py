"""Random operations on the model and on the real kernel, compared after each."""

from collections import Counter
from itertools import count

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.kernel.sides import Both
from volsim_models.linux.errno import SyscallError
from volsim_models.linux.inodes import DIRECTORY

MOST_MOUNTS = 120  # binds within a peer group double the table, so growth stops here
MOST_PATHS = 60
NAMES = st.sampled_from("abf")
PICK = st.integers(0, 999)
PROPAGATIONS = st.sampled_from(["shared", "slave", "private"])


def has_room(machine):
    return sum(map(len, machine.both.model.tables().values())) < MOST_MOUNTS


class KernelMachine(RuleBasedStateMachine):
    """Paths are picked from what exists, so that most operations do something."""

    def __init__(self, real, outcomes):
        super().__init__()
        self.both, self.outcomes = Both(real), outcomes
        self.holders = {}
        self.numbers = count()

    def do(self, operation, *arguments):
        outcome = self.both.do(operation, *arguments)
        self.outcomes[operation, outcome if isinstance(outcome, str) else "ok"] += 1
        return outcome

    def namespace(self, pick):
        names = list(self.both.model.processes)
        return names[pick % len(names)]

    def path(self, namespace, pick):
        process, paths = self.both.model.processes[namespace], [""]
        for path in paths:
            try:
                if len(paths) < MOST_PATHS and process.stat(path or "/", False).kind is DIRECTORY:
                    paths += [f"{path}/{name}" for name in process.listdir(path or "/")]
            except SyscallError:
                paths += [f"{path}/a"] * (path.count("/") < 3)  # inside a dead filesystem
        paths.append("/missing")
        return paths[1 + pick % (len(paths) - 1)]

    def mount_point(self, namespace, pick):
        """Usually a mount point; never the root, which is the harness's footing."""
        points = [p for p in self.both.model.processes[namespace].namespace.points if p != "/"]
        return points[pick % len(points)] if points and pick % 7 else self.path(namespace, pick)

    @initialize(shared=st.booleans())
    def furnish(self, shared):
        for path in ("/a", "/b", "/a/a", "/a/b", "/o/a"):
            self.both.do("mkdir", "host", path)
        for path in ("/f", "/a/f", "/o/f"):
            self.both.do("create", "host", path)
        if shared:
            self.both.do("propagate", "host", "/", "shared", True)

    @rule(where=PICK, pick=PICK, name=NAMES)
    def make(self, where, pick, name):
        namespace = self.namespace(where)
        operation = "create" if name == "f" else "mkdir"
        self.do(operation, namespace, f"{self.path(namespace, pick)}/{name}")

    @rule(where=PICK, pick=PICK, to=st.sampled_from(["a", "l", "f", "../b", "/a/a", "/a/../f"]))
    def symlink(self, where, pick, to):
        namespace = self.namespace(where)
        self.do("symlink", namespace, to, f"{self.path(namespace, pick)}/l")

    @rule(where=PICK, pick=PICK, operation=st.sampled_from(["rmdir", "unlink", "stat", "listdir"]))
    def look_or_remove(self, where, pick, operation):
        namespace = self.namespace(where)
        self.do(operation, namespace, self.path(namespace, pick))

    @rule(where=PICK, other=PICK, pick=PICK, operation=st.sampled_from(["rmdir", "unlink"]))
    def remove_mount_point(self, where, other, pick, operation):
        self.do(operation, self.namespace(where), self.mount_point(self.namespace(other), pick))

    @precondition(has_room)
    @rule(where=PICK, pick=PICK, kind=st.sampled_from(["tmpfs", "tmpfs", "tmpfs", "dead_fuse"]))
    def mount(self, where, pick, kind):
        namespace = self.namespace(where)
        self.do(kind, namespace, f"fs{next(self.numbers)}", self.path(namespace, pick))

    @precondition(has_room)
    @rule(where=PICK, source=PICK, onto=PICK, recursive=st.booleans())
    def bind(self, where, source, onto, recursive):
        namespace = self.namespace(where)
        paths = self.path(namespace, source), self.path(namespace, onto)
        self.do("bind", namespace, *paths, recursive)

    @precondition(has_room)
    @rule(where=PICK, source=PICK, onto=PICK, recursive=st.booleans())
    def bind_between_mounts(self, where, source, onto, recursive):
        namespace = self.namespace(where)
        paths = self.mount_point(namespace, source), self.mount_point(namespace, onto)
        self.do("bind", namespace, *paths, recursive)

    @rule(where=PICK, pick=PICK, propagation=PROPAGATIONS, recursive=st.booleans())
    def propagate(self, where, pick, propagation, recursive):
        namespace = self.namespace(where)
        self.do("propagate", namespace, self.mount_point(namespace, pick), propagation, recursive)

    @rule(where=PICK, pick=PICK, read_only=st.booleans())
    def remount(self, where, pick, read_only):
        namespace = self.namespace(where)
        self.do("remount", namespace, self.mount_point(namespace, pick), read_only)

    @rule(where=PICK, pick=PICK, how=st.sampled_from(["plain", "plain", "lazy", "force"]))
    def umount(self, where, pick, how):
        namespace = self.namespace(where)
        self.do("umount", namespace, self.mount_point(namespace, pick), how)

    @rule(where=PICK, pick=PICK, operation=st.sampled_from(["open", "open", "chdir"]))
    def hold(self, where, pick, operation):
        namespace, name = self.namespace(where), f"holder{next(self.numbers)}"
        choose = self.path if pick % 3 == 0 else self.mount_point
        if self.do(operation, namespace, name, choose(namespace, pick)) is None:
            self.holders[name] = namespace

    @precondition(lambda self: self.holders)
    @rule(pick=PICK)
    def close(self, pick):
        name = list(self.holders)[pick % len(self.holders)]
        self.do("close", self.holders.pop(name), name)

    @precondition(lambda self: has_room(self) and len(self.both.model.processes) < 4)
    @rule(where=PICK, propagation=st.none() | PROPAGATIONS)
    def unshare(self, where, propagation):
        self.do("unshare", self.namespace(where), f"ns{next(self.numbers)}", propagation)

    @precondition(lambda self: len(self.both.model.processes) > 1)
    @rule(pick=PICK)
    def exit(self, pick):
        others = list(self.both.model.processes)[1:]
        namespace = others[pick % len(others)]
        for name in [name for name, place in self.holders.items() if place == namespace]:
            self.do("close", self.holders.pop(name), name)
        self.do("exit", namespace)


def compare(real, examples, random_seed):
    """Returns how often each operation had each outcome."""
    outcomes = Counter()
    limits = settings(
        max_examples=examples,
        stateful_step_count=60,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    machine = seed(random_seed)(lambda: KernelMachine(real, outcomes))
    run_state_machine_as_test(machine, settings=limits)
    return outcomes
