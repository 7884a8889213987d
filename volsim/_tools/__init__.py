"""What is built from many runs: check, bisect, remedies, diagnose and confirm."""
