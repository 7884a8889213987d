"""Generates mutants of the newest model: one for each guard and each state update.

A guard is an `if`, which gives two mutants: it is negated, and dropped. A state update is an
assignment to an attribute or an item, a `del`, or a call whose result is not used; it is dropped.
Statements that only explain, log, pause or choose between releases are left alone.

`check` was tuned on one mutant of each statement in `FIRST_MODULES`. A hash of their names splits
all the others into a half to tune on and one that is held out.
"""

import ast
import copy
import inspect
import re
from functools import cache, wraps
from hashlib import sha256
from importlib import import_module

from attrs import frozen

from volsim._fixes.calls import CALLS, Override
from volsim._fixes.patch import Patch, execute
from volsim_models.core.releases import MINORS

FIRST_MODULES = (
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
)
MODULES = (
    *FIRST_MODULES,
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


def _coin(name, which):
    return sha256(name.encode()).digest()[which] % 2 == 1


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
    sites = [(place, node) for place, node in enumerate(ast.walk(method)) if _is_site(node)]
    for number, (place, node) in enumerate(sites, 1):
        statement = f"{owner}.{method.name}#{number}"
        is_guard = isinstance(node, ast.If)
        for negates in (False, True) if is_guard else (False,):
            name, changed = statement + "-negated" * negates, copy.deepcopy(method)
            change = _mutate(list(ast.walk(changed))[place], negates)
            changed.decorator_list = []
            source = ast.unparse(changed).replace("super()", f"super({owner}, self)")
            is_first = module in FIRST_MODULES and (not is_guard or negates == _coin(statement, 3))
            half = "tuning" if is_first or _coin(name, 4) else "held-out"
            yield Mutant(name, name, source, True, module, owner, method.name, change, half)


def _is_site(node):
    if isinstance(node, ast.If):
        acts = any(not _EXPLAINS.search(ast.unparse(each)) for each in node.body + node.orelse)
        test = ast.unparse(node.test)
        return acts and "Change." not in test and not _EXPLAINS.search(test)
    if isinstance(node, ast.Assign | ast.AugAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        is_update = all(isinstance(each, ast.Attribute | ast.Subscript) for each in targets)
    elif isinstance(node, ast.Expr):
        call = node.value.value if isinstance(node.value, ast.YieldFrom) else node.value
        is_update = isinstance(call, ast.Call)
    else:
        is_update = isinstance(node, ast.Delete)
    return is_update and not _EXPLAINS.search(ast.unparse(node))


def _mutate(node, negates):
    """Changes the statement in place, and says how."""
    if not isinstance(node, ast.If):
        text, original = ast.unparse(node), copy.copy(node)
        node.__class__ = ast.If  # a `yield` that never runs still makes a generator
        node.test, node.body, node.orelse = ast.Constant(False), [original], []
        return f"drop {text}"
    text = ast.unparse(node.test)
    if negates:
        node.test = ast.UnaryOp(ast.Not(), node.test)
        return f"negate if {text}"
    leaves = isinstance(node.body[-1], ast.Return | ast.Raise | ast.Continue | ast.Break)
    node.test = ast.BoolOp(ast.And() if leaves else ast.Or(), [node.test, ast.Constant(not leaves)])
    return f"drop if {text}"
