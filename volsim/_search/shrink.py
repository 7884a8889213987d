"""Makes a plan smaller while it still shows one signature.

Smaller means fewer deviations from the default run, and then shorter, rounder delays. Labels are
stable, so taking one deviation out leaves the others meaning what they did.
"""

from collections.abc import Callable, Iterator

from volsim._run.choices import Plan
from volsim._run.faults import OUTAGES
from volsim._run.run import Result

ROUND_DELAYS = (20, 50, 100, 200, 500, 1_000, 2_000, 3_000, 5_000, 10_000, 20_000, 30_000)

_SHORTER = {"delay": ROUND_DELAYS, "outage": OUTAGES}
# Runs a plan, and returns the result if the signature is still there.
Attempt = Callable[[Plan], Result | None]


def shrink(result: Result, attempt: Attempt) -> Iterator[Result]:
    """Yields each improvement, so that an interruption keeps the best so far."""
    while True:
        for smaller in _candidates(result):
            found = attempt(smaller)
            if found and _size(found) < _size(result):
                result = found
                yield result
                break
        else:
            return


def _size(result: Result) -> tuple[int, int]:
    delays = [
        each.value for each in result.deviations if each.spread and each.spread.kind in _SHORTER
    ]
    return len(result.deviations), sum(map(int, delays))


def _candidates(result: Result) -> Iterator[Plan]:
    plan = result.plan
    labels = list(plan)
    for kind in ("fault", "delay"):  # most plans need only one sort of deviation
        kept = [
            d.label
            for d in result.deviations
            if not d.spread or d.spread.kind in (kind, "target", "outage")
        ]
        if len(kept) < len(labels):
            yield {label: plan[label] for label in kept}
    size = len(labels)
    while size := size // 2 if size > 1 else 0:  # delta debugging: drop halves, then quarters
        for start in range(0, len(labels), size):
            yield {label: plan[label] for label in labels[:start] + labels[start + size :]}
    for _, label, value, spread in result.deviations:
        if spread and spread.kind in _SHORTER:
            for delay in _SHORTER[spread.kind]:
                if spread.typical < delay < int(value):
                    yield {**plan, label: delay}
