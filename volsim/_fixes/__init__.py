"""Users' fixes and drivers: Python files that subclass the model."""
