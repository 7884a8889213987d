"""Counterexample files: a scenario and a plan, which together make one run."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from volsim._engine.choices import Label, Plan
from volsim._errors import InputError
from volsim._json import FORMAT
from volsim._scenario.fix_files import read_patch, shipped_fixes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.sources import read_file
from volsim._scenario.saved import build_saved
from volsim._scenario.scenario import VERDICTS, Expectation, Overrides, Scenario
from volsim._sim.result import Result
from volsim_models.core.protocol import HOUR

KIND = "Counterexample"


class Counterexample(NamedTuple):
    scenario: Scenario
    plan: Plan
    expected: Expectation
    missing: list[str]  # the Python fixes and drivers that it was saved with, and now lacks


def counterexample_json(result: Result) -> dict[str, Any]:
    scenario = result.scenario
    return {
        "format": FORMAT,
        "kind": KIND,
        "scenario": scenario.name,
        "kubernetes": scenario.release.name,
        "fix": list(scenario.fixes),
        "revert": list(scenario.reverts),
        "python": [patch.name for patch in scenario.patches],
        "verdict": result.verdict,
        "signatures": result.signatures,
        "plan": [label._asdict() | {"choice": value} for label, value in result.plan.items()],
        "documents": scenario.documents,
    }


def is_counterexample(source: str) -> bool:
    documents = read_file(Path(source)) if os.path.isfile(source) else []
    return any(isinstance(d.content, dict) and d["kind"].content == KIND for d in documents)


def load_counterexample(path: str, overrides: Overrides) -> Counterexample:
    return read_counterexample(read_file(Path(path)), path, overrides)


def read_counterexample(documents: list[Value], path: str, overrides: Overrides) -> Counterexample:
    """With overrides, the plan is run on another model, and the saved verdict is not expected.

    The file only names its Python files. Of those, it can bring back volsim's own fixes alone.
    """
    saved = documents[0] if len(documents) == 1 else None
    if not saved or not isinstance(saved.content, dict) or saved["kind"].content != KIND:
        raise InputError(f"{path}: not a counterexample; `volsim explore --save FILE` writes one")
    if saved["format"].number() != FORMAT:
        saved["format"].fail(f"this volsim reads format {FORMAT}; a newer one wrote the file")
    names, given = saved["python"].texts(), {patch.name for patch in overrides.patches}
    lacking, shipped = [name for name in names if name not in given], shipped_fixes()
    own = [read_patch(str(shipped[name])) for name in lacking if name in shipped]
    merged = evolve(
        overrides,
        kubernetes=overrides.kubernetes or saved["kubernetes"].required(),
        fixes=(*saved["fix"].items(), *overrides.fixes),
        reverts=(*saved["revert"].items(), *overrides.reverts),
        patches=(*own, *overrides.patches),
    )
    documents, name = saved["documents"].required().items(), saved["scenario"].text()
    plan: Plan = dict(map(_read_choice, saved["plan"].required().items()))
    scenario, plan = build_saved(documents, plan, name, path, merged)
    verdict = saved["verdict"].one_of(VERDICTS, "verdict")
    others = tuple(patch for patch in overrides.patches if patch.name not in names)
    return Counterexample(
        scenario,
        plan,
        Expectation("ok" if evolve(overrides, patches=others).sets_expect_aside else verdict),
        [name for name in lacking if name not in shipped],
    )


def _read_choice(item: Value) -> tuple[Label, int | str]:
    item.only(*Label._fields, "choice")
    place = (item[field].text() for field in ("actor", "subject", "site"))
    label = Label._make((*place, item["occurrence"].number(least=1)))
    choice = item["choice"]
    return label, choice.number(most=HOUR) if choice.tag == "int" else choice.text()
