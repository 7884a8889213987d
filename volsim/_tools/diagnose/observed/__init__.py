"""Causes that the user's own objects or node show."""
