"""Finds the releases that have a finding, and the upstream changes that bring or remove it."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from attrs import Factory, define, evolve

from volsim._errors import InputError
from volsim._scenario.scenario import Scenario, on_release
from volsim._search.explore import Budget, explore, ranked
from volsim._search.nearby import look_nearby
from volsim._search.trial import Tally
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run
from volsim._tools.check.comparison import SHRINKING_RUNS
from volsim_models.core.releases import MINORS, STRUCTURAL, Change


class Boundary(NamedTuple):
    """Two releases in a row, of which only one has a finding."""

    comes: bool  # whether it is the newer that has the finding
    older: str
    release: str  # the newer
    changes: list[Change]  # those that make the difference
    alone: bool  # whether each is enough alone to bring or to remove it, or all are needed
    is_shown: bool = True  # if not, `changes` has only the whole designs, which cannot be tried


@define
class Bisection:
    scenario: Scenario
    seed: int
    releases: dict[str, Scenario] = Factory(dict)  # those that can run it
    refused: list[str] = Factory(list)
    shown: dict[str, dict[str, Result]] = Factory(dict)  # by signature, then release
    boundaries: dict[str, list[Boundary]] = Factory(dict)
    tally: Tally = Factory(Tally)

    @property
    def signatures(self) -> list[str]:
        """All that were found: the one that the scenario expects, and then the worst first."""
        worst = ranked({key: next(iter(each.values())) for key, each in self.shown.items()})
        return sorted(worst, key=lambda each: each != self.scenario.known_signature)


def bisect(scenario: Scenario, budget: Budget) -> Bisection:
    """Searches every release, since a finding can come back, and tries each plan on the others."""
    done = Bisection(scenario, budget.seed)
    for minor in MINORS:
        try:
            done.releases[f"1.{minor}"] = on_release(scenario, minor)
        except InputError:
            done.refused.append(f"1.{minor}")
    count = len(done.releases)
    for index, (name, other) in enumerate(done.releases.items()):
        budget.report(f"release {name}", index / count, ())
        seconds = budget.seconds / count if budget.seconds else budget.seconds
        silent = Budget().report
        share = evolve(budget, seconds=seconds, report=silent, seed=budget.seed + index)
        search = explore(other, share, shrinking_runs=SHRINKING_RUNS // 3)
        if search.interrupted:
            raise KeyboardInterrupt
        done.tally.merge(search.tally)
        for signature, result in search.found.items():
            done.shown.setdefault(signature, {})[name] = result
    for signature in done.signatures:
        budget.report(f"the changes behind {signature}", 1, ())
        _try_other_releases(done, signature)
        done.boundaries[signature] = [
            _boundary(done, signature, older, newer)
            for older, newer in pairwise(done.releases)
            if (older in done.shown[signature]) != (newer in done.shown[signature])
        ]
    return done


def _try_other_releases(done: Bisection, signature: str) -> None:
    """Tries a finding's plans, and plans near them, on the releases where it was not found.

    Otherwise a boundary could merely be where one search was luckier than the next.
    """
    shown, names = done.shown[signature], list(done.releases)
    plans = {frozenset(each.plan.items()): each.plan for each in shown.values()}.values()
    for name in (each for each in names if each not in shown):
        for result in (quiet_run(done.releases[name], plan) for plan in plans):
            if signature in result.signatures:
                shown[name] = result
                break
    for known, other in (*pairwise(names), *pairwise(reversed(names))):
        if known in shown and other not in shown:
            found = look_nearby(done.releases[other], shown[known], signature, done.seed)
            if found:
                shown[other] = found
    done.shown[signature] = {name: shown[name] for name in names if name in shown}


def _boundary(done: Bisection, signature: str, older: str, newer: str) -> Boundary:
    """Finds the fewest changes between two releases that, once switched, remove the finding.

    A whole design cannot be switched, nor can later changes be put into a release without it.
    """
    comes = newer in done.shown[signature]
    shown = done.shown[signature][newer if comes else older]
    clear = done.releases[older if comes else newer]
    release = shown.scenario.release
    between = [each for each in Change if (each in release) != (each in clear.release)]
    designs = [each for each in between if each in STRUCTURAL]
    has_designs = all(each in release for each in STRUCTURAL)
    between = [each for each in between if has_designs and each not in STRUCTURAL]

    def flipped(changes: list[Change]) -> Scenario:
        return evolve(
            shown.scenario, release=evolve(release, changes=release.changes ^ set(changes))
        )

    def clears(changes: list[Change]) -> bool:
        other = flipped(changes)
        replays = signature in quiet_run(other, shown.plan).signatures
        return not (replays or look_nearby(other, shown, signature, done.seed))

    # If reverting any one clears it, it takes all of them to bring it, and the other way round.
    if enough := [each for each in between if clears([each])]:
        return Boundary(comes, older, newer, enough, len(enough) == 1 or not comes)
    if len(between) > 1 and clears(between):
        return Boundary(comes, older, newer, _fewest(between, clears), comes)
    return Boundary(comes, older, newer, designs, alone=False, is_shown=False)


def _fewest(changes: list[Change], clears: Callable[[list[Change]], bool]) -> list[Change]:
    """Drops each change without which the others still clear the finding."""
    for change in list(changes):
        if clears(rest := [each for each in changes if each is not change]):
            changes = rest
    return changes
