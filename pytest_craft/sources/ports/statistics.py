"""What a run should do to the port's running statistics."""

from __future__ import annotations

import numpy as np

from pytest_craft.engine.notes import Notes
from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.budget import Claim
from pytest_craft.sources.ports.layouts import Link, distance
from pytest_craft.sources.ports.run import Run, Value
from pytest_craft.sources.ports.settings import settings_of
from pytest_craft.sources.ports.units import role_of

_BIASED = "one framework keeps the unbiased variance of a batch, as PyTorch does, and the other the biased one"


def state_claims(alignment: Alignment, theirs: Run, ours: Run, notes: Notes) -> dict[str, Claim]:
    """One for each of the port's buffers that either side changed."""
    source, port = alignment.source, alignment.port
    claims = {}
    for name, link in alignment.weights.items():
        before, after = {}, {}
        for other in link.sources:
            before[other] = theirs.stimulus.weights.get(other) or source.weights[other].value
            after[other] = theirs.results.get(f"state {other}") or before[other]
        got = ours.results.get(f"state {name}")
        if got is None and after == before:
            continue
        got = got or ours.stimulus.weights.get(name) or port.weights[name].value
        dtype = before[link.sources[0]].dtype
        expected = link.of(after, dtype)
        if role_of(port, name)[0] == "variance" and source.target.framework != port.target.framework:
            for other_way in _with_other_divisor(alignment, link, link.of(before, dtype), expected):
                if distance(got.data, other_way.data) < distance(got.data, expected.data):
                    expected = other_way
                    notes.add("convention", port.target.name, _BIASED)
        claims[f"state {name}"] = Claim(got, expected, link, "state ")
    return claims


def _with_other_divisor(alignment: Alignment, link: Link, before: Value, after: Value) -> list[Value]:
    """The running variance if the batch's had been divided by n in place of n - 1, and the other way round."""
    path = alignment.source.weights[link.sources[0]].owners[0]
    call = alignment.theirs.calls.get(f"{path}#0")
    if call is None or not call.entries:
        return []
    share = settings_of(alignment.source, call).get("momentum")
    count = alignment.expected[call.entries[0]].data.size / after.data.size
    if share is None or count <= 1:
        return []
    kept = (1 - share) * before.data.astype(np.float64)
    ratio = (count - 1) / count
    return [Value(kept + (after.data - kept) * factor, after.dtype) for factor in (ratio, 1 / ratio)]
