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
        if not (header := _SECTION.fullmatch(line)):
            continue
        blocks: list[str] = []
        for each in lines[number + 1 :]:
            if _indent(each) <= len(header[1]):
                break
            if _indent(each) <= _indent(lines[number + 1]) and (_ENTRY.match(each.strip()) or not blocks):
                blocks.append(each.strip())
            else:
                blocks[-1] += f" {each.strip()}"
        yield from ((header[2].lower(), block) for block in blocks)


def entries_of(docstring: str) -> dict[str, tuple[str, str]]:
    entries: dict[str, tuple[str, str]] = {}
    for section, block in _blocks(docstring):
        if not (match := _ENTRY.fullmatch(block)):
            continue
        if section != "shape":
            entries.setdefault(match[1], (match[2] or "", match[3]))
        elif (name := match[1].lower()) != "output":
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
    parameters = [
        Parameter(each["name"], each["passing"], each["default"], constructor, each["annotation"])
        for each in signature or ()
    ]
    # `(*args, **kwargs)` is a wrapper's signature, and says nothing.
    return [each for each in parameters if each.name not in ("self", "args")]


def _summary(api: str, docstring: str) -> str:
    leaf = re.escape(api.rpartition(".")[2])
    for paragraph in re.split(r"\n\s*\n", docstring):
        if paragraph.strip() and not re.match(rf"\s|\.\. |(\w+\.)*{leaf}\(", paragraph):
            return plain(paragraph)
    return ""


def from_facts(api: str, facts: Mapping[str, Any], borrowed: Entries | None = None) -> Doc:
    """`facts` is a runner's answer. `borrowed` holds the entries of the API that the docstring refers to."""
    docstring = facts["docstring"]
    entries = {**(borrowed or {}), **entries_of(docstring)}
    inspected = _inspected(facts["signature"], facts["class"])
    is_opaque = facts["signature"] is None or any(each["name"] == "args" for each in facts["signature"])
    written = _written_signatures(api, docstring) if is_opaque and not facts["class"] else []
    if facts["class"]:
        called = _inspected(facts["call_signature"])
        has_input = any(each.passing != "var_keyword" for each in called)
        built = {"name", *(each.name for each in inspected)}
        listed = from_entries(
            {name: each for name, each in (entries_of(docstring) or entries).items() if name not in built}
        )
        signatures = [[*inspected, *(called if has_input else listed or [Parameter("input")])]]
    else:
        signatures = written or [from_entries(entries) if is_opaque and entries else inspected]
    doc = Doc(api, ())
    if doc.is_method:
        # Paddle's methods are its functions, whose first parameter has a name of its own.
        own = not written and facts["signature"] and facts["signature"][0]["name"] not in ("self", "args")
        about = entries.get(signatures[0][0].name if own else "input") or entries.get("x") or ("Tensor", "")
        entries["self"] = "Tensor", about[1]
        signatures = [[Parameter("self"), *(each[1:] if own else each)] for each in signatures]
    is_local = "<locals>" in facts["qualname"] or not facts["qualname"]
    return replace(
        doc,
        overloads=tuple(combine(each, entries) for each in signatures),
        summary=_summary(api, docstring),
        is_class=facts["class"],
        has_signature=bool(written) or not is_opaque,
        home=facts["home"],
        identity=api if is_local or doc.is_method else f"{facts['home']}.{facts['qualname']}",
    )
