"""The Simulation: a live cluster, the steps and faults that act on it, and its result."""
