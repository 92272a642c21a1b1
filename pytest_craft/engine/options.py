"""The settings of a run, from `[tool.pytest-craft]` in pyproject.toml and from the command line."""

from __future__ import annotations

import os
import re
import shutil
import sys
import tomllib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, PlainValidator, ValidationError

from pytest_craft.catalog.loader import BUILTIN
from pytest_craft.catalog.problems import first_problem, keys_of
from pytest_craft.catalog.schema import Record, Words, as_list
from pytest_craft.errors import UsageError, hint
from pytest_craft.frameworks import find_framework
from pytest_craft.oracle.verdict import NAMED_RULES, SEVERITIES, Rule
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.target import Target, parse_target

TABLE = "pytest-craft"
OFF = "off"
PHASES = ("examples", "edges", "random")
DEFAULT_EXAMPLES = 100
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
_BYTES = {"m": 1 << 20, "g": 1 << 30}


def _split(value: Any) -> Any:
    return [word.strip() for text in as_list(value) for word in str(text).split(",") if word.strip()]


def _quantity(units: Mapping[str, int], example: str) -> BeforeValidator:
    def convert(value: Any) -> float:
        match = re.fullmatch(r"(\d+\.?\d*)\s*([a-z]?)(i?b)?", str(value).strip().lower())
        if not match or match[2] not in units or not float(match[1]):
            raise ValueError(f'"{value}" is not {example}')
        return float(match[1]) * units[match[2]]

    return BeforeValidator(convert)


def _phases(value: Any) -> Any:
    phases = [word.lower() for word in _split(value)]
    for word in phases or [""]:
        if word not in PHASES:
            raise ValueError(f'"{word}" is not a phase. The phases are {", ".join(PHASES)}.{hint(word, PHASES)}')
    return phases


def _shard(value: Any) -> Any:
    match = re.fullmatch(r"(\d+)/(\d+)", "/".join(map(str, as_list(value))).strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ValueError(f'"{value}" is not I/N with I from 1 to N, such as 2/4')
    return int(match[1]), int(match[2])


def _count_or_all(value: Any) -> int | str:
    text = str(value).strip().lower()
    if text != "all" and not (text.isdecimal() and int(text)):
        raise ValueError(f'"{value}" is not a positive number or "all"')
    return text if text == "all" else int(text)


Count = Annotated[int, Field(ge=1)]
Commas = Annotated[tuple[str, ...], BeforeValidator(_split)]
Seconds = Annotated[float, _quantity(_SECONDS, "a duration, such as 90s or 10m")]
Tolerance = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class NamedTarget(Record):
    framework: str
    variant: str = ""
    python: str = ""
    env: dict[str, str] = {}


class Options(Record):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))

    pair: Commas = ()
    device: str = ""
    op: Commas = ()
    mappings: Words = (BUILTIN,)
    known: Words = (BUILTIN,)
    phases: Annotated[tuple[str, ...], BeforeValidator(_phases)] = PHASES
    examples: Count | None = None
    budget: Seconds | None = None
    seed: int = 0
    fail_on: Literal["high", "medium", "low", "imprecise"] = "low"
    atol: Tolerance | None = None
    rtol: Tolerance | None = None
    tolerance: Literal["craft", "sort", "dlmmm", "flowmut"] | None = None
    report: str = ""
    timeout: Seconds = RunnerOptions.timeout
    memory: Annotated[float, _quantity(_BYTES, "an amount of memory, such as 4G or 512M")] = RunnerOptions.memory
    shrink_time: Seconds = 30.0
    recording: Words = ()
    targets: dict[str, NamedTarget] = {}
    shard: Annotated[tuple[int, int], BeforeValidator(_shard)] | None = None

    llm: str = ""
    llm_url: str = ""
    llm_calls: Count = 200
    llm_tokens: Count = 500_000
    llm_timeout: Seconds = 60.0
    mutate: Annotated[int, Field(ge=0)] = 0
    repairs: str = ""

    model: str = ""
    subgraphs: str = ""
    subgraph_count: Annotated[int | Literal["all"], PlainValidator(_count_or_all)] | None = None
    ablation: bool = False
    fuzz: Annotated[Literal["guided", "flow"], BeforeValidator(lambda text: str(text).lower())] | None = None
    policy: str = ""
    rounds: Count | None = None
    nodes: Count | None = None
    data: str = ""
    state: str = ""
    #: The `craft::` ids on the command line.
    ids: tuple[str, ...] = ()

    @cached_property
    def rule(self) -> Rule | None:
        if self.tolerance is None and self.atol is None and self.rtol is None:
            return None
        base = NAMED_RULES[self.tolerance] if self.tolerance else Rule(0, 0)
        return Rule(base.atol if self.atol is None else self.atol, base.rtol if self.rtol is None else self.rtol)

    def fails(self, severity: str) -> bool:
        return SEVERITIES.index(severity) <= SEVERITIES.index(self.fail_on)

    def runner_options(self, env: Mapping[str, str] | None = None) -> RunnerOptions:
        """A mapping's `imports` are looked for beside it, in the current folder, and on PYTHONPATH."""
        places = [Path(each).resolve() for each in self.mappings if each != BUILTIN]
        folders = [str(each if each.is_dir() else each.parent) for each in (*places, Path.cwd())]
        extra = [os.path.abspath(each) for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each]
        return RunnerOptions(self.timeout, int(self.memory), tuple(dict.fromkeys(folders + extra)), env or {})

    @cached_property
    def named_targets(self) -> dict[str, Target]:
        from pytest_craft.runner.recording import recorded_target

        named = {name.lower(): _named(name.lower(), spec) for name, spec in self.targets.items()}
        for entry in self.recording:
            name, _, folder = entry.partition("=")
            if not folder:
                raise UsageError(f'a recording is given as NAME=FOLDER, not "{entry}"')
            named[name.lower()] = recorded_target(_check_name(name.lower()), Path(folder))
        return named


def _check_name(name: str) -> str:
    if find_framework(name) or name == "all" or not re.fullmatch(r"\w[\w.\-]*", name):
        raise UsageError(f'"{name}" cannot name a target: use letters, digits, _, - and ., and no framework\'s name')
    return name


def _named(name: str, spec: NamedTarget) -> Target:
    base = parse_target(f"{spec.framework}@{spec.variant}" if spec.variant else spec.framework)
    return Target(
        _check_name(name), base.framework, base.variant, spec.python or sys.executable, tuple(spec.env.items())
    )


def find_pyproject(start: Path) -> Path | None:
    return next((path for folder in (start, *start.parents) if (path := folder / "pyproject.toml").is_file()), None)


def _project_table(path: Path | None) -> dict[str, Any]:
    """The settings of a pyproject.toml, with its relative paths taken from its own folder."""
    if path is None:
        return {}
    try:
        table = tomllib.loads(path.read_text("utf-8-sig")).get("tool", {}).get(TABLE, {})
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from None
    table = {key.replace("_", "-"): value for key, value in table.items()}
    try:
        options = Options.model_validate(table)
    except ValidationError as error:
        _, cause = first_problem(error, keys_of(Options, NamedTarget))
        raise UsageError(f"{path}: [tool.{TABLE}] {cause}") from None

    def located(text: str) -> str:
        return text if text in (BUILTIN, OFF, "") else str(path.parent / os.path.expanduser(text))

    table |= {key: [located(each) for each in getattr(options, key)] for key in ("mappings", "known")}
    table["recording"] = [f"{e.partition('=')[0]}={located(e.partition('=')[2])}" for e in options.recording]
    table |= {key: located(getattr(options, key)) for key in ("report", "repairs", "subgraphs", "state")}
    # These may also be a name, such as a module's.
    for key in ("data", "model"):
        if (text := getattr(options, key)) and os.path.exists(located(text.rpartition(":")[0] or text)):
            table[key] = located(text)
    for spec in table.get("targets", {}).values():
        python = spec.get("python", "")
        spec["python"] = located(python) if os.sep in python else shutil.which(python) or python
    return dict(table)


def load_options(start: Path, given: Mapping[str, Any] | None = None) -> Options:
    """The nearest pyproject.toml's settings, under those `given` on a command line."""
    overrides = {key.replace("_", "-"): value for key, value in (given or {}).items() if value is not None}
    try:
        return Options.model_validate(_project_table(find_pyproject(start)) | overrides)
    except ValidationError as error:
        raise UsageError(f"--craft-{first_problem(error, keys_of(Options))[1]}") from None
