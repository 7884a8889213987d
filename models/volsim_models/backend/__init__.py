"""The disks and exports behind volumes. This is the ground truth, which no kubelet holds."""
