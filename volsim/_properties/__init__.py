"""What must hold of a run: safety, the CSI rules, liveness, leaks and deadlines."""
