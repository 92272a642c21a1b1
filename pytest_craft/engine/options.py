"""The settings of a run, from `[tool.pytest-craft]` in pyproject.toml and from the command line."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, PlainValidator, ValidationError

from pytest_craft.catalog.loader import BUILTIN, Catalog, load_catalog
from pytest_craft.catalog.problems import first_problem, keys_of
from pytest_craft.catalog.schema import Record, Words, as_list
from pytest_craft.engine.backends.hooks import check_hook, with_folders
from pytest_craft.errors import UsageError, hint
from pytest_craft.frameworks import find_framework
from pytest_craft.oracle.verdict import NAMED_RULES, SEVERITIES, Rule
from pytest_craft.pyproject import TABLE, Pyproject, find_pyproject, read_pyproject
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.hooks import Hooks
from pytest_craft.runner.target import Target, check_hooks, parse_target

OFF = "off"
PHASES = ("examples", "edges", "usage", "sizes", "random")
DEFAULT_EXAMPLES = 100
#: Random cases an item, by effort.
EXAMPLES = {"quick": 24, "default": DEFAULT_EXAMPLES, "deep": 2000}
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
_BYTES = {"m": 1 << 20, "g": 1 << 30}


def _split(value: Any) -> Any:
    return [word.strip() for text in as_list(value) for word in str(text).split(",") if word.strip()]


def _is_blank(value: Any) -> bool:
    return isinstance(value, str) and not value.replace(",", "").strip()


def _no_blanks(value: Any) -> Any:
    if any(map(_is_blank, as_list(value))):
        raise ValueError("the value is empty")
    return as_list(value)


def _models(value: Any) -> Any:
    if value == "":
        return ()
    return _no_blanks(value)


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


FuzzMethod = Literal["guided", "flow", "programs"]
Count = Annotated[int, Field(ge=1)]
Commas = Annotated[tuple[str, ...], BeforeValidator(_split), BeforeValidator(_no_blanks)]
Seconds = Annotated[float, _quantity(_SECONDS, "a duration, such as 90s or 10m")]
Hook = Annotated[str, AfterValidator(check_hook)]
Tolerance = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class NamedTarget(Record):
    framework: str
    variant: str = ""
    python: str = ""
    env: dict[str, str] = {}
    setup: Hook = ""
    compile: Hook = ""
    device: Annotated[str, Field(min_length=1)] = ""


class Options(Record):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))

    pair: Commas = ()
    device: str = ""
    op: Commas = ()
    mappings: Words = (BUILTIN,)
    known: Words = (BUILTIN,)
    phases: Annotated[tuple[str, ...], BeforeValidator(_phases)] = PHASES
    effort: Annotated[Literal["quick", "default", "deep"], BeforeValidator(lambda text: str(text).lower())] = "default"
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

    model: Annotated[tuple[str, ...], BeforeValidator(_models)] = ()
    port: Annotated[tuple[str, ...], BeforeValidator(_models)] = ()
    kernel: Annotated[tuple[str, ...], BeforeValidator(_models)] = ()
    subgraphs: str = ""
    subgraph_count: Annotated[int | Literal["all"], PlainValidator(_count_or_all)] | None = None
    ablation: bool = False
    fuzz: Annotated[FuzzMethod, BeforeValidator(lambda text: str(text).lower())] | None = None
    policy: str = ""
    rounds: Count | None = None
    nodes: Count | None = None
    data: str = ""
    state: str = ""
    #: The `craft::` ids on the command line.
    ids: tuple[str, ...] = ()
    #: The folders of pytest's `pythonpath`.
    pythonpath: tuple[str, ...] = ()
    #: The folder of pyproject.toml.
    root: str = ""

    @cached_property
    def rule(self) -> Rule | None:
        if self.tolerance is None and self.atol is None and self.rtol is None:
            return None
        base = NAMED_RULES[self.tolerance] if self.tolerance else Rule(0, 0)
        return Rule(base.atol if self.atol is None else self.atol, base.rtol if self.rtol is None else self.rtol)

    def fails(self, severity: str) -> bool:
        return SEVERITIES.index(severity) <= SEVERITIES.index(self.fail_on)

    def runner_options(self, env: Mapping[str, str] | None = None) -> RunnerOptions:
        """A mapping's `imports` come from beside it or from pytest's `pythonpath`, before any installed package."""
        preferred = []
        for mapping in self.mappings:
            if mapping == BUILTIN:
                continue
            place = Path(mapping).resolve()
            if not place.is_dir():
                place = place.parent
            preferred.append(str(place))
        preferred += self.pythonpath
        paths = [*preferred, str(Path.cwd())]
        for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep):
            if entry:
                paths.append(os.path.abspath(entry))
        return RunnerOptions(self.timeout, int(self.memory), tuple(dict.fromkeys(paths)), env or {}, tuple(preferred))

    def load_catalog(self) -> Catalog:
        return load_catalog(self.mappings, {name: target.framework for name, target in self.named_targets.items()})

    @cached_property
    def named_targets(self) -> dict[str, Target]:
        from pytest_craft.runner.recording import recorded_target

        folders = [*self.runner_options().preferred_paths, *filter(None, [self.root]), str(Path.cwd())]
        named = {name.lower(): _named(name.lower(), spec, folders) for name, spec in self.targets.items()}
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


def _named(name: str, spec: NamedTarget, folders: Sequence[str]) -> Target:
    base = parse_target(f"{spec.framework}@{spec.variant}" if spec.variant else spec.framework)
    hooks = with_folders(Hooks(spec.setup, spec.compile, spec.device), folders)
    python = spec.python or sys.executable
    target = Target(_check_name(name), base.framework, base.variant, python, tuple(spec.env.items()), hooks=hooks)
    check_hooks(target)
    return target


def _project_table(project: Pyproject) -> dict[str, Any]:
    """The settings of a pyproject.toml, with its relative paths taken from its own folder."""
    path, known_keys = project.path, keys_of(Options, NamedTarget)
    table = project.settings(known_keys)
    if "pythonpath" in table:
        raise UsageError(f'{path}: [{TABLE}] unknown key "pythonpath". Set it among pytest\'s own options')
    if "root" in table:
        raise UsageError(f'{path}: [{TABLE}] unknown key "root"')
    try:
        options = Options.model_validate(table)
    except ValidationError as error:
        _, cause = first_problem(error, known_keys)
        raise UsageError(f"{path}: [{TABLE}] {cause}") from None
    stated = set(table)

    def located(text: str) -> str:
        return text if text in (BUILTIN, OFF, "") else str(path.parent / os.path.expanduser(text))

    def located_if_there(text: str) -> str:
        """For a setting that may also be a name, such as a module's."""
        if os.path.exists(located(text.rpartition(":")[0] or text)):
            return located(text)
        return text

    table |= {key: [located(each) for each in getattr(options, key)] for key in ("mappings", "known")}
    table["recording"] = [f"{e.partition('=')[0]}={located(e.partition('=')[2])}" for e in options.recording]
    table |= {key: located(getattr(options, key)) for key in ("report", "repairs", "subgraphs", "state")}
    table["data"] = located_if_there(options.data)
    for key in ("model", "port", "kernel"):
        table[key] = [located_if_there(each) for each in getattr(options, key)]
    for spec in table.get("targets", {}).values():
        python = spec.get("python", "")
        spec["python"] = located(python) if os.sep in python else shutil.which(python) or python
    return {key: table[key] for key in stated}


def load_options(
    start: Path, given: Mapping[str, Any] | None = None, pythonpath: Sequence[Path] | None = None
) -> Options:
    """The nearest pyproject.toml's settings, under those `given` on a command line.

    `pythonpath` is that of the pytest that is running. Without one, it is read from the same file.
    """
    settings: dict[str, Any] = {}
    path = find_pyproject(start)
    if path:
        project = read_pyproject(path)
        settings = _project_table(project)
        settings["pythonpath"] = project.pythonpath()
        settings["root"] = str(path.parent)
    if pythonpath is not None:
        settings["pythonpath"] = [str(folder) for folder in pythonpath]
    for name, value in (given or {}).items():
        if value is not None:
            _override(settings, name.replace("_", "-"), value)
    try:
        return Options.model_validate(settings)
    except ValidationError as error:
        raise UsageError(f"--craft-{first_problem(error, keys_of(Options))[1]}") from None


def _override(settings: dict[str, Any], name: str, value: Any) -> None:
    """An empty value takes back what pyproject.toml sets. Otherwise it is a slip, such as a variable that is unset."""
    values = as_list(value)
    if not any(map(_is_blank, values)):
        settings[name] = value
    elif len(values) == 1 and name in settings:
        del settings[name]
    else:
        raise UsageError(f"--craft-{name} is empty. Give it a value, or leave it out")
