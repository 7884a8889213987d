"""A real throwaway cluster. Its programs run inside the namespaces that `confirm.launch` makes."""
