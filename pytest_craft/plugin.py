"""The pytest11 entry point. It declares the options, and imports the rest only when a run uses it."""

from __future__ import annotations

import gc
import re
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from pytest_craft import hookspecs
from pytest_craft.errors import CraftError

if TYPE_CHECKING:
    from pytest_craft.equivalence import Checker

_REPEATABLE = {
    "pair": ("SOURCE:TARGET", 'compare two targets, as in pt:tf or pt:pt@compile; "all" is every direction'),
    "op": ("GLOB", "only operators with this name, or whose bindings call this API"),
    "mappings": ("PATH", 'a mapping file or folder in place of the catalogue; "builtin" names the catalogue'),
    "known": ("PATH", 'a known-findings file or folder; "builtin" (the default) or "off"'),
    "recording": ("NAME=DIR", "a target whose results `pytest-craft record` saved on another machine"),
}
_SINGLE = {
    "device": ("DEVICE", "alone: each framework's CPU against this device (cuda). With a pair: both sides on it"),
    "phases": ("LIST", "any of examples, edges and random (default: all)"),
    "examples": ("N", "random cases an item (default: 100)"),
    "budget": ("TIME", "search for about this long in all, as in 90s or 10m"),
    "seed": ("N", "the seed of the random phase (default: 0)"),
    "fail-on": ("SEVERITY", "the least severity that fails an item: high, medium, low (default) or imprecise"),
    "atol": ("X", "a fixed absolute tolerance between the sides, in place of the default oracle"),
    "rtol": ("X", "a fixed relative tolerance between the sides, in place of the default oracle"),
    "tolerance": ("NAME", "a published fixed tolerance: craft, sort, dlmmm or flowmut"),
    "report": ("DIR", "write report.json, report.html and one script a finding"),
    "timeout": ("TIME", "how long one call may take before it counts as a hang (default: 20s)"),
    "memory": ("SIZE", "how much memory a runner may hold (default: 4G)"),
    "shrink-time": ("TIME", "how long to shrink one finding at most (default: 30s)"),
    "shard": ("I/N", "run the I-th of N parts of the items; `pytest-craft report` merges their reports"),
    "llm": ("MODEL", "ask this LLM for repairs that the rules do not find. Nothing is sent anywhere without it"),
    "llm-url": ("URL", "the LLM's OpenAI-compatible server, or the name of a preset"),
    "llm-calls": ("N", "the most LLM calls of the whole run (default: 200)"),
    "llm-tokens": ("N", "the most LLM tokens of the whole run (default: 500000)"),
    "llm-timeout": ("TIME", "how long to wait for one reply (default: 60s)"),
    "mutate": ("N", "ask the LLM for N harder cases for each operator that passes"),
    "repairs": ("PATH", 'where accepted repairs are kept for later runs, or "off"'),
    "model": ("MODULE:FUNCTION", "check the model that the function returns with its example inputs, or a saved trace"),
    "subgraph-count": ("N", 'how many of the ranked subgraphs to test, or "all"'),
    "fuzz": ("METHOD", "a model-fuzzing campaign: guided or flow"),
    "policy": ("NAME", "what guides a campaign (default: the method's own guidance; the baseline is random)"),
    "rounds": ("N", "end a campaign after N models, which makes it repeatable"),
    "nodes": ("N", "the size of a campaign's models"),
    "data": ("PATH", "the inputs of a guided campaign (default: random tensors)"),
    "state": ("DIR", "where a campaign keeps its state (default: pytest's cache)"),
}
_OTHER: dict[str, dict[str, Any]] = {
    "subgraphs": {"nargs": "?", "const": "builtin", "metavar": "PATH", "help": "test the shipped subgraphs, or =PATH"},
    "ablation": {"action": "store_true", "default": None, "help": "also run each node of a subgraph alone"},
}
_SELECTORS = ("pair", "device", "op", "mappings", "model", "subgraphs", "fuzz")
#: From a subfolder, pytest prints ids as `../craft::...`.
ITEM_ID = re.compile(r"(?:\.\./)*(craft::.*)")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("craft", "testing deep-learning frameworks against each other")
    for name, (metavar, text) in _REPEATABLE.items():
        group.addoption(f"--craft-{name}", action="append", metavar=metavar, help=f"{text}. Repeatable")
    for name, (metavar, text) in _SINGLE.items():
        group.addoption(f"--craft-{name}", metavar=metavar, help=text)
    for name, settings in _OTHER.items():
        group.addoption(f"--craft-{name}", **settings)


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def _given(config: pytest.Config) -> dict[str, Any]:
    if _is_remote(config):
        from pytest_craft.session import remote

        return remote.receive(config)
    return {name: config.getoption(f"--craft-{name}") for name in (*_REPEATABLE, *_SINGLE, *_OTHER)}


def _is_remote(config: pytest.Config) -> bool:
    return "craft_remote" in getattr(config, "workerinput", {})


def _ids(config: pytest.Config) -> list[str]:
    return [match[1] for each in config.args if (match := ITEM_ID.fullmatch(str(each)))]


def _workers(config: pytest.Config) -> int:
    return int(getattr(config, "workerinput", {}).get("workercount", 1))


def _may_select(config: pytest.Config) -> bool:
    if _is_remote(config) or _ids(config) or any(value is not None for value in _given(config).values()):
        return True
    files = (folder / "pyproject.toml" for folder in (config.rootpath, *config.rootpath.parents))
    return any(b"tool.pytest-craft" in path.read_bytes() for path in files if path.is_file())


@pytest.hookimpl(trylast=True)  # After pytest has set up its cache.
def pytest_configure(config: pytest.Config) -> None:
    if not _may_select(config) or config.option.help:
        return
    collecting = gc.isenabled()
    gc.disable()  # Reading the catalogue makes many objects and little garbage.
    try:
        _start(config)
    finally:
        if collecting:
            gc.enable()


def _start(config: pytest.Config) -> None:
    from pytest_craft.session.hooks import CraftSession
    from pytest_craft.session.selection import Selection

    given = _given(config)
    try:
        selection = Selection(config.rootpath, given, _ids(config), _workers(config))
        if selection.wanted:
            exclusive = bool(_ids(config)) or any(given.get(name) for name in _SELECTORS)
            config.pluginmanager.register(CraftSession(config, selection, exclusive, ITEM_ID), "craft-session")
    except CraftError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> Generator[None, int, int]:
    """`-n auto` counts cores. Runners need memory too."""
    workers = yield
    if not _may_select(config):
        return workers
    from pytest_craft.session.selection import Selection

    try:
        return min(workers, Selection(config.rootpath, _given(config), _ids(config)).most_workers() or workers)
    except CraftError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.fixture(scope="session")
def craft(pytestconfig: pytest.Config) -> Iterator[Checker]:
    """`craft.assert_equivalent(operator, **arguments)`, with the run's mappings, targets and tolerance."""
    from pytest_craft.engine.options import load_options
    from pytest_craft.equivalence import Checker

    checker = Checker(load_options(pytestconfig.rootpath, _given(pytestconfig)))
    yield checker
    checker.close()
