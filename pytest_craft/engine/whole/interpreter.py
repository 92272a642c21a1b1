"""One call of a program, computed by its operators' references on memory that views share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.evaluate import in_domain
from pytest_craft.engine.trial import offers
from pytest_craft.engine.whole.memory import Stored, has_strides
from pytest_craft.engine.whole.noise import Noise
from pytest_craft.oracle.reference import ExpressionError, NoReferenceError, Reference, holds, widen
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.program import dtypes
from pytest_craft.program.calling import IDENTITY, OF_FIRST_OPERAND, Write
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.program.usage import PLAIN, Usage
from pytest_craft.runner.target import Target

#: The operators that give a view of `x` wherever strides can express the result, in a framework that has views.
VIEWS = {"reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "transpose", "permute", "movedim", "broadcast_to"}
VIEWS |= {"slice", "select", "narrow", "diagonal", "split", "chunk", "unbind", "detach"}
#: These give a list even of one part.
_LISTS = ("chunk", "unbind", "tensor_split")
#: Options that are a value of the tensor's dtype, in an operator that is not elementwise.
_VALUES = ("fill", "value")
#: The operator that ends a gradient.
STOP = "detach"


def value_options(op: Operator) -> list[str]:
    """The options that are numbers of the data, unlike sizes and axes."""
    names = []
    for name, param in op.params.items():
        is_numeric = param.kind in ("int", "float") or any(type(each) in (int, float) for each in param.choice or ())
        if is_numeric and (op.elementwise or name in _VALUES):
            names.append(name)
    return names


def fits(number: Any, dtype: str) -> bool:
    """Whether a Python number lies in the range of the dtype. Anything else fits."""
    if type(number) not in (int, float) or dtypes.kind(dtype) == "bool" or not np.isfinite(float(number)):
        return True
    if dtypes.is_inexact(dtype):
        return bool(abs(number) <= dtypes.limits(dtype).max)
    return type(number) is float or np.iinfo(dtype).min <= number <= np.iinfo(dtype).max


class Interpreter:
    """Its methods raise NoReferenceError for a node that has no one right result, and then change nothing."""

    def __init__(self, operators: Mapping[str, Operator], side: Target, noise: Noise | None = None) -> None:
        self.operators, self.side, self.noise = operators, side, noise
        self.values: dict[str, Stored] = {}
        self.numbers: dict[str, Any] = {}
        #: Each output as its node made it, before any write.
        self.made: dict[str, Tensor] = {}
        #: The `made` of a run whose gradient is being taken by differences. What it detached must not move.
        self.frozen: Mapping[str, Tensor] | None = None
        #: The memories that have been written to.
        self.written: list[Array] = []
        #: By node and parameter, for each Python number that lies outside the range of its node's dtype, that dtype.
        self.wide: dict[tuple[str, str], str] = {}
        #: Whether an exact result was too large for its dtype.
        self.overflows = False
        #: The nodes whose gradient a convention leaves open.
        self.without_gradient: set[str] = set()

    def add_input(self, name: str, tensor: Tensor) -> None:
        if not self.side.spec.has_views:
            tensor = replace(tensor, view="")
        self.values[name] = Stored.of(tensor)

    def is_written(self, name: str) -> bool:
        return any(self.values[name].memory is each for each in self.written)

    def run(self, node: Node) -> list[str]:
        """Gives the names of its outputs."""
        self.without_gradient.discard(node.output)
        try:
            call = self.call_of(node)
            results = self._results(node, call)
            if node.write:
                self._write(node, node.write, results)
        except (LookupError, ValueError, TypeError, ArithmeticError, ExpressionError) as error:
            raise NoReferenceError(f"{node.operator} does not take its arguments: {error}") from None
        for param in self._wide(node):
            self.wide[node.output, param] = self._dtype(node)
        if node.write:
            return []
        names = [f"{node.output}[{number}]" for number in range(len(results))]
        if len(results) == 1 and node.operator not in _LISTS:
            names = [node.output]
        for name, result, view in zip(names, results, self._views(node, call, results), strict=True):
            if self.frozen and node.operator == STOP:
                view, result = None, self.frozen[name]
            self.values[name], self.made[name] = view or Stored.of(result), result
        return names

    def forget(self, node: Node, outputs: Sequence[str]) -> None:
        """Take back a node that wrote nothing."""
        self.without_gradient.discard(node.output)
        for name in outputs:
            del self.values[name], self.made[name]

    def _arguments(self, node: Node) -> dict[str, Any]:
        """Stored tensors, and Python values."""
        arguments = dict(node.options)
        for param, name in node.inputs.items():
            arguments[param] = self.numbers[name] if name in self.numbers else self.values[name]
        return arguments

    def _dtype(self, node: Node) -> str:
        """That in which its Python numbers are taken."""
        if node.write and node.operator == IDENTITY:
            return self.values[node.write.into].dtype
        for param in self.operators[node.operator].alike:
            if node.inputs.get(param) in self.values:
                return self.values[node.inputs[param]].dtype
        return str(node.options.get("dtype") or "float32")

    def _wide(self, node: Node) -> list[str]:
        op, arguments, dtype = self.operators[node.operator], self._arguments(node), self._dtype(node)
        return [param for param in (*op.alike, *value_options(op)) if not fits(arguments.get(param), dtype)]

    def call_of(self, node: Node) -> Case:
        """The node alone. A Python number in the place of a tensor is a 0-d one, of a dtype that holds it."""
        op, arguments, scalar = self.operators[node.operator], self._arguments(node), ""
        is_wide, dtype = bool(self._wide(node)), self._dtype(node)
        for param in op.tensors:
            given = arguments[param]
            if isinstance(given, Stored):
                arguments[param] = given.read()
            elif given is not None:
                arguments[param], scalar = _as_tensor(given, dtype), param
            if is_wide and param in op.alike and given is not None and arguments[param].data.dtype.kind in "iu":
                arguments[param] = Tensor(arguments[param].dtype, arguments[param].data.astype(np.int64))
        call = Case.call(op.name, arguments)
        if len({call.tensors[name].dtype for name in op.alike if name in call.tensors}) > 1:
            return call.used(Usage(mixed=True, scalar=scalar))
        return call

    def _results(self, node: Node, call: Case) -> list[Tensor]:
        op = self.operators[node.operator]
        if op.reference is None or op.distribution or (op.observe and op.accuracy != "exact"):
            raise NoReferenceError(f"{op.name} has more than one right answer")
        operands = call
        if self.noise:
            operands = call.with_args({name: self.noise.operand(op, each) for name, each in call.tensors.items()})
        reference = Reference(op, operands, op.reference)
        if not self.noise and not self.frozen:
            self._require_one_answer(node, call, reference)
        results = []
        for number, data in enumerate(reference.outputs):
            allowed = allowed_dtypes(op, call, self.side, number, data)
            if op.name == "cast" and dtypes.is_inexact(allowed[0]):
                data = operands.tensors["x"].data  # Compilers document that they may keep digits which a cast drops.
            result = self._held(data, "int64" if "int64" in allowed and not call.usage.mixed else allowed[0])
            results.append(self.noise.result(op, call, result) if self.noise else result)
        return results

    def _held(self, data: Array, dtype: str) -> Tensor:
        """Integers wrap. Floating values keep all their digits."""
        if dtypes.is_inexact(dtype):
            size = np.abs(data)
            self.overflows |= bool((np.isfinite(size) & (size > dtypes.limits(dtype).max)).any())
            return Tensor(dtype, np.array(data, complex if dtypes.kind(dtype) == "complex" else float))
        held = np.array(data).astype(dtype)
        self.overflows |= data.dtype.kind in "iu" and dtype != "bool" and bool((held != data).any())
        return Tensor(dtype, held)

    def _require_one_answer(self, node: Node, call: Case, reference: Reference) -> None:
        op = reference.op
        if not offers(op, self.side, call.used(PLAIN)) or not in_domain(op, call.args):
            raise NoReferenceError(f"the call is outside what the mapping of {op.name} declares")
        for convention in op.conventions:
            if convention.covers(self.side.is_a) and holds(convention.when, reference.values).any():
                if convention.check == "value":
                    raise NoReferenceError(f"{op.name} follows a convention here")
                self.without_gradient.add(node.output)
        if op.observe and op.lead and not (op.binding(self.side).ties == "first" or call.args.get("stable")):
            ranked = call.tensors[op.lead].data
            if np.unique(ranked).size < ranked.size:
                raise NoReferenceError(f"{op.name} may choose any of equal values")
        if op.observe and any(np.isnan(each.data).any() for each in call.tensors.values()):
            raise NoReferenceError(f"{op.name} may rank NaN anywhere")

    def _views(self, node: Node, call: Case, results: Sequence[Tensor]) -> list[Stored | None]:
        """For each result, the view of the operand that it is; None for one in a memory of its own."""
        op, base = self.operators[node.operator], self.values.get(node.inputs.get("x", ""))
        if base and node.operator == IDENTITY:
            return [base]
        if base is None or not self.side.spec.has_views or op.reference is None:
            return [None] * len(results)
        if node.operator == "contiguous" and base.is_contiguous:
            return [base]
        if node.operator == "cast" and results[0].dtype == base.dtype:
            return [base]
        if node.operator not in VIEWS:
            return [None] * len(results)
        moved = Reference(op, call.with_args({"x": Tensor("int64", base.places)}), op.reference).outputs
        return [base.at(places) if has_strides(places) else None for places in moved]

    def _write(self, node: Node, write: Write, results: Sequence[Tensor]) -> None:
        (result,) = results
        whole = self.values[write.into]
        target = whole.at(whole.places[tuple(map(self.index, write.at))])
        if not target.places.size or dtypes.kind(result.dtype) != dtypes.kind(target.dtype):
            raise NoReferenceError("it writes nothing, or numbers of another kind")
        if write.form not in ("assign", "copy") and (result.shape, result.dtype) != (target.shape, target.dtype):
            raise NoReferenceError("the result does not fit the tensor that it overwrites")
        if self.side.spec.has_views:
            self._require_no_overlap(node, write, target)
        held = self._held(result.data, target.dtype)
        target.write(self.noise.stored(held).data if self.noise else held.data)
        self.written.append(target.memory)

    def index(self, index: Any) -> Any:
        if isinstance(index, tuple):
            return slice(*index)
        if isinstance(index, str):
            return self.values[index].read().data
        return index

    def _require_no_overlap(self, node: Node, write: Write, target: Stored) -> None:
        """A kernel that reads what it is writing gives a result that depends on its order."""
        op = self.operators[node.operator]
        if write.form in ("assign", "copy") and node.operator not in (IDENTITY, "contiguous", "cast", *VIEWS):
            return  # The result is whole before the write begins.
        operands = [self.values[name] for name in node.inputs.values() if name in self.values]
        if write.form in OF_FIRST_OPERAND:
            operands.remove(self.values[write.into])
        for operand in filter(target.overlaps, operands):
            is_in_step = op.elementwise or node.operator == IDENTITY
            if not is_in_step or not np.array_equal(operand.places, target.places):
                raise NoReferenceError("it reads memory while it writes to it")


def _as_tensor(number: Any, dtype: str) -> Tensor:
    """A number of the tensor's kind or a lower one takes the tensor's dtype, and loses no digits by that."""
    data = np.asarray(number)
    if dtypes.is_inexact(dtype) and data.dtype.kind != "c":
        return Tensor(dtype, data.astype(complex if dtypes.kind(dtype) == "complex" else float))
    if dtypes.kind(dtype) == "int" and data.dtype.kind in "ib":
        return Tensor(dtype, data.astype(dtype if fits(number, dtype) else np.int64))
    return Tensor(data.dtype.name, widen(data))
