"""Workers on other machines. The controller sends them its settings, and the files that those name."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_craft.catalog.loader import BUILTIN
from pytest_craft.catalog.yamlio import display_path, yaml_files
from pytest_craft.engine.options import OFF, Options
from pytest_craft.engine.store import write_atomically
from pytest_craft.session.selection import Selection

#: The files go to each worker in one message.
MAX_BYTES = 256 << 20
_KEY = "craft_remote"
#: Settings that each machine has its own of.
_LOCAL = {"ids", "pythonpath", "root"}
#: The folder that stands for the controller's root, and the settings with their paths in it.
_RECEIVED = pytest.StashKey[tuple[str, dict[str, Any]]]()


def _paths(options: Options) -> Iterator[tuple[str, int | None, str, str, str]]:
    """Each path that a worker reads: its setting, its place if that is a list, and the text before, of and after it."""
    for name in ("mappings", "known"):
        yield from ((name, place, "", path, "") for place, path in enumerate(getattr(options, name)))
    for place, entry in enumerate(options.recording):
        target, _, path = entry.partition("=")
        yield "recording", place, f"{target}=", path, ""
    for name in ("model", "port", "kernel"):
        for place, text in enumerate(getattr(options, name)):
            path = _path_in(text)
            if os.path.isfile(path):  # Or else it names a module.
                yield name, place, "", path, text[len(path) :]
    for name in ("subgraphs", "data", "repairs"):
        text = getattr(options, name)
        path = _path_in(text)
        yield name, None, "", path, text[len(path) :]


def _path_in(text: str) -> str:
    """A setting may have a name after its path, as in net.py:build."""
    if os.path.exists(text):
        return text
    return text.rpartition(":")[0]


def _modules(selection: Selection) -> Iterator[Path]:
    """Modules of one file that bindings, hooks, models or kernels come from. A package must be installed there."""
    names = {name for op in selection.catalog.operators.values() for name in op.imports}
    for text in (*selection.options.model, *selection.options.port, *selection.options.kernel):
        names.add(text.rpartition(":")[0])
    folders = list(selection.options.runner_options().paths)
    for target in selection.options.named_targets.values():
        names.update(target.hooks.modules)
        folders += target.hooks.folders
    for name in sorted(names):
        found = (Path(folder, f"{name}.py") for folder in folders)
        yield from [path for path in found if name.isidentifier() and path.is_file()][:1]


def pack(selection: Selection) -> dict[str, Any]:
    options = selection.options
    settings = options.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=_LOCAL)
    settings["memory"] = f"{options.memory / (1 << 20):f}M"
    modules = list(_modules(selection))
    files, moved = set(modules), []
    for name, place, before, text, after in _paths(options):
        if text not in (BUILTIN, OFF, "") and (path := Path(text).resolve()).exists():
            inside = yaml_files(path) if name in ("mappings", "known") else [path, *path.rglob("*")]
            files |= {each for each in inside if each.is_file()}
            moved.append((name, place, before, str(path), after, path.is_dir()))
    if (size := sum(each.stat().st_size for each in files)) > MAX_BYTES:
        cause = f"the files that remote workers need hold {size >> 20} MiB, and the limit is {MAX_BYTES >> 20} MiB"
        raise pytest.UsageError(f"{cause}. Run shards on those machines instead")
    return {
        "settings": settings,
        "moved": moved,
        "files": {str(each): each.read_bytes() for each in files},
        "imports": sorted({str(each.parent) for each in modules}),
        "rerun": selection.rerun_options,
    }


def receive(config: pytest.Config) -> dict[str, Any]:
    """On a remote worker, the controller's settings in the form of command-line options."""
    if _RECEIVED not in config.stash:
        sent = vars(config)["workerinput"][_KEY]
        folder = tempfile.TemporaryDirectory(prefix="craft-")
        config.add_cleanup(folder.cleanup)
        root, settings = os.path.realpath(folder.name), sent["settings"]
        for path, content in sent.pop("files").items():
            write_atomically(Path(root + path), content)
        for name, place, before, path, after, is_folder in sent["moved"]:
            if is_folder:
                os.makedirs(root + path, exist_ok=True)
            owner, key = (settings, name) if place is None else (settings[name], place)
            owner[key] = f"{before}{root}{path}{after}"
        paths = [os.environ.get("PYTHONPATH", ""), *(root + each for each in sent["imports"])]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        config.stash[_RECEIVED] = root, settings
    return config.stash[_RECEIVED][1]


class Remote:
    def __init__(self, config: pytest.Config, selection: Selection) -> None:
        self.selection = selection
        self.root, _ = config.stash.get(_RECEIVED, ("", {}))
        if self.root:
            selection.rerun_options = vars(config)["workerinput"][_KEY]["rerun"]

    @cached_property
    def parcel(self) -> dict[str, Any]:
        return pack(self.selection)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        if not node.gateway.spec.popen or node.gateway.spec.via:
            node.workerinput[_KEY] = self.parcel

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Messages name the user's files, not the worker's copies."""
        report = yield
        for name in ("longrepr", "craft") if self.root else ():
            if isinstance(text := getattr(report, name, None), str):
                setattr(report, name, text.replace(self.root, "").replace(f"{display_path(Path(self.root))}/", "/"))
        return report
