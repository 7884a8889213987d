"""The controller's side of a CSI attach: it writes a VolumeAttachment, and waits."""

from collections.abc import Callable
from contextlib import suppress

from volsim_models.api.component import Component
from volsim_models.api.objects import VolumeAttachment
from volsim_models.api.server import AlreadyExistsError, NotFoundError
from volsim_models.api.specs import CsiSource, Source
from volsim_models.core.causes.attachments import (
    AttachmentBeingDeleted,
    AttachmentFailed,
    AttachmentUnanswered,
)
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import MILLISECOND, SECOND, Signal, Sleep, Steps, Until
from volsim_models.core.releases import Change, Phrase
from volsim_models.volume.csi_plugin import CSI_TIMEOUT, NAME, attachment_name

FIRST_POLL, POLL_GROWTH, LONGEST_POLL = 500 * MILLISECOND, 1.05, 7 * SECOND


class CsiAttacher:
    def __init__(self, component: Component) -> None:
        self._component = component
        self._informer = component.client.informer(VolumeAttachment)
        self._changed: dict[str, Signal] = {}
        self._informer.subscribe(self._attachment_changed)

    def attach(self, volume: str, source: Source, node: str, read_only: bool) -> Steps[None]:
        """Attach. An error on the object fails it, even one left from an earlier attempt."""
        assert isinstance(source, CsiSource)
        wanted = _attachment(volume, source, node, read_only)

        def attached(found: VolumeAttachment | None) -> bool:
            if not found and Change.ATTACH_POLLS not in self._component.release:  # by its watch
                raise Failure(
                    "volume attachment has been deleted", AttachmentBeingDeleted(node, volume)
                )
            if found and found.deleting:
                raise Failure(
                    "volume attachment is being deleted", AttachmentBeingDeleted(node, volume)
                )
            if found and not found.attached and found.attach_error:
                self._fail(f"attachment for {source.handle}", found.attach_error, wanted)
            return bool(found and found.attached)

        with suppress(AlreadyExistsError):
            yield from self._component.client.create(wanted)
        yield from self._wait(wanted, attached, "attach", source.driver)

    def detach(self, volume: str, source: Source, node: str) -> Steps[None]:
        """Detach."""
        assert isinstance(source, CsiSource)
        wanted = _attachment(volume, source, node)

        def gone(found: VolumeAttachment | None) -> bool:
            if found and found.detach_error:
                what = f"detachment for VolumeAttachment for volume [{source.handle}]"
                self._fail(what, found.detach_error, wanted)
            return found is None

        try:
            yield from self._component.client.delete(wanted)
        except NotFoundError:
            return
        yield from self._wait(wanted, gone, "detach", "unknown")

    def is_attached(self, source: Source, node: str) -> bool:
        """VolumesAreAttached. It asks the VolumeAttachment, and not the back end."""
        assert isinstance(source, CsiSource)
        found = self._component.client.server.find(
            VolumeAttachment, ("", attachment_name(source, node))
        )
        return bool(found and found.attached)

    def _wait(
        self,
        wanted: VolumeAttachment,
        done: Callable[[VolumeAttachment | None], bool],
        verb: str,
        driver: str,
    ) -> Steps[None]:
        actor, server = self._component.actor, self._component.client.server
        deadline, interval = actor.now + CSI_TIMEOUT, FIRST_POLL
        while actor.now < deadline:
            if Change.ATTACH_POLLS in self._component.release:
                yield Sleep(min(interval, deadline - actor.now))
                interval = min(round(interval * POLL_GROWTH), LONGEST_POLL)
                if done(self._informer.find(wanted.key)):
                    return
            elif done(server.find(VolumeAttachment, wanted.key)):
                return
            else:
                yield Until(self._changed.setdefault(wanted.name, Signal()), deadline - actor.now)
        text = self._component.release.says(Phrase.ATTACHER_TIMED_OUT).format(
            verb=verb, Verb=verb.title(), driver=driver, handle=wanted.source.handle
        )
        raise Failure(text, AttachmentUnanswered(wanted.node, wanted.volume))

    def _fail(self, what: str, message: str, wanted: VolumeAttachment) -> None:
        cause = AttachmentFailed(wanted.node, wanted.volume)
        self._component.log.error(f"{NAME}: {what} failed: {message}", (cause,))
        raise Failure(message, cause)

    def _attachment_changed(
        self, old: VolumeAttachment | None, new: VolumeAttachment | None
    ) -> None:
        item = new or old
        if item and (signal := self._changed.pop(item.name, None)):
            signal.fire()


def _attachment(
    volume: str, source: CsiSource, node: str, read_only: bool = False
) -> VolumeAttachment:
    name = attachment_name(source, node)
    return VolumeAttachment(name=name, volume=volume, source=source, node=node, read_only=read_only)
