"""pkg/kubelet/volumemanager: the caches, the populator, the reconciler and reconstruction."""
