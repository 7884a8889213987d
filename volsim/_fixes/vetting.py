"""Refuses a fix that would not do what its author thinks, before anything is run."""

import ast
import inspect
from typing import Any, NoReturn

from volsim._errors import InputError
from volsim._fixes.surface import Method, overridable_in, patchable_classes
from volsim._text import did_you_mean
from volsim.model import ActualState, Client, CsiPlugin, DesiredState, Mounter
from volsim_models.core.extension import model_of

_PARTS = {
    "self.mounter": Mounter,
    "self.actual": ActualState,
    "self.desired": DesiredState,
    "self.client": Client,
    "self.csi": CsiPlugin,
}


def vet(file: str, source: str, namespace: dict[str, Any]) -> dict[type, list[Method]]:
    """The file's subclasses of the model, each with what it overrides."""
    tree = ast.parse(source)
    own = {
        subclass: node
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef) and isinstance(subclass := namespace.get(node.name), type)
    }
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    found = {
        subclass: _Class(file, subclass, node).overrides(used)
        for subclass, node in own.items()
        if model_of(subclass) is not object and not issubclass(subclass, Exception)
    }
    if not any(found.values()):
        raise InputError(
            f"{file}: this overrides nothing. Subclass a class of volsim.model, and override a "
            "method of it; `volsim new fix` lists those"
        )
    return {subclass: methods for subclass, methods in found.items() if methods}


class _Class:
    def __init__(self, file: str, subclass: type, node: ast.ClassDef) -> None:
        self._file, self._subclass, self._node = file, subclass, node
        self._model = model_of(subclass)
        self._allowed = overridable_in(self._model)

    def overrides(self, used: set[str]) -> list[Method]:
        if self._model not in patchable_classes():
            names = [each.__name__ for each in patchable_classes()]
            self._fail(
                self._node, f"{self._model.__name__} cannot be subclassed{did_you_mean('', names)}"
            )
        for item in self._node.body:
            if isinstance(item, ast.FunctionDef | ast.AsyncFunctionDef):
                self._check_method(item, used)
                self._check_waits(item)
        for name, value in vars(self._subclass).items():
            if isinstance(value, list | dict | set) and not name.startswith("__"):
                text = f"{name} would be shared by all runs; make it in a functools.cached_property"
                self._fail(self._node, text)
        inherited = [base for base in self._subclass.__mro__ if base not in self._model.__mro__]
        return [m for name, m in self._allowed.items() if any(name in vars(b) for b in inherited)]

    def _check_method(self, item: ast.FunctionDef | ast.AsyncFunctionDef, used: set[str]) -> None:
        name, model = item.name, self._model.__name__
        if name not in self._allowed:
            by_go = {each.go_name: each.name for each in self._allowed.values()}
            hint = did_you_mean(by_go.get(name, name), self._allowed)
            if name == "__init__":
                hint = "; keep state in a functools.cached_property"
            if hasattr(self._model, name):
                self._fail(item, f"{model}.{name} cannot be overridden{hint}")
            if name not in used:
                self._fail(item, f"{model} has no method {name}, and nothing calls this one{hint}")
            return
        original, override = self._allowed[name].function, getattr(self._subclass, name)
        if isinstance(item, ast.AsyncFunctionDef):
            self._fail(item, "the model waits with `yield from`, and not with `async`")
        if inspect.isgeneratorfunction(override) and not inspect.isgeneratorfunction(original):
            self._fail(item, f"{model}.{name} takes no time, so it cannot yield")
        parameters = inspect.signature(original).parameters
        optional = {key: None for key, each in parameters.items() if each.default is not each.empty}
        try:
            inspect.signature(override).bind(*parameters)
            inspect.signature(override).bind(*parameters.keys() - optional, **optional)
            inspect.signature(override).bind(*parameters.keys() - optional)
        except TypeError:
            wanted = (str(each.replace(annotation=each.empty)) for each in parameters.values())
            self._fail(item, f"{name} must take ({', '.join(wanted)})")

    def _check_waits(self, item: ast.AST) -> None:
        """A generator that is called but not run would silently do nothing."""
        for parent in ast.walk(item):
            if isinstance(parent, ast.YieldFrom | ast.Return | ast.Call):
                continue
            for call in ast.iter_child_nodes(parent):
                if isinstance(call, ast.Call) and self._waits(call.func):
                    self._fail(call, f"write `yield from {ast.unparse(call.func)}(...)`: it waits")

    def _waits(self, function: ast.expr) -> bool:
        if not isinstance(function, ast.Attribute):
            return ast.unparse(function) == "patiently"
        owners = {"self": self._subclass, "super()": self._model, **_PARTS}
        owner = owners.get(ast.unparse(function.value))
        return inspect.isgeneratorfunction(getattr(owner, function.attr, None))

    def _fail(self, node: ast.stmt | ast.expr, cause: str) -> NoReturn:
        raise InputError(f"{self._file}:{node.lineno}: {cause}")
