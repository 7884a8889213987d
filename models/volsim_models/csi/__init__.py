"""The Container Storage Interface: requests, their transport, drivers and sidecars."""
