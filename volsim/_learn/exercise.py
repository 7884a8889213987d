"""An exercise's rules, and the folder that a learner starts from."""

import os
from pathlib import Path

from attrs import frozen

from volsim._errors import InputError
from volsim._learn.folders import data_files
from volsim._learn.goals import Condition, read_conditions, read_sentence
from volsim._output import check_writable, write_whole
from volsim._scenario.reading.document import Value, decoded
from volsim._scenario.reading.sources import read_sources
from volsim._scenario.references import SHORT_KINDS
from volsim._scenario.scenario import Overrides, Scenario, build
from volsim._scenario.steps.registry import STEPS

PLACE = "your steps go here"
USUAL_RUNS = 50


@frozen
class Exercise:
    scenario: Path
    add: tuple[str, ...]  # the kinds of step that an answer may add
    most: int
    change: dict[str, tuple[str, ...]]  # the fields that it may change, by KIND/NAME
    fix: str  # or the method that a fix starts from
    runs: int
    hint: str
    want: list[Condition]  # what must hold once the answer's steps have ended
    must_not_break: dict[Path, str]  # scenarios, and what to say to a fix that breaks each

    @property
    def answer_file(self) -> str:
        return "fix.py" if self.fix else self.scenario.name

    def documents(self) -> list[Value]:
        return read_sources([str(self.scenario)])

    def load(self) -> Scenario:
        return build(self.documents(), self.scenario.stem, str(self.scenario), Overrides())


def read_exercise(rules: Value, folder: Path) -> Exercise:
    rules.only("add", "most", "change", "fix", "runs", "hint", "want", "mustNotBreak")
    if bool(rules["fix"]) == bool(rules["add"].items() or rules["change"].mapping()):
        rules.fail("an exercise has either `fix`, or `add` or `change`")
    own = folder / "exercise.yaml"
    scenario = own if os.path.exists(own) else folder / "scenario.yaml"
    if not os.path.isfile(scenario):
        rules.fail("an exercise needs an exercise.yaml or a scenario.yaml beside it")
    verbs = [verb for verb in STEPS if verb != "parallel"]
    exercise = Exercise(
        scenario,
        tuple(each.one_of(verbs, "step") for each in rules["add"].items()),
        rules["most"].number(1, least=1),
        {_spelt_out(key): fields.texts() for key, fields in rules["change"].mapping().items()},
        rules["fix"].text(""),
        rules["runs"].number(USUAL_RUNS, least=1),
        read_sentence(rules["hint"]),
        read_conditions(rules["want"]),
        dict(_read_case(folder, *each) for each in rules["mustNotBreak"].mapping().items()),
    )
    if rules["want"] and exercise.fix:
        rules["want"].fail("this goes with `add` or `change`; a fix has `mustNotBreak`")
    if rules["mustNotBreak"] and not exercise.fix:
        rules["mustNotBreak"].fail("this goes with `fix`; a scenario has `want`")
    exercise.load()
    documents = by_name(exercise.documents())
    for key, fields in rules["change"].mapping().items():
        fields.replaced(_spelt_out(key)).one_of(documents, "document")
    if exercise.add and sum(map(is_place, steps_of(documents))) != 1:
        rules["add"].fail(f"{scenario.name} needs one step `note: {PLACE}`")
    if exercise.fix:
        from volsim._tools.new_fix import find_method

        try:
            find_method(exercise.fix)
        except InputError as error:
            rules["fix"].fail(str(error))
    return exercise


def _read_case(folder: Path, name: str, words: Value) -> tuple[Path, str]:
    if name not in data_files(folder):
        words.fail(f"there is no scenario {name} beside the lesson")
    return folder / name, read_sentence(words)


def by_name(documents: list[Value]) -> dict[str, Value]:
    """Returns the documents by KIND/NAME. The Scenario goes by `scenario`."""
    named: dict[str, Value] = {}
    for each in documents:
        kind = each["kind"].text().lower()
        key = kind if kind == "scenario" else f"{kind}/{each['metadata']['name'].text('')}"
        if named.setdefault(key, each) is not each:
            each.fail(f"{key} is also given on line {named[key].line}")
    return named


def steps_of(documents: dict[str, Value]) -> list[Value]:
    return documents["scenario"]["spec"]["steps"].items() if "scenario" in documents else []


def is_place(step: Value) -> bool:
    return bool(step.plain() == {"note": PLACE})


def starting_fix(exercise: Exercise) -> str:
    """Returns the fix to edit. It is generated, so that no Python ever comes from a lesson."""
    from volsim._tools.new_fix import find_method, new_fix

    release = exercise.load().release.name
    return new_fix(find_method(exercise.fix), release, [exercise.scenario.name])


def starting_text(exercise: Exercise) -> str:
    """Returns the answer as a student first gets it."""
    if exercise.fix:
        return starting_fix(exercise)
    return decoded(exercise.scenario.read_bytes(), str(exercise.scenario))


def write_start(exercise: Exercise, folder: Path) -> None:
    """Writes the file to edit, and all of the lesson's scenarios for its commands to use."""
    if os.path.lexists(folder):
        advice = "to start again, move it away"
        raise InputError(f"{folder}: this exists already, and is left as it is; {advice}")
    check_writable(folder, ())
    files = data_files(exercise.scenario.parent)
    if exercise.fix:
        files[exercise.answer_file] = starting_fix(exercise).encode()
    try:
        folder.mkdir()
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    for name, content in files.items():
        write_whole(folder / name, content)


def _spelt_out(key: str) -> str:
    kind, slash, name = key.partition("/")
    return SHORT_KINDS.get(kind.lower(), kind.lower()) + slash + name
