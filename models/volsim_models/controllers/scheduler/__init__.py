"""The scheduler, as far as it bears on volumes."""
