"""pkg/volume: the volume plugins, mount-utils, subPaths and pending operations."""
