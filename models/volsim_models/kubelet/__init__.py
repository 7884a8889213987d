"""pkg/kubelet, and the container runtime that it drives."""
