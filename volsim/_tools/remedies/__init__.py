"""Suggests what might cure a finding, and tries each suggestion on a replay."""
