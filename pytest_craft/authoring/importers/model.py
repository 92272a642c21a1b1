"""What an import holds, and its stored form. A stored file is checked again when it is read."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, StrictStr
from typing_extensions import TypeAliasType

from pytest_craft.authoring.names import checked_name, is_word
from pytest_craft.program import codec, dtypes

FORMAT = 1


def _word(text: str) -> str:
    if not is_word(text):
        raise ValueError(f"{text[:80]!r} is not the name of a parameter")
    return text


def _dtype(text: str) -> str:
    return dtypes.expand(text)[0]


Api = Annotated[str, AfterValidator(checked_name)]
Word = Annotated[str, AfterValidator(_word)]


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="constants")


class Candidate(_Stored):
    """A claim that one API can stand in for another."""

    source: Api
    target: Api
    #: The file, and the line in it.
    place: str = ""
    #: What the table says of its own confidence. Validation ignores it.
    claimed: str = ""
    note: str = ""
    #: The source's parameter -> the target's, or None where the table says that it is dropped.
    renames: dict[Word, Word | None] = {}


class TensorSpec(_Stored):
    shape: Annotated[list[Annotated[StrictInt, Field(ge=0)]], Field(max_length=codec.MAX_RANK)]
    dtype: Annotated[str, AfterValidator(_dtype)]


Value = TypeAliasType("Value", "StrictBool | StrictInt | StrictFloat | StrictStr | TensorSpec | list[Value] | None")


class Recorded(_Stored):
    """One call that was seen, with each tensor reduced to its shape and dtype."""

    api: Api
    args: dict[Word, Value]


class Skipped(_Stored):
    place: str
    reason: str


class Imported(_Stored):
    format: Literal[1] = 1
    candidates: list[Candidate] = []
    examples: list[Recorded] = []
    #: Rows that say that an API has no counterpart.
    unmatched: list[Skipped] = []
    rejected: list[Skipped] = []
    #: Recorded calls that were the same as an earlier one.
    repeats: int = 0

    def reject(self, place: str, reason: object) -> None:
        self.rejected.append(Skipped(place=place, reason=str(reason)))

    def extend(self, other: Imported) -> None:
        self.candidates += other.candidates
        self.examples += other.examples
        self.unmatched += other.unmatched
        self.rejected += other.rejected
        self.repeats += other.repeats
