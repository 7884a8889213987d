"""Writes a run as a page. Python records its frames, and the scripts in `assets` show them."""
