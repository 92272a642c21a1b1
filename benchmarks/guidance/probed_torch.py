"""A copy of PyTorch whose Inductor notes each block of statements that it runs, in a file that another process reads.

It also holds the hooks of `faults.py`. All but `torch/_inductor` is linked. A campaign's feedback knows
nothing of these probes, and puts its own on top.
"""

import ast
import json
import shutil
from pathlib import Path

import numpy as np

from pytest_craft.runner.probes import add_probes

_HITS = "__covered__"
_HOOKS = {"graph.py": "plant_in_lowering", "codegen/common.py": "plant_in_kernels"}
_SHARED = """
import mmap
import os

with open(os.environ["CRAFT_HITS"], "r+b") as file:
    hits = mmap.mmap(file.fileno(), 0)
"""


def make(original: Path, folder: Path) -> None:
    """`folder` then goes on PYTHONPATH."""
    blocks = []
    (folder / "torch").mkdir(parents=True)
    for entry in original.iterdir():
        if entry.name not in ("_inductor", "__pycache__"):
            (folder / "torch" / entry.name).symlink_to(entry)
    for path in sorted((original / "_inductor").rglob("*")):
        if path.is_dir() or "__pycache__" in path.parts:
            continue
        copy = folder / "torch" / path.relative_to(original)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".py":
            copy.write_text(_probed(path.read_text(), str(path.relative_to(original / "_inductor")), blocks))
        else:
            copy.symlink_to(path)
    for name, hook in _HOOKS.items():
        with open(folder / "torch" / "_inductor" / name, "a") as file:
            print(f"\nimport sys, craft_faults\ncraft_faults.{hook}(sys.modules[__name__])", file=file)
    shutil.copy(Path(__file__).with_name("faults.py"), folder / "craft_faults.py")
    (folder / "craft_coverage.py").write_text(_SHARED)
    (folder / "blocks.json").write_text(json.dumps(blocks))


def _probed(source: str, name: str, blocks: list) -> str:
    def register(block):
        blocks.append([name, block[0].lineno, len(block)])
        return len(blocks) - 1

    tree, before = ast.parse(source), len(blocks)
    add_probes(tree, register, _HITS)
    if len(blocks) == before:
        return source
    place = 0
    for number, statement in enumerate(tree.body):
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            place = number + 1
    tree.body.insert(place, ast.parse(f"from craft_coverage import hits as {_HITS}").body[0])
    return ast.unparse(tree)


class Coverage:
    """What has run in the processes that were started with `env`."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.blocks = json.loads((folder / "blocks.json").read_text())
        self._statements = np.array([count for _, _, count in self.blocks])
        self.hits = np.memmap(scratch / "hits", np.uint8, "w+", shape=len(self.blocks))
        self._triggers = scratch / "triggers"
        self._triggers.touch()
        self.env = {"PYTHONPATH": str(folder), "CRAFT_HITS": str(scratch / "hits")}
        self.env |= {"CRAFT_TRIGGERS": str(self._triggers)}

    def take_triggers(self) -> list:
        """Since the last call: each fault that was triggered, with the source of the program."""
        lines = self._triggers.read_text().splitlines()
        self._triggers.write_text("")
        return list(map(json.loads, lines))

    @property
    def lines(self) -> int:
        """A statement counts as one line, however it is wrapped. Those that run at import are left out."""
        return int(self._statements[self.hits > 0].sum())
