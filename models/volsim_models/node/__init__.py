"""One machine: its kubelet and its container runtime."""
