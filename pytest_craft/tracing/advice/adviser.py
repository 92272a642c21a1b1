"""Gives a piece of advice only after running it, and the mistake that it warns of, on the model's own values."""

from __future__ import annotations

import ast
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.checked import Checked, relative_gap
from pytest_craft.engine.programs.evaluate import Values, lookup
from pytest_craft.engine.programs.forward import values_before
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.source import function_source
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.job import Step
from pytest_craft.runner.outcome import job_of
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target
from pytest_craft.tracing.advice.forms import forms
from pytest_craft.tracing.advice.fragments import Fragment, Line, fragments
from pytest_craft.tracing.advice.traps import Spelling, Trap
from pytest_craft.tracing.spelling import cast_to
from pytest_craft.tracing.trace import Trace

#: A mistake that moves the result by no more than this many roundings is none.
_HARMLESS = 2


@dataclass(frozen=True)
class Advice:
    #: The source's API, as the model calls it.
    api: str
    difference: str
    #: The call to write on the target. Its tensors are those of the source's call, in the source's layouts.
    write: str
    #: The shape of each of those, in the call on which it was run.
    operands: Mapping[str, tuple[int, ...]] = field(default_factory=dict, compare=False)


class Adviser:
    def __init__(self, pool: Pool, operators: Mapping[str, Operator], target: Target) -> None:
        self.runner, self.operators, self.target = pool[target.eager], operators, target
        self._signature = cache(self._ask)

    def _ask(self, api: str) -> dict[str, Any]:
        """Each parameter in order, with its default, or None if that is not a plain value."""
        spec, package = self.target.spec, api.partition(".")[0]
        if package == spec.root:
            package = spec.module
        if package not in spec.packages:
            return {}
        (facts,) = self.runner.request("pytest_craft.runner.introspect:describe", package, [api])
        found = {each["name"]: each["default"] for each in facts.get("signature") or () if each["name"] != "self"}
        for name, text in found.items():
            try:
                found[name] = ast.literal_eval(text or "None")
            except (ValueError, SyntaxError):
                found[name] = None
        return found

    def advice(self, trace: Trace, checked: Checked) -> dict[Advice, list[Node]]:
        """Each piece of advice, with the nodes that it is for."""
        framework = self.target.framework
        if framework == trace.framework or not checked.runs:
            return {}
        try:
            values = values_before(checked, next(iter(checked.runs.values())), self.operators)
        except NoReferenceError:
            return {}
        ran = {node.output for node in checked.case.program.nodes}
        found: dict[Advice, list[Node]] = {}
        tried: dict[tuple[Any, ...], Advice | None] = {}
        told: set[tuple[int, str]] = set()
        for fragment in fragments(trace):
            if any(node.output not in ran or framework not in self._bindings(node) for node in fragment.nodes):
                continue
            drifts = any(ours.dtype != theirs.dtype for ours, theirs in checked.both(fragment.main))
            function_has_traps = False
            for spelling, lack in self._spellings(fragment, trace.framework):
                traps = list(spelling.traps(self._signature))
                function_has_traps |= bool(traps) and not spelling.form.form_of
                if not (traps or lack or (drifts and not spelling.form.form_of)):
                    continue
                if spelling.form.form_of and function_has_traps and not any(trap.is_classic for trap in traps):
                    continue  # The function has told of it.
                key = (fragment.record.api, spelling.line(), *(trap.text for trap in traps))
                if key not in tried:
                    tried[key] = self._confirmed(spelling, lack, traps, values)
                advice = tried[key]
                if advice and (fragment.record.call, advice.difference) not in told:
                    told.add((fragment.record.call, advice.difference))
                    found.setdefault(advice, []).append(fragment.main)
        return found

    def _bindings(self, node: Node) -> Mapping[str, Any]:
        return self.operators[node.operator].bindings

    def _spellings(self, fragment: Fragment, source: str) -> Iterator[tuple[Spelling, str]]:
        """Each with what the target lacks, if anything."""
        name, framework = self.target.name, self.target.framework
        function, *layers = (
            Spelling(fragment, form, self.operators, source, framework)
            for form in forms(fragment.main, self.operators, framework)
        )
        if not function.form.bindings[framework].composed:
            for each in (function, *layers):
                yield each, ""
        elif layers and not layers[0].form.bindings[framework].composed:
            yield layers[0], f"{name} has a layer for it, and no single function"
        else:
            yield function, f"{name} has no single API for it"

    def _confirmed(self, spelling: Spelling, lack: str, traps: Sequence[Trap], values: Values) -> Advice | None:
        """None unless the line gives what the source's call gave, and something about it needs saying."""
        fragment, line = spelling.fragment, spelling.line()
        tensors = {name: lookup(values, value) for value, name in fragment.operands.items()}
        right = [_outputs(node, values) for node in fragment.results]
        wanted = [tensor for outputs in right for tensor in outputs]
        plain = got = self._run(spelling, line, tensors)
        if plain is None or len(plain) != len(wanted):
            return None
        differences = [lack] * bool(lack)
        for trap in traps:
            mistaken = self._run(spelling, trap.mistake, tensors)
            if mistaken is None or not _agree(plain, mistaken, harmless=True):
                differences.append(trap.text)
        for ours, theirs in zip(plain, wanted, strict=True):
            if ours.dtype != theirs.dtype:
                differences.append(f"{self.target.name} gives {ours.dtype}, not {theirs.dtype}")
        if [each.dtype for each in plain] != [each.dtype for each in wanted]:
            rest = iter(plain)
            grouped = [list(itertools.islice(rest, len(outputs))) for outputs in right]
            line = replace(line, results=tuple(map(_cast, line.results, grouped, right)))
            got = self._run(spelling, line, tensors)
        if not differences or got is None or not _agree(wanted, got):
            return None
        shapes = {name: tensor.shape for name, tensor in tensors.items()}
        return Advice(fragment.record.api, "; ".join(dict.fromkeys(differences)), str(line), shapes)

    def _run(self, spelling: Spelling, line: Line, tensors: Mapping[str, Tensor]) -> Sequence[Tensor] | None:
        source = function_source(tensors, dict(line.steps), ", ".join(line.results))
        used = [spelling.form, *(self.operators[node.operator] for node in spelling.fragment.nodes)]
        step = Step(source, list(tensors), ["out"])
        (outcome,) = self.runner.run([job_of(Case(Program(()), tensors), [step], ["out"], used, spelling.framework)])
        return outcome.outputs


def _outputs(node: Node, values: Values) -> list[Tensor]:
    if node.output in values:
        return [values[node.output]]
    return [tensor for name, tensor in values.items() if name.startswith(f"{node.output}[")]


def _cast(text: str, ours: Sequence[Tensor], theirs: Sequence[Tensor]) -> str:
    names = [each.dtype for each in theirs]
    if names == [each.dtype for each in ours]:
        return text
    return cast_to(text, names)


def _agree(first: Sequence[Tensor], second: Sequence[Tensor], harmless: bool = False) -> bool:
    """To half of the digits, as a ported script must; or to the last few."""
    if [(each.dtype, each.shape) for each in first] != [(each.dtype, each.shape) for each in second]:
        return False
    for ours, theirs in zip(first, second, strict=True):
        eps = dtypes.limits(ours.dtype).eps if dtypes.is_inexact(ours.dtype) else 0.0
        if relative_gap(ours, theirs) > (_HARMLESS * eps if harmless else math.sqrt(eps)):
            return False
    return True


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
        if len(advice.operands) > 1:
            shapes = ", ".join(f"{name} {list(shape)}" for name, shape in advice.operands.items())
            yield f"      for the source's {shapes}"
