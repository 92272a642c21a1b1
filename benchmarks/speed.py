"""Checked cases a CPU-second, beside a hand-written Hypothesis test and beside the bare framework calls.

    python benchmarks/speed.py [--cases 3000] [--op tanh,matmul]

The pair is pt:tf. pytest-craft runs its random phase with the reference and gradients on, and is charged the CPU time
of all its processes. The other two run in one process that has imported both frameworks, on the same dtypes, shapes and
options. Importing is left out of all three. The runners' share of pytest-craft's time is that of the frameworks' own
calls, forward and backward, with the messages that carry their tensors.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import hypothesis
import numpy as np
import psutil
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pytest_craft.catalog.loader import BUILTIN, load_catalog
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.program.tensor import Tensor, storage
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.process import target_env
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.operators import check_operator
from pytest_craft.sources.plan import Plan
from pytest_craft.strategies.search import explicit_settings

ELEMENTWISE = ("tanh", "exp", "add", "maximum", "sigmoid", "erf", "lt")
OTHERS = ("softmax", "sum", "var", "cumsum", "matmul", "conv2d", "max_pool2d", "layer_norm", "mse_loss", "gather")
OTHERS += ("sort", "permute", "rfft")
HAND_WRITTEN_CASES = 300


def cpu_seconds() -> float:
    """As `runner.pool.cpu_seconds`, from the scheduler's own clock: ticks of 10 ms are too coarse here."""
    total = time.process_time()
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error, OSError):
            total += time.clock_gettime(~child.pid << 3 | 2) + sum(child.cpu_times()[2:4])
    return total


def craft_rate(engine: Engine, op: Operator) -> tuple[float, float, list[str]]:
    """The rate, the runners' share of the time, and the dtypes that both sides take."""
    (pair,) = parse_pairs(["pt:tf"])
    warm = Engine(engine.pool, engine.options.model_copy(update={"examples": 64, "seed": 1}), engine.known)
    check_operator(warm, op, pair)
    start, own_start = cpu_seconds(), time.process_time()
    result = check_operator(engine, op, pair)
    own, seconds = time.process_time() - own_start, cpu_seconds() - start
    if result.outcome not in ("passed", "xfailed"):
        print(f"{op.name} {result.outcome}: {result.message or [each.id for each in result.findings]}", file=sys.stderr)
    return result.compared / seconds, 1 - own / seconds, list(engine.memory[Plan].searched)


def in_process(name: str, dtypes: list[str], cases: int) -> dict[str, float]:
    """Runs in the process that has both frameworks."""
    from pytest_craft.runner.adapters import pt, tf

    op = load_catalog([BUILTIN]).operators[name]
    sides = [(pt, op.bindings["pt"].call.code), (tf, op.bindings["tf"].call.code)]

    def both(args: dict[str, Any]) -> list[Any]:
        outputs = []
        for adapter, code in sides:
            given = {k: adapter.tensor(v.data, v.dtype) if isinstance(v, Tensor) else v for k, v in args.items()}
            outputs.append([adapter.to_numpy(y)[0] for y in adapter.flatten(eval(code, vars(adapter), given))])
        return outputs

    calls = []
    for batch in Plan(op, Options(examples=cases)).random(dtypes):
        for case in batch:
            with contextlib.suppress(Exception):
                both(case.args)
                calls.append(case.args)
    start = time.process_time()
    for args in calls:
        both(args)
    return {"bare": len(calls) / (time.process_time() - start), "hand": hand_written_rate(op, calls, both)}


def hand_written_rate(op: Operator, calls: list[dict[str, Any]], both: Callable[[dict[str, Any]], list[Any]]) -> float:
    """The usual test: `arrays` for each operand, both calls, `assert_allclose`. Its shapes come ready made."""

    def operand(name: str, like: Tensor) -> st.SearchStrategy[Tensor]:
        if op.params[name].index or op.params[name].structure:
            return st.just(like)
        elements = {"min_value": -100, "max_value": 100} if like.data.dtype.kind == "f" else None
        return arrays(storage(like.dtype), like.shape, elements=elements).map(lambda data: Tensor(like.dtype, data))

    done = 0

    @hypothesis.seed(0)
    @explicit_settings(HAND_WRITTEN_CASES, hypothesis.Phase.generate)
    @hypothesis.given(st.data())
    def test(data: st.DataObject) -> None:
        nonlocal done
        like = calls[data.draw(st.integers(0, len(calls) - 1))]
        args = {k: data.draw(operand(k, v)) if isinstance(v, Tensor) else v for k, v in like.items()}
        for first, second in zip(*both(args), strict=True):
            with contextlib.suppress(AssertionError), np.errstate(all="ignore"):
                np.testing.assert_allclose(first, second, rtol=0.1, atol=0.1)
        done += 1

    start = time.process_time()
    test()
    return done / (time.process_time() - start)


def serve() -> None:
    from pytest_craft.runner.adapters import pt, tf

    pt.setup("")
    tf.setup("")
    for line in sys.stdin:
        print(json.dumps(in_process(*json.loads(line))), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=3000)
    parser.add_argument("--op", default=",".join(ELEMENTWISE + OTHERS))
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        return serve()
    operators, options = load_catalog([BUILTIN]).operators, Options(phases=("random",), examples=args.cases)
    with Pool() as pool:
        engine = Engine(pool, options, load_known([BUILTIN]))
        rates = {name: craft_rate(engine, operators[name]) for name in args.op.split(",")}
    asked = "".join(json.dumps([name, dtypes, min(args.cases, 1000)]) + "\n" for name, (*_, dtypes) in rates.items())
    env = os.environ | target_env(parse_pairs(["pt:tf"])[0].target)
    command = [sys.executable, __file__, "--serve"]
    answers = subprocess.run(command, input=asked, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout
    print("| Operator | pytest-craft | Hand-written | Ratio | Bare calls | In runners |\n|---|---|---|---|---|---|")
    ratios = {}
    for (name, (rate, share, _)), line in zip(rates.items(), answers.splitlines(), strict=True):
        other = json.loads(line)
        ratios[name] = rate / other["hand"]
        rates_shown = f"{rate:,.0f} | {other['hand']:,.0f} | {ratios[name]:.1f} | {other['bare']:,.0f}"
        print(f"| {name} | {rates_shown} | {share:.0%} |")
    if elementwise := [ratio for name, ratio in ratios.items() if name in ELEMENTWISE]:
        print(f"elementwise: least {min(elementwise):.1f}, median {statistics.median(elementwise):.1f}")
    print(f"median of {len(ratios)}: {statistics.median(ratios.values()):.1f}")
    return None


if __name__ == "__main__":
    main()
