"""Rebuilds the seed models of `--craft-fuzz=flow` by tracing the small sizes of the zoo. Needs the `models` extra.

python benchmarks/seeds.py
"""

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.store import write_atomically
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_target
from pytest_craft.sources.fuzz.flow import seeds
from pytest_craft.tracing.tracer import trace_model

BUILDER = "pytest_craft.tracing.capture.zoo:build"
MODELS = (
    *("resnet18", "regnet", "convnextv2", "poolformer", "bit", "segformer", "vit", "swin"),
    *("bert", "gpt2", "llama", "wav2vec2"),
)


def main() -> None:
    operators = load_catalog().operators
    with Pool(RunnerOptions(timeout=300)) as pool:
        traces = [
            trace_model(pool, parse_target("pt"), BUILDER, operators, arguments=(name, "small"), name=name)
            for name in MODELS
        ]
    write_atomically(seeds.PATH, seeds.packed(traces))
    for trace in traces:
        weights = sum(trace.case.tensors[name].data.size for name in trace.weights)
        print(f"{trace.name:12} {len(trace.nodes):4} nodes {weights:7,} weights {len(trace.bridged):3} bridged calls")
    print(f"{seeds.PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
