"""Reports the releases in which findings come and go, in words and as JSON."""

from itertools import groupby
from typing import Any

from rich.console import Console

from volsim._tools.bisect import Bisection, Boundary
from volsim._views.terminal.printer import Printer, styled
from volsim._views.terminal.search_report import (
    NO_PROOF,
    count,
    coverage_json,
    covered,
    print_unreached,
)

FORMAT = 1


def _verdict(done: Bisection, signature: str) -> str:
    return next(iter(done.shown[signature].values())).finding(signature).verdict


def bisect_json(done: Bisection) -> dict[str, Any]:
    def boundary(each: Boundary) -> dict[str, Any]:
        changes = [{"pr": change.pr or None, "summary": change.summary} for change in each.changes]
        what = "comes" if each.comes else "goes"
        return {
            "after": each.older,
            "release": each.release,
            "what": what,
            "changes": changes,
            "isShown": each.is_shown,
            "eachIsEnough": each.alone,
        }

    findings = [
        {
            "signature": signature,
            "verdict": _verdict(done, signature),
            "releases": list(done.shown[signature]),
            "boundaries": list(map(boundary, done.boundaries[signature])),
        }
        for signature in done.signatures
    ]
    return {
        "format": FORMAT,
        "scenario": done.scenario.name,
        "releases": list(done.releases),
        "refused": done.refused,
        "findings": findings,
        "search": coverage_json(done.tally) | {"seed": done.seed},
    }


def _spans(names: list[str], chosen: list[str]) -> str:
    """Writes the chosen releases as ranges of neighbours, such as "1.2, 1.17 to 1.24"."""
    spans = [list(group) for is_in, group in groupby(names, key=lambda n: n in chosen) if is_in]
    if spans and spans[0][0] == "1.2" and len(spans[0]) > 1:
        # The releases right after 1.2 are not modelled, so it is no part of a range.
        spans = [["1.2"], spans[0][1:], *spans[1:]]
    return ", ".join(span[0] if len(span) == 1 else f"{span[0]} to {span[-1]}" for span in spans)


def _print_boundary(printer: Printer, boundary: Boundary) -> None:
    what = "comes" if boundary.comes else "goes"
    if boundary.is_shown:
        heading = f"{what} in {boundary.release}, with"
        if len(boundary.changes) > 1:
            heading += " any one of" if boundary.alone else " these together"
        heading += ":"
    else:
        heading = f"{what} somewhere between {boundary.older} and {boundary.release}. "
        heading += "No change was shown to make the difference"
        heading += "; these whole designs could not be tried:" if boundary.changes else "."
    printer.item("  ", heading)
    for change in boundary.changes:
        name = f"PR {change.pr}" if change.pr else "a change"
        printer.item("    ", f"{name}: {change.summary}")


def print_bisection(console: Console, done: Bisection, verbose: bool) -> None:
    printer, names = Printer(console, verbose), list(done.releases)
    printer.line((f"{done.scenario.name} on Kubernetes {_spans(names, names)}", "bold"))
    if not done.shown:
        printer.item("", "Nothing was found on any of them.")
    for signature in done.signatures:
        printer.heading(styled(_verdict(done, signature)), (f"  {signature}", "bold"))
        printer.item("  ", f"shows on {_spans(names, list(done.shown[signature]))}")
        for each in done.boundaries[signature]:
            _print_boundary(printer, each)
    printer.heading((f"Searched {count(done.tally.runs, 'run')} with seed {done.seed}.", "bold"))
    if done.refused:
        printer.item(
            "", f"Left out, as they lack something that it needs: {', '.join(done.refused)}."
        )
    printer.item("", f"It reached {covered(done.tally)}. {NO_PROOF}")
    print_unreached(printer, done.tally)
