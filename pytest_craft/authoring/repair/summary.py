"""Repairs, mutations and the LLM's usage, as lines for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from pytest_craft.authoring.llm.endpoint import Usage
from pytest_craft.engine.finding import ItemResult

_WIDTH = 240


def _repair(record: dict[str, Any]) -> list[str]:
    subject = f"{record['operator']} on {record['target']}"
    by = record["by"] + " (cached)" * record["cached"]
    if record["action"] == "none":
        return [f"no answer from {by} for {subject}: {record['detail']}"]
    if record["action"] != "repair":
        return [f'{by} says "{record["action"]}" of {subject}, which is unchecked advice: {record["reason"]}']
    if not record["accepted"]:
        return [f"refused from {by} for {subject}: {record['proposal']}", f"    {record['detail']}"]
    what = "got past a crash in" if record["workaround"] else "repaired"
    was = [f"    was  {record['before']['call']}"] if record["before"]["call"] != record["after"]["call"] else []
    standing = [f"    found before the repair, and still counted: {', '.join(record['standing'])}"]
    head = f"{what} {subject} by {by}: {record['detail']}"
    return [head, *was, f"    now  {record['proposal']}", *standing * bool(record["standing"])]


def lines(results: Sequence[ItemResult], model: str) -> Iterator[str]:
    """Directions that meet the same binding say the same, which is shown once."""
    records = [each for result in results for each in result.repairs]
    blocks = {(e["operator"], e["target"], e.get("proposal", e["detail"]), e["accepted"]): e for e in records[::-1]}
    for record in reversed(blocks.values()):
        yield from (" " * line.startswith(" ") * 4 + " ".join(line.split())[:_WIDTH] for line in _repair(record))
    if mutated := [each.details["mutation"] for each in results if "mutation" in each.details]:
        admitted, compared = (sum(each[key] for each in mutated) for key in ("admitted", "compared"))
        refused, findings = (sum(len(each[key]) for each in mutated) for key in ("refused", "findings"))
        counts = f"{admitted} admitted, {refused} refused, {compared} compared; findings: {findings}"
        yield f"cases written by the llm: {counts}"
        yield from dict.fromkeys(f"    {problem[:_WIDTH]}" for each in mutated for problem in each["problems"])
    if model:
        yield f"llm {model}: {Usage.total(Usage(**each.details['llm']) for each in results if 'llm' in each.details)}"
