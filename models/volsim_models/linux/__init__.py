"""The parts of the Linux kernel that volumes rest on: inodes, mounts and processes."""
