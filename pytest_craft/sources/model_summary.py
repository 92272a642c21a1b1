"""What the check of a model tells its porter, beside the findings."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from pytest_craft.engine.finding import Finding
from pytest_craft.engine.programs.checked import Checked, relative_gap
from pytest_craft.program.case import Node, node_name
from pytest_craft.tracing.advice import Advice
from pytest_craft.tracing.trace import Trace

#: Nodes at which the summary shows how far the sides have drifted apart.
_MILESTONES = 6
_MAX_DETAIL = 200


class ModelSummary:
    def __init__(self, trace: Trace, checked: Checked, culprits: Collection[str], skipped: Sequence[Node]) -> None:
        self.trace, self.checked, self.skipped = trace, checked, skipped
        self.order = {node.output: number for number, node in enumerate(trace.nodes, 1)}
        self.culprits = [node for node in trace.nodes if node.output in culprits]
        self.compared = 0
        for node in checked.case.program.nodes:
            self.compared += bool(checked.runs) and all(run.outputs.get(node.output) for run in checked.runs.values())

    def rank(self, finding: Finding) -> tuple[bool, int]:
        """New findings first, in the order of the model."""
        return finding.known, min(self.order[name] for name in finding.graph["faults"])

    def details(self, advice: Mapping[Advice, Sequence[Node]]) -> dict[str, Any]:
        first_fault = None
        if self.culprits:
            first = self.culprits[0]
            first_fault = {"node": first.output, "operator": first.operator, "scope": first.scope}
        records = []
        for each, nodes in advice.items():
            records.append(asdict(each) | {"nodes": [node.output for node in nodes]})
        return {
            "calls": self.trace.calls,
            "bridged": list(map(asdict, self.trace.bridged)),
            "nodes": len(self.trace.nodes),
            "compared": self.compared,
            "gradients_compared": self.checked.gradient_nodes,
            "first_fault": first_fault,
            "advice": records,
        }

    def lines(self) -> Iterator[str]:
        yield self._coverage()
        if self.culprits:
            yield f"first node that is wrong on its own inputs: {self._place(self.culprits[0])}"
        if len(self.culprits) > 1:
            yield f"  and {len(self.culprits) - 1} later ones"
        yield from self._listed()
        yield from self._not_run()

    def _place(self, node: Node) -> str:
        return node_name(node.output, node.operator, node.scope)

    def _coverage(self) -> str:
        checked = self.checked
        text = f"compared: {self.compared} of {len(self.order)} nodes forward"
        if self.compared < len(self.order) and any(side.compiles for side in checked.runs):
            text += " (a compiler shows only the last outputs)"
        text += ", "
        if checked.gradient_nodes:
            text += f"{checked.gradient_nodes} backward one by one, and "
        if checked.has_gradients:
            return text + "the gradients of the whole"
        return text + "no gradient of the whole"

    def _listed(self) -> Iterator[str]:
        told = set()
        for suspect in self.checked.listed:
            fault = suspect.fault
            key = (suspect.operator, fault.side, fault.verdict, fault.check)
            if fault.verdict == "imprecise" or key in told:
                continue
            told.add(key)
            what = "known defect"
            if fault.verdict in ("unsupported", "convention", "unjudged"):
                what = fault.verdict
            yield f"{what} on {fault.side.name}: {self._place(suspect.node)} {fault.detail[:_MAX_DETAIL]}".strip()

    def _not_run(self) -> Iterator[str]:
        by_operator: dict[str, list[Node]] = {}
        for node in self.skipped:
            by_operator.setdefault(node.operator, []).append(node)
        for nodes in by_operator.values():
            yield f"not run on the target, which took the source's outputs: {len(nodes)} x {self._place(nodes[0])}"

    def drift(self) -> Iterator[str]:
        nodes, gaps, errors = [], [], []
        for node, units in zip(self.checked.case.program.nodes, self.checked.units, strict=True):
            pairs = self.checked.both(node)
            if pairs and pairs[0][0].data.dtype.kind in "fc":
                nodes.append(node)
                gaps.append(max(relative_gap(*pair) for pair in pairs))
                errors.append(units)
        if not nodes:
            return
        yield "difference between the sides along the model, relative to each output's largest element:"
        for number in sorted({round(step * (len(nodes) - 1) / (_MILESTONES - 1)) for step in range(_MILESTONES)}):
            yield f"  {gaps[number]:<8.1e} after {self._place(nodes[number])}"
        worst = errors.index(max(errors))
        yield f"largest error of one node: {errors[worst]:.3g} roundings, at {self._place(nodes[worst])}"
