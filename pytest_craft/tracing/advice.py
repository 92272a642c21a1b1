"""What a porter would get wrong by writing a model's calls the same way on the target: defaults and dtypes."""

from __future__ import annotations

import ast
import contextlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pytest_craft.catalog import expr
from pytest_craft.catalog.inline import inlined
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.program.case import Node
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target
from pytest_craft.tracing.trace import Trace


@dataclass(frozen=True)
class Advice:
    #: The source's API, as the model calls it.
    api: str
    difference: str
    #: The call to write on the target.
    write: str


def _spellings(value: Any) -> set[str]:
    if isinstance(value, list | tuple):
        return {str(each).lower() for each in value}
    return {str(value).lower()}


def _is_same(given: Any, default: Any) -> bool:
    """One number stands for itself on every axis. A default of None is worked out from other arguments."""
    return default is None or given == default or _spellings(given) == _spellings(default)


def _arguments(call: ast.Call, signature: Mapping[str, Any]) -> dict[str, ast.expr]:
    """By parameter. The places of those from a starred one onwards are not known, so they are left out."""
    given = {}
    for name, tree in zip(signature, call.args, strict=False):
        if isinstance(tree, ast.Starred):
            break
        given[name] = tree
    for keyword in call.keywords:
        if keyword.arg:
            given[keyword.arg] = keyword.value
    return given


class Adviser:
    def __init__(self, pool: Pool, operators: Mapping[str, Operator], target: Target) -> None:
        self.runner, self.operators, self.target = pool[target.eager], operators, target
        self._signature = cache(self._ask)

    def _ask(self, api: str) -> dict[str, Any]:
        """Each parameter in order, with its default, or None if that is not a plain value."""
        (facts,) = self.runner.request("pytest_craft.runner.introspect:describe", self.target.spec.module, [api])
        found = {each["name"]: each["default"] for each in facts.get("signature") or () if each["name"] != "self"}
        for name, text in found.items():
            try:
                found[name] = ast.literal_eval(text or "None")
            except (ValueError, SyntaxError):
                found[name] = None
        return found

    def advice(self, trace: Trace, checked: Checked) -> dict[Advice, list[Node]]:
        """Each piece of advice, with the nodes that it is for."""
        found: dict[Advice, list[Node]] = {}
        for node, record in zip(trace.nodes, trace.records, strict=True):
            plain = replace(node, inputs={param: param for param in node.inputs})
            for op in self._forms(node):
                differences = list(self._defaults(op, node, record.defaults))
                if not op.form_of:
                    differences.extend(self._dtypes(node, checked))
                if differences:
                    advice = Advice(record.api, "; ".join(differences), inlined(op, self.target.framework, plain))
                    found.setdefault(advice, []).append(node)
        return found

    def _forms(self, node: Node) -> Iterator[Operator]:
        """The node's operator and its layer, where the target has a binding of its own."""
        for name in (node.operator, f"{node.operator}.layer"):
            op = self.operators.get(name)
            if op and self.target.framework in op.bindings.keys() - op.inherited:
                yield op

    def _dtypes(self, node: Node, checked: Checked) -> Iterator[str]:
        for source, target in checked.both(node):
            if source.dtype != target.dtype:
                yield f"{self.target.name} gives {target.dtype}, not {source.dtype}"

    def _defaults(self, op: Operator, node: Node, unstated: tuple[str, ...]) -> Iterator[str]:
        """The arguments that the model does not state, and that the target's API would take otherwise if left out."""
        binding = op.bindings[self.target.framework]
        if binding.composed:
            if not op.form_of:
                yield f"{self.target.name} has no single API for it"
            return
        apis = [each for each in op.apis(self.target.framework) if each in binding.call.calls]
        for call in ast.walk(binding.call.tree):
            if not isinstance(call, ast.Call):
                continue
            api = ast.unparse(call.func)
            if api not in apis or not api.startswith(f"{self.target.spec.root}."):
                continue
            signature = self._signature(api)
            for name, tree in _arguments(call, signature).items():
                argument = expr.parse(ast.unparse(tree))
                default = signature.get(name, binding.defaults.get(name))
                if str(default).lower() == "valid" and _is_same(node.options.get("padding"), 0):
                    continue
                if argument.names <= set(unstated):
                    with contextlib.suppress(TypeError, LookupError):
                        value = argument.evaluate(node.options)
                        if not _is_same(value, default):
                            yield f"{api} defaults to {name}={default!r}, and the model needs {value!r}"


def advice_lines(found: Mapping[Advice, list[Node]]) -> Iterator[str]:
    """Calls that differ in the same way are told once, with the first of them as the example."""
    counts: Counter[tuple[str, str]] = Counter()
    first: dict[tuple[str, str], tuple[Advice, Node]] = {}
    for advice, nodes in found.items():
        counts[advice.api, advice.difference] += len(nodes)
        first.setdefault((advice.api, advice.difference), (advice, nodes[0]))
    for key, (advice, node) in first.items():
        where = f" ({'first ' * (counts[key] > 1)}in {node.scope})" if node.scope else ""
        yield f"  {counts[key]} x {advice.api}{where}: {advice.difference}"
        yield f"      write {advice.write}"
