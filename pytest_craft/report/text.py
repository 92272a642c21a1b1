"""A finding as the text of a failure."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pytest_craft.engine.backends.blame import sentences
from pytest_craft.engine.finding import Finding, place_of
from pytest_craft.errors import printable as printable
from pytest_craft.program import views
from pytest_craft.program.calling import IDENTITY, Calling, Write
from pytest_craft.program.case import node_name
from pytest_craft.program.codec import view_of
from pytest_craft.program.usage import Usage

_MAX_NUMBERS = 24
_MAX_DETAIL = 400
_MAX_STEPS = 20
_MAX_WEIGHTS = 6
_WRITES = {
    "copy": "by the framework's copy",
    "out": "with out=",
    "in_place": "in place",
    "augmented": "in place, as with +=",
    "foreach": "in place, on a list of tensors",
}
SUBJECTS = {
    "gradient": "the gradient of ",
    "tangent": "the forward-mode derivative of ",
    "second_order": "the second derivative of ",
}


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def shape_of(values: Any) -> list[int]:
    if not isinstance(values, list):
        return []
    if not values:
        return [0]
    return [len(values), *shape_of(values[0])]


def flat(values: Any) -> list[Any]:
    if not isinstance(values, list):
        return [values]
    leaves = []
    for each in values:
        leaves += flat(each)
    return leaves


def _first(values: list[Any], count: int) -> str:
    return f"[{', '.join(map(numbers, values[:count]))}, ...]"


def numbers(values: Any) -> str:
    """Values as a person writes them: `[0, -70]`, not `[0.0, -70.0]`."""
    if isinstance(values, list):
        leaves = flat(values)
        if len(leaves) > _MAX_NUMBERS:
            return f"{_first(leaves, 8)} of shape {shape_of(values)}"
        return f"[{', '.join(map(numbers, values))}]"
    text = str(values)
    if isinstance(values, float) and text != "-0.0":
        return text.removesuffix(".0")
    return text


def _elements(tensor: Mapping[str, Any]) -> str:
    if "cycle" in tensor:
        return f"{numbers(tensor['cycle'])} repeated, of shape {tensor['shape']}"
    if "values" not in tensor:
        return f"of shape {tensor['shape']}"
    if "shape" not in tensor:
        return numbers(tensor["values"])
    if tensor["values"] == []:
        return f"empty, of shape {tensor['shape']}"
    if isinstance(tensor["values"], list):
        return f"{numbers(tensor['values'])}, of shape {tensor['shape']}"
    return f"all {numbers(tensor['values'])}, of shape {tensor['shape']}"


def argument(value: Any) -> str:
    """An encoded tensor or option."""
    if not isinstance(value, dict):
        return repr(value)
    if "dtype" not in value:
        return str(value["float"])
    text = f"{value['dtype']} {_elements(value)}"
    if view_of(value):
        text += f", {views.describe(view_of(value))}"
    return text


def arguments(case: Mapping[str, Any]) -> dict[str, Any]:
    """The encoded arguments of an encoded call."""
    (node,) = case["nodes"]
    tensors = {param: case["tensors"][name] for param, name in node["inputs"].items()}
    return {**tensors, **node["options"]}


def is_call(case: Mapping[str, Any]) -> bool:
    """Whether an encoded case is one call of an operator, and not what is left of a model."""
    return len(case["nodes"]) == 1 and case["nodes"][0]["output"] == "out"


def _at_most(lines: list[str]) -> list[str]:
    if len(lines) <= _MAX_STEPS:
        return lines
    return [*lines[:_MAX_STEPS], f"... and {len(lines) - _MAX_STEPS} more"]


def _assignments(args: Mapping[str, Any]) -> list[str]:
    return [f"{name} = {argument(value)}" for name, value in args.items()]


def given(case: Mapping[str, Any]) -> list[str]:
    """The arguments of a call; or a program's inputs, and then its calls."""
    if is_call(case):
        return _assignments(arguments(case))
    lines = _at_most(_assignments(case["tensors"]))
    calls = _at_most(list(map(_step, case["nodes"])))
    if "calling" not in case:
        return lines + calls
    calling = Calling.decode(case["calling"])
    for name, text in calling.numbers:
        lines.append(f"{name} = {text}")
    return [*lines, *calls, f"return {', '.join(calling.returned)}".strip()]


def _step(node: Mapping[str, Any]) -> str:
    operands = list(node["inputs"].values())
    for name, value in node["options"].items():
        if value is not None:
            operands.append(f"{name}={argument(value)}")
    call = f"{node['operator']}({', '.join(operands)})"
    if node["operator"] == IDENTITY and ("write" in node or "by_caller" in node):
        call = operands[0].removeprefix("x=")
    target, remarks = node["output"], []
    if node.get("scope"):
        remarks.append(f"in module {node['scope']}")
    if "by_caller" in node:
        remarks.append("outside the compiled function")
    if "write" in node:
        write = Write.decode(node["write"])
        target = write.target
        if write.form in _WRITES:
            remarks.append(_WRITES[write.form])
    if remarks:
        return f"{target} = {call}   # {', '.join(remarks)}"
    return f"{target} = {call}"


def inline(args: Mapping[str, Any]) -> str:
    return "; ".join(_assignments(args))


def subject(finding: Finding) -> str:
    """The words before the name of the API, if the fault is in a derivative."""
    return SUBJECTS.get(finding.check, "")


def headline(finding: Finding) -> str:
    what = f"{finding.verdict} ({finding.severity})"
    if finding.verdict == "disagree" and "reference" not in finding.values:
        sides = " and ".join(f"{api} ({side})" for side, api in finding.apis.items())
        if finding.check == "gradient":
            return f"{what} between the gradients of {sides}"
        return f"{what} between {sides}"
    place = place_of(finding)
    if finding.side != finding.kind.partition("@")[0] and not finding.backend:
        place += f" as {finding.side}"
    if "calling" in finding.case:
        return f"{what} in {subject(finding)}a compiled function, {place}"
    if len(finding.case["nodes"]) > 1:
        place += f", in a program of {len(finding.case['nodes'])} calls"
    return f"{what} in {subject(finding)}{finding.apis[finding.side]}, {place}"


def _table(rows: Mapping[str, str], gap: int = 3) -> list[str]:
    width = max(map(len, rows), default=0) + gap
    return [f"{name:<{width}}{text}" for name, text in rows.items()]


def wrongness(finding: Finding) -> str:
    """Completes a sentence whose subject is the side."""
    remark = "differs"
    if finding.blamed:
        remark = "is wrong"
    if finding.at[0]:
        remark += f" at {finding.at[0]}"
    if finding.off_by:
        remark += f", off by {finding.off_by:.3g}"
    return remark


def _values(finding: Finding) -> list[str]:
    if not finding.values:
        return []
    rows = {name: numbers(values) for name, values in finding.values.items()}
    width, remark = max(map(len, rows.values())), wrongness(finding).removeprefix("is ")
    if finding.side in rows:
        rows[finding.side] = f"{rows[finding.side]:<{width}}   <- {remark}"
    caption = finding.output
    if not finding.whole:
        caption = f"{caption}, elements {numbers(finding.at)}".removeprefix(", ")
    if caption:
        return [f"{caption}:", *_table(rows)]
    return _table(rows)


def _of_the_call(finding: Finding) -> Iterator[str]:
    case = finding.case
    yield from finding.conditions or Usage.decode(case.get("usage", {})).conditions()
    if finding.check == "second_order":
        yield f"in {case['usage']['derivative'].replace('-', ' mode over ')} mode"
    if finding.check in ("tangent", "second_order"):
        yield "the script gives the direction"
    if case["outside"] and case["outside"] not in finding.detail:
        yield f"{case['outside']}, so an exception would be right"
    if "after" in case:
        yield f"only after an earlier call with {inline(arguments(case['after']))}"
    if len(finding.cotangent) > _MAX_WEIGHTS:
        yield f"the outputs are weighted by {_first(finding.cotangent, _MAX_WEIGHTS)}"
    elif finding.cotangent:
        yield f"the outputs are weighted by {numbers(finding.cotangent)}"


def _place_in_model(finding: Finding) -> Iterator[str]:
    if "calling" in finding.case:
        return
    nodes = {node["id"]: node for node in finding.graph.get("nodes", ())}
    for name in finding.graph.get("faults", ()):
        if name in nodes:
            place = node_name(name, nodes[name]["operator"], nodes[name]["scope"])
            yield f"met at {place}, in a model of {len(nodes)} nodes"
            return


def remarks(finding: Finding) -> list[str]:
    lines = []
    if finding.detail:
        lines.append(finding.detail[:_MAX_DETAIL])
    lines += [*sentences(finding), *_of_the_call(finding)]
    others = [dtype for dtype in finding.seen_in if dtype != finding.dtype]
    if others:
        lines.append(f"also seen in {', '.join(others)}")
    return [*lines, *_place_in_model(finding)]


def describe(finding: Finding, footer: Sequence[tuple[str, str]] = ()) -> str:
    blocks = [headline(finding)]
    for lines in (given(finding.case), _values(finding), remarks(finding), _table(dict(footer))):
        if lines:
            blocks.append("  " + "\n  ".join(lines))
    return printable("\n\n".join(blocks))
