"""What `pt:pt@compile` checks a CPU-second, beside an earlier version of this project.

    git worktree add ../earlier cf3ced3
    python benchmarks/compile_speed.py ../earlier [--op tanh,matmul]

Both run the same operators' items side by side, each with an empty Inductor cache, and are charged the CPU time of all
their processes, the C++ compiler's too. A first item pays for the start, and is given apart. A node is one call that
went through the whole compiler and was judged. A function is one distinct layout that was compiled for such calls.
What only the front end ran counts as neither.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil
import pytest

#: Operators that have no known fault, so that no time goes into shrinking.
OPERATORS = "sigmoid,mul,matmul,log_softmax,gather,huber_loss"
FIRST = "craft::math::sin[pt-pt@compile]"


@dataclass
class Row:
    item: str
    seconds: float
    nodes: int
    functions: int
    screened: int


def cpu_seconds() -> float:
    me, total = psutil.Process(), 0.0
    for process in (me, *me.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


class Meter:
    """A pytest plugin. It counts at `Trial.judge`, which both versions have, what the pair's two sides both ran."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._before = 0.0
        self._compared: dict[str, str] = {}
        self._screened: set[str] = set()
        trial = importlib.import_module("pytest_craft.engine.trial").Trial
        judge = trial.judge

        def counting(*args: Any, **kwargs: Any) -> Any:
            results = judge(*args, **kwargs)
            for result in results:
                self._count(result)
            return results

        trial.judge = counting

    def _count(self, result: Any) -> None:
        if not result.compared or not any(side.variant for side in result.outcomes):
            return
        if len(result.outcomes) == 2:
            self._compared[result.case.digest] = result.case.structure
        else:
            self._screened.add(result.case.structure)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items.sort(key=lambda item: item.nodeid != FIRST)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        now, functions = cpu_seconds(), set(self._compared.values())
        screened = len(self._screened - functions)
        self.rows.append(Row(nodeid, now - self._before, len(self._compared), len(functions), screened))
        self._before, self._compared, self._screened = now, {}, set()


def import_from(root: Path) -> None:
    """Take the package from this checkout, whichever is installed."""
    for name in ("pytest_craft", "pytest_craft.mappings", "pytest_craft.strategies"):
        spec = importlib.util.spec_from_file_location(name, root / name.rpartition(".")[2] / "__init__.py")
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


def measure(root: Path, operators: str) -> None:
    """In a folder of its own, where it leaves `rows.json`."""
    import_from(root)
    meter = Meter()
    options = ["--craft-pair=pt:pt@compile", f"--craft-op=sin,{operators}", "--craft-known=off"]
    pytest.main(["-q", "-p", "no:cacheprovider", *options], plugins=[meter])
    Path("rows.json").write_text(json.dumps(list(map(asdict, meter.rows))))


def side_by_side(roots: list[Path], operators: str) -> list[list[Row]]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(len(roots))]
        processes = []
        for root, folder in zip(roots, folders, strict=True):
            folder.mkdir()
            command = [sys.executable, str(Path(__file__).resolve()), str(root), "--measure", f"--op={operators}"]
            env = os.environ | {"TORCHINDUCTOR_CACHE_DIR": str(folder / "inductor")}
            processes.append(subprocess.Popen(command, cwd=folder, env=env))
        for process in processes:
            process.wait()
        return [[Row(**row) for row in json.loads((folder / "rows.json").read_text())] for folder in folders]


def rates(name: str, rows: list[Row]) -> tuple[float, float]:
    first, *rest = rows
    print(f"\n{name}: the first item took {first.seconds:.0f} CPU-seconds")
    for row in rest:
        counts = f"{row.nodes:5} nodes{row.functions:3} functions{row.screened:3} screened"
        print(f"  {row.item:52}{row.seconds:6.1f} s{counts}")
    seconds = sum(row.seconds for row in rest)
    nodes, functions = sum(row.nodes for row in rest), sum(row.functions for row in rest)
    print(f"  {seconds:.0f} CPU-seconds: {nodes / seconds:.1f} nodes and {functions / seconds:.2f} functions in each")
    return nodes / seconds, functions / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("earlier", type=Path, help="a checkout of the version to compare with")
    parser.add_argument("--op", default=OPERATORS)
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure(arguments.earlier, arguments.op)
        return
    earlier, this = side_by_side([arguments.earlier.resolve(), Path(__file__).resolve().parents[1]], arguments.op)
    before, now = rates("earlier", earlier), rates("this", this)
    print(f"\n{now[0] / before[0]:.1f} times the nodes and {now[1] / before[1]:.1f} times the functions a CPU-second")


if __name__ == "__main__":
    main()
