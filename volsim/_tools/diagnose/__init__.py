"""From what a user saw to its cause, on three bases: observed, simulated and documented."""
