"""A scenario while it is being drawn, and the tables from which its parts are drawn.

To add a feature, write one function in volumes.py, workloads.py or steps.py, and put it in a table
with `@TABLE.add(weight)`. It may raise Unfit if the draft has nothing for it to work on. A draft
that the model refuses or leaves undecided, or that the lab cannot be given, is drawn again. So a
feature can be added before the model has it.
"""

from dataclasses import dataclass, field
from random import Random


class Unfit(Exception):
    """The draft has nothing that this feature could be added to."""


class Table:
    """Functions of a draft, each with a weight."""

    def __init__(self):
        self.weights, self.needing_vm = {}, set()

    def add(self, weight=1, vm=False):
        def register(function):
            self.weights[function] = weight
            if vm:
                self.needing_vm.add(function)
            return function

        return register

    def draw(self, draft):
        """Calls one of the functions that fit, and returns what it does."""
        allowed = {f: w for f, w in self.weights.items() if draft.vm or f not in self.needing_vm}
        while True:
            (function,) = draft.random.choices(list(allowed), list(allowed.values()))
            try:
                drawn = function(draft)
            except Unfit:
                del allowed[function]
            else:
                draft.features.append(function.__name__)
                return drawn


@dataclass
class Volume:
    """Something that a pod can mount."""

    source: dict  # as a pod's `volumes` has it
    name: str = ""  # of its PV, if it has one
    claim: str = ""
    driver: dict = field(default_factory=dict)
    handle: str = ""
    is_block: bool = False


@dataclass
class Pod:
    name: str
    owner: str  # as KIND/NAME; a bare pod is its own
    node: str  # where it is likely to be
    mounts: list  # each a pair of an entry of its `volumeMounts` and that entry's Volume


@dataclass
class Draft:
    random: Random
    minor: int
    vm: bool
    spec: dict = field(default_factory=dict)  # the Scenario's, without its steps
    manifests: list = field(default_factory=list)
    nodes: list = field(default_factory=list)
    volumes: list = field(default_factory=list)
    pods: list = field(default_factory=list)
    features: list = field(default_factory=list)  # the names of the functions that were drawn
    names: int = 0

    def pick(self, *options):
        if not options:
            raise Unfit
        return self.random.choice(options)

    def chance(self, share):
        return self.random.random() < share

    def maybe(self, share, **fields):
        """Returns the fields with that chance, and otherwise none."""
        return fields if self.chance(share) else {}

    def new_name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def add(self, kind, name, **fields):
        """Adds a manifest, and returns its KIND/NAME."""
        self.manifests.append({"kind": kind, "metadata": {"name": name}, **fields})
        return f"{kind.lower()}/{name}"

    def needs(self, condition):
        if not condition:
            raise Unfit
