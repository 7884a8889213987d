"""Reading scenario files: from YAML to checked, typed input for a run."""
