"""Writes the file that `volsim new fix` gives a contributor to start from."""

import ast
import inspect
import json
import re
import textwrap
from collections.abc import Sequence

from volsim import model
from volsim._errors import InputError
from volsim._fixes.surface import Method, helpers_in, overridable_in, overridable_methods
from volsim._templates import filled
from volsim._text import did_you_mean


def find_method(word: str) -> Method:
    """Finds an overridable method by its Python or Go name, with or without its class."""
    class_name, _, name = word.rpartition(".")
    methods = _methods_of(class_name) if class_name else overridable_methods()
    found = [each for each in methods if name in (each.name, each.go_name)]
    if not found:
        found = [each for each in methods if name.lower() == each.go_name.lower()]
    if len(found) > 1:
        raise InputError(f"{word}: say which of {', '.join(map(str, found))}")
    if not found:
        known = [
            text for each in overridable_methods() for text in (each.name, each.go_name, str(each))
        ]
        hint = did_you_mean(word, known) or "; `volsim new fix` lists those that can"
        raise InputError(f"{word}: no method of that name can be overridden{hint}")
    return found[0]


def _methods_of(class_name: str) -> list[Method]:
    """Returns the overridable methods of a class of the model, or none if it has no such class."""
    owner = getattr(model, class_name, None)
    return list(overridable_in(owner).values()) if isinstance(owner, type) else []


def usage(method: Method, receiver: str) -> str:
    """Shows how a method is called. `receiver` goes before its name, as "self." does."""
    _self, *parameters = inspect.signature(method.function).parameters.values()
    listed = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
    call = f"{receiver}{method.name}({listed})"
    return f"yield from {call}" if inspect.isgeneratorfunction(method.function) else call


def new_fix(method: Method, release: str, scenarios: Sequence[str]) -> str:
    """Returns the source of a fix whose override of the method only calls the original."""
    source = textwrap.dedent(inspect.getsource(method.function))
    (definition,) = ast.parse(source).body
    assert isinstance(definition, ast.FunctionDef) and definition.returns
    returns = ast.unparse(definition.returns)
    # ast.unparse leaves no spaces around the = of a default, where PEP 8 wants them.
    parameters = re.sub(r"(?<=\S)=", " = ", ast.unparse(definition.args))
    def_line = f"def {method.name}({parameters}) -> {returns}:"
    model_names = {word for word in re.findall(r"\w+", def_line) if word in model.__all__}
    original = [line for line in source.splitlines() if not line.startswith("@")]
    return filled(
        "fix.py",
        imports=", ".join(sorted({method.owner.__name__, *model_names})),
        release=release,
        scenarios=", ".join(map(json.dumps, scenarios)),
        owner=method.owner.__name__,
        definition=def_line,
        go_name=method.go_name,
        call=_call_of_original(method, definition, returns),
        offered=_as_comment(_usable_in(method.owner)),
        body=_as_comment(original),
    )


def _call_of_original(method: Method, definition: ast.FunctionDef, returns: str) -> str:
    """Returns the statement that passes an override's arguments on, and its result back."""
    _self, *arguments = (each.arg for each in definition.args.args)
    call = f"super().{method.name}({', '.join(arguments)})"
    if inspect.isgeneratorfunction(method.function):
        return f"yield from {call}" if returns == "Steps[None]" else f"return (yield from {call})"
    return call if returns in ("None", "Steps[None]") else f"return {call}"


def _usable_in(owner: type) -> list[str]:
    """Lists what a fix may use: the class's methods, and the attributes in its docstring."""
    methods = overridable_in(owner) | helpers_in(owner)
    calls = [usage(each, "self.") for each in methods.values()]
    attributes = [f"self.{name}" for name in re.findall(r"`(\w+)`", owner.__doc__ or "")]
    return calls + attributes


def _as_comment(lines: list[str]) -> str:
    return "\n".join(f"#   {line}".rstrip() for line in lines)
