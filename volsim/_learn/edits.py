"""Whether an edited scenario keeps to what its exercise allows."""

import json
from collections.abc import Iterator

from volsim._learn.exercise import PLACE, Exercise, by_name, is_place, steps_of
from volsim._scenario.reading.document import Value

_STEPS = "spec.steps"


def broken_rules(exercise: Exercise, answer: list[Value], file: str) -> list[str]:
    old, new = by_name(exercise.documents()), by_name(answer)
    broken = [f"{file}: {key} is missing; put it back" for key in old if key not in new]
    broken += [f"{_at(new[key])}: {key} may not be added" for key in new if key not in old]
    for key in (key for key in old if key in new):
        free = (*exercise.change.get(key, ()), *([_STEPS] if key == "scenario" else []))
        for path, value in _differences(old[key], new[key], ""):
            if not any(f"{path}.".startswith((f"{each}.", f"{each}[")) for each in free):
                broken.append(f"{_at(value)}: {path} of {key} must stay as it was")
    if "scenario" in new and _STEPS not in exercise.change.get("scenario", ()):
        broken += _broken_by_steps(exercise, steps_of(old), steps_of(new), file)
    return broken


def is_untouched(exercise: Exercise, answer: list[Value]) -> bool:
    return [each.plain() for each in answer] == [each.plain() for each in exercise.documents()]


def added_steps(exercise: Exercise, answer: list[Value]) -> range:
    """Returns the positions of the added steps, among those of an answer that keeps the rules."""
    old, new = steps_of(by_name(exercise.documents())), steps_of(by_name(answer))
    place = next((index for index, step in enumerate(old) if is_place(step)), len(old))
    acting = [index for index, step in enumerate(new) if _acting([step])]
    added = acting[len(_acting(old[:place])) : len(acting) - len(_acting(old[place:]))]
    return range(added[0], added[-1] + 1) if added else range(0)


def allowance(exercise: Exercise) -> str:
    """Says in a sentence what an answer may do."""
    steps = "one step" if exercise.most == 1 else f"up to {exercise.most} steps"
    rights = [f"add {steps} ({', '.join(exercise.add)})"] if exercise.add else []
    rights += [f"change {', '.join(fields)} of {key}" for key, fields in exercise.change.items()]
    return f"You may {' and '.join(rights)}, and nothing else."


def _differences(old: Value, new: Value, path: str) -> Iterator[tuple[str, Value]]:
    """Yields the path and the new value of each field that was changed, added or removed."""
    if old.plain() == new.plain():
        return
    if all(isinstance(each.content, dict | None) for each in (old, new)):
        for key in old.mapping() | new.mapping():
            yield from _differences(old[key], new[key], f"{path}.{key}".lstrip("."))
    elif (
        isinstance(old.content, list)
        and isinstance(new.content, list)
        and len(old.content) == len(new.content)
    ):
        for index, pair in enumerate(zip(old.content, new.content, strict=True)):
            yield from _differences(*pair, f"{path}[{index}]")
    else:
        yield path, new


def _broken_by_steps(
    exercise: Exercise, old: list[Value], new: list[Value], file: str
) -> Iterator[str]:
    """Yields each rule that the answer's steps break. Notes do nothing, and are ignored."""
    place = next((index for index, step in enumerate(old) if is_place(step)), len(old))
    before, after, given = (_acting(each) for each in (old[:place], old[place:], new))
    remaining = (each.plain() for each in given)
    if lost := [step for step in before + after if step.plain() not in remaining]:
        step = json.dumps(lost[0].plain(), ensure_ascii=False).replace('"', "")[1:-1]
        yield f"{file}: the step `{step}` was changed, moved or removed; put it back"
        return
    ends = [*zip(before, given, strict=False), *zip(after[::-1], given[::-1], strict=False)]
    added = given[len(before) : len(given) - len(after)]
    misplaced = [step for kept, step in ends if kept.plain() != step.plain()]
    if added and not exercise.add:
        yield f"{_at((misplaced or added)[0])}: no step may be added"
    elif misplaced:
        yield f"{_at(misplaced[0])}: add steps only at `note: {PLACE}`"
    else:
        for each in (each for each in added if isinstance(each.content, dict)):
            for verb in (verb for verb in each.mapping() if verb not in exercise.add):
                yield f"{_at(each)}: a `{verb}` step may not be added"
        if len(added) > exercise.most:
            yield f"{_at(added[exercise.most])}: {len(added)} steps are too many"


def _acting(steps: list[Value]) -> list[Value]:
    return [each for each in steps if not isinstance(each.content, dict) or not each["note"]]


def _at(value: Value) -> str:
    return f"{value.file}:{value.line}"
