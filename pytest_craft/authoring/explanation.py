"""A diagnosis as Markdown, with a bug report where the framework may be at fault."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pytest_craft.authoring.diagnosis import DEFECT, UNDECIDED, Diagnosis
from pytest_craft.report.text import describe, headline, printable


def _escaped(text: str) -> str:
    """A framework's or a model's words stay words."""
    return re.sub(r"([\\`*\[\]<>!&|~]|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(text.split()))


def _block(text: str, language: str = "") -> str:
    fence = "`" * max(3, *(len(each) + 1 for each in re.findall("`+", text + "`")))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _opinion(opinion: Mapping[str, str]) -> Iterator[str]:
    yield f"## Written by an LLM ({_escaped(opinion['model'])}), and not checked"
    if "problem" in opinion:
        yield f"There is no answer: {_escaped(opinion['problem'])}"
        return
    yield f"Class: {opinion['class']}. {_escaped(opinion['reason'])}"
    if "quote" in opinion:
        yield f"> {_escaped(opinion['quote'])} ({_escaped(opinion['api'])}; the documentation does hold these words)"
    else:
        yield "It gave no quote that the documentation holds."
    if opinion["advice"]:
        yield f"Advice: {_escaped(opinion['advice'])}"


def bug_report(diagnosis: Diagnosis, versions: Mapping[str, Any]) -> str:
    """Made of the evidence alone; empty if the framework is not suspected."""
    finding = diagnosis.finding
    if diagnosis.kind not in (DEFECT, UNDECIDED):
        return ""
    api, inputs = finding.apis[finding.side], " or ".join(finding.inputs)
    what = {"crash": "kills the process", "timeout": "hangs", "error": "raises", "flaky": "is not repeatable"}
    does = what.get(finding.verdict, f"gives a {'wrong' if finding.blamed else 'doubtful'} {finding.check}")
    parts = [f"### {_escaped(f'{api} {does} on {inputs} {finding.dtype} input')}", _block(describe(finding))]
    for name, text in diagnosis.quotes:
        if name == api:
            parts.append(f"The documentation says: {_escaped(text)}")
    if finding.script:
        parts += ["To reproduce:", _block(finding.script, "python")]
    facts = {finding.package: finding.version}
    for name in ("python", "numpy", "device"):
        if name in versions:
            facts[name] = versions[name]
    parts.append("Versions: " + _escaped(", ".join(f"{name} {value}" for name, value in facts.items())))
    return "\n\n".join(parts)


def markdown(diagnosis: Diagnosis, versions: Mapping[str, Any]) -> str:
    finding = diagnosis.finding
    parts = [
        f"# {_escaped(finding.id)}: {diagnosis.kind}",
        f"{_escaped(headline(finding))}. {_escaped(diagnosis.reason)}",
    ]
    parts += ["## Evidence", _block(describe(finding)), "\n".join(f"- {_escaped(e)}" for e in diagnosis.evidence)]
    quotes = [f"> {_escaped(text)} ({_escaped(api)})" for api, text in diagnosis.quotes]
    parts += ["## Documentation", *(quotes or ["None was found."])]
    parts += ["## Migration", "\n".join(f"- {each}" for each in map(_with_code, diagnosis.advice))]
    if diagnosis.opinion:
        parts += _opinion(diagnosis.opinion)
    report = bug_report(diagnosis, versions)
    if report:
        shorter = f"`pytest-craft bug {finding.id}` drafts one with a script of at most 20 lines, which it runs."
        parts += ["## Draft of a bug report", _with_code(shorter), report]
    return printable("\n\n".join(parts))


def _with_code(text: str) -> str:
    """Our own sentence, whose code spans are meant."""
    pieces = " ".join(text.split()).split("`")
    if len(pieces) % 2 == 0:
        return _escaped(text)
    return "`".join(each if number % 2 else _escaped(f".{each}.")[1:-1] for number, each in enumerate(pieces))
