"""Which of the second corpus's firm compiler defects `--craft-fuzz=programs` finds, and after how much CPU time.

    python benchmarks/programs.py [--seed N] [--minutes 30] [--report FOLDER] [--state FOLDER] [MODE ...]

Known findings are off. A mode's campaign ends when its CPU-minutes are spent, or when all of its defects are found.
The time is that of all processes, compilers too, with shrinking and confirmation and without this file's own checks.

A finding counts only by its cause. Its shrunk program must do what the defect needs, and its script must fail. Where
other defects could look the same, the script must also pass once a cure for that one defect is put before it.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import numpy as np

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.search import Search
from pytest_craft.engine.whole import interpreter
from pytest_craft.engine.whole.reference import WholeReference, interpret
from pytest_craft.engine.whole.traits import traits
from pytest_craft.program import codec
from pytest_craft.program.case import Case
from pytest_craft.report.folder import Folder
from pytest_craft.report.model import Report
from pytest_craft.report.text import flat
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.runner.target import Target, parse_pairs, parse_target
from pytest_craft.sources.fuzz.campaign import Campaign

OPERATORS = load_catalog().operators
MODES = ("pt@compile", "pt@export", "tf@graph", "tf@xla", "pd@static", "ms@graph")

KEEP_CLONES = """
import torch._inductor.fx_passes.post_grad as passes
import torch._inductor.config
torch._inductor.config.force_disable_caches = True
del passes.noop_registry[torch.ops.aten.clone.default]
"""
MASK_TAILS = """
import inspect, textwrap
import torch._inductor.codegen.cpp as cpp
import torch._inductor.config
torch._inductor.config.fx_graph_cache = torch._functorch.config.enable_autograd_cache = False
source = textwrap.dedent(inspect.getsource(cpp.CppKernelProxy.codegen_functions))
wrong = "inner_loop_level = outer_loop_level + 1"
right = "inner_loop_level = max(tiling_indices[-1], outer_loop_level + 1)"
assert wrong in source
scope = {}
exec(source.replace(wrong, right), vars(cpp), scope)
cpp.CppKernelProxy.codegen_functions = scope["codegen_functions"]
"""
NO_FIRST_CALL_MODE = """
import torch._functorch.config
torch._functorch.config.check_custom_op_aliasing = False
"""
NO_ARITHMETIC_OPTIMISER = """
import tensorflow as tf
tf.config.optimizer.set_experimental_options({"arithmetic_optimization": False})
"""


def only_call(case: Case, prefix: str) -> bool:
    return [node.operator.startswith(prefix) for node in case.program.nodes] == [True]


def copies_over_itself(finding: Finding, case: Case) -> bool:
    return traits(case, OPERATORS) - {"through a view"} == {"a view", "clone", "a write"}


def repeats_a_draw(finding: Finding, case: Case) -> bool:
    return traits(case, OPERATORS) >= {"a draw", "a later call"} and "in call 1" not in finding.output


def has_a_tail(finding: Finding, case: Case) -> bool:
    return any(length > 8 and length % 16 for tensor in case.tensors.values() for length in tensor.shape)


def window_overhangs(finding: Finding, case: Case) -> bool:
    if finding.check != "gradient" or not only_call(case, "avg_pool") or not case.args["ceil_mode"]:
        return False
    args = case.args
    room = np.add(args["x"].shape[2:], 2 * np.array(args["padding"])) - args["kernel"]
    return bool((room % (args["stride"] or args["kernel"])).any())


def is_complex_pinv(finding: Finding, case: Case) -> bool:
    """The conjugate that it loses is in the value or in the gradient, by the shape of the matrix."""
    return only_call(case, "pinv") and "complex" in finding.dtype


def bound_is_wide(finding: Finding, case: Case) -> bool:
    return only_call(case, "clamp") and bool(interpret(case, OPERATORS, parse_target("pt"))[0].wide)


def ranks_a_flat_function(finding: Finding, case: Case) -> bool:
    *earlier, last = [OPERATORS[node.operator] for node in case.program.nodes]
    return last.name in ("argmin", "argmax") and [op.elementwise for op in earlier] == [True]


def view_is_stale(finding: Finding, case: Case) -> bool:
    """The base is written, and the wrong result is just what a copy in the place of the view would give."""
    nodes = case.program.nodes
    bases = {node.inputs["x"] for node in nodes if node.operator in interpreter.VIEWS}
    if finding.check != "value" or not any(node.write and node.write.into in bases for node in nodes):
        return False
    with mock.patch.object(interpreter, "VIEWS", ()):
        stale = WholeReference(case, OPERATORS, parse_target("pd")).results[0].data
    if not finding.whole:
        stale = np.array([stale[tuple(index)] for index in finding.at])
    return bool(np.allclose(flat(finding.values[finding.side]), stale.reshape(-1)))


@dataclass(frozen=True)
class Defect:
    mode: str
    shows: Callable[[Finding, Case], bool]
    cure: str = ""


DEFECTS = {
    "torch-compile-shift-clone": Defect("pt@compile", copies_over_itself, KEEP_CLONES),
    "torch-compile-random-dynamic": Defect("pt@compile", repeats_a_draw),
    "torch-compile-tile-tail": Defect("pt@compile", has_a_tail, MASK_TAILS),
    "torch-compile-avg-pool-ceil-grad": Defect("pt@compile", window_overhangs),
    "torch-compile-pinv-complex-grad": Defect("pt@compile", is_complex_pinv, NO_FIRST_CALL_MODE),
    "torch-compile-clamp-wide-bound": Defect("pt@compile", bound_is_wide),
    "tf-graph-argmin-relu": Defect("tf@graph", ranks_a_flat_function, NO_ARITHMETIC_OPTIMISER),
    "paddle-static-stale-view": Defect("pd@static", view_is_stale),
}


def passes(pool: Pool, side: Target, script: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "repro.py")
        path.write_text(script, "utf-8")
        return pool[side].run_script(path).status == 0


class Scorer:
    """Watches one campaign, and ends it."""

    def __init__(self, search: Search, args: argparse.Namespace) -> None:
        self.search, self.minutes, self.goes_on = search, args.minutes, args.go_on
        self.pause = time.monotonic() + args.pause_after
        self.pool, self.side = search.engine.pool, search.pair.target
        self.left = {name: defect for name, defect in DEFECTS.items() if defect.mode == self.side.name}
        self.goes_on |= not self.left
        self.start, self.seen = cpu_seconds(), set[str]()

    def resume(self, path: Path) -> None:
        if path.exists():
            spent, seen, left = json.loads(path.read_text("utf-8"))
            self.start, self.seen = self.start - 60 * spent, set(seen)
            self.left = {name: DEFECTS[name] for name in left}

    def save(self, path: Path) -> None:
        path.write_text(json.dumps([self.spent, sorted(self.seen), list(self.left)]), "utf-8")

    @property
    def spent(self) -> float:
        return (cpu_seconds() - self.start) / 60

    def __call__(self, number: int, checked: Checked, findings: Sequence[Finding]) -> None:
        for finding in findings:
            if finding.id not in self.seen:
                self.seen.add(finding.id)
                spent, before = self.spent, cpu_seconds()
                print(f"  {spent:5.1f} min, program {number:5}: {finding.id:42} {self._cause(finding)}", flush=True)
                self.start += cpu_seconds() - before
        is_over = self.spent > self.minutes or time.monotonic() > self.pause
        self.search.is_stopped = is_over or not (self.left or self.goes_on)

    def _cause(self, finding: Finding) -> str:
        case = codec.decode_case(finding.case)
        words = f"{finding.verdict} ({finding.check}): {', '.join(sorted(traits(case, OPERATORS)))}"
        if finding.verdict == "error" or finding.blamed != [self.side.name]:
            return words
        if passes(self.pool, self.side, finding.script):
            return f"{words}; ITS SCRIPT PASSES"
        for name, defect in self.left.items():
            if not defect.shows(finding, case):
                continue
            if not defect.cure or passes(self.pool, self.side, defect.cure + finding.script):
                del self.left[name]
                return f"{words} = {name}"
        return words


def run(mode: str, args: argparse.Namespace, state: Path, folder: Folder | None) -> int:
    """Gives the number of defects that it missed."""
    (pair,) = parse_pairs([f"{mode.partition('@')[0]}:{mode}"])
    options = Options.model_validate({"policy": args.policy, "state": str(state)})
    with Pool(options.runner_options()) as pool:
        result = ItemResult(f"craft::fuzz::programs[{pair.name}]", "programs", pair.source.name, mode)
        search = Search(Context(Engine(pool, options), OPERATORS), pair, result)
        print(mode)
        scorer = Scorer(search, args)
        score = state / f"score-{mode}-{args.policy}-{args.seed}"
        scorer.resume(score)
        search.run(Campaign(search, "programs", seed=args.seed, rounds=sys.maxsize, watch=scorer))
        scorer.save(score)
        missed = "".join(f"; missed {name}" for name in scorer.left)
        print(f"  {result.cases} programs in {scorer.spent:.1f} CPU-minutes, {len(result.findings)} findings{missed}")
    if folder:
        folder.report.add(result)
        folder.write_files(result)
        folder.write()
    return len(scorer.left)


def check_cures(corpus: Path) -> None:
    """Each cure must make the corpus's own reproduction pass, which fails without it."""
    scripts = {entry["id"]: entry["repro"] for entry in json.loads(corpus.read_text("utf-8"))}
    with Pool() as pool:
        for name, defect in DEFECTS.items():
            if defect.cure:
                side, script = parse_target(defect.mode), scripts[name]
                script = script.replace("'-c', child]", "'-c', CURE + child]")
                plain, cured = (passes(pool, side, f"{cure}\nCURE = {cure!r}\n{script}") for cure in ("", defect.cure))
                print(f"{name}: {'passes' if plain else 'fails'}, and with its cure {'passes' if cured else 'fails'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("modes", nargs="*", default=MODES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float, default=30, help="CPU-minutes for each mode")
    parser.add_argument("--policy", default="")
    parser.add_argument("--go-on", action="store_true", help="spend the time even when all defects are found")
    parser.add_argument("--report", type=Path, help="a folder for the findings and their scripts")
    parser.add_argument("--state", type=Path, help="a folder from which a later run goes on")
    parser.add_argument("--pause-after", type=float, default=np.inf, metavar="SECONDS", help="of wall-clock time")
    parser.add_argument("--check-cures", type=Path, metavar="CORPUS", help="only try the cures on defects-2.json")
    args = parser.parse_args()
    if args.check_cures:
        check_cures(args.check_cures)
        return
    folder = Folder(args.report, Report()) if args.report else None
    with tempfile.TemporaryDirectory() as temporary:
        missed = sum(run(mode, args, args.state or Path(temporary), folder) for mode in args.modes)
    total = sum(defect.mode in args.modes for defect in DEFECTS.values())
    print(f"found {total - missed} of {total}")


if __name__ == "__main__":
    main()
