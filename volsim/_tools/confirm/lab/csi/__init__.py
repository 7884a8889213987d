"""The lab's CSI driver, and the proxy that stands before it or before the user's own."""
