"""Lessons: Markdown whose commands are run, and exercises that are checked by running the model."""
