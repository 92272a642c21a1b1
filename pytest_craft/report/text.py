"""A finding as the text of a failure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pytest_craft.engine.finding import Finding

_MAX_NUMBERS = 24
_MAX_DETAIL = 400


def _count(values: Any) -> int:
    return sum(map(_count, values)) if isinstance(values, list) else 1


def _shape(values: Any) -> list[int]:
    return [len(values), *(_shape(values[0]) if values else [])] if isinstance(values, list) else []


def _flat(values: Any) -> list[Any]:
    return [leaf for each in values for leaf in _flat(each)] if isinstance(values, list) else [values]


def numbers(values: Any) -> str:
    """Values as a person writes them: `[0, -70]`, not `[0.0, -70.0]`."""
    if _count(values) > _MAX_NUMBERS:
        return f"{numbers(_flat(values)[:8])[:-1]}, ...] of shape {_shape(values)}"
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
    text = numbers(value["values"])
    if "shape" in value:
        text = f"{'empty' if value['values'] == [] else f'all {text}'}, of shape {value['shape']}"
    return f"{value['dtype']} {text}" + (", not contiguous" if value.get("strided") else "")


def arguments(case: Mapping[str, Any]) -> dict[str, Any]:
    """The encoded arguments of an encoded call."""
    (node,) = case["nodes"]
    return {**case["tensors"], **node["options"]}


def inline(args: Mapping[str, Any]) -> str:
    return "; ".join(f"{name} = {argument(value)}" for name, value in args.items())


def headline(finding: Finding) -> str:
    what = f"{finding.verdict} ({finding.severity})"
    if finding.verdict == "disagree" and "reference" not in finding.values:
        return f"{what} between {' and '.join(f'{api} ({side})' for side, api in finding.apis.items())}"
    gradient = "the gradient of " if finding.check == "gradient" else ""
    where = f" as {finding.side}" if finding.side != finding.kind.partition("@")[0] else ""
    return f"{what} in {gradient}{finding.apis[finding.side]}, {finding.package} {finding.version}{where}"


def _table(rows: Sequence[tuple[str, str]], gap: int = 3) -> list[str]:
    width = max((len(name) for name, _ in rows), default=0) + gap
    return [f"  {name:<{width}}{text}" for name, text in rows]


def _values(finding: Finding) -> list[str]:
    rows = [(name, numbers(values)) for name, values in finding.values.items()]
    if not rows:
        return []
    width = max(len(text) for _, text in rows)
    remark = ("wrong" if finding.blamed else "differs") + (f" at {finding.at[0]}" if finding.at[0] else "")
    remark += f", off by {finding.off_by:.3g}" if finding.off_by else ""
    rows = [(name, f"{text:<{width}}   <- {remark}" if name == finding.side else text) for name, text in rows]
    caption = ", ".join(filter(None, [finding.output, "" if finding.whole else f"elements {numbers(finding.at)}"]))
    return [f"  {caption}:"] * bool(caption) + _table(rows)


def describe(finding: Finding, footer: Sequence[tuple[str, str]] = ()) -> str:
    given = [f"  {name} = {argument(value)}" for name, value in arguments(finding.case).items()]
    remarks = [f"  {finding.detail[:_MAX_DETAIL]}"] if finding.detail else []
    if finding.case["outside"] and finding.case["outside"] not in finding.detail:
        remarks.append(f"  {finding.case['outside']}, so an exception would be right")
    if "after" in finding.case:
        remarks.append(f"  only after an earlier call with {inline(arguments(finding.case['after']))}")
    if others := [dtype for dtype in finding.seen_in if dtype != finding.dtype]:
        remarks.append(f"  also seen in {', '.join(others)}")
    blocks = [[headline(finding)], given, _values(finding), remarks, _table(footer)]
    return "\n\n".join("\n".join(block) for block in blocks if block)
