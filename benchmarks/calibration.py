"""Holds the oracle to results that are known to be right, and to results that are known to be wrong. No framework runs.

python benchmarks/calibration.py [SEEDS]

A right kernel rounds as real ones do: in other orders, in lanes, with fused multiplies, or after every step in half
precision. A wrong one has a slip that kernels really have. The constants of oracle/budget.py are chosen here.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from pytest_craft.catalog.loader import build_operator
from pytest_craft.oracle.judge import Judge
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, cotangent
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

SIDE = Target("pt", "pt")
DTYPES = dtypes.CLASSES["float"]
LENGTHS = (2, 7, 67, 1000)
ROWS = 4
#: The error that must be caught in each dtype.
PROMISED = {"float64": 1e-10, "float32": 1e-4, "float16": 0.1, "bfloat16": 0.1}
COARSER = {"float64": "float32", "float32": "float16"}
FLAVOURS: dict[str, Callable[[Array], Array]] = {
    "normal": lambda z: z,
    "positive": lambda z: np.abs(z) + 0.1,
    "offset": lambda z: z + 100,
    "wide": lambda z: z * 20,
    "small": lambda z: z / 100,
    "constant": lambda z: np.full_like(z, 0.1),
    "two values": lambda z: np.where(z > 0, 0.1, -0.3),
}


@dataclass
class Machine:
    """Arithmetic in a dtype. Sums run along the last axis, in one of several orders."""

    dtype: str
    order: str = "one by one"
    #: Whether every step is rounded to a half dtype, or only the result.
    stepwise: bool = False
    accumulator: str = ""

    def __post_init__(self) -> None:
        self.accumulator = self.accumulator or ("float32" if self.dtype in dtypes.HALVES else self.dtype)

    def __call__(self, value: Array) -> Array:
        return dtypes.make(value, self.dtype if self.stepwise else self.accumulator).data.astype(np.float64)

    def running(self, terms: Array, fused: bool = False) -> Array:
        if self.accumulator not in dtypes.HALVES and not fused:
            return np.cumsum(terms.astype(self.accumulator), -1).astype(np.float64)
        sums, total = np.zeros(terms.shape), np.zeros(terms.shape[:-1])
        for number in range(terms.shape[-1]):
            sums[..., number] = total = dtypes.make(total + terms[..., number], self.accumulator).data.astype(float)
        return sums

    def sum(self, terms: Array) -> Array:
        if self.order == "pairwise":
            return self(terms.astype(self.accumulator).sum(-1, keepdims=True))
        if self.order == "lanes":
            padded = np.concatenate([terms, np.zeros((*terms.shape[:-1], -terms.shape[-1] % 8))], -1)
            terms = self.running(padded.reshape(*terms.shape[:-1], -1, 8).swapaxes(-1, -2))[..., -1]
        if self.order == "backwards":
            terms = terms[..., ::-1]
        return self(self.running(terms, fused=self.order == "fused")[..., -1:])

    def mean(self, terms: Array) -> Array:
        return self(self.sum(terms) / terms.shape[-1])


Results = tuple[Array, Array | None]


def total(r: Machine, x: Array, g: Array) -> Results:
    return r.sum(x), None


def running_total(r: Machine, x: Array, g: Array) -> Results:
    return r.running(x), r.running(g[..., ::-1])[..., ::-1]


def gram(r: Machine, x: Array, g: Array) -> Results:
    return r.sum(x[:, None].astype(np.longdouble) * x)[..., 0], None


def softmax(r: Machine, x: Array, g: Array) -> Results:
    powers = r(np.exp(r(x - x.max(-1, keepdims=True))))
    y = dtypes.make(powers * r(1 / r.sum(powers)), r.dtype).data.astype(float)
    return y, y * r(g - r.sum(r(g * y)))


def logsumexp(r: Machine, x: Array, g: Array) -> Results:
    largest = x.max(-1, keepdims=True)
    powers = r(np.exp2(r(r(x - largest) * r(np.log2(np.e)))))
    return r(np.log(r.sum(powers))) + largest, g * r(powers / r.sum(powers))


def layer_norm(r: Machine, x: Array, g: Array) -> Results:
    centred = r(x - r.mean(x))
    scale = r(1 / r(np.sqrt(r(r.mean(r(centred * centred)) + 1e-5))))
    y = r(centred * scale)
    return y, scale * r(r(g - r.mean(g)) - r(y * r.mean(r(g * y))))


def folded_norm(r: Machine, x: Array, g: Array) -> Results:
    """One scale and one shift, as inference kernels have it."""
    mean = r.mean(x)
    scale = r(1 / r(np.sqrt(r(r.mean(r(r(x - mean) ** 2)) + 1e-5))))
    return r(x * scale) - r(mean * scale), None


def gelu(r: Machine, x: Array, g: Array) -> Results:
    gate = r(0.5 * r(1 + r(special.erf(r(x * r(np.sqrt(0.5)))))))
    density = r(r(np.exp(r(-0.5 * r(x * x)))) * r(1 / np.sqrt(2 * np.pi)))
    return x * gate, g * r(gate + r(x * density))


def silu(r: Machine, x: Array, g: Array) -> Results:
    gate = r(special.expit(x))
    return x * gate, g * r(gate * r(1 + r(x * r(1 - gate))))


def tanh(r: Machine, x: Array, g: Array) -> Results:
    y = dtypes.make(np.tanh(x), r.dtype).data.astype(float)
    return y, g * r(1 - r(y * y))


_NORM = "(x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)"
KERNELS: dict[Callable[[Machine, Array, Array], Results], str] = {
    total: "x.sum(-1, keepdims=True)",
    running_total: "np.cumsum(x, -1)",
    gram: "x @ x.T",
    softmax: "scipy.special.softmax(x, -1)",
    logsumexp: "scipy.special.logsumexp(x, -1, keepdims=True)",
    layer_norm: _NORM,
    folded_norm: _NORM,
    gelu: "x * scipy.special.ndtr(x)",
    silu: "x * scipy.special.expit(x)",
    tanh: "np.tanh(x)",
}
ELEMENTWISE = (gelu, silu, tanh)


class Sample:
    """One kernel's input, and its judge."""

    def __init__(self, kernel: Callable[[Machine, Array, Array], Results], dtype: str, values: Array) -> None:
        entry = {"params": {"x": {"tensor": dtype}}, "reference": KERNELS[kernel], "pt": "torch.f(x)"}
        op = build_operator(entry | {"elementwise": kernel in ELEMENTWISE}, kernel.__name__)
        self.kernel, self.dtype, tensor = kernel, dtype, dtypes.make(values, dtype)
        self.x = tensor.data.astype(float)
        self.judge = Judge(op, Case.call(op.name, {"x": tensor}, ("x",)), op.reference)
        self.g = cotangent(self.judge.reference.outputs[0].shape)

    def run(self, machine: Machine, x: Array | None = None) -> Results:
        with np.errstate(all="ignore"):
            return self.kernel(machine, self.x if x is None else x, self.g)

    def verdict(self, y: Array, gradient: Array | None) -> str:
        gradients = None if gradient is None else [dtypes.make(np.broadcast_to(gradient, self.x.shape), self.dtype)]
        found = {each.verdict for each in self.judge.faults(SIDE, Outcome([dtypes.make(y, self.dtype)], gradients))}
        return next((each for each in ("defect", "imprecise", "unjudged") if each in found), "agree")


def machines(kernel: Callable[..., Results], dtype: str) -> Iterator[Machine]:
    orders = ["one by one"] if kernel in ELEMENTWISE else ["one by one", "backwards", "pairwise", "lanes"]
    for order in [*orders, *["fused"] * (kernel is gram)]:
        yield Machine(dtype, order)
    if dtype in dtypes.HALVES:
        yield Machine(dtype, "pairwise", stepwise=True)


def right_results(seed: int, dtype: str, lengths: tuple[int, ...] = LENGTHS) -> Iterator[tuple[str, str]]:
    """What each right result is, and its verdict."""
    rng = np.random.default_rng(seed)
    for kernel in KERNELS:
        for length in lengths:
            for flavour, shaped in FLAVOURS.items():
                sample = Sample(kernel, dtype, shaped(rng.standard_normal((ROWS, length))))
                for machine in machines(kernel, dtype):
                    y, gradient = sample.run(machine)
                    # Steps that overflow a half dtype are a defect, so such a run is no right result.
                    if not machine.stepwise or not _overflows(sample):
                        yield f"{kernel.__name__} of {length} {flavour}, {machine}", sample.verdict(y, gradient)


def _overflows(sample: Sample) -> bool:
    return bool((sample.x**2).sum(-1).max() > dtypes.limits(sample.dtype).max)


def _slips(sample: Sample) -> Iterator[tuple[str, Results]]:
    dtype, error = sample.dtype, PROMISED[sample.dtype]
    y, gradient = sample.run(Machine(dtype))
    yield "scaled", (y * (1 + error), None)
    yield "zeros", (y * 0, None)
    yield "one element negated", (np.where(np.abs(y) == np.abs(y).max(), -y, y), None)
    if gradient is not None:
        yield "gradient scaled", (y, gradient * (1 + error))
        yield "one element of the gradient lost", (y, np.where(np.abs(gradient) == np.abs(gradient).max(), 0, gradient))
    if dtype in COARSER:
        narrow = dtypes.make(sample.x, COARSER[dtype]).data.astype(float)
        yield "through a coarser dtype", (sample.run(Machine(dtype), narrow)[0], None)
    if dtype in COARSER and sample.kernel in (total, gram):
        yield "a term dropped", (sample.run(Machine(dtype), sample.x[..., 1:])[0], None)


def wrong_results(seed: int, dtype: str, lengths: tuple[int, ...] = LENGTHS[1:]) -> Iterator[tuple[str, str]]:
    """What each wrong result is, and its verdict."""
    rng = np.random.default_rng(seed)
    for kernel in KERNELS:
        for length in lengths:
            sample = Sample(kernel, dtype, rng.standard_normal((ROWS, length)))
            for slip, results in _slips(sample):
                yield f"{kernel.__name__} of {length}, {slip}", sample.verdict(*results)
    if dtype in dtypes.HALVES:
        sample = Sample(total, dtype, 1 + rng.random((ROWS, 4099)))
        yield "a half accumulator", sample.verdict(*sample.run(Machine(dtype, accumulator=dtype)))
    else:
        sample, r = (
            Sample(layer_norm, dtype, rng.standard_normal((ROWS, 64)) + 1e-4 / dtypes.limits(dtype).eps ** 0.9),
            Machine(dtype),
        )
        variance = r(r.mean(r(sample.x**2)) - r(r.mean(sample.x) ** 2))
        with np.errstate(all="ignore"):
            yield (
                "a variance in one pass",
                sample.verdict((sample.x - r.mean(sample.x)) / np.sqrt(variance + 1e-5), None),
            )


def main(seeds: int) -> None:
    print("| dtype | Right results | False alarms | Imprecise | Wrong results | Caught |\n|---|---|---|---|---|---|")
    mistakes: Counter[str] = Counter()
    for dtype in DTYPES:
        right = [each for seed in range(seeds) for each in right_results(seed, dtype)]
        wrong = [each for seed in range(seeds) for each in wrong_results(seed, dtype)]
        alarms = [name for name, verdict in right if verdict == "defect"]
        missed = [name for name, verdict in wrong if verdict != "defect"]
        imprecise = sum(verdict == "imprecise" for _, verdict in right)
        print(f"| {dtype} | {len(right):,} | {len(alarms)} | {imprecise} | {len(wrong)} | {len(wrong) - len(missed)} |")
        mistakes.update([*(f"false alarm: {dtype} {e}" for e in alarms), *(f"missed: {dtype} {e}" for e in missed)])
    for name, count in mistakes.items():
        print(f"{name} ({count} of {seeds})")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
