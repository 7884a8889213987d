"""Causes that a run of the model shows, with the same error as the user saw."""
