"""Signatures that are written as text, and joining a signature with the words about its parameters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pytest_craft.authoring.documentation.constraints import derive, plain
from pytest_craft.authoring.documentation.model import Parameter

#: A parameter's name -> its documented type and its description.
Entries = Mapping[str, tuple[str, str]]

_PIECE = re.compile(r"(\*{0,2})\s*([A-Za-z_]\w*)\s*(?::([^=]*))?(?:=(.*))?", re.DOTALL)


def _pieces(text: str) -> Iterator[str]:
    """What stands between the commas of the first parentheses."""
    depth, start, quote = 0, 0, ""
    for position, character in enumerate(text):
        if quote:
            if character == quote:
                quote = ""
        elif character in "'\"":
            quote = character
        elif character in "([{":
            depth += 1
            if depth == 1:
                start = position + 1
        elif character in ")]}" or (character == "," and depth == 1):
            if depth == 1:
                yield text[start:position].strip()
                start = position + 1
            depth -= character != ","
            if not depth:
                return


def parse_signature(text: str) -> list[Parameter]:
    """The parameters of `name(a, b=1, *, c: int = 2)`. It need not be valid Python, and PyTorch's often is not."""
    parameters, passing = [], "positional_or_keyword"
    for piece in _pieces(text.replace("\\", "")):
        match = _PIECE.fullmatch(piece)
        if match:
            stars, name, annotation, default = match.groups()
            own = {"*": "var_positional", "**": "var_keyword"}.get(stars, passing)
            parameters.append(Parameter(name, own, default and default.strip(), type=(annotation or "").strip()))
        if piece.startswith("*"):
            passing = "keyword_only"
    return parameters


def combine(signature: Sequence[Parameter], entries: Entries) -> tuple[Parameter, ...]:
    """The signature says what exists, and the entries say what it means."""
    first = next((parameter for parameter in signature if not parameter.constructor), None)
    combined = []
    for parameter in signature:
        stated, text = map(plain, entries.get(parameter.name, ("", "")))
        annotation = parameter.type
        if "Annotated[" in annotation:
            # TensorFlow annotates a shape or an axis as a tensor too, so there the words come first.
            annotation = "" if text else "Tensor"
        default = parameter.default
        if default is None and parameter.name == "out":
            default = "None"
        described = replace(parameter, type=stated or annotation, text=text, default=default)
        combined.append(derive(described, parameter is first))
    return tuple(combined)


def from_entries(entries: Entries) -> list[Parameter]:
    """A signature for an API that has only a list of arguments."""
    parameters = []
    for name, (stated, text) in entries.items():
        is_optional = re.search("optional|[Dd]efault", stated + text)
        parameters.append(Parameter(name, default="..." if is_optional else None))
    return parameters
