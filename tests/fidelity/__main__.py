"""Draws scenarios, runs many at once on real clusters, and counts how they compare."""

import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from tests.fidelity.generator import RELEASES, generate
from tests.fidelity.trial import Outcome, confirm, judge

START_GAP = 12  # seconds between the starts of clusters, which is when they need the most CPU


@click.command()
@click.argument("count", type=click.IntRange(1), default=50)
@click.argument("first_seed", type=int, default=0)
@click.option("--out", type=click.Path(path_type=Path), default="build/fidelity", show_default=True)
@click.option("--jobs", type=click.IntRange(1), default=8, help="How many clusters run at once.")
@click.option("--minor", "minors", type=int, multiple=True, help="Draw this release, such as 34.")
@click.option("--vm", is_flag=True, help="Run in qemu, and also draw what needs that.")
def main(count, first_seed, out, jobs, minors, vm):
    """Compare the model with real clusters on COUNT random scenarios, from FIRST_SEED on.

    Each that does not agree at once is kept in --out, with its recordings and logs.
    """
    seeds, turn = range(first_seed, first_seed + count), threading.Lock()
    if taken := [seed for seed in seeds if (out / f"seed-{seed}").exists()]:
        raise click.UsageError(f"{out}/seed-{taken[0]} exists; give other seeds or another --out")

    def staggered(*arguments):
        with turn:
            time.sleep(START_GAP)
        return confirm(*arguments)

    def run_seed(seed):
        drawn = generate(seed, minors or RELEASES, vm)
        (folder := out / f"seed-{seed}").mkdir(parents=True)
        (folder / "scenario.yaml").write_text(drawn.text)
        outcome, lines = judge(folder, vm, staggered)
        headline = f"seed {seed}: {outcome} ({', '.join(drawn.features)})"
        click.echo("\n    ".join([headline, *lines]))
        return outcome

    with ThreadPoolExecutor(jobs) as pool:
        outcomes = Counter(pool.map(run_seed, seeds))
    agreeing = outcomes[Outcome.AGREES] + outcomes[Outcome.RACE]
    parts = ", ".join(f"{outcomes[each]} {each}" for each in Outcome)
    click.echo(f"{agreeing} of {count} agree, races included: {parts}")
    sys.exit(0 if agreeing == count else 1)


if __name__ == "__main__":
    main()
