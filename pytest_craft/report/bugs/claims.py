"""What a reproduction claims: its last lines, the words for them, and how it must end for the claim to hold."""

from __future__ import annotations

import ast
import math
import re
import signal
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pytest_craft.engine.script import array_source
from pytest_craft.engine.whole.judge import REFUSED
from pytest_craft.oracle.reference import NoReferenceError, Reference, quiet
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.program import codec, dtypes
from pytest_craft.program.source import literal
from pytest_craft.program.tensor import Array, thinning
from pytest_craft.report.bugs.calls import RESULT, Computed, Output, asks_if_tracked, bound_node
from pytest_craft.report.bugs.idioms import Idioms
from pytest_craft.report.bugs.sighting import RefusalError, Sighting
from pytest_craft.report.replay import exception_in, has_hung
from pytest_craft.report.text import numbers
from pytest_craft.runner.client import Ending
from pytest_craft.tracing.spelling import spelt

#: A larger result is shown by the one element that the script checks.
_MAX_WHOLE = 16
_MAX_MESSAGE = 400
_LEAST_ROUNDED = 1e-12
#: So many words of an exception must be in what the script prints.
_MESSAGE_WORDS = 8
_HANG_SECONDS, _COMPILING_SECONDS = 10, 300
_FAILED = "AssertionError"
_ACCEPTED, _UNTRACKED = "no exception", "the result is cut off from its input"
#: These come from outside, and are no crash.
_SENT = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


@dataclass(frozen=True)
class Claim:
    lines: list[str]
    #: Completes a sentence whose subject is the API or its derivative.
    predicate: str
    expected: str
    actual: str
    is_shown_by: Callable[[Ending], bool]
    #: A remark on the actual value, in our own words.
    remark: str = ""
    #: The largest error that the check lets through, if it is one of numbers.
    tolerance: float | None = None


def prelude(sighting: Sighting) -> list[str]:
    """A script that hangs must end by itself."""
    if sighting.fault.verdict != "timeout":
        return []
    seconds = _COMPILING_SECONDS if sighting.side.compiles else _HANG_SECONDS
    return [f"import faulthandler; faulthandler.dump_traceback_later({seconds}, exit=True)"]


def claim_of(sighting: Sighting, computed: Computed, idioms: Idioms) -> Claim:
    fault = sighting.fault
    if fault.verdict in ("error", "crash", "timeout"):
        return _no_result(sighting, computed)
    if fault.symptom == "accepted" or fault.detail == REFUSED:
        lines = [f"print({RESULT})", f"raise {_FAILED}({_ACCEPTED!r})"]
        return Claim(lines, "accepts invalid input", "an exception", "a result", _fails_with(_ACCEPTED))
    if fault.check == "mutation" and sighting.is_call:
        return _mutation(sighting, idioms)
    if fault.symptom == "distribution":
        return _distribution(sighting, computed, idioms)
    if sighting.is_missing:
        return _missing(sighting, computed, idioms)
    if fault.check in ("shape", "dtype") or fault.symptom == "layout":
        return _layout(sighting, computed, idioms)
    if fault.positions.size and fault.expected is not None:
        return _element(sighting, computed, idioms)
    raise RefusalError(f"no short script can check this kind of fault: {fault.detail or fault.symptom}")


def _assertion_in(ending: Ending) -> str | None:
    """The message of the script's own last line, if that is what failed."""
    name, _, message = exception_in(ending.output).partition(": ")
    frames = re.findall(r'(?m)^  File ".*", line \d+, in (.*)', ending.output.rpartition("Traceback (most")[2])
    if name == _FAILED and frames[-1:] == ["<module>"]:
        return message
    return None


def _fails_with(*words: str) -> Callable[[Ending], bool]:
    def is_shown_by(ending: Ending) -> bool:
        message = _assertion_in(ending)
        return message is not None and all(word.lower() in message.lower() for word in words)

    return is_shown_by


def _no_result(sighting: Sighting, computed: Computed) -> Claim:
    """The value is printed, since a framework may compute it only when it is read."""
    fault, shown = sighting.fault, RESULT
    if computed.values and not computed.values[0].path.startswith(RESULT) and not sighting.case.program.calling:
        shown = computed.values[0].path
    lines, expected = [f"print({shown})"], _right_result(sighting)
    if fault.verdict == "timeout":
        return Claim(lines, "does not return", expected, "no result: the call hangs", has_hung)
    if fault.symptom == "memory":
        raise RefusalError("the call uses up memory, which a script that is run as pasted cannot limit")

    def is_killed(ending: Ending) -> bool:
        if fault.symptom == "exit":
            return ending.status > 0 and not exception_in(ending.output)
        return ending.status < 0 and -ending.status not in _SENT and not ending.stopped

    def has_raised(ending: Ending) -> bool:
        words = re.findall(r"\b[A-Za-z]+\b", fault.detail.partition(":")[2])[:_MESSAGE_WORDS] or [fault.symptom]
        printed = iter(re.findall(r"\b[A-Za-z]+\b", ending.output.partition("Traceback (most")[2]))
        return ending.status > 0 and all(word in printed for word in words)

    if fault.verdict == "crash":
        return Claim(lines, "kills the process", expected, fault.detail[:_MAX_MESSAGE], is_killed)
    return Claim(lines, "raises on valid input", expected, fault.detail[:_MAX_MESSAGE], has_raised)


def _right_result(sighting: Sighting) -> str:
    op, case = sighting.op, sighting.case
    if case.outside:
        return "an exception"
    if not sighting.is_call or sighting.fault.check != "value" or op.reference is None or op.observe:
        return "a result"
    if sighting.fault.verdict == "crash":
        return "a result or an exception"
    try:
        outputs = Reference(op, case, op.reference).outputs
    except NoReferenceError:
        return "a result"
    if len(outputs) == 1 and 0 < outputs[0].size <= _MAX_WHOLE:
        return _shown(outputs[0], op.dtype_of(case.args))
    return f"a result of shape {', '.join(str(list(each.shape)) for each in outputs)}"


def _mutation(sighting: Sighting, idioms: Idioms) -> Claim:
    case = sighting.case
    for name, after in sighting.outcome.changed.items():
        if name in case.tensors:
            now, before = idioms.array(name, after.dtype), case.tensors[name]
            line = f"assert np.array_equal({now}, {name}_before, equal_nan=True), '{name} has changed'"
            texts = [f"{name} = {_shown(each.data, each.dtype)} afterwards" for each in (before, after)]
            return Claim([line], f"changes its input {name}", texts[0], texts[1], _fails_with("has changed"))
    raise RefusalError(f"no short script can check this kind of fault: {sighting.fault.detail}")


def _distribution(sighting: Sighting, computed: Computed, idioms: Idioms) -> Claim:
    fault = sighting.fault
    assert fault.allowed is not None
    assert fault.expected is not None
    assert fault.observed is not None
    cuts = np.unique(fault.expected)
    cut = literal(cuts.item()) if cuts.size == 1 else array_source(fault.expected)
    least, most = max(math.floor(100 * fault.allowed[0]), 0), min(math.ceil(100 * fault.allowed[1]), 100)
    lines = [f"share = np.mean({_values(sighting, computed, idioms)} <= {cut})"]
    lines.append(f"assert {least / 100} <= share <= {most / 100}, share")
    expected = f"{least}% to {most}% of the values are at most {cut[:_MAX_MESSAGE]}"
    actual = f"{np.mean(fault.observed <= fault.expected):.0%} are"
    return Claim(lines, "draws from the wrong distribution", expected, actual, _fails_with())


def _missing(sighting: Sighting, computed: Computed, idioms: Idioms) -> Claim:
    fault = sighting.fault
    assert fault.expected is not None
    expected = _shown(fault.expected, fault.precision)
    if asks_if_tracked(sighting, idioms):
        line = f"assert {idioms.spell('tracked', x=RESULT + computed.values[0].path)}, {_UNTRACKED!r}"
        return Claim([line], "is missing", "a gradient", _UNTRACKED, _fails_with(_UNTRACKED))
    name = computed.values[fault.output].path
    return Claim([f"assert {name} is not None, {name}"], "is missing", expected, "None", _fails_with("None"))


def _layout(sighting: Sighting, computed: Computed, idioms: Idioms) -> Claim:
    fault, case = sighting.fault, sighting.case
    if fault.check == "shape":
        for output, right in zip(*_shapes(sighting, computed), strict=False):
            if output.shape != right:
                return _shape(output, right)
    elif fault.check == "dtype":
        output = _faulty_output(sighting, computed)
        return _dtype(output, _right_dtypes(sighting), idioms)
    elif fault.check == "gradient" and sighting.outcome.gradients:
        gradient, tensor = sighting.outcome.gradients[fault.output], case.tensors[case.wrt[fault.output]]
        assert gradient is not None
        output = Output(computed.values[fault.output].path, gradient.dtype, gradient.shape)
        if gradient.shape != tensor.shape:
            return _shape(output, tensor.shape)
        return _dtype(output, (tensor.dtype,), idioms)
    raise RefusalError(f"no short script can check this kind of fault: {fault.detail}")


def _reference_outputs(sighting: Sighting) -> list[Array]:
    if not sighting.is_call or sighting.op.reference is None:
        raise RefusalError(f"no short script can check this fault of a program: {sighting.fault.detail}")
    return list(Reference(sighting.op, sighting.case, sighting.op.reference).outputs)


def _shapes(sighting: Sighting, computed: Computed) -> tuple[list[Output], list[tuple[int, ...]]]:
    if sighting.case.program.calling and sighting.fault.expected is not None:
        return [_faulty_output(sighting, computed)], [sighting.fault.expected.shape]
    return computed.values, [each.shape for each in _reference_outputs(sighting)]


def _right_dtypes(sighting: Sighting) -> tuple[str, ...]:
    fault = sighting.fault
    if sighting.case.program.calling:
        return (fault.precision,)
    right = _reference_outputs(sighting)[fault.output]
    return tuple(allowed_dtypes(sighting.op, sighting.case, sighting.side, fault.output, right))


def _shape(output: Output, right: tuple[int, ...]) -> Claim:
    line = f"assert list({output.path}.shape) == {list(right)}, list({output.path}.shape)"
    got = list(output.shape)
    predicate = f"has the shape {got} where {list(right)} is right"
    return Claim([line], predicate, f"shape {list(right)}", f"shape {got}", _fails_with(str(got)))


def _dtype(output: Output, right: tuple[str, ...], idioms: Idioms) -> Claim:
    condition = f"in ({', '.join(map(idioms.dtype, right))})"
    if len(right) == 1:
        condition = f"== {idioms.dtype(right[0])}"
    line = f"assert {output.path}.dtype {condition}, {output.path}.dtype"
    names = " or ".join(right)
    return Claim([line], f"is {output.dtype} where {names} is right", names, output.dtype, _fails_with(output.dtype))


def _faulty_output(sighting: Sighting, computed: Computed) -> Output:
    number = sighting.fault.output
    if sighting.returned and sighting.fault.check != "gradient":
        for name, outputs in sighting.returned.items():
            if name == sighting.node.output:
                break
            number += len(outputs)
    if number >= len(computed.values):
        raise RefusalError("the output that is wrong cannot be picked in plain code")
    return computed.values[number]


def _is_observed(sighting: Sighting) -> bool:
    fault = sighting.fault
    return sighting.is_call and bool(sighting.op.observe) and fault.check == "value" and fault.symptom != "tie"


def _values(sighting: Sighting, computed: Computed, idioms: Idioms) -> str:
    """The array that the fault is in. Where several results are right, that is a property which they share."""
    op, case = sighting.op, sighting.case
    if not _is_observed(sighting):
        output = _faulty_output(sighting, computed)
        path = output.path
        if sighting.fault.check == "gradient" and "gradient" in idioms:
            path = idioms.spell("gradient", x=path)
        if idioms.is_exact and not output.shape and not dtypes.is_inexact(output.dtype):
            return f"np.asarray({path})"  # It may be a Python number.
        return idioms.array(path, output.dtype)
    assert op.observe is not None
    observed = op.observe.tree.body
    if isinstance(observed, ast.Tuple):
        observed = observed.elts[sighting.fault.output]
    arrays = [idioms.array(each.path, each.dtype) for each in computed.values]
    text, node = ast.unparse(observed), bound_node(case)
    inputs = {name: idioms.array(name, tensor.dtype) for name, tensor in case.tensors.items()}
    for number, array in enumerate(arrays):
        text = text.replace(f"out[{number}]", f"out_{number}") if len(arrays) > 1 else text
        inputs[f"out_{number}"] = array
    inputs["out"] = arrays[0] if len(arrays) == 1 else f"[{', '.join(arrays)}]"
    return spelt(op, sighting.side.framework, text, replace(node, inputs=inputs))


def _rounded(values: Array, dtype: str) -> Array:
    """To as many digits as the dtype shows. What is past its range is infinite in it."""
    if values.dtype.kind not in "fc":
        return values
    is_double = dtypes.real_part(dtype) == "float64" or not dtypes.is_inexact(dtype or "bool")
    with quiet:
        if values.dtype.kind == "c":
            return values.astype("complex128" if is_double else "complex64")
        if is_double:
            return values.astype("float64")
        narrow = dtypes.make(values, dtypes.real_part(dtype)).data
        return np.where(np.isinf(narrow), narrow, values).astype("float32")


def _shown(values: Array, dtype: str) -> str:
    return numbers(codec.plain_values(_rounded(np.asarray(values), dtype)))


def _worst_position(sighting: Sighting) -> int:
    fault = sighting.fault
    assert fault.expected is not None
    assert fault.observed is not None
    with quiet:
        got, right = (each.reshape(-1)[fault.positions].astype(complex) for each in (fault.observed, fault.expected))
        return int(fault.positions[np.argmax(np.nan_to_num(abs(got - right), nan=np.inf))])


def _tolerance(allowed: float, error: float) -> float:
    """The budget, rounded up as far as leaves the fault outside it."""
    if 0 < allowed < math.inf:
        for digits in range(4):
            unit = 10.0 ** (math.floor(math.log10(allowed)) - digits)
            rounded = float(f"{math.ceil(allowed / unit) * unit:.{digits}e}")
            if not rounded >= error:
                return rounded
    return allowed


def _condition(element: str, right: Array, tolerance: float) -> str:
    value = codec.plain_values(right)
    if right.dtype.kind == "c":
        return f"np.isclose({element}, complex({value!r}), rtol=0, atol={literal(tolerance)}, equal_nan=True)"
    if value == "nan":
        return f"np.isnan({element})"
    if isinstance(value, str):
        return f"{element} == {value.replace('inf', 'np.inf')}"
    if right.dtype.kind != "f" and tolerance < 1:
        return f"{element} == {value}"
    return f"np.isclose({element}, {value}, rtol=0, atol={literal(tolerance)})"


def _is_near(printed: str, got: Any, right: Any) -> bool:
    """Whether the script is wrong in the way that the judge saw. If not, it may be the script that is at fault."""
    try:
        value = complex({"True": "1", "False": "0"}.get(printed, printed))
    except ValueError:
        return False
    with quiet:
        if not (np.isfinite(value) and np.isfinite(got)):
            return bool(np.isclose(value, got, equal_nan=True)) or repr(value) == repr(complex(got))
        room = abs(complex(got) - complex(right)) / 2 if np.isfinite(right) else 0
        # A half-precision number is printed with three digits.
        return bool(abs(value - got) <= max(room, 1e-3 * abs(got)))


def _element(sighting: Sighting, computed: Computed, idioms: Idioms) -> Claim:
    fault, position = sighting.fault, _worst_position(sighting)
    assert fault.expected is not None
    assert fault.observed is not None
    assert fault.allowed is not None
    shape, step = fault.observed.shape, 1
    if fault.check == "gradient" and not sighting.is_call:
        shape = _faulty_output(sighting, computed).shape
        step = thinning(math.prod(shape)) if sighting.returned else 1
    dtype = fault.precision or "float64"
    got, right = (_rounded(np.asarray(each.flat[position]), dtype) for each in (fault.observed, fault.expected))
    with quiet:
        error = float(abs(got.astype(np.clongdouble) - right.astype(np.clongdouble)))
        tolerance = _tolerance(float(np.broadcast_to(fault.allowed, fault.observed.shape).flat[position]), error)
    whole = fault.expected
    if fault.check in ("tangent", "second_order") and tolerance > _LEAST_ROUNDED:
        decimals = 2 - math.floor(math.log10(tolerance))  # Differences have no more digits that are right.
        right, whole = np.asarray(right.round(decimals) + 0), whole.round(decimals) + 0
    at = list(map(int, np.unravel_index(position * step, shape)))
    element = f"actual{at or ''}"
    lines = [f"actual = {_values(sighting, computed, idioms)}", "print(actual)"]
    lines.append(f"assert {_condition(element, right, tolerance)}, {element}")

    def is_shown_by(ending: Ending) -> bool:
        printed = _assertion_in(ending)
        return printed is not None and (sighting.is_unstable or _is_near(printed, got, right))

    expected, actual = _shown(right, dtype), _shown(got, dtype)
    predicate, remark = f"is {actual} where {expected} is right", f"element {at}" * bool(at)
    if 1 < fault.observed.size == math.prod(shape) <= _MAX_WHOLE and not np.isnan(fault.expected).any():
        expected, actual = (_shown(each.reshape(shape), dtype) for each in (whole, fault.observed))
        remark = f"wrong at {at}"
    elif math.prod(shape) == 1:
        remark = ""
    if math.isfinite(error) and got.dtype.kind != "b":
        remark = f"{remark}, off by {error:.3g}".removeprefix(", ")
    return Claim(lines, predicate, expected, actual, is_shown_by, remark, tolerance if np.isfinite(right) else None)
