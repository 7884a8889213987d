"""The results of runs, searches and checks."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from io import StringIO
from pathlib import Path
from typing import Any

from attrs import frozen
from rich.console import Console

from volsim._api.inputs import Scenario
from volsim._errors import InputError
from volsim._explain import findings
from volsim._observe.state import seconds
from volsim._output import json_text, write_whole
from volsim._search.counterexample import counterexample_json
from volsim._search.departures import Ordering, ordering_of
from volsim._search.explore import Exploration
from volsim._search.shrink import shrink
from volsim._sim.result import Result as RunResult
from volsim._sim.runs import quiet_run, recorded
from volsim._text import did_you_mean
from volsim._tools.check import check
from volsim._tools.remedies.trial import with_remedies
from volsim._views.as_test import as_test
from volsim._views.check_markdown import markdown
from volsim._views.plot.files import write_plot
from volsim._views.result_json import result_json
from volsim._views.selection import read_selection
from volsim._views.story import story
from volsim._views.terminal import check_report
from volsim._views.terminal.run_report import print_result
from volsim._views.terminal.search_report import print_search, search_json
from volsim._views.timeline import clock_time

File = str | os.PathLike[str]


@frozen
class Link:
    """One line of a finding's `cause`."""

    kind: str
    t: float | None  # when the record behind it happened, in seconds; None if it merely stands


@frozen
class Finding:
    verdict: str
    signature: str
    subject: str
    since: float  # in seconds
    cause: tuple[str, ...]  # from the symptom to the root
    links: tuple[Link, ...] = ()  # one for each line of `cause`


class Result:
    """One run. `str()` gives what the command prints."""

    def __init__(self, _run: RunResult, _signature: str = "") -> None:
        own = {each.name for each in _run.scenario.properties}
        broken = [each.signature() for each in _run.findings if each.property in own]
        self._run, self._signature = _run, _signature or next(iter(broken + _run.signatures), "")

    @property
    def scenario(self) -> Scenario:
        """With the fixes that the run had."""
        return Scenario(self._run.scenario)

    @property
    def verdict(self) -> str:
        return self._run.verdict

    @property
    def signatures(self) -> list[str]:
        return self._run.signatures

    @property
    def findings(self) -> list[Finding]:
        """Worst first."""
        run = self._recorded if self._run.override_calls else self._run  # which names the fix
        return list(map(_public, run.findings))

    @property
    def story(self) -> list[str]:
        """The steps and the departures from the typical run, and then the finding.

        That is the breaking of a property of your own if there is one, and else the worst.
        """
        lines = story(self._recorded, self._signature)
        return [f"at {clock_time(time)}, {text}" for time, text in lines]

    @property
    def departures(self) -> Ordering:
        """The choices that depart from the typical run. `run` takes them as an ordering."""
        return ordering_of(self._run.departures)

    def shrink(self, signature: str = "") -> "Result":
        """Gives the smallest run that still has that signature, by default the worst."""
        if not (signature := signature or next(iter(self.signatures), "")):
            typical = quiet_run(self._run.scenario, {})
            return self if typical.findings else Result(typical)
        if signature not in self.signatures:
            raise InputError(
                f"this run has no {signature}{did_you_mean(signature, self.signatures)}"
            )
        *_, smallest = self._run, *shrink(self._run, signature)
        return Result(smallest, signature)

    def to_json(self) -> dict[str, Any]:
        """As `--json` prints it."""
        return result_json(self._whole)

    def plot(
        self,
        file: File,
        *,
        picture: str | None = None,
        lanes: str | Sequence[str] = (),
        start: str | float | None = None,
        end: str | float | None = None,
    ) -> None:
        """Draws the run. The keywords are those of `--picture`, `--lanes`, `--from` and `--to`."""
        selection = read_selection(picture, lanes, start, end)
        write_plot(Path(file), self._recorded, signature=self._signature, selection=selection)

    def html(self, file: File) -> None:
        """As a page on which to step through it, like `--html`."""
        from volsim._views.html.document import check_name, page_of_run

        check_name(Path(file))
        write_whole(Path(file), page_of_run(self._whole, self._signature).encode())

    def save(self, file: File) -> None:
        """As a counterexample, for `replay`."""
        write_whole(Path(file), json_text(counterexample_json(self._run)).encode())

    def write_test(self, file: File) -> None:
        """As a pytest file."""
        if not self._signature:
            raise InputError(f"{file}: this run has no finding to write a test of")
        write_whole(
            Path(file), as_test(self._recorded, self._signature, Path(file).parent).encode()
        )

    def __str__(self) -> str:
        return _printed(lambda console: print_result(console, self._whole))

    def __repr__(self) -> str:
        found = "".join(f", {each}" for each in self.signatures)
        return f"<Result {self._run.scenario.title}: {self.verdict}{found}>"

    def _repr_html_(self) -> str:
        from volsim._views.html.notebook import cell

        return cell(self._whole, signature=self._signature)

    @cached_property
    def _recorded(self) -> RunResult:
        return recorded(self._run)

    @cached_property
    def _whole(self) -> RunResult:
        return with_remedies(self._recorded)


class Search:
    """What `explore` covered and found."""

    def __init__(self, _search: Exploration) -> None:
        self._search = _search

    @property
    def signatures(self) -> list[str]:
        """Worst first."""
        return self._search.signatures

    @property
    def found(self) -> dict[str, Result]:
        """The smallest run that shows each signature."""
        return {each: Result(self._search.found[each], each) for each in self.signatures}

    @property
    def runs(self) -> int:
        return self._search.runs

    def to_json(self) -> dict[str, Any]:
        """As `search` in what `--json` prints."""
        return search_json(self._search)

    def __str__(self) -> str:
        return _printed(lambda console: print_search(console, self._search)).lstrip()

    def __repr__(self) -> str:
        return f"<Search of {self.runs} runs: {', '.join(self.signatures) or 'nothing found'}>"

    def _repr_html_(self) -> str:
        from volsim._views.html.notebook import cell

        worst = [self._search.found[each] for each in self.signatures[:1]]
        return cell(*worst, text=str(self), signature="".join(self.signatures[:1]))


class Check:
    """What `check` says of a fix. Each signature comes with the smallest run that shows it."""

    def __init__(self, _check: check.Check) -> None:
        self._check = _check

    @property
    def outcome(self) -> str:
        """One of fixes, does-not-fix, regresses and inconclusive."""
        return self._check.outcome

    @property
    def went(self) -> dict[str, Result]:
        return self._group("went")

    @property
    def stayed(self) -> dict[str, Result]:
        return self._group("stayed")

    @property
    def came(self) -> dict[str, Result]:
        return self._group("came")

    @property
    def slower(self) -> list[str]:
        """What takes markedly longer with the fix, or many more calls."""
        return self._check.differences("slower")

    @property
    def broken(self) -> list[str]:
        """The guarantees that hold only without the fix, such as that a pod is refused."""
        return self._check.differences("broken")

    @property
    def unexecuted(self) -> list[int]:
        """The lines of the fix that no run reached."""
        return self._check.unexecuted

    def to_json(self) -> dict[str, Any]:
        return check_report.check_json(self._check)

    def to_markdown(self) -> str:
        return markdown(self._check)

    def html(self, file: File) -> None:
        """Writes the main counterexample as a page, without the fix and with it."""
        from volsim._views.html.document import check_name, page_of_evidence

        check_name(Path(file))
        if not (example := self._check.example):
            raise InputError(f"{file}: this check found nothing to show, with the fix or without")
        write_whole(Path(file), page_of_evidence(example, self._check).encode())

    def __str__(self) -> str:
        return _printed(lambda console: check_report.print_check(console, self._check))

    def __repr__(self) -> str:
        return f"<Check of {self._check.fix.name}: {self.outcome}>"

    def _repr_html_(self) -> str:
        from volsim._views.html.notebook import cell

        example = self._check.example
        return cell(*((example.before, example.after) if example else ()), text=str(self))

    def _group(self, wanted: str) -> dict[str, Result]:
        chosen = (each for fate, each in check_report.groups(self._check) if fate == wanted)
        return {each.signature: Result(each.shown, each.signature) for each in chosen}


def _public(finding: findings.Finding) -> Finding:
    times = (None if time is None else seconds(time) for time in finding.moments())
    return Finding(
        finding.verdict,
        finding.signature(),
        finding.subject,
        seconds(finding.since),
        tuple(finding.sentences()),
        tuple(Link(cause.kind, t) for cause, t in zip(finding.causes, times, strict=True)),
    )


def _printed(show: Callable[[Console], None]) -> str:
    text = StringIO()
    show(Console(file=text, width=100, force_terminal=False, force_jupyter=False))
    return text.getvalue().rstrip()
