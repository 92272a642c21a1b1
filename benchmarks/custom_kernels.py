"""Planted faults in custom kernels: `--craft-kernel` beside a fixed tolerance on the examples.

    python benchmarks/custom_kernels.py [FILE.py GLOB_OF_CORRECT GLOB_OF_ALL]

Without arguments it takes the tests' own kernels. CPU time leaves out each process's imports.
"""

import argparse
import runpy
from fnmatch import fnmatchcase
from pathlib import Path

import torch

from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.options import Options
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.runner.target import parse_target
from pytest_craft.sources.kernels.items import kernel_task
from pytest_craft.sources.kernels.origin import named_origin

OWN = Path(__file__).parents[1] / "tests" / "kernels" / "llm_kernels.py"
TOLERANCE = 1e-2


def results(function, example) -> list[torch.Tensor]:
    """The output, and the gradient of the first argument."""
    first, *rest = (each.clone() if torch.is_tensor(each) else each for each in example)
    output = getattr(function, "apply", function)(first.requires_grad_(), *rest)
    weights = torch.randn(output.shape, generator=torch.Generator().manual_seed(0)).to(output.dtype)
    return [output, *torch.autograd.grad(output, first, weights)]


def fails_fixed_tolerance(kernel, definition, examples) -> bool:
    for example in examples if isinstance(examples, list) else [examples]:
        for got, expected in zip(results(kernel, example), results(definition, example), strict=True):
            if not torch.allclose(got, expected, TOLERANCE, TOLERANCE):
                return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=OWN)
    parser.add_argument("correct", nargs="?", default="correct_*")
    parser.add_argument("all", nargs="?", default="[cf][oa][ru]*_*")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    functions = {name: each for name, each in runpy.run_path(str(args.file)).items() if fnmatchcase(name, args.all)}
    options, side = Options.model_validate({"seed": args.seed, "shrink-time": 2}), parse_target("pt")
    operators = options.load_catalog().operators
    rows = []
    with Pool() as pool:
        # Runners import parts of PyTorch at their first and second start, so the first kernel is also a warm-up.
        for name in (*[next(iter(functions))] * 2, *functions):
            task = kernel_task(named_origin(name, args.file.stem, name, [str(args.file.absolute().parent)]), side, side)
            start = cpu_seconds()
            result = task.result(Context(Engine(pool, options), operators), task.pairs[0])
            seconds = cpu_seconds() - start
            rows.append((name, result.outcome != "passed", fails_fixed_tolerance(*functions[name]()), seconds))
            print(f"{name:45} {result.outcome:8} {result.cases:5} cases {seconds:5.1f} CPU-s", flush=True)
    for is_correct in (False, True):
        own = [row for row in rows[2:] if fnmatchcase(row[0], args.correct) == is_correct]
        _, failed, fixed, seconds = zip(*own, strict=True)
        kind = "correct" if is_correct else "faulty"
        print(
            f"{len(own)} {kind}: {sum(failed)} fail, {sum(fixed)} at a fixed tolerance; up to {max(seconds):.1f} CPU-s"
        )


if __name__ == "__main__":
    main()
