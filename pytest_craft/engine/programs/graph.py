"""A checked program as plain data, for the report to draw."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.engine.programs.suspect import Checked, relative_gap

#: JSON has no infinity.
_LARGEST_GAP = 1e9


def graph_of(checked: Checked, faults: Iterable[str]) -> dict[str, Any]:
    """`units` is a node's own error. `gap` is the relative difference between the sides, inherited error included."""
    nodes = []
    for node, units in zip(checked.case.program.nodes, checked.units, strict=True):
        output = next(
            (run.outputs[node.output][0] for run in checked.runs.values() if run.outputs.get(node.output)), None
        )
        gap = max((relative_gap(*pair) for pair in checked.both(node)), default=None)
        read = (producer(name) for name in node.inputs.values() if name not in checked.case.tensors)
        nodes.append(
            {
                "id": node.output,
                "operator": node.operator,
                "scope": node.scope,
                "inputs": list(dict.fromkeys(read)),
                "dtype": output.dtype if output else "",
                "shape": list(output.shape) if output else [],
                "units": float(f"{units:.3g}") if output else None,
                "gap": None if gap is None else float(f"{min(gap, _LARGEST_GAP):.3g}"),
            }
        )
    return {"nodes": nodes, "faults": list(dict.fromkeys(faults))}
