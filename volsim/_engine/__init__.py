"""Runs the model's generators, and makes the choices that a plan names."""
