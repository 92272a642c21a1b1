"""A checked program as plain data, for the report to draw."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pytest_craft.engine.programs.checked import Checked, relative_gap
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.program.case import Node

#: JSON has no infinity.
_LARGEST_GAP = 1e9


def graph_of(checked: Checked, faults: Iterable[str]) -> dict[str, Any]:
    """`units` is a node's own error. `gap` is the relative difference between the sides, inherited error included."""
    nodes = []
    for node, units in zip(checked.case.program.nodes, checked.units, strict=True):
        nodes.append(_record(checked, node, units))
    return {"nodes": nodes, "faults": list(dict.fromkeys(faults))}


def _record(checked: Checked, node: Node, units: float) -> dict[str, Any]:
    read = [producer(name) for name in node.inputs.values() if name not in checked.case.tensors]
    record: dict[str, Any] = {
        "id": node.output,
        "operator": node.operator,
        "scope": node.scope,
        "inputs": list(dict.fromkeys(read)),
        "dtype": "",
        "shape": [],
        "units": None,
        "gap": None,
    }
    for run in checked.runs.values():
        if run.outputs.get(node.output):
            output = run.outputs[node.output][0]
            record.update(dtype=output.dtype, shape=list(output.shape), units=float(f"{units:.3g}"))
            break
    gaps = [relative_gap(*pair) for pair in checked.both(node)]
    if gaps:
        record["gap"] = float(f"{min(max(gaps), _LARGEST_GAP):.3g}")
    return record
