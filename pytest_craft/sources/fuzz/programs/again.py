"""Programs that are called again: with other sizes, other Python numbers, and Python state that has moved on."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from pytest_craft.engine.whole.interpreter import value_options
from pytest_craft.engine.whole.reference import calling_of, interpret
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.calling import ARGUMENT, GENERATOR, STATE, in_call
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.fuzz.programs import steps
from pytest_craft.sources.fuzz.programs.draft import Draft
from pytest_craft.sources.fuzz.programs.palette import words

#: Where a compiler gives None for a size that varies, a binding that reads one is at fault and not the compiler.
_READS_SIZES = re.compile(r"\.shape|\blen\(|\.size\b")
_OF_A_SIZE = ("{}", "{} // 2", "({} - 9) // 2", "(3 - {}) % 4", "{} / 4", "{} ** 0.5", "max({}, 5)", "-{} // 3")
_DRAWS = ("randint(1, 99)", "random()", "uniform(1, 2)", "randrange(2, 50)")
_WITH_FLOATS = words("leaky_relu elu softplus hardtanh clamp layer_norm rms_norm huber_loss smooth_l1_loss normalize")
_ARITHMETIC = ("add", "mul", "div", "sub", "floor_divide", "remainder", "gt")
_OTHER_LENGTHS = (1, 2, 3, 5, 8, 9, 16, 17, 33)


def again(draft: Draft) -> Case:
    choices, able = draft.choices, draft.abilities
    if not able.varies_sizes:
        raise NoReferenceError("it is compiled for one size")
    if not able.reads_sizes:
        draft.is_barred = lambda op: bool(_READS_SIZES.search(op.binding(draft.side).call.text))
    dtype = choices.pick("dtype called again", {"float32": 4, "int64": 1})
    count = choices.between(2, 4)
    pool = (2, 3, 5, 7, 4) if dtype == "int64" or choices.chance(0.3) else (0.5, 1.5, 0.25, 2.5, 0.75)
    draft.given = [pool[number] for number in choices.rng.permutation(len(pool))[:count]]
    x = first = draft.input(dtype, steps.small_shape(draft))
    shares = {"none": 2, "size": 2, "argument": 2, "attribute": 0.7, "draw": 0.7}
    allowed = {"none": True, "size": able.reads_sizes, "argument": able.takes_numbers}
    source = choices.pick("number", {name: shares[name] for name in shares if allowed.get(name, able.reads_state)})
    if source != "none":
        x = _with_number(draft, draft.perhaps(steps.pointwise, x, 0.3), draft.number(_expression(draft, source, first)))
    for _ in range(choices.between(source == "none", 2)):
        x = draft.perhaps(choices.any((steps.consumer, steps.some_slice, steps.move, steps.any_call)), x)
    case = draft.case([x])
    if not case.tensors:
        raise NoReferenceError("it has no input")
    return _with_later_calls(draft, case, draft.shape(first))


def _expression(draft: Draft, source: str, x: str) -> str:
    choices = draft.choices
    if source == "size":
        return choices.pick("size", _OF_A_SIZE).format(f"{x}.shape[{choices.between(0, len(draft.shape(x)) - 1)}]")
    if source == "draw":
        return f"{GENERATOR}.{choices.pick('draw', _DRAWS)}"
    name = ARGUMENT if source == "argument" else f"{STATE}.number"
    return choices.any(("{}", "{}", "{} + 1", "{} * 2")).format(name)


def _with_number(draft: Draft, x: str, number: str) -> str:
    """As an operand, and perhaps also as an option."""
    x = draft.call(steps.one_of(draft, "with a changing number", x, _ARITHMETIC), x=x, y=number)

    def as_option(_: Draft, y: str) -> str:
        name = steps.one_of(draft, "with a changing option", y, _WITH_FLOATS)
        op = draft.palette.operators[name]
        options = value_options(op) or [param for param in ("eps", "delta", "beta") if param in op.params]
        return draft.apply(name, y, forced={draft.choices.any(options): number})

    return draft.perhaps(as_option, x, 0.5 * draft.abilities.takes_all)


def _with_later_calls(draft: Draft, case: Case, shape: tuple[int, ...]) -> Case:
    """Each changes all the axes of one length, where the program still has a result then."""
    inputs = dict(case.tensors)
    for call in range(1, len(draft.given)):
        old, new = draft.choices.any(shape), draft.choices.any(_OTHER_LENGTHS[not draft.abilities.takes_all :])
        for length in (new, old + 1, old):
            tensors = {in_call(name, call): _resized(draft, each, old, length) for name, each in inputs.items()}
            calling = replace(calling_of(case), given=tuple(draft.given[: call + 1]))
            longer = Case(replace(case.program, calling=calling), {**case.tensors, **tensors})
            if _has_results(draft, longer):
                case = longer
                break
        else:
            break
    if len(calling_of(case).given) == 1:
        raise NoReferenceError("no second call has a result")
    return case


def _resized(draft: Draft, tensor: Tensor, old: int, new: int) -> Tensor:
    """Its own values in another order, which keeps them in their domain."""
    shape = tuple(new if length == old else length for length in tensor.shape)
    return dtypes.make(draft.choices.rng.choice(tensor.data.reshape(-1), shape), tensor.dtype)


def _has_results(draft: Draft, case: Case) -> bool:
    try:
        last = interpret(case, draft.palette.operators, draft.side)[-1]
    except NoReferenceError:
        return False
    return all(each.data.size and np.isfinite(each.data).all() for each in last.made.values())
