"""The whole cluster, wired together: its hosts, and the components that can be stopped."""
