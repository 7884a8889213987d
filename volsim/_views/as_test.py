"""Writes a counterexample as a pytest file."""

import os
import re
from pathlib import Path
from pprint import pformat

from volsim._errors import InputError
from volsim._fixes.patch import Patch
from volsim._scenario.fix_files import shipped_fixes
from volsim._scenario.scenario import Property
from volsim._search.counterexample import counterexample_json
from volsim._sim.result import Result
from volsim._sim.runs import recorded
from volsim._templates import filled
from volsim._text import printable
from volsim._views.story import story
from volsim._views.timeline import clock_time


def as_test(result: Result, signature: str, folder: Path) -> str:
    """Returns the source of a test that will be saved in `folder`.

    A user's text goes into it only as literals and comments.
    """
    scenario = result.scenario
    lines = enumerate(story(recorded(result), signature), 1)
    comments = [
        f"# {n}. At {clock_time(time)}, {' '.join(printable(text).split())}"
        for n, (time, text) in lines
    ]
    paths = {patch: _path(patch, folder) for patch in scenario.patches}
    return filled(
        "test.py",
        imports="".join(map(_import, scenario.properties)),
        story="\n".join(comments),
        signature=repr(signature),
        name=re.sub(r"[^a-zA-Z0-9]+", "_", signature),
        fixes=", ".join(path for patch, path in paths.items() if patch.is_fix),
        drivers=", ".join(path for patch, path in paths.items() if not patch.is_fix),
        properties=", ".join(each.holds.__name__ for each in scenario.properties),
        faults=repr(list(scenario.fault_kinds)),
        counterexample=pformat(counterexample_json(result), width=100, sort_dicts=False),
    )


def _path(patch: Patch, folder: Path) -> str:
    if shipped_fixes().get(patch.name) == Path(patch.file):
        return repr(patch.name)
    return f"Path(__file__).parent / {os.path.relpath(patch.file, folder)!r}"


def _import(own: Property) -> str:
    module, name = own.holds.__module__, own.holds.__qualname__
    if module == "__main__" or not name.isidentifier():
        raise InputError(f"{own.name}: a test must import this property; define it in a module")
    return f"from {module} import {name}\n"
