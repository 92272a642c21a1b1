"""Shows that mutants of one framework have their effect: `python -m benchmarks.mutants.witness NAME ...`.

It prints `NAME ok` for each, or the name and what is wrong with it. The product's search and oracle take no part.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .backends import Backend, Function, load_backend
from .call import are_equal, leaves, mapped
from .catalogue import MUTANTS
from .mutant import Mutant
from .planting import locate, mutated

#: What a mutant must leave right, so that it can be found only by the check that it is meant for.
_KEPT = {
    "input": "value",
    "alias": "value",
    "earlier_result": "value",
    "gradient": "differentiated_value",
    "cotangent": "gradient",
    "tangent": "gradient",
    "second_order": "gradient",
    "second_tangent": "tangent",
}
_DTYPES = {
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "c64": "complex64",
    "c128": "complex128",
    "i32": "int32",
    "i64": "int64",
    "mask": "bool",
}


class Arguments:
    """The names that a witness may use. `f32(2, 3)` is a tensor of that shape, and `f32([2, 3])` of those values."""

    def __init__(self, backend: Backend, seed: int) -> None:
        self.backend, self.rng = backend, np.random.default_rng(seed)

    def evaluate(self, source: str) -> tuple[tuple[Any, ...], dict[str, Any]]:
        scope = {name: partial(self.tensor, dtype) for name, dtype in _DTYPES.items()}
        scope |= {"permute": self.backend.adapter.permute, "np": np, "nan": np.nan, "inf": np.inf}
        return eval(f"(lambda *args, **kwargs: (args, kwargs))({source})", scope)

    def tensor(self, dtype: str, *shape: Any) -> Any:
        if shape and not isinstance(shape[0], int):
            return self.backend.make(np.array(shape[0]), dtype)
        values = self.rng.uniform(-1, 2, shape)
        if dtype.startswith("complex"):
            values = values + 1j * self.rng.uniform(-1, 2, shape)
        return self.backend.make(values, dtype)


class Observer:
    """Each public method makes the witness call anew, and returns what a caller sees of one effect."""

    def __init__(self, backend: Backend, function: Function, source: str) -> None:
        self.backend, self.function, self.source = backend, function, source

    def _prepare(self, seed: int = 0) -> None:
        self.arguments = Arguments(self.backend, seed)
        self.args, self.kwargs = self.arguments.evaluate(self.source)
        self.given_cotangent = self.kwargs.pop("cotangent", None)
        self.tensors = self._tensors([self.args, list(self.kwargs.values())])
        self.variable = self.tensors[self.kwargs.pop("wrt", 0)] if self.tensors else None
        self.backend.adapter.seed(1)

    def _tensors(self, value: Any) -> list[Any]:
        return list(filter(self.backend.adapter.is_tensor, leaves(value)))

    def _read(self, value: Any) -> list[Any]:
        return [(self.backend.dtype(each), self.backend.read(each)) for each in self._tensors(value)]

    def _call(self) -> Any:
        return self.function(*self.args, **self.kwargs)

    def _of_variable(self, x: Any) -> Any:
        args = mapped(lambda each: x if each is self.variable else each, self.args)
        return self._tensors(self.function(*args, **self.kwargs))[0]

    def _like(self, x: Any) -> Any:
        return self.arguments.tensor(self.backend.dtype(x), *x.shape)

    def _gradient_function(self, function: Function) -> tuple[Function, Any]:
        cotangent = self.given_cotangent
        if cotangent is None:
            cotangent = self._like(self._of_variable(self.variable))
        return lambda x: self.backend.gradient(function, x, cotangent), cotangent

    def _tangent_function(self, function: Function) -> Function:
        direction = self._like(self.variable)
        return lambda x: self.backend.tangent(function, x, direction)

    def value(self) -> list[Any]:
        self._prepare()
        result = self._call()
        return self._read([result, self.kwargs.get("out")])

    def input(self) -> list[Any]:
        self._prepare()
        self._call()
        return self._read(self.tensors)

    def alias(self) -> list[Any]:
        self._prepare()
        result = self._call()
        self.backend.store(result, self.backend.read(result) + 1)
        return self._read(self.tensors)

    def earlier_result(self) -> list[Any]:
        self._prepare()
        earlier = self._call()
        self._prepare(seed=1)
        self._call()
        return self._read(earlier)

    def differentiated_value(self) -> list[Any]:
        def keep(x: Any) -> Any:
            results.append(self._of_variable(x))
            return results[-1]

        results: list[Any] = []
        self._prepare()
        self._gradient_function(keep)[0](self.variable)
        return self._read(results[-1])

    def gradient(self) -> list[Any]:
        self._prepare()
        return self._read(self._gradient_function(self._of_variable)[0](self.variable))

    def cotangent(self) -> list[Any]:
        self._prepare()
        gradient, cotangent = self._gradient_function(self._of_variable)
        gradient(self.variable)
        return self._read(cotangent)

    def tangent(self) -> list[Any]:
        self._prepare()
        return self._read(self._tangent_function(self._of_variable)(self.variable))

    def second_order(self) -> list[Any]:
        self._prepare()
        gradient, _ = self._gradient_function(self._of_variable)
        return self._read(self.backend.gradient(gradient, self.variable, self._like(self.variable)))

    def second_tangent(self) -> list[Any]:
        self._prepare()
        return self._read(self._tangent_function(self._tangent_function(self._of_variable))(self.variable))


def _agree(first: Callable[[], list[Any]], second: Callable[[], list[Any]]) -> bool:
    pairs = zip(first(), second(), strict=True)
    return all(one[0] == other[0] and are_equal(one[1], other[1]) for one, other in pairs)


def check(mutant: Mutant) -> str:
    backend, events = load_backend(mutant.framework), []
    real = getattr(*locate(mutant))
    right = Observer(backend, real, mutant.witness)
    wrong = Observer(backend, mutated(mutant, real, backend, events.append), mutant.witness)
    effects = [mutant.fault.effect]
    if mutant.in_place:
        effects.append("input")
    if not all(_agree(getattr(right, effect), getattr(right, effect)) for effect in effects):
        return "gives two results with nothing planted"
    if all(_agree(getattr(right, effect), getattr(wrong, effect)) for effect in effects) or "changed" not in events:
        return f"shows no effect ({', '.join(sorted(set(events)))})"
    kept = _KEPT.get(mutant.fault.effect)
    if kept and not _agree(getattr(right, kept), getattr(wrong, kept)):
        return f"also has a wrong {kept}"
    return "ok"


def main() -> None:
    mutants = [MUTANTS[name] for name in sys.argv[1:]]
    load_backend(mutants[0].framework).adapter.setup("")
    for mutant in mutants:
        try:
            verdict = check(mutant)
        except Exception as error:
            verdict = f"raises {error!r:.200}"
        print(mutant.name, verdict, flush=True)


if __name__ == "__main__":
    main()
