"""The pod workers, in their two designs."""
