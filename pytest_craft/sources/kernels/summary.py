"""What was made of a kernel's examples, in words, so that its user can see what a pass stands for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from pytest_craft.sources.kernels.contents import Contents
from pytest_craft.sources.kernels.operator import KernelOperator

_MODES = {"forward": "forward mode", "reverse-reverse": "second order"}


def cases_in_words(op: KernelOperator, finest: str) -> str:
    arguments, wrt = [], []
    for name, param in op.params.items():
        if name in op.tensors:
            arguments.append(f"{name} [{', '.join(op.shapes.texts(name))}]" + " or None" * param.optional)
            wrt += [name] * param.grad
        elif param.value:
            arguments.append(f"{name} = {param.value.text}")
        else:
            arguments.append(f"{name} = {' or '.join(map(repr, param.choice or ()))}")
    names = ", ".join(op.dtypes)
    if finest == "float32":
        names = names.replace("float64", "float64 (to float32's precision)")
    gradients = f"gradients of {', '.join(wrt)}" if wrt else "no gradients"
    return "; ".join([", ".join(arguments), names, gradients, *map(_MODES.__getitem__, op.derivatives)])


def limits_in_words(op: KernelOperator, contents: Mapping[str, Contents]) -> str:
    """Empty if any sizes and values will do."""
    limits = []
    for letter, lengths in op.shapes.lengths.items():
        if lengths.describe():
            limits.append(f"{letter} is {lengths.describe()}")
    for name, values in contents.items():
        if values.describe():
            limits.append(f"{name} {values.describe()}")
    return "; ".join(limits)


def first_of_each_kind(remarks: Iterable[str]) -> list[str]:
    """Remarks that differ only in the message after their colon are of one kind."""
    kinds: dict[str, str] = {}
    for remark in filter(None, remarks):
        kinds.setdefault(remark.partition(":")[0], remark)
    return list(kinds.values())
