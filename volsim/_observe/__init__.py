"""Observers that follow a cluster, and views of its state."""
