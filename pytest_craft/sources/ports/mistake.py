"""A difference between a port and its source, and which module it belongs to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from pytest_craft.oracle.verdict import Fault
from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.pairs import likeness
from pytest_craft.sources.ports.run import Call, Run, Stimulus, is_exit


@dataclass(eq=False)
class Mistake:
    #: `value`, `shape`, `gradient`, `state`; or in training also `loss`, `update` and `learning rate`.
    symptom: str
    ours: Call
    theirs: Call
    #: The port's result that shows it, and the runs that lead to that.
    key: str
    stimuli: Sequence[Stimulus]
    fault: Fault
    #: What that result is, in words.
    what: str
    causes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    #: For one that shows on other inputs than the example, the source's run on those.
    their_stimulus: Stimulus | None = None
    is_training: bool = False


def describe_point(call: Call, key: str) -> str:
    number = key.rpartition(":")[2].lstrip("inout")
    noun, count = "input", len(call.entries)
    if is_exit(key):
        noun, count = "output", len(call.exits)
    if count > 1:
        return f"{noun} {number} of {call.path or 'the model'}"
    return f"the {noun} of {call.path or 'the model'}"


def culprits(alignment: Alignment, key: str) -> tuple[Call, Call]:
    """The call of each side whose own code lies between a wrong point and the links before it."""
    run, pairs = alignment.ours, alignment.pairs
    call, other = run.points[key], alignment.links[key].sources[0]
    their_maker = alignment.theirs.maker(other)
    if is_exit(key) and not call.height and call.caller:
        counterpart = pairs.counterpart(call)
        is_fed = all(alignment.is_explained(run, entry) for entry in run.floating(call.entries)[:1])
        if counterpart or is_fed or likeness(call, their_maker) >= 2:
            return call, counterpart or their_maker
    ours = call
    if not is_exit(key) or not call.height:
        ours = call.holder
        # What a module only hands on was made by its caller.
        while ours.caller and not pairs.counterpart(ours) and _receives(run, ours, key):
            ours = ours.caller
    if not their_maker.height:
        their_maker = their_maker.holder
    while not is_exit(other) and their_maker.caller and _receives(alignment.theirs, their_maker, other):
        their_maker = their_maker.caller
    return ours, pairs.counterpart(ours) or their_maker


def _receives(run: Run, call: Call, key: str) -> bool:
    return any(run.passed(entry) is run.results[key] for entry in call.entries)
