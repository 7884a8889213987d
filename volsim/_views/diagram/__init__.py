"""Builds the parts of a sequence diagram from a trace, and chooses those that are shown."""
