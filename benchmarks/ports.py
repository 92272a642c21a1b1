"""Planted mistakes in ports: is the right module named, with its cause?

    python benchmarks/ports.py [table] [decoder] [training] [--shared FOLDER]

`table` is ../shared/faults/ports, which is not part of the project. The others are the tests' own models.
"""

import argparse
import runpy
import sys
import tempfile
import time
from pathlib import Path

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.options import Options
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.runner.target import parse_pairs, parse_target
from pytest_craft.sources.ports.copying import Copier
from pytest_craft.sources.ports.items import tasks
from pytest_craft.sources.ports.side import Side, load_afresh

ROOT = Path(__file__).parents[1]
#: Words that the right cause has, for each mistake of the table.
TABLE_CAUSES = {
    "padding_same": 'padding is "same"',
    "bn_not_eval": "in training mode",
    "bn_momentum": "momentum",
    "bn_eps": "epsilon is 0.001",
    "avg_pool_exclusive": "leaves the padding out",
    "align_corners": "align_corners",
    "linear_untransposed": "not transposed",
    "layernorm_eps": "epsilon",
    "gelu_approximate": "tanh",
    "lstm_gate_order": "gates are in another order",
    "lstm_one_bias": "the sum of",
}
LAYER = "model.layers.1"
#: A port of the decoder, the module that holds its mistake, and words of the cause.
DECODER = [
    ("decoder_pd:correct", None, ""),
    ("decoder_pd:permuted", None, ""),
    ("decoder_pd:scale_in_weights", None, ""),
    ("decoder_pd:faint", None, ""),
    ("decoder_keras:correct", None, ""),
    ("decoder_pd:rotary_layout", f"{LAYER}.self_attn", "every other element"),
    ("decoder_pd:rotary_base", f"{LAYER}.self_attn", "500"),
    ("decoder_pd:scale", f"{LAYER}.self_attn", "0.25 here"),
    ("decoder_pd:no_mask", f"{LAYER}.self_attn", "mask"),
    ("decoder_pd:detached", f"{LAYER}.self_attn", "no gradient"),
    ("decoder_pd:dropout", f"{LAYER}.self_attn", "dropout"),
    ("decoder_pd:k_untransposed", f"{LAYER}.self_attn.k_proj", "not transposed"),
    ("decoder_pd:not_loaded", f"{LAYER}.self_attn.o_proj", "never loaded"),
    ("decoder_pd:gate_order", f"{LAYER}.ffn", "order"),
    ("decoder_pd:tanh_gelu", f"{LAYER}.ffn", "tanh"),
    ("decoder_pd:epsilon", f"{LAYER}.post_norm", "1e-5 here"),
    ("decoder_pd:post_norm", LAYER, "should be the output of blocks.1.norm1"),
    ("decoder_pd:residual", LAYER, "residual"),
    ("decoder_pd:scaled_embedding", "model", "times 4"),
    ("decoder_pd:no_final_norm", "model", "should be the output of norm"),
    ("decoder_pd:faint__scale", f"{LAYER}.self_attn", "0.25 here"),
    ("decoder_pd:faint__tanh_gelu", f"{LAYER}.ffn", "tanh"),
    ("decoder_keras:split_order", "block0.attention", "order"),
    ("decoder_keras:mask_offset", "block0.attention", "mask"),
    ("decoder_keras:fused_order", "block0.attention.fused", "another order"),
    ("decoder_keras:activation", "block0.gate", "relu here"),
    ("decoder_keras:parallel", "block0", "should be the output of blocks.0.norm2"),
]
TRAINING = {
    "sgd__long": "",
    "adamw__long": "",
    "adamw__decay": "weight decay is",
    "sgd__momentum": "momentum is",
    "adamw__epsilon": "epsilon is",
    "sgd__schedule": "the schedule differs",
}


def framework_of(model: str) -> str:
    return {"pd": "pd", "keras": "tf"}.get(model.partition(":")[0].rpartition("_")[2], "pt")


def table_cases(folder: Path) -> list[tuple]:
    cases = []
    for model, port, module, _ in runpy.run_path(str(folder / "table.py"))["CASES"]:
        cases.append((model, port, module, TABLE_CAUSES.get(port.partition(":")[2], "")))
    return cases


def decoder_cases() -> list[tuple]:
    return [("decoder_pt:" + ("faint" if "faint" in case[0] else "build"), *case) for case in DECODER]


def training_cases(pool: Pool, folder: Path) -> list[tuple]:
    cases = []
    for module, name in (("convnet_pd", "convnet.pdparams"), ("convnet_keras", "convnet.weights.h5")):
        source = Side(pool, parse_target("pt"), "convnet_pt:build", "source")
        port = Side(pool, parse_target(framework_of(module)), f"{module}:untrained", "port")
        load_afresh(source, port)
        port.save(Copier(source, port).copy().weights, folder / name)
        for builder, cause in TRAINING.items():
            cases.append(
                (f"convnet_pt:{builder.partition('__')[0]}", f"{module}:{builder}", "" if cause else None, cause)
            )
    return cases


def measure(pool: Pool, title: str, cases: list[tuple]) -> None:
    operators, start, cpu = load_catalog().operators, time.monotonic(), cpu_seconds()
    passed = named = explained = 0
    for model, port, module, cause in cases:
        target = framework_of(port)
        options = Options(model=(model,), port=(port,), pair=(f"pt:{target}",))
        (task,) = tasks(options, 1)
        result = task.result(Context(Engine(pool, options), operators), *parse_pairs(options.pair))
        modules = [each.module.get(target) for each in result.findings]
        said = " | ".join(f"{each.output}: {each.detail}" for each in result.findings)
        passed += module is None and result.outcome == "passed"
        named += modules == [module]
        explained += bool(cause) and any(cause in each.detail for each in result.findings[:1])
        steps = result.details.get("training", {}).get("agreed", "")
        print(f"{port:34} {result.outcome} {steps} {modules} {said or result.message}", flush=True)
    right = sum(case[2] is None for case in cases)
    spent = f"{time.monotonic() - start:.0f} s, {cpu_seconds() - cpu:.0f} CPU-s"
    print(f"{title}: {passed} of {right} right ports pass ({spent})")
    print(f"of {len(cases) - right} mistakes, {named} get their module and no other, and {explained} their cause\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["table", "decoder", "training"])
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    args = parser.parse_args()
    table = args.shared / "faults" / "ports"
    sys.path += [str(table), str(ROOT / "tests" / "ports")]
    with tempfile.TemporaryDirectory() as folder:
        options = RunnerOptions(env={"CONVNET_WEIGHTS": folder, "PYTHONDONTWRITEBYTECODE": "1"})
        with Pool(options) as pool:
            if "table" in args.parts and not table.is_dir():
                print(f"table: skipped, since there is no {table}\n")
            elif "table" in args.parts:
                measure(pool, "table", table_cases(table))
            if "decoder" in args.parts:
                measure(pool, "decoder", decoder_cases())
            if "training" in args.parts:
                measure(pool, "training", training_cases(pool, Path(folder)))


if __name__ == "__main__":
    main()
