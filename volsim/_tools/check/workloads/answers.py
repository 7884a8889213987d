"""Workloads for a fix that treats a gRPC code apart: each CSI call is answered with that code."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from attrs import evolve

from volsim._tools.check.workloads.parts import STAGES, Scene, Workload
from volsim_models.csi.requests import Code

MOST_CODES = 3  # each takes some twenty workloads


def codes_named_in(source: str) -> Sequence[Code]:
    """Returns the first few codes of errors that the text has, as Aborted or as ABORTED."""
    by_word = {word: code for code in Code for word in (code.value, code.name)}
    named = dict.fromkeys(by_word[word] for word in re.findall(r"\w+", source) if word in by_word)
    return [code for code in named if code is not Code.OK][:MOST_CODES]


def answered_with(code: Code) -> Iterator[Workload]:
    """Each call gets the code. One that makes something also gets it after it has timed out."""
    failing = Scene(trouble="fails", code=code.value, length=1)
    for kind, stage in (*product(("disk",), STAGES), *product(("raw-disk",), STAGES[1:])):
        comes = evolve(failing, action="create", stage=stage)
        yield Workload((kind,), scenes=(comes,))
        yield Workload((kind,), scenes=(evolve(comes, also="times-out"), Scene()))
        yield Workload((kind,), scenes=(evolve(failing, action="delete", stage=stage),))
    for action, at_undoing in product(("resize", "reclaim"), (False, True)):
        scene = evolve(failing, action=action, at_undoing=at_undoing, rest=2)
        yield Workload(scenes=(scene,), is_provisioned=True, keeps_running=True)
