"""Compare the model with this machine's kernel: python -m tests.kernel.soak OPERATIONS [SEED]."""

import platform
import sys
from collections import Counter
from itertools import count

from tests.kernel.machine import compare
from tests.kernel.sides import real_kernel


def main(operations, first_seed=1):
    real = real_kernel()
    if isinstance(real, str):
        sys.exit(real)
    outcomes, seeds = Counter(), count(first_seed)
    while outcomes.total() < operations:
        outcomes += compare(real, 200, next(seeds))
        print(f"{outcomes.total():,} operations", file=sys.stderr)
    for (operation, outcome), times in sorted(outcomes.items()):
        print(f"{operation:10} {outcome:10} {times:7,}")
    print(f"{outcomes.total():,} operations on Linux {platform.release()}: no difference")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
