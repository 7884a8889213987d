"""What every part of the model shares: the protocol, lifecycles, releases, causes and records."""
