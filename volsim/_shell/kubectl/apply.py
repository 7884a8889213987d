"""kubectl apply and create, which add manifests to the session and steps that apply them."""

from collections.abc import Sequence

import click

from volsim._errors import InputError
from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.manifests import READERS, UNMODELLED_KINDS, name_of, read_manifest
from volsim._scenario.reading.sources import read_sources, read_text
from volsim._scenario.reading.versions import check_features
from volsim._shell.data import Data, difference
from volsim._shell.kubectl import options
from volsim._shell.kubectl.kinds import BY_NAME
from volsim._shell.shell import Shell, pass_shell
from volsim_models.api.objects import ApiObject, Node, pod_spec_of


def read_files(shell: Shell, files: Sequence[str], namespace: str | None) -> list[Value]:
    documents = []
    for file in files:
        if file == "-" and not shell.here_document:
            raise InputError("-f -: follow it with <<EOF, the manifests, and a line with EOF")
        found = read_text(shell.here_document, "<<") if file == "-" else read_sources([file])
        if not found:
            raise InputError(f"{file}: there is no manifest in it")
        documents += found
        shell.session.inputs.append(file)
    space = namespace or shell.namespace
    for each in documents:
        kind = BY_NAME.get(each["kind"].text().lower())
        if kind and kind.namespaced and space != "default" and not each["metadata"]["namespace"]:
            each["metadata"].mapping()["namespace"] = each.replaced(space)
    return documents


@click.command()
@options.files_option
@options.namespace_option
@pass_shell
def apply(shell: Shell, files: tuple[str, ...], namespace: str | None) -> None:
    """Create or change what FILE has: a file, a folder, an experiment, or - with <<EOF."""
    Application(shell, updates=True).apply(read_files(shell, files, namespace))


class Application:
    def __init__(self, shell: Shell, updates: bool) -> None:
        self._shell, self._session, self._updates = shell, shell.session, updates
        state = shell.session.state
        self._manifests, self._deferred = list(state.manifests), set(state.deferred)
        self._applied = dict(state.applied)
        self._steps: list[Data] = []
        self._lines: list[str] = []
        self._outcomes: dict[int, str] = {}  # by step, the line that holds if it succeeds
        self._items: list[ApiObject] = []  # all that this command applies

    def apply(self, documents: list[Value]) -> None:
        shell, before = self._shell, self._shell.run.scenario.notes
        if not documents:
            raise InputError("give -f FILE")
        self._lines += [f"Assumed: {text}." for each in documents for text in each.remarks]
        read = (each for each in documents if each["kind"].text() in READERS)
        self._items = [read_manifest(each, Notes()) for each in read]
        for document, data in zip(documents, self._session.redacted(documents), strict=True):
            self._add(document, data)
        manifests = tuple(self._manifests)
        if self._steps or manifests != self._session.state.manifests:
            changes = {"deferred": frozenset(self._deferred), "applied": self._applied}
            performed = shell.perform(self._steps, manifests=manifests, **changes)
            shell.tell_errors(performed)
            for index in (index for index, each in enumerate(performed) if each.error):
                self._lines.remove(self._outcomes[index])
        shell.say(*self._lines)
        shell.tell_notes(before)

    def _add(self, document: Value, data: Data) -> None:
        kind = data["kind"]
        if kind in READERS:
            item = read_manifest(document, Notes())
            check_features(document, item, self._shell.cluster.release)
            index = len(self._steps)
            if outcome := self._add_object(document, data, item):
                self._outcomes[index] = f"{BY_NAME[item.kind].naming(item.name)} {outcome}"
                self._lines.append(self._outcomes[index])
        elif kind == "Scenario":
            self._lines.append("Skipped the Scenario: only `volsim shell FILE` reads one.")
        elif kind == "CSIDriver" or kind in UNMODELLED_KINDS:
            given = self._session.given((kind.lower(), name_of(document)))
            if given and given != data:
                document.fail(f"a {kind} cannot be changed here")
            if not given:
                self._manifests.append(data)
            if kind == "CSIDriver":
                outcome = "unchanged" if given else "created"
                self._lines.append(f"csidriver.storage.k8s.io/{name_of(document)} {outcome}")
        elif kind.lower().removesuffix("s") in BY_NAME and kind != "Event":
            document["kind"].one_of(READERS, "kind")
        else:
            name = document["metadata"]["name"].text("?")
            self._lines.append(f"Skipped {kind.lower()}/{name}, as not touching volumes.")

    def _add_object(self, document: Value, data: Data, item: ApiObject) -> str:
        session, bare, space = self._session, (item.kind, item.name), item.namespace
        reference = item.kind, session.step_name(item, self._items)
        name = "/".join(reference)
        given, live = session.given(bare, space), self._shell.cluster.api.find(type(item), item.key)
        if sum((each.kind, each.key) == (item.kind, item.key) for each in self._items) > 1:
            document.fail(f"{name} is given twice")
        self._check_nodes(document, item)
        if live and not self._updates:
            kind = BY_NAME[item.kind]
            exists = f'{kind.plural}{kind.suffix} "{item.name}" already exists'
            self._shell.complain(f"Error from server (AlreadyExists): {exists}")
            return ""
        last, self._applied[reference] = self._applied.get(reference, given), data
        if live:
            if not given and not isinstance(item, Node):
                document.fail(f"{name} was assumed or made by the cluster; go `back` to give it")
            current = session.current(bare, space) or {
                **data,
                "metadata": {"name": item.name},
                "spec": {},
            }
            if patch := difference(current, data, last):
                self._steps.append({"patch": {"object": name, "merge": patch}})
            if live.deleting:
                self._lines.append(
                    f"Warning: Detected changes to resource {item.name} which is currently being"
                    " deleted."
                )
            return "configured" if patch else "unchanged"
        if not given:
            self._manifests.append(data)
            self._deferred.add(reference)
        patch = difference(given, data, given) if given else {}
        self._steps.append({"apply": {"object": name, "merge": patch} if patch else name})
        return "created"

    def _check_nodes(self, document: Value, item: ApiObject) -> None:
        """Refuses an unknown node. Only the session's first pod may name a node of its own."""
        spec, cluster = pod_spec_of(item), self._shell.cluster
        name = spec.node_name if spec else ""
        if isinstance(item, Node):
            name = item.name
        is_new_node = isinstance(item, Node) and not cluster.api.find(Node, item.key)
        if is_new_node or (name and name not in cluster.hosts and self._shell.run.pods.lives):
            document.fail(f'there is no node "{name}"; nodes come from the scenario, at the start')
