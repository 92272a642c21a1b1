"""A corpus of subgraphs, and its file: one JSON document, compressed if the name ends in .gz.

Each model's calls and the features of its values are stored once. A subgraph is a few lists of call numbers.
"""

from __future__ import annotations

import gzip
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, ValidationError, model_validator

from pytest_craft.catalog.loader import BUILTIN
from pytest_craft.catalog.schema import Operator, Record
from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError
from pytest_craft.program import codec, dtypes
from pytest_craft.tracing.trace import Features

FORMAT = 1
#: Of the JSON text. The shipped corpus takes a fiftieth of it.
MAX_BYTES = 256 << 20
_SHIPPED = "corpus.json.gz"

_Number = Annotated[float, Field(allow_inf_nan=False)]
_Word = Annotated[str, Field(pattern=r"^[\w.\-]+$")]
#: The fields of `Features`, in order.
ValueRow = tuple[str, tuple[NonNegativeInt, ...], _Number, _Number, _Number, _Number, _Number]
#: The operator, its tensors by parameter, its options, its outputs and its module path. Tensors are value numbers.
CallRow = tuple[str, dict[str, NonNegativeInt], dict[str, Any], tuple[NonNegativeInt, ...], str]
#: The number of a model, then the numbers of its calls.
Place = Annotated[tuple[NonNegativeInt, ...], Field(min_length=2)]
#: The name, how many models hold it, and where some of them do.
SubgraphRow = tuple[_Word, PositiveInt, Annotated[tuple[Place, ...], Field(min_length=1)]]


@dataclass(frozen=True)
class RecordedCall:
    operator: str
    inputs: Mapping[str, int]
    options: Mapping[str, Any]
    outputs: tuple[int, ...]
    scope: str

    @property
    def values(self) -> tuple[int, ...]:
        """Those that it took, then those that it gave."""
        return (*self.inputs.values(), *self.outputs)


@dataclass(frozen=True, eq=False)
class Occurrence:
    """Calls that one model made, in order, with the features of every value that they took and gave."""

    model: str
    calls: tuple[RecordedCall, ...]
    values: Mapping[int, Features]

    @cached_property
    def entries(self) -> frozenset[int]:
        """The values that come from outside."""
        entries = set(self.values)
        for call in self.calls:
            entries.difference_update(call.outputs)
        return frozenset(entries)

    def completed(self, operators: Mapping[str, Operator]) -> Occurrence:
        """With the default of each option that an operator has gained since the corpus was mined."""
        calls = []
        for call in self.calls:
            omitted = {}
            if call.operator in operators:
                omitted = operators[call.operator].omitted({*call.inputs, *call.options})
            calls.append(replace(call, options={**call.options, **omitted}))
        return replace(self, calls=tuple(calls))

    def alone(self, call: RecordedCall) -> Occurrence:
        return Occurrence(self.model, (call,), {value: self.values[value] for value in call.values})


class Model(Record):
    name: str
    #: Its framework's version, and what its builder said of its weights and inputs.
    facts: dict[str, Any]
    values: list[ValueRow]
    calls: list[CallRow]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        unknown = {row[0] for row in self.values} - set(dtypes.NAMES)
        if unknown:
            raise ValueError(f'"{min(unknown)}" is not a dtype')
        for _, _, low, high, _, deviation, sparsity in self.values:
            if low > high or deviation < 0 or not 0 <= sparsity <= 1:
                raise ValueError("a value has a range, deviation or sparsity that cannot be")
        for _, inputs, _, outputs, _ in self.calls:
            if not outputs or max(*inputs.values(), *outputs, 0) >= len(self.values):
                raise ValueError("a call takes or gives a value that is not recorded")
        for _, _, options, _, _ in self.calls:
            codec.decode_args(options)
        return self

    def occurrence(self, numbers: tuple[int, ...]) -> Occurrence:
        calls = []
        values = {}
        for number in sorted(numbers):
            operator, inputs, options, outputs, scope = self.calls[number]
            call = RecordedCall(operator, inputs, codec.decode_args(options), outputs, scope)
            calls.append(call)
            for value in call.values:
                values[value] = Features(*self.values[value])
        return Occurrence(self.name, tuple(calls), values)


class Corpus(Record):
    format: Literal[1] = 1
    support: PositiveInt
    models: list[Model]
    #: The best first.
    subgraphs: list[SubgraphRow]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, _, places in self.subgraphs:
            for model, *numbers in places:
                if model >= len(self.models) or max(numbers) >= len(self.models[model].calls):
                    raise ValueError(f'"{name}" occurs at a call that is not recorded')
        if len({row[0] for row in self.subgraphs}) < len(self.subgraphs):
            raise ValueError("two subgraphs have the same name")
        return self

    def calls(self, subgraph: SubgraphRow) -> list[CallRow]:
        """Those of its first occurrence."""
        model, *numbers = subgraph[2][0]
        return [self.models[model].calls[number] for number in numbers]

    def operators(self, subgraph: SubgraphRow) -> list[str]:
        return [call[0] for call in self.calls(subgraph)]

    def occurrences(self, subgraph: SubgraphRow) -> list[Occurrence]:
        return [self.models[place[0]].occurrence(place[1:]) for place in subgraph[2]]

    def save(self, path: Path) -> None:
        content = json.dumps(self.model_dump(), separators=(",", ":")).encode()
        if path.suffix == ".gz":
            content = gzip.compress(content, mtime=0)
        try:
            write_atomically(path, content)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None


def load(where: str) -> Corpus:
    """The corpus at a path, or the shipped one."""
    if where == BUILTIN:
        path = Path(str(resources.files(__package__) / _SHIPPED))
    else:
        path = Path(where).expanduser()
    foreign = f"{path} is damaged, or is not a corpus that `pytest-craft mine` wrote"
    try:
        document = json.loads(_read(path))
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError) as error:
        raise UsageError(f"{foreign}: {error}") from None
    except OSError as error:
        raise UsageError(f"cannot read the corpus {path}: {error.strerror}") from None
    if not isinstance(document, dict) or "format" not in document:
        raise UsageError(f'{foreign}: it has no "format"')
    if isinstance(document["format"], int) and document["format"] > FORMAT:
        raise UsageError(f"{path} is a corpus of format {document['format']}. Upgrade pytest-craft to read it")
    try:
        return Corpus.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        if place:
            cause = f"{place}: {cause}"
        raise UsageError(f"{foreign}: {cause}") from None


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        is_compressed = file.peek(2)[:2] == b"\x1f\x8b"
        if is_compressed:
            text = gzip.GzipFile(fileobj=file).read(MAX_BYTES + 1)
        else:
            text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB. Mine with a higher --support")
    return text
