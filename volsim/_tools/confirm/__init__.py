"""Runs a scenario on a real cluster too, and says where the model differs from it."""
