"""Plant a fault at a random node of a traced model, and count how often the porter's check names that very node.

    python benchmarks/blame.py [--trials 100] [--seed 0]

The pair is PyTorch against Paddle, so every later node inherits both the fault and real rounding differences.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from pytest_craft.catalog.loader import BUILTIN, load_catalog
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.search import Search
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.model_trace import ModelSource
from pytest_craft.tracing.tracer import trace_model

FAKES = Path(__file__).parents[1] / "tests" / "fakes"
MODELS = ("resnet50", "bert", "vit", "gpt2")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    sys.path.append(str(FAKES))
    import spoil

    operators, known, (pair,) = load_catalog([BUILTIN]).operators, load_known([BUILTIN]), parse_pairs(["pt:pd"])
    rng, tried, right, alone = np.random.default_rng(args.seed), Counter[str](), Counter[str](), 0
    with Pool(RunnerOptions(paths=(str(FAKES),))) as pool:
        build = "pytest_craft.tracing.capture.zoo:build"
        traces = [trace_model(pool, pair.source, build, operators, arguments=(e, "small"), name=e) for e in MODELS]
        for trial in range(args.trials):
            trace = traces[trial % len(traces)]
            number = int(rng.integers(len(trace.nodes)))
            kind = str(rng.choice(spoil.kinds_at(trace, number)))
            broken, planted = spoil.plant(trace, operators, number, kind)
            result = ItemResult("blame", trace.name, "pt", "pd")
            search = Search(Context(Engine(pool, Options(), known), planted), pair, result)
            search.run(ModelSource(search, broken))
            named, node = result.graph["faults"], trace.nodes[number]
            is_right = named[:1] == [node.output] and "pt" not in result.findings[0].blamed
            tried[kind] += 1
            right[kind] += is_right
            alone += is_right and len(named) == 1
            if not is_right or len(named) > 1:
                print(f"{trace.name}: {kind} at {node.output} ({node.operator}); named {named or 'none'}", flush=True)
    print(*(f"{kind}: {right[kind]} of {tried[kind]}" for kind in spoil.KINDS), sep="\n")
    print(f"named first: {right.total()} of {args.trials}; and no other node with it: {alone}")


if __name__ == "__main__":
    main()
