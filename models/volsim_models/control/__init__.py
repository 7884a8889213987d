"""The control plane: the API server and the controllers around it."""
