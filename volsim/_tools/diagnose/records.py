"""Splits what a user pasted into whole records: events, log entries, statuses and other text."""

import re
from enum import Enum, auto
from itertools import takewhile

from attrs import define

LONGEST_RECORD = 6000  # characters; a longer one keeps its start and its end


class Form(Enum):
    EVENT = auto()
    LOG = auto()
    KERNEL = auto()
    STATUS = auto()  # a row of `kubectl get`, or a state in `kubectl describe`
    FIELD = auto()  # another field of `kubectl describe`
    TEXT = auto()  # a container's output, a bare message, or the user's own words


@define
class Record:
    form: Form
    text: str
    reason: str = ""  # an event's reason, a status, or a field's name
    is_info: bool = False  # whether its author marked it as no warning
    kind: str = ""  # of the object that it is about, in lower case
    name: str = ""
    namespace: str = ""
    table: int = 0  # the records of one table of events share a number
    in_journal: bool = False  # of a node, so it is no container's output


# Colours, the frame of a terminal's pane, and Markdown's quotation, bold and code marks.
_DECORATION = re.compile(
    r"(?m)\x1b\[[0-9;]*m|[│┃]|^ {0,3}(?:> ?)+(?=.*\w)|(?<!\*)\*\*(?!\*)|^`(?!`)|(?<!`)`$"
)
_STRAIGHT_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_JOURNAL = re.compile(
    r"\s*(?:(?:\w{3} +\d+ \d\d:\d\d:\d\d(?:\.\d+)?|\d{4}-\d\d-\d\dT[\d:.+Z-]+) \S+"
    r" (?P<unit>[\w.@-]+)(?:\[\d+\])?: ?)"
)
_DMESG = re.compile(r"\s*\[(?: *\d+\.\d+|\w{3} \w{3} +\d+ [\d:]+ \d{4})\] ")
_KLOG = re.compile(r"\b([IWEF])\d{4} \d\d:\d\d:\d\d\.\d+ +\d+ [\w.-]+:\d+\] ?")
_LEVEL = re.compile(r"""\blevel"?[=:] ?"?(\w+)""")
_EVENT = re.compile(
    r"(?P<before>^|^[^\"]{0,200}?\s)(?P<type>Normal|Warning)\s+(?P<reason>[A-Z][A-Za-z]+)\s+"
    r"(?:(?:<\w+>|\d[\dsmhdy]*)(?: \(x\d+ over \S+\))?\s+"
    r"(?:(?:kubelet|[a-z][a-z0-9]*[_./-][\w./-]*|[a-z]\w*(?=,| {2}))"
    r"(?:, [\w.-]+| [\w.-]+(?= {2}))?\s+)?"
    r"|(?P<kind>[A-Za-z]+)/(?P<name>[\w.-]+)\s+"
    r"|[a-z][\w./-]*(?:, [\w.-]+)? {2,})?"
)
_AGE = re.compile(r"<\w+>|\d[\dsmhdy]*")
_POD_ROW = re.compile(
    r"\s*(?:(?P<namespace>[a-z0-9-]+)\s+)?(?:pod/)?(?P<name>[a-z0-9][a-z0-9.-]*)"
    r"\s+\d+/\d+\s+(?P<status>[A-Z][\w:/]+)(?:\s+\d|\s*$)"
)
_NODE_ROW = re.compile(r"\s*(?P<name>[a-z0-9][\w.-]*)\s+(?P<status>(?:Not)?Ready)\S*\s.*\bv1\.\d")
_STATUS = re.compile(
    r"\b(Terminating|Pending|ContainerCreating|PodInitializing|CrashLoopBackOff|StartError"
    r"|CreateContainerConfigError|CreateContainerError|RunContainerError|Init:\d+/\d+)\b",
    re.IGNORECASE,
)
_COLUMNS = re.compile(r"\s*(?:NAME(?:SPACE)?|LAST ?SEEN|FIRST ?SEEN)\s+[A-Z]")
_HEADING = re.compile(
    r"\s*(?:Events:.*|Type\s+Reason\s.*|FirstSeen\s.*|[-\s]+|[$#] .*|```.*|\.{3})"
)
_FIELD = re.compile(r"(?P<indent>\s*)(?P<key>[A-Z][\w -]{0,30}):(?:\s+(?P<value>.*)|$)")
_GOES_ON = re.compile(
    r"\s*(?:(?:Mounting (?:command|arguments)|Unmounting arguments|[Oo]utput|args|stderr|stdout):"
    r"|status code:|caused by:|Refer to the mount|[,{}>]|u?mount(?:\.\w+)?[: ])"
)
_IS_OPEN = re.compile(
    r'[Oo]utput:|exit status \d|RawError|RESPONSE \d|stderr|[:<{]$|failed for volume "[^"]*"$'
    r"|\b(?:GET|PUT|POST|PATCH|DELETE) https?://\S+$"
)
# A row that fills a framed pane, and so was cut wherever the pane ended.
_CUT_BY_FRAME = re.compile(r"(?<=\S)( ?) [│┃]\n[│┃] (?=\S)(?!Warning|Normal)")
_OF_KUBERNETES = re.compile(
    r"for volume|[Ff]ailed to provision|rpc error|container process|OCI |nodes are available"
)
_BREAKS_OFF = re.compile(r"(?:[/,=-]|code = \w+|\b(?:at|caused|for|from|on|to|with))$")
# A row that begins in the middle of a sentence, and not with a program's name or a command.
_RESUMES = re.compile(
    r"\s*(?:desc = |rpc error|: |/dev/|(?![\w.-]+(?:\[\d+\])?: |kubectl |\S+@\S+[:#$ ])[a-z\"(])"
)


def records_in(text: str) -> list[Record]:
    reader = _Reader()
    text = _DECORATION.sub("", _CUT_BY_FRAME.sub(r"\1", text))
    for row in text.translate(_STRAIGHT_QUOTES).splitlines():
        reader.read(shortened(row.rstrip()))
    return reader.records


def shortened(text: str, most: int = LONGEST_RECORD) -> str:
    """Cuts the middle out of a long text, as an error ends in what matters."""
    if len(text) <= most:
        return text
    start, end = text[: most // 3], text[-2 * most // 3 :]
    return f"{start.rpartition(' ')[0] or start} ... {end.partition(' ')[2] or end}"


class _Reader:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self._last: Record | None = None  # the record that the next row may continue
        self._described = Record(Form.FIELD, "")  # the object of the latest `kubectl describe`
        self._in_fields = self._in_columns = False
        self._table = 0
        self._indent = 0  # of the row that began the last record

    def read(self, row: str) -> None:
        if not row.strip():
            self._in_columns = False
            if self._last and not _IS_OPEN.search(self._last.text):
                self._last = None
        elif _COLUMNS.match(row) or _HEADING.fullmatch(row):
            self._read_heading(row)
        elif record := self._headed(row) or self._status(row):
            self._begin(record, row)
            self._in_fields = False
        elif not self._read_field(row):
            self._read_rest(row)

    def _read_heading(self, row: str) -> None:
        if self._last and _IS_OPEN.search(self._last.text) and set(row.strip()) <= {"-", "."}:
            return  # a rule inside a cloud's error, or a part that the user left out
        self._last, self._in_fields = None, False
        self._in_columns = bool(_COLUMNS.match(row))
        self._table += 1
        if self._in_columns or row.lstrip().startswith("$"):
            self._described = Record(Form.FIELD, "")

    def _begin(self, record: Record, row: str) -> None:
        record.text = " ".join(record.text.split())
        self.records.append(record)
        self._last = None if record.form in (Form.STATUS, Form.KERNEL) else record
        self._indent = _indent_of(row)

    def _headed(self, row: str) -> Record | None:
        """Reads a row that begins a log entry or an event."""
        journal = _JOURNAL.match(row)
        if klog := _KLOG.search(row):
            text, is_info = row[klog.end() :], klog[1] == "I"
            return Record(Form.LOG, text, is_info=is_info, in_journal=bool(journal))
        rest = row[journal.end() :] if journal else row
        if (dmesg := _DMESG.match(rest)) or (journal and journal["unit"] == "kernel"):
            return Record(Form.KERNEL, rest[dmesg.end() if dmesg else 0 :])
        if event := _EVENT.match(rest):
            return self._event(event, rest[event.end() :])
        if level := _LEVEL.search(rest):
            is_info = level[1].lower() in ("info", "debug", "trace") and "rpc error" not in rest
            return Record(Form.TEXT, rest, is_info=is_info)
        return None

    def _event(self, event: re.Match[str], message: str) -> Record:
        described, before = self._described, event["before"].split()
        record = Record(Form.EVENT, message, event["reason"], event["type"] == "Normal")
        record.table = self._table
        if event["kind"]:
            record.kind, record.name = event["kind"].lower(), event["name"]
            if len(before) > 1 and not _AGE.fullmatch(before[0]):
                record.namespace = before[0]
        else:
            record.kind, record.name = described.kind, described.name
            record.namespace = described.namespace
        return record

    def _status(self, row: str) -> Record | None:
        if pod := _POD_ROW.match(row):
            namespace = pod["namespace"] or ""
            return Record(
                Form.STATUS, row, pod["status"], kind="pod", name=pod["name"], namespace=namespace
            )
        if node := _NODE_ROW.match(row):
            return Record(Form.FIELD, row, node["status"], kind="node", name=node["name"])
        return None

    def _read_field(self, row: str) -> bool:
        """Takes the rows of `kubectl describe` above its events."""
        field = _FIELD.match(row)
        key, value = (field["key"], (field["value"] or "").strip()) if field else ("", "")
        if key == "Name" and not (self._in_fields and _indent_of(row) > self._indent):
            self._described = Record(Form.FIELD, "", kind="pod", name=value)
            self._in_fields, self._last, self._indent = True, None, _indent_of(row)
            self.records.append(self._described)
            return True
        is_outer = _indent_of(row) <= self._indent
        if not self._in_fields or (is_outer and (not field or key in ("Error", "Warning"))):
            self._in_fields = False
            return False
        described = self._described
        if is_outer and key == "Namespace":
            described.namespace = value
        elif is_outer and key in ("StorageClass", "Roles", "Provisioner", "Selector", "Kind"):
            described.kind = "persistentvolumeclaim" if key == "StorageClass" else "other"
            for record in takewhile(lambda each: each is not described, reversed(self.records)):
                record.kind = described.kind
        if key == "Message" or (key in ("Status", "Reason") and value):
            form = Form.TEXT if key == "Message" else Form.STATUS
            text, reason = (value, "") if key == "Message" else (row, value.split()[0])
            self._last = self._about(form, " ".join(text.split()), reason)
        elif field or not (self._last and self._last.form is Form.TEXT):
            self._about(Form.FIELD, value if field else row.strip(), key)
            self._last = None
        else:
            self._continue(row)
        return True

    def _about(self, form: Form, text: str, reason: str) -> Record:
        about = self._described
        self.records.append(
            Record(form, text, reason, kind=about.kind, name=about.name, namespace=about.namespace)
        )
        return self.records[-1]

    def _read_rest(self, row: str) -> None:
        journal = _JOURNAL.match(row)
        rest, last = row[journal.end() :] if journal else row, self._last
        if last and self._goes_on(last, rest, in_journal=bool(journal)):
            self._continue(rest)
        elif self._in_columns and not re.search(r": |\"", rest):
            self.records.append(Record(Form.FIELD, " ".join(rest.split())))
        elif (status := _STATUS.search(rest)) and not re.search(r": .*: |\"", rest):
            self._begin(Record(Form.STATUS, rest, status[0]), row)
        elif rest.strip():
            self._begin(Record(Form.TEXT, rest), row)

    def _goes_on(self, last: Record, row: str, in_journal: bool) -> bool:
        if _GOES_ON.match(row) or _indent_of(row) > self._indent or _is_wrapped(last.text, row):
            return True
        if last.form is Form.EVENT and " " not in last.text:
            return True  # the event's message begins on this row
        if last.form is Form.TEXT:
            is_volumes = _OF_KUBERNETES.search(last.text) and "failed for volume" not in row
            return bool(
                _IS_OPEN.search(last.text)
                if is_volumes
                else re.search(r"Output:|[:<{]$", last.text)
            )
        return (in_journal and last.form is Form.LOG) or bool(_IS_OPEN.search(last.text))

    def _continue(self, row: str) -> None:
        assert self._last
        gap = "" if re.search(r"\w[/-]$", self._last.text) else " "
        self._last.text = shortened(gap.join([self._last.text, " ".join(row.split())]).rstrip())


def _is_wrapped(text: str, row: str) -> bool:
    """Whether a message of Kubernetes breaks off, and this row is no new one."""
    if not _OF_KUBERNETES.search(text) or "failed for volume" in row:
        return False
    is_open = any(text.count(one) > text.count(other) for one, other in ("()", "[]", "{}"))
    is_open = is_open or len(re.findall(r'(?<!\\)"', text)) % 2 == 1
    return is_open or bool(_BREAKS_OFF.search(text) or _RESUMES.match(row))


def _indent_of(row: str) -> int:
    spaced = row.expandtabs()
    return len(spaced) - len(spaced.lstrip())
