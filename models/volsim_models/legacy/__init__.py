"""The parts of Kubernetes 1.2 that were later replaced by another design."""
