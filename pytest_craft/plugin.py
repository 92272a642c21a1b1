"""The pytest11 entry point. It declares the options, and imports the rest only when a run uses it."""

from __future__ import annotations

import gc
import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pytest

from pytest_craft import hookspecs
from pytest_craft.errors import CraftError
from pytest_craft.pyproject import may_have_settings

if TYPE_CHECKING:
    from pytest_craft.equivalence import Checker
    from pytest_craft.session.selection import Selection


@dataclass(frozen=True)
class _Option:
    name: str
    metavar: str
    help: str
    repeatable: bool = False
    #: The value when the option stands alone. With no metavar either, the option is a switch.
    alone: str = ""

    def declare(self, group: pytest.OptionGroup) -> None:
        flag = f"--craft-{self.name}"
        if self.repeatable:
            group.addoption(flag, action="append", metavar=self.metavar, help=f"{self.help}. Repeatable")
        elif self.alone:
            group.addoption(flag, nargs="?", const=self.alone, metavar=self.metavar, help=self.help)
        elif self.metavar:
            group.addoption(flag, metavar=self.metavar, help=self.help)
        else:
            group.addoption(flag, action="store_true", default=None, help=self.help)


#: A heading of `pytest --help` -> its options.
_GROUPS = {
    "what to compare": (
        _Option(
            "pair",
            "SOURCE:TARGET",
            'two targets, as in pt:tf or pt:pt@compile; "all" is every direction',
            repeatable=True,
        ),
        _Option("device", "DEVICE", "alone: each framework's CPU against this device (cuda). With a pair: both on it"),
        _Option("op", "GLOB", "only operators with this name, or whose bindings call this API", repeatable=True),
        _Option(
            "mappings",
            "PATH",
            'a mapping file or folder in place of the catalogue, which is "builtin"',
            repeatable=True,
        ),
        _Option(
            "recording",
            "NAME=DIR",
            "a target whose results `pytest-craft record` saved on another machine",
            repeatable=True,
        ),
        _Option("shard", "I/N", "run the I-th of N parts of the items; `pytest-craft report` merges their reports"),
    ),
    "how long to search": (
        _Option("phases", "LIST", "any of examples, edges, usage, sizes and random (default: all)"),
        _Option("effort", "LEVEL", "quick, default or deep: how many cases an operator gets, and how large"),
        _Option("examples", "N", "random cases an item (default: by effort)"),
        _Option("budget", "TIME", "search for about this long in all, as in 90s or 10m"),
        _Option("seed", "N", "the seed of the random phase (default: 0)"),
        _Option("shrink-time", "TIME", "how long to shrink one finding at most (default: 30s)"),
        _Option("timeout", "TIME", "how long one call may take before it counts as a hang (default: 20s)"),
        _Option("memory", "SIZE", "how much memory a runner may hold (default: 4G)"),
    ),
    "what fails, and the report": (
        _Option("known", "PATH", 'a known-findings file or folder; "builtin" (the default) or "off"', repeatable=True),
        _Option("fail-on", "SEVERITY", "the least severity that fails: high, medium, low (default) or imprecise"),
        _Option("atol", "X", "a fixed absolute tolerance between the sides, in place of the default oracle"),
        _Option("rtol", "X", "a fixed relative tolerance between the sides, in place of the default oracle"),
        _Option("tolerance", "NAME", "a published fixed tolerance: craft, sort, dlmmm or flowmut"),
        _Option("report", "DIR", "write report.json, report.html and one script a finding"),
    ),
    "kernels, models and subgraphs": (
        _Option(
            "kernel",
            "MODULE:FUNCTION",
            "check the kernel that the function returns with its definition and examples. The name may be a glob",
            repeatable=True,
        ),
        _Option(
            "model", "MODULE:FUNCTION", "check the model that the function returns, or a saved trace", repeatable=True
        ),
        _Option("port", "MODULE:FUNCTION", "check your port of the --craft-model, module by module", repeatable=True),
        _Option("subgraphs", "PATH", "test the shipped subgraphs, or =PATH", alone="builtin"),
        _Option("subgraph-count", "N", 'how many of the ranked subgraphs to test, or "all"'),
        _Option("ablation", "", "also run each node of a subgraph alone"),
    ),
    "fuzzing campaigns": (
        _Option("fuzz", "METHOD", "a model-fuzzing campaign: guided, flow or programs"),
        _Option("policy", "NAME", "what guides it (default: the method's own guidance; the baseline is random)"),
        _Option("rounds", "N", "end a campaign after N models, which makes it repeatable"),
        _Option("nodes", "N", "the size of a campaign's models"),
        _Option("data", "PATH", "the inputs of a guided campaign (default: random tensors)"),
        _Option("state", "DIR", "where a campaign keeps its state (default: pytest's cache)"),
    ),
    "repairs and the LLM": (
        _Option("repairs", "PATH", 'where accepted repairs are kept for later runs, or "off"'),
        _Option("llm", "MODEL", "ask this LLM for repairs that the rules do not find. Nothing is sent without it"),
        _Option("llm-url", "URL", "the LLM's OpenAI-compatible server, or the name of a preset"),
        _Option("llm-calls", "N", "the most LLM calls of the whole run (default: 200)"),
        _Option("llm-tokens", "N", "the most LLM tokens of the whole run (default: 500000)"),
        _Option("llm-timeout", "TIME", "how long to wait for one reply (default: 60s)"),
        _Option("mutate", "N", "ask the LLM for N harder cases for each operator that passes"),
    ),
}
_SELECTORS = ("pair", "device", "op", "mappings", "kernel", "model", "port", "subgraphs", "fuzz")
#: From a subfolder, pytest prints ids as `../craft::...`.
ITEM_ID = re.compile(r"(?:\.\./)*(craft::.*)")


def pytest_addoption(parser: pytest.Parser) -> None:
    for heading, options in _GROUPS.items():
        group = parser.getgroup(f"craft: {heading}")
        for option in options:
            option.declare(group)


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def _given(config: pytest.Config) -> dict[str, Any]:
    if _is_remote(config):
        from pytest_craft.session import remote

        return remote.receive(config)
    given = {}
    for options in _GROUPS.values():
        for option in options:
            given[option.name] = config.getoption(f"--craft-{option.name}")
    return given


def _is_remote(config: pytest.Config) -> bool:
    return "craft_remote" in getattr(config, "workerinput", {})


def _ids(config: pytest.Config) -> list[str]:
    return [match[1] for each in config.args if (match := ITEM_ID.fullmatch(str(each)))]


def _workers(config: pytest.Config) -> int:
    return int(getattr(config, "workerinput", {}).get("workercount", 1))


def _selection(config: pytest.Config) -> Selection:
    from pytest_craft.session.selection import Selection

    return Selection(config.rootpath, _given(config), _ids(config), _workers(config), config.getini("pythonpath"))


def _may_select(config: pytest.Config) -> bool:
    if _is_remote(config) or _ids(config) or any(value is not None for value in _given(config).values()):
        return True
    return may_have_settings(config.rootpath)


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
    from pytest_craft.session.usage import check_usage

    try:
        selection = _selection(config)
        if not hasattr(config, "workerinput"):
            check_usage(config.invocation_params.args, selection)
        if selection.wanted:
            exclusive = bool(selection.ids) or any(selection.given.get(name) for name in _SELECTORS)
            config.pluginmanager.register(CraftSession(config, selection, exclusive, ITEM_ID), "craft-session")
    except CraftError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> Generator[None, int, int]:
    """`-n auto` counts cores. Runners need memory too."""
    workers = yield
    if not _may_select(config):
        return workers
    try:
        return min(workers, _selection(config).most_workers() or workers)
    except CraftError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.fixture(scope="session")
def craft(pytestconfig: pytest.Config) -> Iterator[Checker]:
    """`craft.assert_equivalent(operator, **arguments)`, with the run's mappings, targets and tolerance."""
    from pytest_craft.engine.options import load_options
    from pytest_craft.equivalence import Checker

    checker = Checker(load_options(pytestconfig.rootpath, _given(pytestconfig), pytestconfig.getini("pythonpath")))
    yield checker
    checker.close()
