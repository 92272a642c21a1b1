"""Harder cases from an LLM. They are only data: the constraints admit them, and the ordinary oracle judges them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pytest_craft.authoring.llm.endpoint import Endpoint, LlmError
from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.loader import example_args
from pytest_craft.catalog.schema import Operator, Param
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.errors import CraftError
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.oracle.verdict import SEVERITIES
from pytest_craft.program import codec
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Pair
from pytest_craft.sources.operators import check_operator
from pytest_craft.strategies.layout import InfeasibleError, simplest
from pytest_craft.strategies.sampler import Sampler
from pytest_craft.strategies.validity import layout_of, violation
from pytest_craft.strategies.values import make_case

THEMES = (
    'extreme values, such as "nan", "inf", "-inf", -0.0, 3e38 and 1e-38',
    "boundary shapes, such as no axes, one element, no elements or many axes",
    "other dtypes that are allowed, with values at their limits",
)
#: Of the elements of one case. A reply can fill a large shape with one value.
MAX_ELEMENTS = 10_000
_CASES_A_CALL = 8
_TOKENS_A_CASE = 60
_TEMPERATURE = 0.7
#: A reply may hold anything, so a constraint may not even evaluate on it.
_MISFITS = (CraftError, InfeasibleError, NoReferenceError, TypeError, LookupError, AttributeError, ArithmeticError)
_INSTRUCTIONS = (
    'You write hard test inputs for a tensor operator. Answer with one JSON object, {"cases": [...]}, and nothing else.'
)


@dataclass
class Proposed:
    """What an LLM came up with for one operator."""

    examples: list[dict[str, Any]] = field(default_factory=list)
    #: Why each of the others was not run.
    refused: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def _plain(value: Any) -> Any:
    if isinstance(value, Expr):
        return value.text
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    return value


def _constraints(param: Param) -> str:
    keys = [name for name in Param.model_fields if name in param.model_fields_set - {"source", "grad"}]
    return ", ".join(f"{Param.model_fields[key].alias or key} {_plain(getattr(param, key))}" for key in keys)


def _sample(op: Operator) -> dict[str, Any]:
    sampler = Sampler(op, op.dtypes[0], "mutation")
    layout = sampler.layout(sampler.shaped((2,)), simplest, sizes=(1, 2))
    if layout is None:
        raise op.error("no call meets all of the constraints", "params")
    return codec.encode_args(sampler.case(layout, flavour="ties").args)


def _question(op: Operator, pair: Pair, sample: dict[str, Any], theme: str, count: int) -> str:
    lines = [f"Operator: {op.bindings[pair.source.framework].call.text}", "Constraints:"]
    lines += [f"{name}: {_constraints(param)}" for name, param in op.params.items()]
    for name, (low, high) in op.sizes.items():
        lines.append(f"{name}: a size from {low.text} to {high.text}{' or more' * (name in op.open_sizes)}")
    lines += [f"A plain answer: {json.dumps({'cases': [sample]})}"]
    return "\n".join([*lines, f"Write {count} new case{'s' * (count > 1)} in that form, with {theme}."])


def _typed(name: str, param: Param, value: Any) -> Any:
    """1.0 and true are equal to 1, and an API that refuses them in its place is not at fault."""
    if value is None or param.value:
        return value
    if param.choice and value not in param.choice:
        raise ValueError(f'"{name}" is {value!r:.40}, which is not one of its choices')
    if param.choice:
        return param.choice[param.choice.index(value)]
    if isinstance(value, list):
        return [int(each) for each in value]
    return float(value) if param.kind == "float" else int(value)


def admitted(op: Operator, case: Any, sample: dict[str, Any]) -> dict[str, Any]:
    """A reply's case as an example. Parameters that it leaves out are the sample's. Raises ValueError."""
    if not isinstance(case, dict) or not case:
        raise ValueError(f"{case!r:.60} is not a case")
    try:
        args = example_args(op, sample | case)
        if sum(each.data.size for each in args.values() if isinstance(each, Tensor)) > MAX_ELEMENTS:
            raise ValueError(f"it has more than {MAX_ELEMENTS:,} elements")
        for name, param in op.params.items():
            if not param.tensor:
                args[name] = _typed(name, param, args[name])
        layout = layout_of(op, args)
        args |= {name: layout[name] for name, param in op.params.items() if param.value}
        cause = violation(op, args)
        if cause:
            raise ValueError(cause)
        if op.reference:
            _ = Reference(op, make_case(op, args), op.reference).outputs
    except _MISFITS as error:
        raise ValueError(str(error) or "it does not meet the constraints") from None
    return codec.encode_args(args)


def _calls(count: int) -> Iterator[tuple[str, int]]:
    for number, theme in enumerate(THEMES):
        share = len(range(number, count, len(THEMES)))
        for start in range(0, share, _CASES_A_CALL):
            yield theme, min(_CASES_A_CALL, share - start)


def propose(op: Operator, pair: Pair, endpoint: Endpoint, count: int) -> Proposed:
    proposed, sample = Proposed(), _sample(op)
    for theme, wanted in _calls(count):
        messages = [
            {"role": "system", "content": _INSTRUCTIONS},
            {"role": "user", "content": _question(op, pair, sample, theme, wanted)},
        ]
        try:
            room = wanted * (_TOKENS_A_CASE + len(json.dumps(sample)))
            answer = endpoint.parse(endpoint.ask(messages, room, _TEMPERATURE))
            cases = answer.get("cases")
            if "cases" not in answer and answer.keys() & op.params.keys():
                cases = [answer]  # One case, without the list around it.
            if not isinstance(cases, list):
                raise endpoint.problem("malformed reply", 'expected a list under "cases"')
        except LlmError as error:
            proposed.problems.append(str(error))
            if error.kind not in ("malformed reply", "truncated reply"):
                break
            continue
        for case in cases[:wanted]:
            try:
                example = admitted(op, case, sample)
                if example in (sample, *proposed.examples):
                    raise ValueError("it is not new")
                proposed.examples.append(example)
            except ValueError as error:
                proposed.refused.append(str(error)[:200])
    return proposed


def run(engine: Engine, op: Operator, pair: Pair, proposed: Proposed, result: ItemResult) -> None:
    """Search the proposed cases as written examples, and add what comes of them to the item's result."""
    summary: dict[str, Any] = {"compared": 0, "findings": [], "examples": []}
    result.details["mutation"] = summary
    summary |= {"admitted": len(proposed.examples), "refused": proposed.refused, "problems": list(proposed.problems)}
    if not proposed.examples:
        return
    options = engine.options.model_copy(update={"phases": ("examples",)})
    harder = op.model_copy(update={"examples": tuple(proposed.examples)})
    found = check_operator(Engine(engine.pool, options, engine.known), harder, pair)
    if found.outcome == "error":
        summary["problems"].append(found.message)
        return
    earlier = {finding.id for finding in result.findings}
    new = [finding for finding in found.findings if finding.id not in earlier]
    failing = [codec.decode_case(each.case) for each in new if not each.known]
    engine.store.save(result.id, [*engine.store.load(result.id), *failing])  # A rerun needs no LLM to fail again.
    shrunk = [codec.encode_args(each.args) for each in failing]
    summary |= {"compared": found.compared, "findings": [each.id for each in new]}
    summary["examples"] = [*shrunk, *(each for each in proposed.examples if each not in shrunk)]
    result.cases, result.valid = result.cases + found.cases, result.valid + found.valid
    result.compared += found.compared
    result.findings = sorted([*result.findings, *new], key=lambda each: (each.known, SEVERITIES.index(each.severity)))
    if any(not each.known and options.fails(each.severity) for each in new):
        result.outcome, result.message = "failed", ""
