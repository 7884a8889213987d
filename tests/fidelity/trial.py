"""Runs one scenario through `volsim confirm`, and repeats it if the model differs."""

import json
import shutil
import subprocess
import sys
from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    AGREES = "agrees"
    RACE = "race"  # the model gives what was recorded, under another plan
    UNSETTLED = "unsettled"  # one run agrees, but no plan was found that gives the other
    DIFFERS = "differs"
    FAILED = "failed"  # the real cluster did not run


class Trial(NamedTuple):
    outcome: Outcome
    lines: list  # what differs, or the plan that settles it


def confirm(folder, number, vm):
    """Makes one real run in a folder of its own, and returns confirm's JSON, or its complaint."""
    (own := folder / f"try-{number}").mkdir()
    command = [sys.executable, "-m", "volsim", "confirm", folder / "scenario.yaml", "--json"]
    command += ["--record", own, "--logs", own / "logs", *(["--vm"] if vm else [])]
    done = subprocess.run(command, capture_output=True, text=True)
    (own / "confirm.json").write_text(done.stdout)
    return json.loads(done.stdout) if done.stdout else {"outcome": "failed", "why": done.stderr}


def judge(folder, vm=False, run=confirm):
    """Returns the outcome of the scenario in the folder, and keeps the folder unless it agrees."""
    runs = [run(folder, 1, vm)]
    if runs[0]["outcome"] == "agrees":
        shutil.rmtree(folder)
        return Trial(Outcome.AGREES, [])
    runs.append(run(folder, 2, vm))
    lines = [f"try {n}: {line}" for n, each in enumerate(runs, 1) for line in describe(each)]
    (folder / "differences.txt").write_text("".join(f"{line}\n" for line in lines))
    return Trial(outcome_of(runs), lines)


def outcome_of(runs):
    if not (made := [each for each in runs if each["outcome"] != "failed"]):
        return Outcome.FAILED
    explained = [each["outcome"] == "agrees" or bool(each["race"]) for each in made]
    if all(each["outcome"] == "agrees" for each in made):
        return Outcome.AGREES
    if all(explained):
        return Outcome.RACE
    return Outcome.UNSETTLED if any(explained) else Outcome.DIFFERS


def describe(result):
    if result["outcome"] == "failed":
        yield result["why"].strip().splitlines()[-1]
        return
    if result["outcome"] == "agrees":
        yield "agrees"
    for fact in (each for each in result["facts"] if not each["agrees"]):
        yield f"{fact['fact']}: recorded {fact['real']}, the model {fact['model']}"
    for departure in result["race"] or ():
        yield f"the model agrees if {departure['text']}"
