"""The CSI drivers: plain ones, and profiles of real ones."""
