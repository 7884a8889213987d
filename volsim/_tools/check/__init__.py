"""Compares runs with a fix and without it."""
