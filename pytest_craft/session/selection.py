"""From options and ids to the list of items. Whatever selects nothing is a usage error."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from pytest_craft.catalog.loader import BUILTIN, Broken, Catalog, names_of
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.options import load_options
from pytest_craft.engine.task import Task, item_id
from pytest_craft.errors import NoDeviceError, RunnerError, UsageError, hint
from pytest_craft.frameworks import frameworks
from pytest_craft.runner import devices
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, installed_targets, on_device, parse_pairs

#: Options that choose items or outputs. The others bear on a result, so a rerun repeats them.
_NOT_FOR_RERUN = ("pair", "device", "op", "report", "budget", "shard")
#: The option that asks for a kind of task and names its family -> the module in `sources` that has its `tasks`.
_TASKS = {
    "model": "model",
    "port": "ports.items",
    "subgraphs": "subgraphs.items",
    "fuzz": "fuzz.items",
    "kernel": "kernels.items",
}


@dataclass(frozen=True)
class Entry:
    """One item: an operator or a task on a pair, or a mapping that is broken."""

    id: str
    family: str
    name: str
    subject: Operator | Task | Broken
    pair: Pair | None = None


class Selection:
    def __init__(
        self, root: Path, given: Mapping[str, Any], ids: Sequence[str], workers: int, pythonpath: Sequence[Path]
    ) -> None:
        self.given, self.ids, self.workers = given, ids, workers
        self.options = options = load_options(root, {**given, "ids": ids}, pythonpath)
        if not options.subgraphs and any(each.startswith("craft::subgraphs") for each in ids):
            self.options = options = options.model_copy(update={"subgraphs": BUILTIN})
        self.kinds = [name for name in _TASKS if getattr(options, name)]
        if options.model and (options.fuzz or options.port):
            self.kinds.remove("model")  # It is only a campaign's seed, or a port's source.
        chosen = given.get("op") or given.get("mappings")
        self.wanted = bool(ids or options.pair or options.device or chosen or self.kinds)

    @cached_property
    def catalog(self) -> Catalog:
        return self.options.load_catalog()

    @cached_property
    def rerun_options(self) -> str:
        left_out = set(_NOT_FOR_RERUN)
        if "kernel" in self.kinds:
            left_out -= {"pair", "device"}  # A kernel's id does not say where its definition runs.
        kept = {name: value for name, value in self.given.items() if value and name not in left_out}
        words = [f"--craft-{name}={each}" for name, v in kept.items() for each in (v if isinstance(v, list) else [v])]
        return "".join(f" {shlex.quote(word.removesuffix('=True'))}" for word in words)

    @cached_property
    def _option_pairs(self) -> list[Pair]:
        options, device = self.options, self.options.device.strip().lower()
        known = {name for each in frameworks().values() for name, variant in each.variants.items() if variant.device}
        if device and device not in known:
            raise UsageError(
                f'unknown device "{device}". The devices are {", ".join(sorted(known))}.{hint(device, known)}'
            )
        if device and not options.pair:
            pairs = [Pair(each, each.on(device)) for each in installed_targets() if device in each.spec.variants]
            if not pairs:
                raise UsageError(f"no installed framework can run on {device}. Run `pytest-craft doctor`")
            return pairs
        pairs = parse_pairs(options.pair or ["all"], options.named_targets)
        if device:
            return list(dict.fromkeys(on_device(pair, device) for pair in pairs))
        return pairs

    def _pairs_of(self, selector: str) -> list[Pair]:
        """An id names its own pair. A target's name may hold a hyphen, so each place to part them is tried."""
        name = selector.partition("[")[2].removesuffix("]")
        if not name:
            return self._option_pairs
        error = UsageError(f'"{selector}" does not end in a pair, as craft::math::abs[pt-tf] does')
        for place in (place for place, letter in enumerate(name) if letter == "-"):
            try:
                return parse_pairs([f"{name[:place]}:{name[place + 1 :]}"], self.options.named_targets)
            except UsageError as problem:
                error = problem
        raise error

    @cached_property
    def pairs(self) -> list[Pair]:
        if self.kinds == ["kernel"] and all(each.startswith("craft::kernel") for each in self.ids):
            return list(dict.fromkeys(pair for task in self.tasks for pair in task.pairs))
        if not self.ids:
            return self._option_pairs
        return list(dict.fromkeys(pair for selector in self.ids for pair in self._pairs_of(selector)))

    def most_workers(self) -> int | None:
        if not self.wanted:
            return None
        if self.kinds == ["kernel"]:
            return devices.most_workers(2, 0, [])  # The kernel and its definition have a runner each.
        targets = {side for pair in self.pairs for side in pair.sides}
        on_gpu = sum(side.is_on_gpu for side in targets)
        return devices.most_workers(len(targets), on_gpu, devices.visible_gpus() if on_gpu else [])

    def missing_devices(self) -> dict[str, str]:
        """Each target whose device is not there, with the cause. It is an error if that leaves no pair."""
        missing = {}
        with Pool(self.options.runner_options()) as pool:
            sides = dict.fromkeys(side for pair in self.pairs for side in pair.sides if side.mode.device)
            for runner in [pool[side] for side in sides]:
                try:
                    _ = runner.facts
                except NoDeviceError as error:
                    missing[runner.target.name] = error.cause
                except RunnerError:
                    continue  # Each of its items will be this error.
        if all(any(side.name in missing for side in pair.sides) for pair in self.pairs):
            causes = "".join(f"\n  {name}: {cause}" for name, cause in missing.items())
            raise UsageError(f"no pair can run, because the device is not there. Install a build for it.{causes}")
        return missing

    def _subjects(self) -> list[Operator | Broken]:
        catalog, patterns = self.catalog, self.options.op
        if not patterns:
            return [*catalog.broken, *catalog.operators.values()]
        chosen = {op.name for pattern in patterns for op in catalog.matching(pattern)}
        broken = [e for e in catalog.broken if e.whole_file or any(fnmatchcase(e.name, each) for each in patterns)]
        for pattern in patterns:
            if not catalog.matching(pattern) and not any(e.whole_file or fnmatchcase(e.name, pattern) for e in broken):
                names = [name for op in catalog.operators.values() for name in names_of(op)]
                raise UsageError(f'--craft-op="{pattern}" matches no operator and no API.{hint(pattern, names)}')
        return [*broken, *(op for op in catalog.operators.values() if op.name in chosen)]

    @cached_property
    def tasks(self) -> list[Task]:
        workers = self.workers * (self.options.shard[1] if self.options.shard else 1)
        found = []
        for kind in self.kinds:
            found += import_module(f"pytest_craft.sources.{_TASKS[kind]}").tasks(self.options, workers)
        return found

    def _task_entries(self) -> Iterator[Entry]:
        for task in self.tasks:
            for pair in task.pairs or self.pairs:
                yield Entry(task.item_id(pair), task.family, f"{task.name}[{pair.name}]", task, pair)

    def _all_entries(self) -> Iterator[Entry]:
        yield from self._task_entries()
        if self.kinds and not self.ids:
            return
        for subject in self._subjects():
            if isinstance(subject, Broken):
                yield Entry(f"craft::{subject.family}::{subject.name}", subject.family, subject.name, subject)
                continue
            for pair in self.pairs:
                used = {subject.key_of(side) for side in pair.sides}
                if pair.source == pair.target and subject.reference is None:
                    continue
                if all(map(subject.has_binding, pair.sides)) and not used <= subject.inherited:
                    yield Entry(
                        item_id(subject.family, subject.name, pair),
                        subject.family,
                        f"{subject.name}[{pair.name}]",
                        subject,
                        pair,
                    )

    @cached_property
    def entries(self) -> list[Entry]:
        entries = list({entry.id: entry for entry in self._all_entries()}.values())
        for selector in self.ids:
            if not any(self._is_under(entry, selector) for entry in entries):
                advice = hint(selector, [entry.id for entry in entries])
                option = next((name for name in _TASKS if selector.startswith(f"craft::{name}::")), "")
                own = f" It needs --craft-{option} too." if option else ""
                own = own or " An operator from your own mappings needs --craft-mappings too."
                raise UsageError(f'"{selector}" matches no item.{advice or own}')
        if self.ids:
            entries = [entry for entry in entries if any(self._is_under(entry, each) for each in self.ids)]
        if not entries:
            names = ", ".join(f"{pair.source.name}:{pair.target_name}" for pair in self.pairs)
            raise UsageError(f"no selected operator has bindings for both sides of {names}")
        return entries

    def _is_under(self, entry: Entry, selector: str) -> bool:
        stem = selector.partition("[")[0].rstrip(":")
        own = entry.id.partition("[")[0]
        if isinstance(entry.subject, Broken) and entry.subject.whole_file and stem.startswith(f"craft::{entry.family}"):
            return True
        if own != stem and not own.startswith(f"{stem}::"):
            return False
        if "[" not in selector and isinstance(entry.subject, Task) and entry.subject.pairs:
            return True
        return entry.pair in (None, *self._pairs_of(selector))
