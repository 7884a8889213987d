"""A result as text, JSON and pictures."""
