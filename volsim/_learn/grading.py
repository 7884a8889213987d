"""Judges an answer by running the model. The goal always comes from the lesson's own files."""

import os
from pathlib import Path
from typing import NamedTuple

from volsim._errors import InputError
from volsim._learn.edits import added_steps, allowance, broken_rules, is_untouched
from volsim._learn.exercise import Exercise, starting_fix
from volsim._learn.goals import lacking
from volsim._scenario.fix_files import read_patch
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.sources import read_sources
from volsim._scenario.scenario import Overrides, Scenario, build, load
from volsim._shell.interpreter import open_shell
from volsim._shell.session import Session
from volsim._sim.context import FalseAssertionError
from volsim._sim.result import Result
from volsim._sim.runs import recorded, run
from volsim._sim.script import Performed
from volsim._views.story import story
from volsim._views.timeline import clock_time

MOST_SEEDS = 20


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
    return _grade_fix(exercise, answer) if exercise.fix else _grade_scenario(exercise, answer)


def _grade_scenario(exercise: Exercise, answer: Path) -> Grade:
    source = os.path.join(".", answer) if str(answer) == "-" else str(answer)
    documents = read_sources([source])
    if is_untouched(exercise, documents):
        return Grade(False, f"{answer} is as it started.", [allowance(exercise)])
    if broken := broken_rules(exercise, documents, str(answer)):
        return Grade(False, f"That changes the question. {allowance(exercise)}", broken)
    added = added_steps(exercise, documents)
    result = run(build(documents, answer.stem, str(answer), Overrides()))
    expected = exercise.load().expect_run
    failed = [_failure_of(each) for each in result.steps if each.error]
    named = [expected.signature] if expected.signature in result.signatures else result.signatures
    outcome, why = " ".join([result.verdict, *named[:1]]), _chain(result, *named[:1])
    if not result.meets(expected):
        goal = " ".join(filter(None, expected))
        return Grade(False, f"The run ends {outcome}, and the goal is {goal}.", failed + why)
    if failed:
        summary = f"The run ends {outcome}, but not every step goes as written."
        return Grade(False, summary, failed + why)
    if missing := _lacking_at_end(exercise, source):
        return Grade(False, f"The run ends {outcome}, but not as the exercise asks. {missing}", why)
    summary = f"Every step goes as written, and the run ends {outcome}."
    if result.verdict == "unsafe":  # which is what this exercise asks for
        return Grade(True, summary, why)
    return _grade_orderings(exercise, result.scenario, added) or Grade(
        True, f"{summary} A search of other orderings found no harm from the answer.", why
    )


def _failure_of(performed: Performed) -> str:
    is_assertion = isinstance(performed.error, FalseAssertionError)
    return f"`{performed.step}`: {'false: ' if is_assertion else ''}{performed.error}"


def _lacking_at_end(exercise: Exercise, source: str) -> str:
    if not exercise.want:
        return ""
    session = Session([source], Overrides())
    session.play("play", len(session.script))
    return lacking(exercise.want, open_shell(session), 0)


def _grade_orderings(exercise: Exercise, answer: Scenario, added: range) -> Grade | None:
    """Returns a wrong grade if the answer is safe only by luck."""
    from volsim._learn.orderings import find_unsafe

    if not (found := find_unsafe(answer, exercise.load(), added, exercise.runs)):
        return None
    summary = f"This run was lucky. The answer is unsafe {found.when}."
    return Grade(False, summary, found.events + _chain(found.result, found.signature))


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
    cases = [(load([str(path)]), words) for path, words in exercise.must_not_break.items()]
    for case, words in ((scenario, ""), *cases):
        typical, usual = run(fix.applied_to(case)), run(case, recording=False).signatures
        for signature in (each for each in typical.signatures if each not in usual):
            summary = words or f"With the fix, even the typical run shows {signature}."
            return Grade(False, summary, _chain(typical, signature))
    release = Overrides(Value(scenario.release.name, str(exercise.scenario), 0))
    with progress() as report:
        budget = Budget(exercise.runs, seed=_seed_that_finds_it(exercise, scenario), report=report)
        done = check(fix, [str(exercise.scenario)], release, budget)
    if done.interrupted:
        raise KeyboardInterrupt
    summary = f"The check says {done.outcome}: {check_json(done)['why']}."
    if done.outcome == "fixes" or not done.example:
        return Grade(done.outcome == "fixes", summary, [])
    shown, signature = recorded(done.example.shown), done.example.signature
    lines = [f"at {clock_time(time)}, {text}" for time, text in story(shown, signature)]
    return Grade(False, summary, lines + _chain(shown, signature)[1:])


def _seed_that_finds_it(exercise: Exercise, scenario: Scenario) -> int:
    """Returns a seed whose search finds the bug. One that missed it would fail a right answer."""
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
