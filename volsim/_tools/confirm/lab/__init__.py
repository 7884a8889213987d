"""A real throwaway cluster. All of this runs inside the namespaces that `confirm.launch` makes."""
