"""Programs that behave as external-attacher, external-provisioner and external-resizer do."""
