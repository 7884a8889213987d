"""The start of a fix, for `volsim new fix`."""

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
    """By its Python name or its Go name, with or without its class."""
    methods = overridable_methods()
    owner, _, name = word.rpartition(".")
    if isinstance(named := getattr(model, owner, None), type):
        methods = list(overridable_in(named).values())
    elif owner:
        methods = []
    found = [each for each in methods if name in (each.name, each.go_name)]
    found = found or [each for each in methods if name.lower() == each.go_name.lower()]
    if len(found) > 1:
        raise InputError(f"{word}: say which of {', '.join(map(str, found))}")
    if not found:
        known = [
            text for each in overridable_methods() for text in (each.name, each.go_name, str(each))
        ]
        hint = did_you_mean(word, known) or "; `volsim new fix` lists those that can"
        raise InputError(f"{word}: no method of that name can be overridden{hint}")
    return found[0]


def definition_of(method: Method) -> ast.FunctionDef:
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(method.function))).body
    assert isinstance(node, ast.FunctionDef)
    return node


def usage(method: Method) -> str:
    """How to call it."""
    parameters = list(inspect.signature(method.function).parameters.values())[1:]
    listed = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
    return (
        f"{'yield from ' * inspect.isgeneratorfunction(method.function)}{{}}{method.name}({listed})"
    )


def new_fix(method: Method, release: str, scenarios: Sequence[str]) -> str:
    """It changes nothing yet."""
    node, owner = definition_of(method), method.owner
    assert node.returns
    returns = ast.unparse(node.returns)
    arguments = re.sub(r"(?<=\S)=", " = ", ast.unparse(node.args))
    head = f"def {method.name}({arguments}) -> {returns}:"
    call = f"super().{method.name}({', '.join(each.arg for each in node.args.args[1:])})"
    if inspect.isgeneratorfunction(method.function):
        call = f"yield from {call}" if returns == "Steps[None]" else f"(yield from {call})"
    names = {owner.__name__, *(word for word in re.findall(r"\w+", head) if word in model.__all__)}
    offered = [
        usage(each).format("self.") for each in (overridable_in(owner) | helpers_in(owner)).values()
    ]
    offered += [f"self.{part}" for part in re.findall(r"`(\w+)`", owner.__doc__ or "")]
    source = textwrap.dedent(inspect.getsource(method.function)).splitlines()
    return filled(
        "fix.py",
        imports=", ".join(sorted(names)),
        release=release,
        scenarios=", ".join(map(json.dumps, scenarios)),
        owner=owner.__name__,
        definition=head,
        go_name=method.go_name,
        call=call if returns in ("None", "Steps[None]") else f"return {call}",
        offered="\n".join(f"#   {line}" for line in offered),
        body="\n".join(f"#   {line}".rstrip() for line in source if not line.startswith("@")),
    )
