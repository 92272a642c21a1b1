"""Which derivatives a kernel is held to."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pytest_craft.errors import UsageError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.usage import Usage
from pytest_craft.sources.kernels import requirements
from pytest_craft.sources.kernels.callee import Callee
from pytest_craft.sources.kernels.contents import Contents
from pytest_craft.sources.kernels.examples import Args, Examples


@dataclass
class Derivatives:
    wrt: list[str] = field(default_factory=list)
    modes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def derivatives_of(
    examples: Examples,
    laid_out: Callable[[Args], Args],
    requires: requirements.Requirements,
    contents: Mapping[str, Contents],
    kernel: Callee,
    definition: Callee,
) -> Derivatives:
    """The gradients that are declared or that the examples ask for. Without either, those that the kernel gives.

    The gradient of a tensor with a structure, such as symmetry, has several conventions, and must be asked for.
    """
    floating = [name for name, each in examples.tensors.items() if dtypes.kind(each.dtype) == "float"]
    weights = list(examples.weights[0].values())
    is_stated = requires.gradients is not None or bool(examples.marked)
    wanted = [name for name in floating if name in examples.marked or name in weights]
    if requires.gradients is not None:
        wanted = requirements.named(requires.gradients, floating)
    elif not is_stated:
        wanted = [name for name in floating if not contents[name].is_structured]
    found, lacking = Derivatives(), []
    for name in wanted:
        args = laid_out(next(row for row in (examples.base, *examples.rows) if row[name]))
        if name not in floating or None in (definition.call(args, [name]).gradients or [None]):
            if isinstance(requires.gradients, tuple):
                raise UsageError(f"is to have a gradient for {name}, and its definition has none")
        elif not is_stated and name not in weights and kernel.lacks_backward(kernel.call(args, [name])):
            lacking.append(name)
        else:
            found.wrt.append(name)
    if lacking:
        found.remarks.append(f"it gives no gradient for {', '.join(lacking)}. With requires_grad that would be a fault")
    present = tuple(name for name in found.wrt if examples.base[name])
    if present and "forward" in kernel.side.spec.derivatives:
        case = Case.call(kernel.name, laid_out(examples.base), present).used(Usage(derivative="forward"))
        if any(each and each.data.any() for each in kernel.run(case).derivatives or ()):
            found.modes.append("forward")
    if requires.second_order:
        found.modes.append("reverse-reverse")
    return found
