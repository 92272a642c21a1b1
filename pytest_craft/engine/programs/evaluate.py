"""What a program computes according to its operators' references. No framework is needed."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.trial import offers
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Pair
from pytest_craft.strategies import domains
from pytest_craft.strategies.layout import Slot

Values = dict[str, Tensor]


def producer(name: str) -> str:
    """`v3` for `v3[1]`."""
    return name.partition("[")[0]


def lookup(values: Mapping[str, Tensor], name: str) -> Tensor:
    """A split into one part has a single output, which its consumers still index."""
    if name in values:
        return values[name]
    return values[name.removesuffix("[0]")]


def call_of(node: Node, values: Mapping[str, Tensor]) -> Case:
    """The node alone, on these values."""
    tensors = {param: lookup(values, name) for param, name in node.inputs.items()}
    return Case.call(node.operator, tensors | dict(node.options))


def named(node: Node, outputs: Sequence[Tensor]) -> Values:
    if len(outputs) == 1:
        return {node.output: outputs[0]}
    return {f"{node.output}[{number}]": each for number, each in enumerate(outputs)}


def evaluate(op: Operator, args: Mapping[str, Any]) -> list[Tensor]:
    """The reference's outputs, rounded to the dtypes that frameworks give. Raises NoReferenceError."""
    if op.reference is None:
        raise NoReferenceError(f"{op.name} has no reference")
    case, outputs = Case.call(op.name, args), []
    for number, data in enumerate(Reference(op, case, op.reference).outputs):
        allowed = allowed_dtypes(op, case, None, number, data)
        outputs.append(dtypes.make(data, "int64" if "int64" in allowed else allowed[0]))
    return outputs


def run(case: Case, operators: Mapping[str, Operator]) -> Values:
    """The program's tensors and every node's outputs. Raises NoReferenceError."""
    values = dict(case.tensors)
    for node in case.program.nodes:
        values |= named(node, evaluate(operators[node.operator], call_of(node, values).args))
    return values


def in_domain(op: Operator, args: Mapping[str, Any], any_index: bool = False) -> bool:
    """Whether the tensors' values meet their constraints. With `any_index`, an index need only not be negative."""
    for name, param in op.tensors.items():
        tensor, bound = args[name], None
        if tensor is None:
            continue
        if param.index is not None and any_index:
            bound = sys.maxsize
        elif param.index is not None:
            bound = index_bound(op, param.index, args)
        if domains.violation(param, Slot(tensor.dtype, tensor.shape, bound), tensor.data):
            return False
    return True


def index_bound(op: Operator, index: Expr, args: Mapping[str, Any]) -> int | None:
    """The size of what a tensor of indices points into, if the arguments tell."""
    sizes: dict[str, int] = {}
    for name, param in op.tensors.items():
        if args[name] is not None and isinstance(param.shape, tuple):
            # From the end, which is where the letters are when a batch leads.
            for size, length in zip(reversed(param.sizes), reversed(args[name].shape), strict=False):
                sizes[size.text] = length
    try:
        arrays = {name: each.data for name, each in args.items() if isinstance(each, Tensor)}
        return int(index.evaluate(sizes | dict(args) | arrays))
    except (NameError, LookupError, TypeError):
        return None


def leaves(program: Program) -> list[str]:
    """The nodes that no other node reads."""
    read = {producer(name) for node in program.nodes for name in node.inputs.values()}
    return [node.output for node in program.nodes if node.output not in read]


def usable(op: Operator, pair: Pair, args: Mapping[str, Any]) -> bool:
    """Whether both sides have a binding that is declared for this call."""
    case = Case.call(op.name, args)
    return all(op.has_binding(side) and offers(op, side, case) for side in pair.sides)
