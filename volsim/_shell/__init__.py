"""A simulated cluster at a prompt."""
