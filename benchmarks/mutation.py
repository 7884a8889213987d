"""Generates mutants of the newest model: one for each guard and each state update.

A guard is an `if`, which gives two mutants: it is negated, and dropped. Each part of a condition
with `and` or `or` is dropped too. A state update is an assignment to an attribute or an item, a
`del`, or a call whose result is not used; it is dropped. Statements that only explain, log, pause
or choose between releases are left alone.

A hash of their names splits the mutants into a half to tune on and one that is held out.
"""

import ast
import copy
import inspect
import re
from functools import cache, partial, wraps
from hashlib import sha256
from importlib import import_module

from attrs import frozen

from volsim._fixes.calls import CALLS, Override
from volsim._fixes.patch import Patch, execute
from volsim_models.core.releases import MINORS

SEED_OF_HALVES = 31
MODULES = (
    "kubelet.kubelet",
    "kubelet.node_status",
    "kubelet.pod_directories",
    "kubelet.podworkers.base",
    "kubelet.podworkers.phased",
    "kubelet.volumemanager.base",
    "kubelet.volumemanager.block_operations",
    "kubelet.volumemanager.cache",
    "kubelet.volumemanager.found_volumes",
    "kubelet.volumemanager.manager",
    "kubelet.volumemanager.node_expander",
    "kubelet.volumemanager.plugins",
    "kubelet.volumemanager.populator",
    "kubelet.volumemanager.reconciler",
    "kubelet.volumemanager.operation_generator",
    "kubelet.volumemanager.reconstruction",
    "controllers.attachdetach.cache",
    "controllers.attachdetach.controller",
    "csi.sidecars.attacher",
    "kubelet.container_mounts",
    "kubelet.pleg",
    "kubelet.plugin_manager",
    "kubelet.runtime_manager",
    "kubelet.status_manager",
    "volume.csi_attacher",
    "volume.csi_block",
    "volume.csi_plugin",
    "volume.mount_utils",
    "volume.pending_operations",
    "volume.subpath",
)
_EXPLAINS = re.compile(
    r"notes\b|tracking\b|waits\b|\blog\b|\.record\(|Topic\.|\bwhy|_why|note_|Pause\("
    r"|recording|polling|_log\b|\.within\(|last_errors"
)
_SKIPPED_METHODS = re.compile(r"^(__init__|_?why|_?report_multi|_?note_|digest|_describe|_flood)")


@frozen
class Mutant(Patch):
    """A fix whose source is one changed method, which replaces the model's in its runs."""

    module: str = ""
    owner: str = ""
    method: str = ""
    change: str = ""
    half: str = ""

    @property
    def namespace(self):
        return {"KUBERNETES": f"1.{MINORS[-1]}"}

    @property
    def classes(self):
        _install(self)
        return ()

    @property
    def overrides(self):
        return [f"{self.owner}.{self.method}"]

    @property
    def lines(self):
        return _install(self)


def sample(half, count):
    """Gives so many of one half's mutants, in the order of a hash of their names."""
    candidates = (mutant for mutant in mutants() if mutant.half == half)
    return sorted(candidates, key=lambda each: sha256(each.name.encode()).digest()[::-1])[:count]


def _half_of(name):
    return "held-out" if sha256(f"{SEED_OF_HALVES}{name}".encode()).digest()[0] % 2 else "tuning"


@cache
def _install(mutant):
    module = import_module(f"volsim_models.{mutant.module}")
    owner, namespace = getattr(module, mutant.owner), dict(vars(module))
    lines = execute(mutant, namespace)
    given, changed = vars(owner)[mutant.method], namespace[mutant.method]
    original = given.fget if isinstance(given, property) else given

    @wraps(original)
    def dispatch(*arguments, **named):
        calls = CALLS.get(None)
        is_on = calls and mutant.name in calls.lines
        if is_on and calls.admit(Override(mutant.name, mutant.method)):
            return changed(*arguments, **named)
        return original(*arguments, **named)

    setattr(owner, mutant.method, property(dispatch) if isinstance(given, property) else dispatch)
    return lines


def mutants():
    for module in MODULES:
        tree = ast.parse(inspect.getsource(import_module(f"volsim_models.{module}")))
        for owner in (each for each in tree.body if isinstance(each, ast.ClassDef)):
            for method in (each for each in owner.body if isinstance(each, ast.FunctionDef)):
                if not _SKIPPED_METHODS.match(method.name):
                    yield from _mutants_of(module, owner.name, method)


def _mutants_of(module, owner, method):
    for suffix, place, mutate in _mutations(method):
        name, changed = f"{owner}.{method.name}#{suffix}", copy.deepcopy(method)
        change = mutate(list(ast.walk(changed))[place])
        changed.decorator_list = []
        source = ast.unparse(changed).replace("super()", f"super({owner}, self)")
        yield Mutant(name, name, source, True, module, owner, method.name, change, _half_of(name))


def _mutations(method):
    """Yields the end of each mutant's name, the place of its node, and how to change that."""
    nodes = list(ast.walk(method))
    for number, node in enumerate(filter(_is_site, nodes), 1):
        yield number, nodes.index(node), _drop
        if isinstance(node, ast.If):
            yield f"{number}-negated", nodes.index(node), _negate
    for number, (condition, index) in enumerate(_parts_of_conditions(method), 1):
        yield f"part-{number}", nodes.index(condition), partial(_drop_part, index)


def _parts_of_conditions(method):
    """Yields each `and` and `or` in a guard or a predicate's answer, with each part's index."""
    is_predicate = method.returns and ast.unparse(method.returns) == "bool"
    for node in ast.walk(method):
        if isinstance(node, ast.If) and _acts(node):
            condition = node.test
        elif isinstance(node, ast.Return) and is_predicate:
            condition = node.value
        else:
            continue
        for each in (each for each in ast.walk(condition) if isinstance(each, ast.BoolOp)):
            for index, part in enumerate(each.values):
                if _decides(part) and ":=" not in ast.unparse(part):
                    yield each, index


def _acts(guard):
    return any(not _EXPLAINS.search(ast.unparse(each)) for each in guard.body + guard.orelse)


def _decides(condition):
    text = ast.unparse(condition)
    return "Change." not in text and not _EXPLAINS.search(text)


def _is_site(node):
    if isinstance(node, ast.If):
        return _acts(node) and _decides(node.test)
    if isinstance(node, ast.Assign | ast.AugAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        is_update = all(isinstance(each, ast.Attribute | ast.Subscript) for each in targets)
    elif isinstance(node, ast.Expr):
        call = node.value.value if isinstance(node.value, ast.YieldFrom) else node.value
        is_update = isinstance(call, ast.Call)
    else:
        is_update = isinstance(node, ast.Delete)
    return is_update and not _EXPLAINS.search(ast.unparse(node))


# Each of these changes its node in place, and says how.


def _negate(guard):
    text = ast.unparse(guard.test)
    guard.test = ast.UnaryOp(ast.Not(), guard.test)
    return f"negate if {text}"


def _drop_part(index, condition):
    change = f"drop {ast.unparse(condition.values[index])} from {ast.unparse(condition)}"
    condition.values[index] = ast.Constant(isinstance(condition.op, ast.And))
    return change


def _drop(node):
    if not isinstance(node, ast.If):
        text, original = ast.unparse(node), copy.copy(node)
        node.__class__ = ast.If  # a `yield` that never runs still makes a generator
        node.test, node.body, node.orelse = ast.Constant(False), [original], []
        return f"drop {text}"
    text = ast.unparse(node.test)
    leaves = isinstance(node.body[-1], ast.Return | ast.Raise | ast.Continue | ast.Break)
    node.test = ast.BoolOp(ast.And() if leaves else ast.Or(), [node.test, ast.Constant(not leaves)])
    return f"drop if {text}"
