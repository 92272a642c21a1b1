"""Corrupts each output and gradient of every operator, and records the smallest error caught. No framework runs.

python benchmarks/sweep.py [--csv FILE] [GLOB...]

The right result is the reference's, rounded. It is scaled, negated, zeroed and given one NaN, on the ordinary cases of
the default search, up to 24 a dtype. A fault is caught if any of those cases gives a defect.
"""

import argparse
import csv
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.options import Options
from pytest_craft.oracle.inputs import case_classes
from pytest_craft.oracle.judge import Judge
from pytest_craft.oracle.reference import NoReferenceError, quiet
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.oracle.verdict import ORDINARY
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target
from pytest_craft.sources.plan import Plan

#: The relative errors that are tried in each precision, and the one that must be caught.
ERRORS = {
    "float64": (1e-15, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-6, 1e-3),
    "float32": (1e-6, 5e-6, 1e-5, 3e-5, 1e-4, 1e-3, 1e-2, 0.1),
    "float16": (3e-3, 1e-2, 3e-2, 0.1, 0.3),
    "bfloat16": (1e-2, 3e-2, 0.05, 0.1, 0.3),
}
PROMISED = {"float64": 1e-10, "float32": 1e-4, "float16": 0.1, "bfloat16": 0.1}
_CASES, _MAX_SIZE, _OUTPUTS = 24, 1000, 3
Corruption = Callable[[Array], Array]


def _one_nan(data: Array) -> Array:
    corrupted = data.copy()
    corrupted.flat[-1] = np.nan
    return corrupted


GROSS: dict[str, Corruption] = {"negated": np.negative, "zeroed": np.zeros_like, "NaN": _one_nan}


@dataclass
class Row:
    operator: str
    dtype: str
    #: `output 0`, or `gradient of x`.
    part: str
    #: The smallest relative error that is caught; None if the right values are all zero, and infinite if none is.
    smallest: float | None
    #: The gross faults that pass.
    missed: list[str]

    @property
    def falls_short(self) -> bool:
        return bool(self.missed) or (self.smallest or 0) > PROMISED[dtypes.real_part(self.dtype)]


class Probe:
    """One case with its right outcome."""

    def __init__(self, op: Operator, case: Case, side: Target) -> None:
        assert op.reference is not None
        self.case, self.side = case, side
        self.judge = Judge(op, self.case, op.reference)
        self.outputs, self.gradients = [], []
        for number, data in enumerate(self.judge.reference.at("long").outputs):
            self.outputs.append(dtypes.make(data, allowed_dtypes(op, case, side, number, data)[0]))
        if self.case.wrt:
            exact = self.judge.expectation.gradients(self.judge.precision(), side) or []
            for name, data in zip(self.case.wrt, exact, strict=False):
                self.gradients.append(dtypes.make(np.nan_to_num(data), case.tensors[name].dtype))
        self.parts = {f"output {n}": each for n, each in enumerate(self.outputs[:_OUTPUTS])}
        self.parts |= {f"gradient of {n}": each for n, each in zip(self.case.wrt, self.gradients, strict=False)}

    def catches(self, part: str, corrupt: Corruption) -> bool:
        right = self.parts[part]
        wrong = dtypes.make(corrupt(right.data.astype(np.result_type(right.data, float))), right.dtype)

        def swapped(tensors: list[Tensor]) -> list[Tensor]:
            return [wrong if each is right else each for each in tensors]

        outcome = Outcome(swapped(self.outputs), swapped(self.gradients) if part.startswith("gradient") else None)
        return any(each.verdict == "defect" for each in self.judge.faults(self.side, outcome))


def _ordinary_cases(plan: Plan, dtype: str) -> list[Case]:
    """The plain calls that a default search makes in a dtype. Those that ask for gradients come first."""
    op = plan.op
    drawn = [each for each in next(plan.random(op.dtypes)) if op.dtype_of(each.args) == dtype]
    cases = []
    for case in [*plan.probes(dtype), *drawn, *plan.usages(dtype), *plan.eager_edges(dtype)]:
        if not case.usage and case.size <= _MAX_SIZE and case_classes(case) == {ORDINARY}:
            cases.append(case)
    return sorted(cases, key=lambda each: not each.wrt)[:_CASES]


def _probes(plan: Plan, dtype: str) -> list[Probe]:
    op = plan.op
    framework = min(op.bindings, key=lambda name: op.bindings[name].composed)
    op = op.model_copy(update={"bindings": {framework: op.bindings[framework].model_copy(update={"composed": False})}})
    probes = []
    for case in _ordinary_cases(plan, dtype):
        try:
            probes.append(Probe(op, case, Target(framework, framework)))
        except NoReferenceError:
            continue
    return probes


def sweep(op: Operator) -> Iterator[Row]:
    plan = Plan(op, Options())
    for dtype in (each for each in op.dtypes if not each or dtypes.is_inexact(each)):
        by_part: dict[tuple[str, str], list[Probe]] = {}
        for probe in _probes(plan, dtype):
            for part, tensor in probe.parts.items():
                if dtypes.is_inexact(tensor.dtype) and tensor.data.size:
                    by_part.setdefault((probe.judge.precision(tensor.dtype), part), []).append(probe)
        for (precision, part), probes in by_part.items():
            nonzero = [each for each in probes if np.nan_to_num(each.parts[part].data).any()]
            missed = []
            for name, corrupt in GROSS.items():
                usable = probes if name == "NaN" else nonzero
                if usable and not any(each.catches(part, corrupt) for each in usable):
                    missed.append(name)
            yield Row(op.name, precision, part, _smallest(nonzero, part, precision) if nonzero else None, missed)


def _smallest(probes: list[Probe], part: str, dtype: str) -> float:
    smallest = np.inf
    for error in reversed(ERRORS[dtypes.real_part(dtype)]):
        if not any(each.catches(part, partial(np.multiply, 1 + error)) for each in probes):
            break
        smallest = error
    return smallest


def _summary(rows: list[Row], operators: list[Operator]) -> Iterator[str]:
    yield "| Precision | Check | Swept | Median | Within the promise | Gross faults caught |\n|---|---|---|---|---|---|"
    for dtype, check in itertools.product(ERRORS, ("output", "gradient")):
        own = [each for each in rows if dtypes.real_part(each.dtype) == dtype and each.part.startswith(check)]
        errors = sorted(each.smallest for each in own if each.smallest is not None)
        kept, gross = sum(each <= PROMISED[dtype] for each in errors), sum(not each.missed for each in own)
        if errors:
            median = errors[len(errors) // 2]
            yield f"| {dtype} | {check} | {len(own)} | {median:g} | {kept} of {len(errors)} | {gross} |"
    for row in (each for each in rows if each.falls_short):
        yield f"short: {row.operator}, {row.dtype}, {row.part}: {row.smallest} {' '.join(row.missed)}"
    parts = Counter((each.operator, each.part.split()[0]) for each in rows)
    floating = [op.name for op in operators if parts[op.name, "output"] and op.tensors]
    yield f"{len(operators)} operators, {len({each.operator for each in rows})} with a floating result"
    yield f"no gradient is judged: {', '.join(name for name in floating if not parts[name, 'gradient'])}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("globs", nargs="*", default=["*"])
    parser.add_argument("--csv", help="write every row to this file")
    args = parser.parse_args()
    catalog = load_catalog()
    chosen = {op.name: op for glob in args.globs for op in catalog.matching(glob)}
    operators = [op for op in chosen.values() if op.reference and not op.form_of and not op.distribution]
    with quiet:
        rows = [row for op in operators for row in sweep(op)]
    print(*_summary(rows, operators), sep="\n")
    if args.csv:
        with open(args.csv, "w", newline="") as file:
            csv.writer(file).writerows(vars(each).values() for each in rows)


if __name__ == "__main__":
    main()
