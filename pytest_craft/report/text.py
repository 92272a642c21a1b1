"""A finding as the text of a failure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pytest_craft.engine.backends.blame import sentences
from pytest_craft.engine.finding import Finding, place_of
from pytest_craft.errors import printable as printable
from pytest_craft.program import views
from pytest_craft.program.calling import IDENTITY, Calling, Write
from pytest_craft.program.codec import view_of
from pytest_craft.program.usage import Usage

_MAX_NUMBERS = 24
_MAX_DETAIL = 400
_MAX_STEPS = 20
_WRITES = {
    "copy": "by the framework's copy",
    "out": "with out=",
    "in_place": "in place",
    "augmented": "in place, as with +=",
    "foreach": "in place, on a list of tensors",
}
_SUBJECTS = {
    "gradient": "the gradient of ",
    "tangent": "the forward-mode derivative of ",
    "second_order": "the second derivative of ",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _count(values: Any) -> int:
    return sum(map(_count, values)) if isinstance(values, list) else 1


def shape_of(values: Any) -> list[int]:
    return [len(values), *(shape_of(values[0]) if values else [])] if isinstance(values, list) else []


def flat(values: Any) -> list[Any]:
    return [leaf for each in values for leaf in flat(each)] if isinstance(values, list) else [values]


def numbers(values: Any) -> str:
    """Values as a person writes them: `[0, -70]`, not `[0.0, -70.0]`."""
    if _count(values) > _MAX_NUMBERS:
        return f"{numbers(flat(values)[:8])[:-1]}, ...] of shape {shape_of(values)}"
    if isinstance(values, list):
        return f"[{', '.join(map(numbers, values))}]"
    text = str(values)
    return text.removesuffix(".0") if isinstance(values, float) and text != "-0.0" else text


def argument(value: Any) -> str:
    """An encoded tensor or option."""
    if not isinstance(value, dict):
        return repr(value)
    if "dtype" not in value:
        return str(value["float"])
    view = f", {views.describe(view_of(value))}" if view_of(value) else ""
    if "cycle" in value:
        return f"{value['dtype']} {numbers(value['cycle'])} repeated, of shape {value['shape']}{view}"
    if "values" not in value:
        return f"{value['dtype']} of shape {value['shape']}{view}"
    text = numbers(value["values"])
    if "shape" in value:
        text = f"{'empty' if value['values'] == [] else f'all {text}'}, of shape {value['shape']}"
    return f"{value['dtype']} {text}{view}"


def arguments(case: Mapping[str, Any]) -> dict[str, Any]:
    """The encoded arguments of an encoded call."""
    (node,) = case["nodes"]
    return {**{param: case["tensors"][name] for param, name in node["inputs"].items()}, **node["options"]}


def is_call(case: Mapping[str, Any]) -> bool:
    """Whether an encoded case is one call of an operator, and not what is left of a model."""
    return [node["output"] for node in case["nodes"]] == ["out"]


def _at_most(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _MAX_STEPS else [*lines[:_MAX_STEPS], f"... and {len(lines) - _MAX_STEPS} more"]


def given(case: Mapping[str, Any]) -> list[str]:
    """The arguments of a call; or a program's inputs, and then its calls."""
    if is_call(case):
        return [f"{name} = {argument(value)}" for name, value in arguments(case).items()]
    tensors = _at_most([f"{name} = {argument(value)}" for name, value in case["tensors"].items()])
    calls = _at_most(list(map(_step, case["nodes"])))
    if "calling" not in case:
        return [*tensors, *calls]
    calling = Calling.decode(case["calling"])
    numbers = [f"{name} = {text}" for name, text in calling.numbers]
    return [*tensors, *numbers, *calls, f"return {', '.join(calling.returned)}".strip()]


def _step(node: Mapping[str, Any]) -> str:
    options = [f"{name}={argument(value)}" for name, value in node["options"].items() if value is not None]
    operands = [*node["inputs"].values(), *options]
    call = f"{node['operator']}({', '.join(operands)})"
    if node["operator"] == IDENTITY and ("write" in node or "by_caller" in node):
        call = operands[0].removeprefix("x=")
    target, remarks = node["output"], [node.get("scope"), "outside the compiled function" * ("by_caller" in node)]
    if "write" in node:
        write = Write.decode(node["write"])
        target = write.target
        remarks.append(_WRITES.get(write.form))
    return "   # ".join(filter(None, [f"{target} = {call}", ", ".join(filter(None, remarks))]))


def inline(args: Mapping[str, Any]) -> str:
    return "; ".join(f"{name} = {argument(value)}" for name, value in args.items())


def subject(finding: Finding) -> str:
    """The words before the name of the API, if the fault is in a derivative."""
    return _SUBJECTS.get(finding.check, "")


def headline(finding: Finding) -> str:
    what = f"{finding.verdict} ({finding.severity})"
    if finding.verdict == "disagree" and "reference" not in finding.values:
        gradients = "the gradients of " if finding.check == "gradient" else ""
        return f"{what} between {gradients}{' and '.join(f'{api} ({side})' for side, api in finding.apis.items())}"
    where = f" as {finding.side}" if finding.side != finding.kind.partition("@")[0] and not finding.backend else ""
    if "calling" in finding.case:
        return f"{what} in {subject(finding)}a compiled function, {place_of(finding)}{where}"
    chain = f", in a program of {calls} calls" if (calls := len(finding.case["nodes"])) > 1 else ""
    return f"{what} in {subject(finding)}{finding.apis[finding.side]}, {place_of(finding)}{where}{chain}"


def _table(rows: Sequence[tuple[str, str]], gap: int = 3) -> list[str]:
    width = max((len(name) for name, _ in rows), default=0) + gap
    return [f"  {name:<{width}}{text}" for name, text in rows]


def wrongness(finding: Finding) -> str:
    remark = ("wrong" if finding.blamed else "differs") + (f" at {finding.at[0]}" if finding.at[0] else "")
    return remark + (f", off by {finding.off_by:.3g}" if finding.off_by else "")


def _values(finding: Finding) -> list[str]:
    rows = [(name, numbers(values)) for name, values in finding.values.items()]
    if not rows:
        return []
    width = max(len(text) for _, text in rows)
    remark = wrongness(finding)
    rows = [(name, f"{text:<{width}}   <- {remark}" if name == finding.side else text) for name, text in rows]
    caption = ", ".join(filter(None, [finding.output, "" if finding.whole else f"elements {numbers(finding.at)}"]))
    return [f"  {caption}:"] * bool(caption) + _table(rows)


def remarks(finding: Finding) -> list[str]:
    lines = [finding.detail[:_MAX_DETAIL]] if finding.detail else []
    lines += sentences(finding)
    lines += finding.conditions or Usage.decode(finding.case.get("usage", {})).conditions()
    if finding.check == "second_order":
        lines.append(f"in {finding.case['usage']['derivative'].replace('-', ' mode over ')} mode")
    if finding.check in ("tangent", "second_order"):
        lines.append("the script gives the direction")
    if finding.case["outside"] and finding.case["outside"] not in finding.detail:
        lines.append(f"{finding.case['outside']}, so an exception would be right")
    if "after" in finding.case:
        lines.append(f"only after an earlier call with {inline(arguments(finding.case['after']))}")
    if weights := finding.cotangent:
        lines.append(f"the outputs are weighted by {numbers(weights[:6])[:-1]}{', ...' * (len(weights) > 6)}]")
    if others := [dtype for dtype in finding.seen_in if dtype != finding.dtype]:
        lines.append(f"also seen in {', '.join(others)}")
    nodes = () if "calling" in finding.case else finding.graph.get("nodes", ())
    for node in [node for name in finding.graph.get("faults", ()) for node in nodes if node["id"] == name][:1]:
        scope = f" in {node['scope']}" if node["scope"] else ""
        lines.append(f"met at {node['id']} ({node['operator']}){scope}, in a model of {len(nodes)} nodes")
    return lines


def describe(finding: Finding, footer: Sequence[tuple[str, str]] = ()) -> str:
    inputs, notes = ([f"  {line}" for line in lines] for lines in (given(finding.case), remarks(finding)))
    blocks = [[headline(finding)], inputs, _values(finding), notes, _table(footer)]
    return printable("\n\n".join("\n".join(block) for block in blocks if block))
