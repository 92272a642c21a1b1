"""What was made of a kernel's examples, in words, so that its user can see what a pass stands for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pytest_craft.sources.kernels.contents import Contents
from pytest_craft.sources.kernels.operator import KernelOperator


def summary(
    op: KernelOperator, contents: Mapping[str, Contents], finest: str, remarks: Sequence[str]
) -> dict[str, Any]:
    arguments = []
    for name, param in op.params.items():
        if name in op.tensors:
            arguments.append(f"{name} [{', '.join(op.shapes.texts(name))}]" + " or None" * param.optional)
        elif param.value:
            arguments.append(f"{name} = {param.value.text}")
        else:
            arguments.append(f"{name} = {' or '.join(map(repr, param.choice or ()))}")
    wrt = [name for name, param in op.tensors.items() if param.grad]
    names = ", ".join(op.dtypes)
    if finest == "float32":
        names = names.replace("float64", "float64 (to float32's precision)")
    parts = [", ".join(arguments), names, f"gradients of {', '.join(wrt)}" if wrt else "no gradients"]
    if op.derivatives:
        parts.append(" and ".join("forward mode" if mode == "forward" else "second order" for mode in op.derivatives))
    limits = [f"{letter} is {each.describe()}" for letter, each in op.shapes.lengths.items() if each.describe()]
    limits += [f"{name} {each.describe()}" for name, each in contents.items() if each.describe()]
    return {"cases": "; ".join(parts), "remarks": [*(["; ".join(limits)] if limits else ()), *remarks]}
