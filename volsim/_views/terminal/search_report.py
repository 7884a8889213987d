"""Reports what a search covered and found, in words and as JSON."""

from typing import Any

from rich.console import Console

from volsim._observe.coverage import EDGES
from volsim._search.exhaustive import GRID
from volsim._search.explore import Exploration
from volsim._search.trial import Tally
from volsim._text import plural
from volsim._views.story import count_departures
from volsim._views.terminal.printer import Printer, styled

NO_PROOF = "That is a sample of the orderings, not a proof."
_NO_PROOF_IN_BOUND = "That is not a proof: more departures, or other values, may find something."


def count(number: int, thing: str) -> str:
    return f"{number:,} {plural(thing, number)}"


def covered(tally: Tally) -> str:
    """Says how many states and transitions the runs reached."""
    reached = f"{len(EDGES) - len(tally.unreached)} of the lifecycles' {len(EDGES)} transitions"
    return f"{count(len(tally.states), 'distinct state')} and {reached}"


def unreached(tally: Tally) -> list[str]:
    """Lists the transitions that no run took, in one line for each lifecycle."""
    missed: dict[str, dict[str, list[str]]] = {}  # the events, by lifecycle and then by state
    for lifecycle, state, event in tally.unreached:
        missed.setdefault(lifecycle, {}).setdefault(state, []).append(event)
    entered = {lifecycle for lifecycle, _, _ in tally.edges}
    lines = []
    for lifecycle, states in missed.items():
        parts = [f"from {state} ({', '.join(events)})" for state, events in states.items()]
        listed = "; ".join(parts) if lifecycle in entered else "all"
        lines.append(f"{lifecycle}: {listed}")
    return lines


def print_unreached(printer: Printer, tally: Tally) -> None:
    if printer.verbose and (lines := unreached(tally)):
        printer.line(("Transitions never reached:", "dim"))
        for line in lines:
            printer.item("  ", line, "dim")


def coverage_json(tally: Tally) -> dict[str, Any]:
    edges = [
        {"lifecycle": lifecycle, "state": state, "event": event}
        for lifecycle, state, event in tally.unreached
    ]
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
    printer = Printer(console, verbose)
    printer.heading((f"{_extent(search)}, varying {_what_varied(search)}.", "bold"))
    if search.bound:
        printer.item("", f"Values tried: {GRID}.")
    if not search.found:
        printer.item("", f"Nothing was found. {_NO_PROOF_IN_BOUND if search.bound else NO_PROOF}")
    for signature in search.signatures:
        result = search.found[signature]
        verdict, style = styled(result.finding(signature).verdict)
        printer.line(
            (f"  {verdict:10}", style), (signature, ""), (f"  ({count_departures(result)})", "dim")
        )
    printer.item("", f"It reached {covered(search.tally)}.")
    print_unreached(printer, search.tally)


def _extent(search: Exploration) -> str:
    """Says how many runs a search made, and whether it came to its end."""
    if not search.bound:
        verb = "Interrupted after" if search.interrupted else "Searched"
        return f"{verb} {count(search.runs, 'run')} with seed {search.seed}"
    plans = f"plans with at most {count(search.bound, 'departure')}"
    if search.finished:
        return f"Finished: all {search.runs:,} {plans}"
    return f"Not finished: {search.runs:,} of the {plans}"


def _what_varied(search: Exploration) -> str:
    scenario = search.scenario
    if not scenario.most_faults:
        return "delays and order"
    return f"delays, order and up to {scenario.most_faults} of {', '.join(scenario.fault_kinds)}"
