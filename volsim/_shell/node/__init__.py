"""The tools of a node."""
