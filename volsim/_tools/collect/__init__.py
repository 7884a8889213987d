"""Gathers the evidence for a diagnosis, from a cluster or a node, by reading alone."""
