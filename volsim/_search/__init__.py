"""Searching orderings and faults, and keeping what is found."""
