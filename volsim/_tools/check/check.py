"""Whether a fix cures what it is meant to, and what else it breaks."""

import time
from collections.abc import Sequence

from attrs import Factory, define, evolve

from volsim._errors import InputError
from volsim._explain.findings import severity
from volsim._scenario.fix_files import is_pull_request, read_patch, release_of, scenarios_of
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.sources import experiments
from volsim._scenario.reading.versions import read_pull_request
from volsim._scenario.scenario import Overrides, Property, Scenario, from_data, load
from volsim._search.defaults import REGRESSION_FACTOR
from volsim._search.explore import Budget, Exploration, explore
from volsim._search.nearby import look_nearby
from volsim._search.trial import Tally
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run
from volsim._tools.check.comparison import (
    SHRINKING_RUNS,
    Difference,
    Evidence,
    Fix,
    evidence,
    smallest,
)
from volsim._tools.check.costs import holds_under_other_timings, slowdowns
from volsim._tools.check.harms import Standing, is_rare_race, judge, never_rests, same_harm
from volsim._tools.check.probe import Setting
from volsim._tools.check.races import mechanism_of, mechanisms, shown_by_experiments
from volsim._tools.check.regressions import Regressions, search_for_regressions
from volsim._tools.check.workloads.manifests import documents_of
from volsim._tools.check.workloads.parts import Workload
from volsim_models.core.releases import BY_PR, MINORS


@define
class Check:
    fix: Fix
    release: str
    seed: int
    scenarios: list[Scenario]  # without the fix
    is_strict: bool = False  # whether each line of the fix must have run
    searches: list[tuple[Exploration, Exploration]] = Factory(list)  # without it and with it
    regressions: Regressions = Factory(Regressions)
    went: dict[str, Evidence] = Factory(dict)
    stayed: dict[str, Evidence] = Factory(dict)
    came: dict[str, Evidence] = Factory(dict)
    worse: dict[str, Difference] = Factory(dict)
    renamed: dict[str, str] = Factory(dict)  # a signature with the fix, and its harm's without it
    doubts: list[str] = Factory(list)  # why it is no cure, where that is not a signature's staying
    goals: dict[str, None] = Factory(dict)  # the signatures that must go
    interrupted: bool = False
    seconds: float = 0

    @property
    def outcome(self) -> str:
        if self.came or self.worse:
            return "regresses"
        if self.interrupted or (self.is_strict and self.unexecuted):
            return "inconclusive"
        cured = self.goals and not self.doubts and self.goals.keys() <= self.went.keys()
        return "fixes" if cured else "does-not-fix"

    @property
    def is_superficial(self) -> bool:
        """Says whether it has found no regression, in too few runs to finish its sweep."""
        return self.outcome in ("fixes", "does-not-fix") and not self.regressions.has_swept

    def differences(self, kind: str) -> list[str]:
        return [str(each) for each in self.worse.values() if each.kind == kind]

    @property
    def tally(self) -> Tally:
        """What all the runs with the fix have covered."""
        whole = Tally()
        for part in (*(after.tally for _, after in self.searches), self.regressions.tally):
            whole.merge(part)
        return whole

    @property
    def elsewhere(self) -> list[str]:
        """What the other workloads show with the fix and without it."""
        return sorted(self.regressions.shared - self.came.keys())

    @property
    def unexecuted(self) -> list[int]:
        """The lines of the fix that no run reached."""
        if not (patch := self.fix.patch):
            return []
        return sorted(patch.lines - {line for name, line in self.tally.lines if name == patch.name})

    @property
    def example(self) -> Evidence | None:
        """The pair of runs that says most about the outcome. A difference's has no signature."""
        worse = [Evidence("", each.before, each.after) for each in self.worse.values()]
        left = [self.stayed[each] for each in self.goals if each in self.stayed]
        cured = [self.went[each] for each in self.goals if each in self.went]
        others = (*self.went.values(), *self.stayed.values())
        return next(iter((*self.came.values(), *worse, *left, *cured, *others)), None)


def read_fix(name: str) -> Fix:
    if is_pull_request(name):
        return Fix(pr=read_pull_request(Value(name, "FIX", 0), MINORS[-1]))
    return Fix(read_patch(name))


def check(
    fix: Fix,
    sources: Sequence[str | Scenario],
    overrides: Overrides,
    budget: Budget,
    properties: tuple[Property, ...] = (),
    is_strict: bool = False,
) -> Check:
    """Each source is a scenario of its own. Ctrl-C ends it, and then it does not pass."""
    began = time.monotonic()
    if fix.patch:
        overrides = evolve(overrides, kubernetes=overrides.kubernetes or release_of(fix.patch))
        sources = sources or scenarios_of(fix.patch)
    elif not (sources or overrides.kubernetes):
        raise InputError(f"{fix.pr}: name a scenario to check it on, or give --kubernetes")
    scenarios = [_base(fix, source, overrides, properties) for source in sources]
    if scenarios and not overrides.kubernetes:
        overrides = evolve(overrides, kubernetes=Value(scenarios[0].release.name, "", 0))
    if fix.pr:
        overrides = evolve(overrides, reverts=(*overrides.reverts, Value(str(fix.pr), "FIX", 0)))
    plainest = from_data(documents_of(Workload(("nfs",))), "", overrides)  # every release has it
    release = fix.applied_to(plainest).release.name  # so any error is one in the flags
    setting = Setting(fix, overrides, properties)
    done = Check(fix, release, budget.seed, scenarios, is_strict)
    share = 1 / (2 * len(scenarios) + REGRESSION_FACTOR)
    try:
        for index, scenario in enumerate(scenarios):
            _compare(done, setting, scenario, budget, 2 * index * share, share)
        named = {scenario.name for scenario in scenarios}
        others = [name for name in experiments() if "/" not in name and name not in named]
        rest = _part(budget, "", 1 - REGRESSION_FACTOR * share, share, REGRESSION_FACTOR)
        search_for_regressions(done.regressions, setting, others, rest)
    except KeyboardInterrupt:
        done.interrupted = True
    _conclude(done)
    done.seconds = time.monotonic() - began
    return done


def _base(
    fix: Fix, source: str | Scenario, overrides: Overrides, properties: tuple[Property, ...]
) -> Scenario:
    """A release that has the pull request already is compared with itself without it."""
    if isinstance(source, str):
        scenario = load([source], overrides)
    else:
        kept = {"fixes": source.fixes, "reverts": source.reverts}
        given = {key: tuple(Value(str(pr), "", 0) for pr in prs) for key, prs in kept.items()}
        release = overrides.kubernetes or Value(source.release.name, "", 0)
        patches = tuple(dict.fromkeys((*source.patches, *overrides.patches)))
        prs = (*given["fixes"], *overrides.fixes)
        own = Overrides(release, prs, given["reverts"], overrides.faults, patches)
        scenario = from_data(source.documents, source.name, own)
        if overrides.faults is None:
            scenario = evolve(
                scenario, most_faults=source.most_faults, fault_kinds=source.fault_kinds
            )
    if fix.pr and BY_PR[fix.pr] in scenario.release:
        without = evolve(scenario.release, changes=scenario.release.changes - {BY_PR[fix.pr]})
        fixes = tuple(pr for pr in scenario.fixes if pr != fix.pr)
        scenario = evolve(
            scenario, release=without, fixes=fixes, reverts=(*scenario.reverts, fix.pr)
        )
    fix.applied_to(scenario)  # which a release may refuse
    return evolve(scenario, properties=properties)


def _part(budget: Budget, title: str, start: float, share: float, factor: int = 1) -> Budget:
    whole = share * factor
    return evolve(
        budget,
        runs=budget.runs and budget.runs * factor,
        seconds=budget.seconds and budget.seconds * whole,
        report=lambda text, done, _: budget.report(title + text, start + min(done, 1) * whole, ()),
    )


def _compare(
    done: Check, setting: Setting, base: Scenario, budget: Budget, start: float, share: float
) -> None:
    """The same search on both sides. What only one of them finds is looked for on the other."""
    fixed, seed = done.fix.applied_to(base), budget.seed
    before = _whole(base, _part(budget, "without the fix: ", start, share), base.known_signature)
    usual, typical = quiet_run(base, {}), quiet_run(fixed, {})
    if never_rests(typical, usual):  # a search of such runs would take many minutes
        for signature in (each for each in typical.signatures if not same_harm(usual, each)):
            done.came[signature] = Evidence(signature, usual, typical)
        return
    same = evolve(budget, runs=before.runs, seconds=None)
    after = _whole(fixed, _part(same, "with the fix: ", start + share, share))
    done.searches.append((before, after))
    done.regressions.known.update(*map(mechanisms, before.found.values()))
    for signature in dict.fromkeys(before.signatures + after.signatures):
        old, new = before.found.get(signature), after.found.get(signature)
        if old and not new and (new := look_nearby(fixed, old, signature, seed)):
            new = smallest(new, signature)
        if new:
            _classify_shown_with_fix(done, base, signature, old, new)
        elif old:
            _classify_lost(done, setting, budget, before, signature, old)
    for what, slowdown in slowdowns(usual, typical).items():
        if holds_under_other_timings(slowdown, slowdowns, seed):
            done.worse.setdefault(what, slowdown)
    known = base.known_signature
    done.goals |= dict.fromkeys([known] if known else before.signatures)
    if known and known not in (*before.found, *done.stayed, *done.came):
        done.doubts.append(f"{base.name} did not show {known} even without the fix")
    if before.tally.started and not after.tally.started:
        done.doubts.append(f"with the fix, no pod of {base.name} ever starts")


def _classify_shown_with_fix(
    done: Check, base: Scenario, signature: str, old: Result | None, new: Result
) -> None:
    standing, shown, without = judge(base, new, signature, done.seed, old)
    proof = evidence(signature, base, done.fix, shown.plan)
    if standing is not Standing.KNOWN:
        done.came.setdefault(signature, proof._replace(remark=standing.value))
    elif without and not old and signature not in without.signatures:
        done.renamed[signature] = same_harm(without, signature)
    else:
        done.stayed.setdefault(signature, proof)


def _classify_lost(
    done: Check, setting: Setting, budget: Budget, before: Exploration, signature: str, old: Result
) -> None:
    """A signature that shows only without the fix has gone, unless its harm has a new name."""
    proof = evidence(signature, before.scenario, done.fix, old.plan)
    name = same_harm(proof.after, signature)
    has_new_name = name and name not in before.found
    if has_new_name and not _is_known_race(setting, budget, proof._replace(signature=name)):
        done.renamed[name] = signature
        done.stayed.setdefault(signature, proof._replace(remark=f"with the fix, as {name}"))
    else:
        done.went.setdefault(signature, proof)


def _is_known_race(setting: Setting, budget: Budget, proof: Evidence) -> bool:
    """Says whether the run with the fix has only met another rare race that the release has."""
    signature, before, after, _ = proof
    if not is_rare_race(before.scenario, after, signature, budget.seed):
        return False
    finding = after.finding(signature)
    bases = setting.experiments(experiments())
    return mechanism_of(finding) in shown_by_experiments([finding], bases, budget)


def _whole(scenario: Scenario, budget: Budget, awaited: str | None = None) -> Exploration:
    search = explore(scenario, budget, shrinking_runs=SHRINKING_RUNS, awaited=awaited)
    if search.interrupted:
        raise KeyboardInterrupt
    return search


def _conclude(done: Check) -> None:
    came = done.regressions.new_chance_harms() | done.regressions.came | done.came
    done.came = dict(sorted(came.items(), key=lambda pair: severity(pair[1].verdict)))
    done.worse = done.regressions.worse | done.worse
    done.went = {key: each for key, each in done.went.items() if key not in done.stayed | came}
    if done.interrupted:
        done.doubts.insert(0, "the check was interrupted")
    elif done.fix.patch and not done.tally.calls[done.fix.name]:
        done.doubts.insert(
            0, f"the fix never ran: no run called {', '.join(done.fix.patch.overrides)}"
        )
    elif (
        done.fix.patch
        and done.searches
        and not any(after.tally.calls[done.fix.name] for _, after in done.searches)
    ):
        done.doubts.insert(0, "the fix never ran in the scenarios that it is meant to cure")
    elif not done.goals:
        found = (
            "nothing was found to cure" if done.scenarios else "no scenario is named for it to cure"
        )
        done.doubts.append(found)
