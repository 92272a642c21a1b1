"""The items of `--craft-kernel`, and the task that checks one kernel."""

from __future__ import annotations

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pytest_craft.engine.options import Options
from pytest_craft.engine.search import Search
from pytest_craft.engine.task import Task
from pytest_craft.errors import UsageError, hint
from pytest_craft.frameworks import frameworks
from pytest_craft.runner import kernel_names
from pytest_craft.runner.client import Runner
from pytest_craft.runner.process import target_env
from pytest_craft.runner.target import Pair, Target, parse_pairs, parse_target
from pytest_craft.sources.kernels.origin import REBUILDING, Origin, named_origin
from pytest_craft.sources.kernels.source import KernelSource
from pytest_craft.sources.kernels.study import Study
from pytest_craft.sources.kernels.subject import Subject
from pytest_craft.sources.operators import tuned_for_calls

FAMILY = "kernel"


def packages() -> dict[str, str]:
    """The framework that each package belongs to."""
    return {package: name for name, framework in frameworks().items() for package in framework.packages}


def tasks(options: Options, workers: int) -> list[Task]:
    pairs = parse_pairs([each for each in options.pair if each != "all"], options.named_targets)
    found: dict[tuple[str, str], tuple[list[str], str]] = {}
    for spec in options.kernel:
        module, pattern, folders = _parsed(spec, options)
        for function, target in _listed(spec, module, pattern, folders, pairs).items():
            found[module, function] = folders, target
    namesakes = Counter(function for _, function in found)
    made = []
    for (module, function), (folders, target) in found.items():
        name = function if namesakes[function] == 1 else f"{module}.{function}"
        origin = named_origin(name, module, function, folders)
        for sides in _sides(origin, target, pairs, options):
            made.append(kernel_task(origin, *sides))
    return made


def kernel_task(origin: Origin, definition_side: Target, side: Target) -> Task:
    return Task(FAMILY, origin.name, partial(_source, origin, definition_side), pairs=(Pair(side, side),))


def _source(origin: Origin, definition_side: Target, search: Search) -> KernelSource:
    # The shipped known findings are of the frameworks' operators, whose names a kernel may share.
    known = [each for each in search.engine.known if not each.shipped]
    # A fixed tolerance is one between two sides, and a kernel has none but its definition.
    options = search.options.model_copy(update={"rule": None})
    search.engine = replace(search.engine, known=known, options=options)
    pool = search.engine.pool
    own, other = pool[search.pair.target], pool[replace(definition_side, name=f"{definition_side.name}'s definition")]
    assert isinstance(own, Runner)
    assert isinstance(other, Runner)
    folder = Path(search.resources.enter_context(tempfile.TemporaryDirectory(prefix="craft-")))
    search.resources.enter_context(tuned_for_calls())
    for runner in (own, other):
        search.resources.callback(runner.replace)  # The user's code has changed it for good.
    try:
        with search.engine.clock.phase("study"):
            return KernelSource(search, Study(Subject(origin, (other, own), search.context.operators, folder)))
    except BaseException as error:
        search.resources.close()
        if isinstance(error, UsageError):
            joint = " " if re.match(r"(has|is|could|returned|returns) ", str(error)) else ": "
            raise UsageError(f"the kernel {origin.label}{joint}{error}") from None
        raise


def _parsed(spec: str, options: Options) -> tuple[str, str, list[str]]:
    """The module, the name or glob of the function, and the folders in which the module is looked for."""
    module, _, pattern = spec.strip().rpartition(":")
    if not module or not pattern:
        raise UsageError(f'--craft-kernel="{spec}" names no function. Write module:function or file.py:function')
    folders = list(options.runner_options().paths)
    if not module.endswith(".py"):
        return module, pattern, folders
    if not Path(module).is_file():
        raise UsageError(f"the kernel {spec} does not exist: there is no file {module}")
    return Path(module).stem, pattern, list(dict.fromkeys([str(Path(module).absolute().parent), *folders]))


def _listed(spec: str, module: str, pattern: str, folders: Sequence[str], pairs: Sequence[Pair]) -> dict[str, str]:
    """Each function that matches, with its target. Another process imports the module, which may crash that."""
    python, env = sys.executable, {}
    if pairs:
        python, env = pairs[0].target.python, target_env(pairs[0].target)
    with tempfile.TemporaryDirectory(prefix="craft-") as folder:
        path = Path(folder, "answer.json")
        paths = [*folders, *(sys.path if python == sys.executable else ())]
        request = {"module": module, "pattern": pattern, "paths": paths, "packages": packages(), "answer": str(path)}
        command = [python, kernel_names.__file__, json.dumps(request)]
        ended = subprocess.run(
            command, env=os.environ | env | {REBUILDING: "1"}, capture_output=True, text=True, errors="replace"
        )
        if ended.returncode or not path.exists():
            last_words = "".join(ended.stderr.strip().splitlines()[-1:])
            raise UsageError(f"building {spec} ended its process with status {ended.returncode}. {last_words}")
        answer: dict[str, Any] = json.loads(path.read_text("utf-8"))
    if "failed" in answer:
        raise UsageError(f"the module of {spec} could not be imported:\n{answer['failed'].rstrip()}")
    if not answer["targets"]:
        raise UsageError(f'{module} has no function "{pattern}".{hint(pattern, answer["functions"])}')
    return dict(answer["targets"])


def _sides(origin: Origin, target: str, pairs: Sequence[Pair], options: Options) -> list[tuple[Target, Target]]:
    """Where the definition runs and where the kernel does: in its own framework, and as a pair says if there is one."""
    framework = target.partition("@")[0]
    found = []
    for pair in pairs:
        own = [side for side in pair.sides if side.framework == (framework or pair.target.framework)]
        if own:
            found.append((own[0], own[-1]))
    if not found and not target:
        raise UsageError(f"the framework of {origin.label} is unclear. Name it, as in --craft-pair=pt:reference")
    if not found:
        side = parse_target(target)
        found = [(side, side)]
    if options.device:
        found = [(first.on(options.device), second.on(options.device)) for first, second in found]
    for side in itertools.chain(*found):
        if side.compiles or side.recording:
            raise UsageError(f"a kernel cannot run on {side.name}. To test it compiled, compile it in its function")
    return list(dict.fromkeys(found))
