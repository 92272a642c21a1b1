"""Docstrings with Google-style sections, as all four frameworks ship them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pytest_craft.authoring.documentation.constraints import plain
from pytest_craft.authoring.documentation.model import Doc, Parameter
from pytest_craft.authoring.documentation.signatures import Entries, combine, from_entries, parse_signature

_SECTION = re.compile(
    r"(\s*)(Args|Arguments|Parameters|Keyword (?:args|arguments|parameters)|Call arguments|Inputs|Shape)\s*:\s*", re.I
)
_ENTRY = re.compile(r"(?:- )?[\\*]*(?::attr:)?`?(\w+)`?\**\s*(?:\((.*?)\))?\s*(?::|-\s)\s*(.*)", re.DOTALL)
_REFERRAL = re.compile(r"(?:See|Alias (?:for|of)|[Rr]efer to|version of)\s+:(?:func|class|meth):`~?([\w.]+)")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _blocks(docstring: str) -> Iterator[tuple[str, str]]:
    """Each entry of each section about parameters, on one line, with its section's name."""
    lines = [line for line in docstring.expandtabs().splitlines() if line.strip()]
    for number, line in enumerate(lines):
        header = _SECTION.fullmatch(line)
        if not header:
            continue
        blocks: list[str] = []
        for each in lines[number + 1 :]:
            if _indent(each) <= len(header[1]):
                break
            if _indent(each) <= _indent(lines[number + 1]) and (_ENTRY.match(each.strip()) or not blocks):
                blocks.append(each.strip())
            else:
                blocks[-1] += f" {each.strip()}"
        for block in blocks:
            yield header[2].lower(), block


def entries_of(docstring: str) -> dict[str, tuple[str, str]]:
    entries: dict[str, tuple[str, str]] = {}
    for section, block in _blocks(docstring):
        match = _ENTRY.fullmatch(block)
        if not match:
            continue
        name = match[1].lower()
        if section != "shape":
            entries.setdefault(match[1], (match[2] or "", match[3]))
        elif name != "output":
            stated, text = entries.get(name, ("Tensor", ""))
            entries[name] = stated, f"{text} Shape {match[3]}".strip()
    return entries


def referral(docstring: str) -> str:
    """The API to which a docstring leaves the details, as `torch.Tensor.abs` does; empty if none."""
    match = _REFERRAL.search(docstring)
    return match[1] if match else ""


def _written_signatures(api: str, docstring: str) -> list[list[Parameter]]:
    """PyTorch's built-in functions have their signature on the first line, and overloads further down."""
    leaf = re.escape(api.rpartition(".")[2])
    starts = re.finditer(rf"(?:\A\s*|^\.\. (?:function|method):: )(?:\w+\.)*{leaf}(?=\()", docstring, re.MULTILINE)
    return [parse_signature(docstring[start.end() :]) for start in starts]


def _inspected(signature: Sequence[Mapping[str, Any]] | None, constructor: bool = False) -> list[Parameter]:
    parameters = []
    for each in signature or ():
        # `(*args, **kwargs)` is a wrapper's signature, and says nothing.
        if each["name"] not in ("self", "args"):
            parameters.append(
                Parameter(each["name"], each["passing"], each["default"], constructor, each["annotation"])
            )
    return parameters


def _layer_signature(facts: Mapping[str, Any], entries: Entries) -> list[Parameter]:
    """The constructor's parameters, and then the call's."""
    constructor = _inspected(facts["signature"], constructor=True)
    call = _inspected(facts["call_signature"])
    if all(parameter.passing == "var_keyword" for parameter in call):
        taken = {"name", *(parameter.name for parameter in constructor)}
        inputs = {name: entry for name, entry in entries.items() if name not in taken}
        call = from_entries(inputs) or [Parameter("input")]
    return [*constructor, *call]


def _summary(api: str, docstring: str) -> str:
    leaf = re.escape(api.rpartition(".")[2])
    for paragraph in re.split(r"\n\s*\n", docstring):
        if paragraph.strip() and not re.match(rf"\s|\.\. |(\w+\.)*{leaf}\(", paragraph):
            return plain(paragraph)
    return ""


def from_facts(api: str, facts: Mapping[str, Any], borrowed: Entries | None = None) -> Doc:
    """`facts` is a runner's answer. `borrowed` holds the entries of the API that the docstring refers to."""
    docstring = facts["docstring"]
    own_entries = entries_of(docstring)
    entries = {**(borrowed or {}), **own_entries}
    names = [parameter["name"] for parameter in facts["signature"] or ()]
    is_opaque = facts["signature"] is None or "args" in names
    written = []
    if is_opaque and not facts["class"]:
        written = _written_signatures(api, docstring)

    if facts["class"]:
        signatures = [_layer_signature(facts, own_entries or entries)]
    elif written:
        signatures = written
    elif is_opaque and entries:
        signatures = [from_entries(entries)]
    else:
        signatures = [_inspected(facts["signature"])]

    doc = Doc(api, ())
    if doc.is_method:
        receiver = "input"
        # Paddle's methods are its functions, whose first parameter has a name of its own.
        if not written and names and names[0] not in ("self", "args"):
            receiver = signatures[0].pop(0).name
        _, description = entries.get(receiver) or entries.get("x") or ("Tensor", "")
        entries["self"] = "Tensor", description
        signatures = [[Parameter("self"), *signature] for signature in signatures]

    identity = f"{facts['home']}.{facts['qualname']}"
    if doc.is_method or "<locals>" in facts["qualname"] or not facts["qualname"]:
        identity = api
    return replace(
        doc,
        overloads=tuple(combine(signature, entries) for signature in signatures),
        summary=_summary(api, docstring),
        is_class=facts["class"],
        has_signature=bool(written) or not is_opaque,
        home=facts["home"],
        identity=identity,
    )
