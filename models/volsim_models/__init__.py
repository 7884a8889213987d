"""What volsim simulates: Linux, a node's kubelet and runtime, the control plane and storage.

The models import attrs and the standard library only, and reach whatever runs them through
`protocol`. This package is private to volsim, but for what `volsim.model` offers of it.
"""
