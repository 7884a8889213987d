"""A deterministic simulator of the Kubernetes volume lifecycle.

The public interface is the `volsim` command and its file formats. Every module here is private.
"""
