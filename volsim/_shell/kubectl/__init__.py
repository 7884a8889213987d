"""kubectl, for the kinds that are modelled."""
