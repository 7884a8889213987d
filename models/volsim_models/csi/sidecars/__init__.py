"""The programs of kubernetes-csi that run beside a driver's controller service."""
