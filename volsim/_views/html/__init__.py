"""A run as a page to step through: filmed here, and played by the scripts in `assets`."""
