"""Repairs, mutations and the LLM's usage, as lines for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from pytest_craft.authoring.llm.endpoint import Usage
from pytest_craft.engine.finding import ItemResult

_WIDTH = 240


def _repair(record: dict[str, Any]) -> list[str]:
    subject = f"{record['operator']} on {record['target']}"
    by = record["by"]
    if record["cached"]:
        by += " (cached)"
    if record["action"] == "none":
        return [f"no answer from {by} for {subject}: {record['detail']}"]
    if record["action"] != "repair":
        return [f'{by} says "{record["action"]}" of {subject}, which is unchecked advice: {record["reason"]}']
    if not record["accepted"]:
        return [f"refused from {by} for {subject}: {record['proposal']}", f"    {record['detail']}"]
    what = "got past a crash in" if record["workaround"] else "repaired"
    block = [f"{what} {subject} by {by}: {record['detail']}"]
    if record["before"]["call"] != record["after"]["call"]:
        block.append(f"    was  {record['before']['call']}")
    block.append(f"    now  {record['proposal']}")
    if record["standing"]:
        block.append(f"    found before the repair, and still counted: {', '.join(record['standing'])}")
    return block


def _repairs(results: Sequence[ItemResult]) -> Iterator[str]:
    """Directions that meet the same binding say the same, which is shown once, where it last stands."""
    distinct: dict[tuple[object, ...], dict[str, Any]] = {}
    for result in results:
        for record in result.repairs:
            key = record["operator"], record["target"], record.get("proposal", record["detail"]), record["accepted"]
            distinct[key] = distinct.pop(key, record)
    for record in distinct.values():
        for line in _repair(record):
            indent = "    " if line.startswith(" ") else ""
            yield indent + " ".join(line.split())[:_WIDTH]


def _mutations(results: Sequence[ItemResult]) -> Iterator[str]:
    mutations = [result.details["mutation"] for result in results if "mutation" in result.details]
    if not mutations:
        return
    admitted = refused = compared = findings = 0
    problems = []
    for mutation in mutations:
        admitted += mutation["admitted"]
        refused += len(mutation["refused"])
        compared += mutation["compared"]
        findings += len(mutation["findings"])
        for problem in mutation["problems"]:
            problems.append(f"    {problem[:_WIDTH]}")
    yield f"cases written by the llm: {admitted} admitted, {refused} refused, {compared} compared; findings: {findings}"
    yield from dict.fromkeys(problems)


def lines(results: Sequence[ItemResult], model: str) -> Iterator[str]:
    yield from _repairs(results)
    yield from _mutations(results)
    if model:
        usages = [Usage(**result.details["llm"]) for result in results if "llm" in result.details]
        yield f"llm {model}: {Usage.total(usages)}"
