"""Suggests what might mend a finding, and tries each suggestion on a replay."""
