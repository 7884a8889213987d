"""Gives each pod the priority of its class, as admission does."""

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim_models.api.objects import ApiObject, pod_spec_of, with_pod_spec

_BUILT_IN = {"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}


class Priorities:
    def __init__(self, classes: list[Value], notes: Notes) -> None:
        self._notes = notes
        # Each class's value, and whether its pods preempt. The default class has no name here.
        self._classes = {name: (value, True) for name, value in _BUILT_IN.items()}
        for each in classes:
            value = each["value"].number(0, -(2**31), 2**31)
            preempts = each["preemptionPolicy"].text("") != "Never"
            self._classes[each["metadata"]["name"].text()] = value, preempts
            if each["globalDefault"].flag():
                self._classes[""] = value, preempts

    def resolved(self, item: ApiObject) -> ApiObject:
        spec = pod_spec_of(item)
        if not spec or spec.placement.priority:
            return item
        name = spec.placement.priority_class
        if name not in self._classes:
            if name:
                self._notes.assume(f"priorityclass/{name}, with the value 0")
            return item
        value, preempts = self._classes[name]
        preempts = preempts and spec.placement.preempts
        placement = evolve(spec.placement, priority=value, preempts=preempts)
        return with_pod_spec(item, evolve(spec, placement=placement))
