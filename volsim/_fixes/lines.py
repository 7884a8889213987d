"""Makes a fix report each of its statements as it runs.

A check steers by these reports and lists the lines that no run reached. They also end a loop that
never waits, and give an error in the model the line of the fix that came before it.
"""

import ast
from typing import NamedTuple

# The functions that the instrumented code calls, each with a line number.
ON_LINE, ON_LOOP = "__volsim_line__", "__volsim_loop__"


class Instrumented(NamedTuple):
    tree: ast.Module
    lines: frozenset[int]  # on which a statement inside a function begins


def instrument(tree: ast.Module) -> Instrumented:
    """Changes the tree in place. An `if` whose body is skipped reports its line, negated."""
    functions = [each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)]
    inside = dict.fromkeys(node for each in functions for node in ast.walk(each))
    loops = [each for each in ast.walk(tree) if isinstance(each, ast.While | ast.For)]
    lines: set[int] = set()
    for node in inside:
        for name in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, name, None), list):
                lines.update(each.lineno for each in block if not _is_constant(each))
                setattr(node, name, _reporting(block))
        if isinstance(node, ast.If) and not node.orelse:
            node.orelse = [_call(ON_LINE, -node.lineno, node)]
    for loop in loops:
        loop.body.insert(0, _call(ON_LOOP, loop.lineno, loop))
    return Instrumented(ast.fix_missing_locations(tree), frozenset(lines))


def _is_constant(statement: ast.stmt) -> bool:
    """Says whether it is a docstring or `...`, which do nothing."""
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _reporting(block: list[ast.stmt]) -> list[ast.stmt]:
    statements = []
    for each in block:
        if not _is_constant(each):
            statements.append(_call(ON_LINE, each.lineno, each))
        statements.append(each)
    return statements


def _call(function: str, line: int, place: ast.stmt) -> ast.stmt:
    call = ast.Call(ast.Name(function, ast.Load()), [ast.Constant(line)], [])
    return ast.copy_location(ast.Expr(call), place)
