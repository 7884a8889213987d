"""external-attacher before its PR 624: it works from a cache, and its own write wakes it."""

from volsim.model import Attacher, VolumeAttachment

KUBERNETES = "1.34"


class Bug(Attacher):
    def get_attachment(self, key):
        return self.client.cached(VolumeAttachment, key)

    def should_enqueue(self, old, new):
        return old.attached != new.attached or super().should_enqueue(old, new)

    def mark_as_detached(self, attachment):
        yield from self.client.patch(attachment, attached=False)
        yield from self.client.patch(attachment, finalizers=())
