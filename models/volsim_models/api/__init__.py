"""The API objects, the API server, and what its clients are built from."""
