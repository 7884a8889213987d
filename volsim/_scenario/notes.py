"""What the reader has to tell the user about their input."""

from attrs import Factory, define


@define
class Notes:
    assumed: list[str] = Factory(list)  # context that the input lacks
    skipped: list[str] = Factory(list)  # manifests that do not touch volumes
    unmodelled: list[str] = Factory(list)  # touches volumes, so the verdict cannot be ok

    def assume(self, text: str) -> None:
        if text not in self.assumed:
            self.assumed.append(text)

    def leave_out(self, text: str) -> None:
        if text not in self.unmodelled:
            self.unmodelled.append(text)
