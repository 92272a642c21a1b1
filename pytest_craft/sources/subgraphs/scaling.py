"""Which sizes of an occurrence depend on which, so that all of its tensors and options can shrink together.

An operator that has no rule here, and whose options or outputs may hold a size, keeps its recorded sizes.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_craft.catalog.schema import Operator
from pytest_craft.sources.subgraphs.corpus import Occurrence, RecordedCall
from pytest_craft.sources.subgraphs.sizes import Sizes

_SIZE_FREE = {"tensor", "axis", "axes", "permutation", "float", "choice"}


@dataclass
class _Site:
    """One call, with a size in place of each axis."""

    sizes: Sizes
    options: Mapping[str, Any]
    args: dict[str, list[int]]
    outputs: list[list[int]]
    #: Option -> the size, or the list of sizes, that it is.
    sized: dict[str, int | list[int]] = field(default_factory=dict)

    @property
    def out(self) -> list[int]:
        return self.outputs[0]

    @property
    def axes(self) -> list[int]:
        axes = []
        for shape in (*self.args.values(), *self.outputs):
            axes += shape
        return axes

    def beside(self, axis: int) -> None:
        """Every tensor's sizes but those along this axis are the same."""
        axis %= len(self.out)
        for number, sizes in enumerate(zip(*self.args.values(), *self.outputs, strict=False)):
            if number != axis:
                self.sizes.alike(*sizes)


def _same(site: _Site) -> None:
    site.sizes.alike(*site.axes)


def _reshape(site: _Site) -> None:
    """Runs of axes with the same product go together."""
    sizes = site.sizes
    before = sizes.without_ones(site.args["x"])
    after = sizes.without_ones(site.out)
    while before and after:
        old_run = [before.pop(0)]
        new_run = [after.pop(0)]
        while sizes.recorded_product(old_run) != sizes.recorded_product(new_run):
            if sizes.recorded_product(old_run) < sizes.recorded_product(new_run):
                old_run.append(before.pop(0))
            else:
                new_run.append(after.pop(0))
        whole = sizes.new(sizes.recorded_product(old_run))
        sizes.product(whole, old_run)
        sizes.product(whole, new_run)
    if "shape" in site.options:
        site.sized["shape"] = _with_marks(site, "shape")


def _with_marks(site: _Site, option: str) -> list[int]:
    """The output's shape as an option, with a -1 where the model wrote one."""
    shape = []
    for written, size in zip(site.options[option], site.out, strict=True):
        if written < 0:
            shape.append(site.sizes.constant(written))
        else:
            shape.append(size)
    return shape


def _broadcast_to(site: _Site) -> None:
    _same(site)
    site.sized["shape"] = _with_marks(site, "shape")


def _linear(site: _Site) -> None:
    x, weight = site.args["x"], site.args["weight"]
    site.sizes.alike(*x[:-1], *site.out[:-1])
    site.sizes.alike(x[-1], weight[-1])
    site.sizes.alike(site.out[-1], weight[0], *site.args.get("bias", ()))


def _matmul(site: _Site) -> None:
    a, b, out = site.args["a"], site.args["b"], site.out
    if min(len(a), len(b)) < 2:
        _same(site)
        return
    site.sizes.alike(*a[:-2], *b[:-2], *out[:-2])
    for pair in ((a[-2], out[-2]), (a[-1], b[-2]), (b[-1], out[-1])):
        site.sizes.alike(*pair)
    for pair in zip(reversed(site.args.get("c", ())), reversed(out), strict=False):
        site.sizes.alike(*pair)


def _windows(site: _Site, larger: Sequence[int], smaller: Sequence[int]) -> None:
    """One window fewer is one stride less of input, whatever the kernel and the padding."""
    strides = site.options["stride"]
    if not isinstance(strides, list | tuple):
        strides = [strides] * len(larger)
    for whole, part, step in zip(larger, smaller, strides, strict=True):
        if step == 1 and site.sizes.recorded[whole] < site.sizes.recorded[part]:
            whole, part = part, whole
        site.sizes.sum(whole, [part], step)


def _convolution(site: _Site, transposed: bool = False) -> None:
    sizes, weight = site.sizes, site.args["weight"]
    x, out = site.args["x"], site.out
    if transposed:
        x, out = out, x
    site.sized["groups"] = groups = sizes.new(site.options["groups"])
    sizes.alike(x[0], out[0])
    sizes.alike(out[1], weight[0])
    sizes.alike(site.out[1], *site.args.get("bias", ()))
    sizes.product(x[1], [groups, weight[1]])
    sizes.product(out[1], [groups, sizes.new(sizes.recorded[out[1]] // site.options["groups"])])
    sizes.fix(*weight[2:])
    _windows(site, x[2:], out[2:])


def _transposed_convolution(site: _Site) -> None:
    _convolution(site, transposed=True)


def _pool(site: _Site) -> None:
    site.sizes.alike(*site.args["x"][:2], *site.out[:2])
    _windows(site, site.args["x"][2:], site.out[2:])


def _resample(site: _Site) -> None:
    """Any size goes to any other. A whole ratio is kept, as kernels have special paths for one."""
    sizes, x = site.sizes, site.args["x"]
    sizes.alike(*x[:2], *site.out[:2])
    for pair in zip(x[2:], site.out[2:], strict=True):
        part, whole = sorted(pair, key=sizes.recorded.__getitem__)
        if sizes.recorded[part] > 1 and not sizes.recorded[whole] % sizes.recorded[part]:
            sizes.product(whole, [part, sizes.constant(sizes.recorded[whole] // sizes.recorded[part])])
    if isinstance(site.options["size"], list | tuple):
        site.sized["size"] = site.out[2:]
    else:
        site.sized["size"] = site.out[2]


def _pad(site: _Site) -> None:
    for whole, part in zip(site.out, site.args["x"], strict=True):
        site.sizes.sum(whole, [part])


def _group_norm(site: _Site) -> None:
    _same(site)
    sizes, channels = site.sizes, site.out[1]
    site.sized["groups"] = groups = sizes.new(site.options["groups"])
    sizes.product(channels, [groups, sizes.new(sizes.recorded[channels] // site.options["groups"])])


def _attention(site: _Site) -> None:
    """As many heads of the queries as before share one of the keys."""
    _same(site)
    sizes, queries, keys = site.sizes, site.args["q"][1], site.args["k"][1]
    sizes.product(queries, [keys, sizes.constant(sizes.recorded[queries] // sizes.recorded[keys])])


def _joined(site: _Site, whole: Sequence[int], parts: Sequence[Sequence[int]]) -> None:
    axis = site.options["axis"]
    site.beside(axis)
    lengths = [part[axis] for part in parts]
    site.sizes.alike(*lengths)
    site.sizes.sum(whole[axis], lengths)


def _split(site: _Site) -> None:
    _joined(site, site.args["x"], site.outputs)
    if "n" in site.options:
        site.sized["n"] = site.out[site.options["axis"]]


def _chunk(site: _Site) -> None:
    _split(site)
    lengths = [shape[site.options["axis"]] for shape in site.outputs]
    recorded = site.sizes.recorded_values(lengths)
    is_even = len(recorded) == site.options["chunks"] and len(set(recorded)) == 1
    if not is_even:
        site.sizes.fix(*lengths)


def _cat(site: _Site) -> None:
    _joined(site, site.out, [site.args["x"], site.args["y"]])
    site.sized["n"] = site.args["y"][site.options["axis"]]


def _stretch(site: _Site) -> tuple[int, int]:
    """The start and the length of the part of an axis that a call keeps."""
    sizes, axis = site.sizes, site.options["axis"]
    site.beside(axis)
    whole, length = site.args["x"][axis], site.out[axis]
    start = site.options["start"] % sizes.recorded[whole]
    before, after = sizes.new(start), sizes.new(sizes.recorded[whole] - start - sizes.recorded[length])
    sizes.alike(before, length, after)
    sizes.sum(whole, [before, length, after])
    return before, length


def _narrow(site: _Site) -> None:
    site.sized["start"], site.sized["length"] = _stretch(site)


def _slice(site: _Site) -> None:
    sizes, options = site.sizes, site.options
    axis, start, stop, step = options["axis"], options["start"], options["stop"], options["step"]
    site.beside(axis)
    whole, length = site.args["x"][axis], site.out[axis]
    if step == 1 and start >= 0 and stop == start + sizes.recorded[length]:
        before, kept = _stretch(site)
        end = sizes.new(stop)
        sizes.sum(end, [before, kept])
        site.sized["start"] = before
        site.sized["stop"] = end
    elif 0 <= start < step and stop == sizes.recorded[whole]:
        sizes.sum(whole, [length], step)
        site.sized["stop"] = whole
    else:
        sizes.fix(whole, length)


def _select(site: _Site) -> None:
    _same(site)
    if site.options["at"] not in (0, 1, -1, -2):
        site.sizes.fix(site.args["x"][site.options["axis"]])


_RULES: dict[str, Callable[[_Site], None]] = {
    **dict.fromkeys(("reshape", "flatten"), _reshape),
    **dict.fromkeys(("matmul", "bmm", "addmm", "baddbmm"), _matmul),
    **dict.fromkeys(("conv1d", "conv2d", "conv3d"), _convolution),
    **dict.fromkeys(("conv_transpose1d", "conv_transpose2d", "conv_transpose3d"), _transposed_convolution),
    **dict.fromkeys(("max_pool1d", "max_pool2d", "max_pool3d"), _pool),
    **dict.fromkeys(("avg_pool1d", "avg_pool2d", "avg_pool3d"), _pool),
    **dict.fromkeys(("adaptive_max_pool1d", "adaptive_max_pool2d", "adaptive_max_pool3d"), _resample),
    **dict.fromkeys(("adaptive_avg_pool1d", "adaptive_avg_pool2d", "adaptive_avg_pool3d"), _resample),
    **dict.fromkeys(("interpolate_nearest", "interpolate_linear"), _resample),
    **dict.fromkeys(("interpolate_bilinear", "interpolate_bicubic"), _resample),
    **dict.fromkeys(("clamp", "roll", "tril", "triu"), _same),
    "broadcast_to": _broadcast_to,
    "cat": _cat,
    "chunk": _chunk,
    "group_norm": _group_norm,
    "linear": _linear,
    "narrow": _narrow,
    "pad_constant": _pad,
    "scaled_dot_product_attention": _attention,
    "select": _select,
    "slice": _slice,
    "split": _split,
}


def _makes_a_size(site: _Site) -> bool:
    """Whether an output has a length that no operand has."""
    taken = {1}
    for shape in site.args.values():
        taken.update(site.sizes.recorded_values(shape))
    return not taken.issuperset(site.sizes.recorded_values(site.axes))


def _may_hold_a_size(site: _Site, op: Operator) -> bool:
    """Whether an option may be a size, or the mapping computes one. One that has its default is none."""
    for name, param in op.params.items():
        if param.has_default and name in site.options and site.options[name] == param.default:
            continue
        if param.kind not in _SIZE_FREE:
            return True
        for size in param.sizes:
            if not size.text.isidentifier():
                return True
    return False


def _default(site: _Site, op: Operator) -> None:
    _same(site)
    if _makes_a_size(site) or _may_hold_a_size(site, op):
        site.sizes.fix(*site.axes)


class Scaling:
    """A solution, from `sizes.solve`, gives each value's shape and each call's options."""

    def __init__(self, occurrence: Occurrence, operators: Mapping[str, Operator]) -> None:
        self.sizes = Sizes()
        self._axes = {value: list(map(self.sizes.new, each.shape)) for value, each in occurrence.values.items()}
        self._sites = [self._site(call, operators[call.operator], occurrence) for call in occurrence.calls]
        self.sizes.close()

    def _site(self, call: RecordedCall, op: Operator, occurrence: Occurrence) -> _Site:
        args = {param: self._axes[value] for param, value in call.inputs.items()}
        site = _Site(self.sizes, call.options, args, [self._axes[value] for value in call.outputs])
        if 0 in self.sizes.recorded_values(site.axes):
            self.sizes.fix(*site.axes)
        elif op.shipped and op.name in _RULES:
            _RULES[op.name](site)
        else:
            _default(site, op)
        for param, value in call.inputs.items():
            # Indices that an earlier call computes cannot be folded into a shorter table.
            if op.params[param].index and value not in occurrence.entries:
                lead = args[op.lead or param]
                if op.name == "embedding":
                    lead = lead[:1]
                self.sizes.fix(*lead)
        return site

    def shape(self, value: int, solution: Sequence[int]) -> tuple[int, ...]:
        return tuple(solution[size] for size in self._axes[value])

    def options(self, call: int, solution: Sequence[int]) -> dict[str, Any]:
        site = self._sites[call]
        options = dict(site.options)
        for name, sizes in site.sized.items():
            if isinstance(sizes, list):
                options[name] = [solution[size] for size in sizes]
            else:
                options[name] = solution[sizes]
        return options

    def elements(self, solution: Sequence[int]) -> int:
        total = 0
        for value in self._axes:
            total += math.prod(self.shape(value, solution))
        return total
