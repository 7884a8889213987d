"""What an entry of the catalogue is made of."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, StrEnum
from typing import Any, ClassVar, NamedTuple, Self, dataclass_transform

from volsim_models.core.goals import Goal
from volsim_models.core.topics import NoteKey


class Thing(StrEnum):
    """What a cause can be about. Each value is the name of the field that holds such a thing."""

    POD = "pod"  # by its UID
    VOLUME = "volume"
    DISK = "disk"  # a volume, as something that is attached
    MOUNT = "mount"  # by its mount point
    PATH = "path"  # any other file or directory on a node
    HOLDER = "holder"  # a process, by its name
    NODE = "node"


class Mend(Enum):
    """A remedy that follows from one kind of cause. `volsim` tries each on a replay."""

    END_PROCESS = "end the process"
    RESTART_NODE_PLUGIN = "restart the node plugin"
    RESTART_FUSE = "restart the FUSE daemon"
    START_STORAGE = "bring the server back"
    START_SERVER = "start the file server"
    EXPORT = "export it"
    MEND_DNS = "make the name resolve"
    RENEW_SECRET = "put the new credentials in the Secret"
    GRANT_ACCESS = "grant the access"
    START_REGISTRAR = "start the registrar"
    TOLERATE_TAINT = "give the DaemonSet a toleration"
    MAKE_SHARED = "make the mount shared"
    RESTORE_DEVICE = "bring the device back"
    REPAIR_DISK = "repair the disk, or make room on it"
    START_CONTROLLER_MANAGER = "start the controller manager"
    START_ATTACHER = "start the attacher"
    START_PROVISIONER = "start the provisioner"
    START_RESIZER = "start the resizer"
    MEND_DRIVER = "make the driver's call succeed"
    CREATE_OBJECT = "create the object"
    ADD_KEY = "add the key"
    INSTALL_HELPER = "install the mount helper"
    MAKE_DIRECTORY = "make the directory"
    USE_RECREATE = "use the Recreate strategy"
    UNCORDON = "uncordon the node"
    REMOVE_TAINT = "remove the taint"
    DELETE_POD = "delete the pod"
    DELETE_CLAIM = "delete the claim"
    CLEAR_CLAIM_REF = "clear the volume's claimRef"
    UNSELECT_NODE = "remove the claim's selected-node annotation"


class Check(NamedTuple):
    """A command that only reads, and shows whether a real cluster has this cause.

    In the command, {path} is the file or mount that the chain ends on, {pattern} matches all below
    it, {tail} is its part after the pod's UID, and {volume} is the volume's name.
    """

    where: str
    command: str
    confirms: str  # completes "it is the cause if ..."


def on_node(command: str, confirms: str) -> Check:
    return Check("on the node", command, confirms)


def kubectl(command: str, confirms: str) -> Check:
    return Check("anywhere", f"kubectl {command}", confirms)


def _field(index: int) -> property:
    return property(lambda cause: cause._values[index])


@dataclass_transform(frozen_default=True)
class Cause:
    """One link in a chain from a symptom to its root. Subclasses declare fields by annotation.

    Two causes are equal if they say the same, whatever their times. These are not attrs classes,
    because building some 200 of those would add a third to the command's start-up time.
    """

    kind: ClassVar[str]  # public: a root cause's kind is part of its finding's signature
    sentence: ClassVar[str]  # formatted with the fields
    explains: ClassVar[bool] = True  # whether a chain may end here
    happens: ClassVar[bool] = True  # whether it is an event, with a time, or merely stands
    check: ClassVar[Check | None] = None
    mends: ClassVar[tuple[Mend, ...]] = ()
    fields: ClassVar[tuple[str, ...]] = ()

    time: int | None = None  # when the record behind it happened
    origin: "Cause | None" = None  # what brought it about, said in the same sentence

    def __init_subclass__(cls) -> None:
        own = (name for name, type in cls.__annotations__.items() if "ClassVar" not in str(type))
        for name in own:
            setattr(cls, name, _field(len(cls.fields)))
            cls.fields = *cls.fields, name

    def __init__(self, *values: Any) -> None:
        assert len(values) == len(self.fields)
        self._values = values

    @property
    def waits_for(self) -> Goal | None:
        """Where the chain goes on, if that is blocked too."""
        return None

    @property
    def note(self) -> NoteKey | None:
        """The note that says what brought it about, if another component would know."""
        return None

    @property
    def text(self) -> str:
        return self.worded({})

    @property
    def moment(self) -> int | None:
        """The time of the earliest record that the sentence tells of."""
        earlier = self.origin.moment if self.origin else None
        return self.time if earlier is None else earlier

    def worded(self, pod_names: Mapping[str, str]) -> str:
        """Its sentence. `pod_names` has, by UID, the pods that go by more than their names."""
        words = dict(zip(self.fields, self._values, strict=True))
        if uid := words.get(Thing.POD):
            words[Thing.POD] = pod_names.get(uid) or name_in(uid)
        text = self.sentence.format_map(words)
        return f"{text}: {self.origin.worded(pod_names)}" if self.origin else text

    def at(self, time: int | None) -> Self:
        """A copy that happened at that time."""
        return self._with(time, self.origin)

    def after(self, origin: "Cause | Causes | None") -> Self:
        """A copy that also says what brought it about. Of a chain, that is the root."""
        if isinstance(origin, tuple):
            origin = origin[-1] if origin else None
        return self._with(self.time, origin)

    def _with(self, time: int | None, origin: "Cause | None") -> Self:
        copy = object.__new__(type(self))
        copy._values, copy.time, copy.origin = self._values, time, origin
        return copy

    def with_origins(self) -> Iterator["Cause"]:
        """This cause, what brought it about, and so on."""
        cause: Cause | None = self
        while cause:
            yield cause
            cause = cause.origin

    def name_of(self, thing: Thing) -> str:
        """The thing of that sort that it is about, if any."""
        return str(getattr(self, thing)) if thing in self.fields else ""

    def _identity(self) -> tuple[object, ...]:
        return type(self), self.origin, self._values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cause) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        values = ", ".join(map(repr, self._values))
        return f"{type(self).__name__}({values})"


Causes = tuple[Cause, ...]  # from the symptom towards the root


class Link(Cause):
    """A step on the way to a root cause, which explains nothing by itself."""

    explains = False


class Fact(Cause):
    """A root cause that stands, such as a setting, and has no time unless it is given one."""

    happens = False


class Wait(Cause):
    """A link that stands, and says what it waits for."""

    explains = happens = False


class Routine(Link):
    """Something that healthy clusters log too."""

    kind = "routine"


def name_in(uid: str) -> str:
    """The name of the pod with this UID."""
    return uid.strip("<>").partition("#")[0]


def stamped(causes: Causes, now: int) -> Causes:
    """Gives this time to each event in the chain that has none yet."""
    return tuple([each.at(now) if each.happens and each.time is None else each for each in causes])


def folded(causes: Causes) -> Cause | None:
    """A chain as one cause, whose sentence goes on with each of the others."""
    if len(causes) < 2 or causes[0].origin:
        return causes[0] if causes else None
    return causes[0].after(folded(causes[1:]))


def names_of(causes: Iterable[Cause], thing: Thing) -> list[str]:
    """The things of one sort that a chain is about, from its symptom to its root."""
    names = (each.name_of(thing) for cause in causes for each in cause.with_origins())
    return list(dict.fromkeys(filter(None, names)))
