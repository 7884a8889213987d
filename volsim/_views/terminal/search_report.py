"""What a search covered and found, in words and as JSON."""

from itertools import groupby
from typing import Any

from rich.console import Console

from volsim._observe.coverage import EDGES
from volsim._search.exhaustive import GRID
from volsim._search.explore import Exploration
from volsim._search.trial import Tally
from volsim._views.story import count_departures
from volsim._views.terminal.printer import Printer, styled

NO_PROOF = "That is a sample of the orderings, not a proof."


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def covered(tally: Tally) -> str:
    reached = f"{len(EDGES) - len(tally.unreached)} of the lifecycles' {len(EDGES)} transitions"
    return f"{count(len(tally.states), 'distinct state')} and {reached}"


def unreached(tally: Tally) -> list[str]:
    """One line for each lifecycle."""
    lines = []
    for name, edges in groupby(tally.unreached, key=lambda edge: edge[0]):
        missed = [
            f"{state} ({', '.join(e[2] for e in group)})"
            for state, group in groupby(edges, key=lambda edge: edge[1])
        ]
        seen = any(edge[0] == name for edge in tally.edges)
        lines.append(f"{name}: {'from ' + '; from '.join(missed) if seen else 'all'}")
    return lines


def print_unreached(printer: Printer, tally: Tally) -> None:
    if printer.verbose and (lines := unreached(tally)):
        printer.line(("Transitions never reached:", "dim"))
        for line in lines:
            printer.item("  ", line, "dim")


def coverage_json(tally: Tally) -> dict[str, Any]:
    edges = [dict(zip(("lifecycle", "state", "event"), e, strict=True)) for e in tally.unreached]
    return {"runs": tally.runs, "states": len(tally.states), "unreached": edges}


def search_json(search: Exploration) -> dict[str, Any]:
    bounded = {"bound": search.bound, "finished": search.finished} if search.bound else {}
    return coverage_json(search.tally) | {
        "seconds": round(search.seconds, 2),
        "signatures": search.signatures,
        "seed": search.seed,
        "interrupted": search.interrupted,
        **bounded,
    }


def print_search(console: Console, search: Exploration, verbose: bool = False) -> None:
    printer, scenario = Printer(console, verbose), search.scenario
    faults = f"up to {scenario.most_faults} of {', '.join(scenario.fault_kinds)}"
    varied = f"delays, order and {faults}" if scenario.most_faults else "delays and order"
    runs, caveat = count(search.runs, "run"), NO_PROOF
    stopped = "Interrupted after" if search.interrupted else "Searched"
    heading = f"{stopped} {runs} with seed {search.seed}, varying {varied}."
    if search.bound:
        plans = f"plans with at most {count(search.bound, 'departure')}"
        heading = f"Finished: all {search.runs:,} {plans}, varying {varied}."
        if not search.finished:
            heading = f"Not finished: {search.runs:,} of the {plans}, varying {varied}."
        caveat = "That is not a proof: more departures, or other values, may find something."
    printer.heading((heading, "bold"))
    if search.bound:
        printer.item("", f"Values tried: {GRID}.")
    if not search.found:
        printer.item("", f"Nothing was found. {caveat}")
    for signature in search.signatures:
        result = search.found[signature]
        verdict, style = styled(result.finding(signature).verdict)
        printer.line(
            (f"  {verdict:10}", style), (signature, ""), (f"  ({count_departures(result)})", "dim")
        )
    printer.item("", f"It reached {covered(search.tally)}.")
    print_unreached(printer, search.tally)
