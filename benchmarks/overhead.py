"""What the plugin costs before any case runs, and how time and memory grow with ten times the work.

    python benchmarks/overhead.py

Times are CPU-seconds of all processes, the least of several runs. Bytecode is cached, as it is by default: without
that, pytest rewrites Hypothesis at every start.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from pytest_craft.catalog.loader import builtin_folder

TIMES = 10


def cost(folder: Path, *options: str, runs: int = 3) -> tuple[float, float]:
    """CPU-seconds, and the peak MB of the largest process."""
    figures = []
    for _ in range(runs):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status):
            sys.exit(f"{' '.join(command)} failed")
        figures.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(figures)


def copies(folder: Path, count: int) -> str:
    """A catalogue that holds each operator this many times."""
    target = folder / f"catalogue{count}"
    target.mkdir()
    for path in builtin_folder().glob("*.yaml"):
        names = list(yaml.safe_load(path.read_text("utf-8"))["operators"])
        head, _, body = path.read_text("utf-8").partition("\noperators:")
        for number in range(count):
            lines = (_renamed(line, names, number) for line in body.splitlines())
            (target / f"{path.stem}{number}.yaml").write_text(f"{head}\noperators:" + "\n".join(lines), "utf-8")
    return f"--craft-mappings={target}"


def _renamed(line: str, names: list[str], number: int) -> str:
    key, colon, rest = line.partition(":")
    return f"{key}_{number}{colon}{rest}" if key[:2] == "  " and key[2:] in names else line


def sized(folder: Path, elements: int) -> str:
    entry = {
        "params": {"x": {"tensor": "float32", "shape": [elements]}},
        "reference": "np.tanh(x)",
        "elementwise": True,
    }
    entry |= {"pt": "torch.tanh(x)", "pd": "paddle.tanh(x)"}
    path = folder / f"size{elements}.yaml"
    path.write_text(yaml.safe_dump({"format": 1, "operators": {"tanh": entry}}))
    return f"--craft-mappings={path}"


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "test_one.py").write_text("def test_one():\n    assert 1 + 1 == 2\n")
        loaded, absent = cost(folder, runs=15)[0], cost(folder, "-p", "no:craft", runs=15)[0]
        print(f"the plugin, loaded and unused: {1000 * (loaded - absent):+.0f} ms on pytest's {1000 * absent:.0f} ms")
        collect = ("--collect-only", "--craft-pair=all")
        print(f"collecting all twelve pairs: {cost(folder, *collect)[0]:.2f} s")
        search = ("--craft-pair=pt:pd", "--craft-phases=random", "--craft-known=off")
        work = {
            "catalogue": lambda n: (*collect, copies(folder, n)),
            "examples": lambda n: (*search, "--craft-op=tanh", f"--craft-examples={10_000 * n}"),
            "tensor size": lambda n: (*search, sized(folder, 4_000 * n), "--craft-examples=400"),
        }
        print(f"| {TIMES} times the | CPU-s | Growth | MB of the largest process | Growth |\n|---|---|---|---|---|")
        for title, options in work.items():
            (time, memory), (more_time, more_memory) = (cost(folder, *options(n), runs=1) for n in (1, TIMES))
            cells = f"{time:.1f} to {more_time:.1f} | {more_time / time:.1f} | {memory:.0f} to {more_memory:.0f}"
            print(f"| {title} | {cells} | {more_memory / memory:.1f} |", flush=True)


if __name__ == "__main__":
    main()
