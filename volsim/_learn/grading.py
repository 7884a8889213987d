"""Judges an answer by running the model. The goal always comes from the lesson's own files."""

import os
from pathlib import Path
from typing import NamedTuple

from volsim._errors import InputError
from volsim._learn.edits import allowance, broken_rules, is_untouched
from volsim._learn.exercise import Exercise, starting_fix
from volsim._scenario.fix_files import read_patch
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.sources import read_sources
from volsim._scenario.scenario import Overrides, Scenario, build
from volsim._sim.context import FalseAssertionError
from volsim._sim.result import Result
from volsim._sim.runs import recorded, run
from volsim._views.story import story
from volsim._views.timeline import clock_time

MOST_SEEDS = 10


class Grade(NamedTuple):
    right: bool
    summary: str
    details: list[str]


def grade(exercise: Exercise, answer: Path) -> Grade:
    if os.path.isdir(answer):
        raise InputError(f"{answer}: this is a folder; give {answer / exercise.answer_file}")
    if not os.path.exists(answer):
        raise InputError(f"{answer}: no such file; --start writes the one to edit")
    if (answer.suffix == ".py") != bool(exercise.fix):
        what = "a fix" if exercise.fix else "a scenario"
        raise InputError(f"{answer}: this exercise's answer is {what}, {exercise.answer_file}")
    return (_grade_fix if exercise.fix else _grade_scenario)(exercise, answer)


def _grade_scenario(exercise: Exercise, answer: Path) -> Grade:
    documents = read_sources([os.path.join(".", answer) if str(answer) == "-" else str(answer)])
    if is_untouched(exercise, documents):
        return Grade(False, f"{answer} is as it started.", [allowance(exercise)])
    if broken := broken_rules(exercise, documents, str(answer)):
        return Grade(False, f"That changes the question. {allowance(exercise)}", broken)
    result = run(build(documents, answer.stem, str(answer), Overrides()))
    expected = exercise.load().expect_run
    failed = [
        f"`{each.step}`: {'false: ' * isinstance(each.error, FalseAssertionError)}{each.error}"
        for each in result.steps
        if each.error
    ]
    named = [expected.signature] if expected.signature in result.signatures else result.signatures
    outcome, why = " ".join([result.verdict, *named[:1]]), _chain(result, *named[:1])
    if not result.meets(expected):
        goal = " ".join(filter(None, expected))
        return Grade(False, f"The run ends {outcome}, and the goal is {goal}.", failed + why)
    if failed:
        summary = f"The run ends {outcome}, but not every step goes as written."
        return Grade(False, summary, failed + why)
    return Grade(True, f"Every step goes as written, and the run ends {outcome}.", why)


def _grade_fix(exercise: Exercise, answer: Path) -> Grade:
    from volsim._search.explore import Budget
    from volsim._tools.check.check import check
    from volsim._tools.check.comparison import Fix
    from volsim._views.terminal.check_report import check_json
    from volsim._views.terminal.progress import progress

    patch, scenario = read_patch(str(answer)), exercise.load()
    if patch.source == starting_fix(exercise):
        return Grade(False, f"{answer} is as it started, and changes nothing yet.", [])
    fix = Fix(patch)
    typical, usual = run(fix.applied_to(scenario)), run(scenario, recording=False).signatures
    for signature in (each for each in typical.signatures if each not in usual):
        summary = f"With the fix, even the typical run shows {signature}."
        return Grade(False, summary, _chain(typical, signature))
    release = Overrides(Value(scenario.release.name, str(exercise.scenario), 0))
    with progress() as report:
        budget = Budget(exercise.runs, seed=_telling_seed(exercise, scenario), report=report)
        done = check(fix, [str(exercise.scenario)], release, budget)
    if done.interrupted:
        raise KeyboardInterrupt
    summary = f"The check says {done.outcome}: {check_json(done)['why']}."
    if done.outcome == "fixes" or not done.telling:
        return Grade(done.outcome == "fixes", summary, [])
    shown, signature = recorded(done.telling.shown), done.telling.signature
    lines = [f"at {clock_time(time)}, {text}" for time, text in story(shown, signature)]
    return Grade(False, summary, lines + _chain(shown, signature)[1:])


def _telling_seed(exercise: Exercise, scenario: Scenario) -> int:
    """A short search that missed the bug would fail a right answer."""
    from volsim._search.explore import Budget, explore

    for seed in range(MOST_SEEDS):
        search = explore(scenario, Budget(exercise.runs, seed=seed), shrinking_runs=0)
        if search.interrupted:
            raise KeyboardInterrupt
        if search.found and scenario.known_signature in ("", *search.found):
            return seed
    wanted = scenario.known_signature or "anything to fix"
    raise InputError(f"{exercise.scenario}: searches of {exercise.runs} runs do not find {wanted}")


def _chain(result: Result, signature: str = "") -> list[str]:
    if not signature:
        return []
    symptom, *causes = result.finding(signature).sentences()
    return [symptom, *(f"← {cause}" for cause in causes)]
