"""Which derivatives a kernel is held to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from pytest_craft.errors import UsageError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import cotangent
from pytest_craft.program.usage import Usage
from pytest_craft.sources.kernels import requirements
from pytest_craft.sources.kernels.contents import Contents
from pytest_craft.sources.kernels.examples import Args
from pytest_craft.sources.kernels.subject import Subject


@dataclass
class Derivatives:
    wrt: list[str] = field(default_factory=list)
    modes: list[str] = field(default_factory=list)


def derivatives_of(subject: Subject, contents: Mapping[str, Contents]) -> Derivatives:
    found = Derivatives(_gradients(subject, contents))
    present = tuple(filter(subject.examples.base.get, found.wrt))
    if present and "forward" in subject.kernel.side.spec.derivatives:
        case = Case.call(subject.kernel.name, subject.laid_out(subject.examples.base), present)
        tangents = subject.kernel.run(case.used(Usage(derivative="forward"))).derivatives
        if any(each and each.data.any() for each in tangents or ()):
            found.modes.append("forward")
    if subject.requires.second_order:
        found.modes.append("reverse-reverse")
    return found


def _gradients(subject: Subject, contents: Mapping[str, Contents]) -> list[str]:
    """Those that are declared or that the examples ask for. Without either, those that the kernel gives.

    The gradient of a tensor with a structure, such as symmetry, has several conventions, and must be asked for.
    """
    examples, declared = subject.examples, subject.requires.gradients
    asked = {*examples.marked, *examples.weights[0].values()}
    if declared is not None:
        asked = set(requirements.named(declared, list(contents)))
    is_stated = declared is not None or bool(examples.marked)
    wrt, lacking = [], []
    for name, tensor in examples.tensors.items():
        if name not in asked and (is_stated or contents[name].is_structured):
            continue
        args = subject.laid_out(examples.having(name))
        if dtypes.kind(tensor.dtype) != "float" or None in (subject.definition.call(args, [name]).gradients or [None]):
            if isinstance(declared, tuple):
                raise UsageError(f"is to have a gradient for {name}, and its definition has none")
        elif name not in asked and _lacks_gradient(subject, args, name):
            lacking.append(name)
        else:
            wrt.append(name)
    if lacking and not subject.first.error:
        subject.remarks.append(f"it gives no gradient for {', '.join(lacking)}. With requires_grad that would fail")
    return wrt


def _lacks_gradient(subject: Subject, args: Args, name: str) -> bool:
    """Autograd takes a write that it does not see for no change, and hands the cotangent back as it is."""
    outcome = subject.kernel.call(args, [name])
    if subject.kernel.lacks_backward(outcome):
        return True
    if name not in subject.kernel.op.binding(subject.kernel.side).overwrites:
        return False
    unchanged = []
    for gradients in (outcome.gradients, subject.definition.call(args, [name]).gradients):
        gradient = (gradients or [None])[0]
        unchanged.append(gradient is not None and np.array_equal(gradient.data, cotangent(gradient.shape)))
    return unchanged == [True, False]
