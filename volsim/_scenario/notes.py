"""What the reader has to tell the user about their input."""

from collections.abc import Sequence

from attrs import Factory, define, field


@define
class Notes:
    assumed: list[str] = Factory(list)  # context that the input lacks
    skipped: list[str] = Factory(list)  # manifests that do not touch volumes
    unmodelled: list[str] = Factory(list)  # touches volumes, so the verdict cannot be ok
    dormant: list[str] = Factory(list)  # not modelled, and in play only if a fault moves a pod
    # The assumptions that a finding may rest on, by what they are about.
    of_nodes: str = ""
    of_paths: str = ""
    of_selinux: str = ""
    of_classes: str = ""
    of_drivers: dict[str, str] = Factory(dict)
    of_pods: dict[tuple[str, str], str] = Factory(dict)  # by namespace and name
    _said: set[str] = field(factory=set, init=False, eq=False, repr=False)

    def assume(self, text: str) -> None:
        self._say_once(self.assumed, text)

    def leave_out(self, text: str) -> None:
        self._say_once(self.unmodelled, text)

    def _say_once(self, texts: list[str], text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            texts.append(text)


def some_of(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
