"""What a person must know about a trace: how much of the model it holds, and for which inputs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from pytest_craft.tracing.trace import Bridge, Read, Trace


def notes(trace: Trace) -> list[str]:
    return [coverage(trace), *bridges(trace.bridged), *reads(trace.reads)]


def coverage(trace: Trace) -> str:
    known = trace.calls - len(trace.bridged)
    share = f"{1000 * known // max(trace.calls, 1) / 10:g}%"  # Rounded down, so that 100% means all.
    operators = len({node.operator for node in trace.nodes})
    nodes = f"{_count(len(trace.nodes), 'node')} of {_count(operators, 'operator')}"
    return f"{trace.name}: {known:,} of {_count(trace.calls, 'call')} in the catalogue ({share}), as {nodes}"


def bridges(bridged: Sequence[Bridge]) -> list[str]:
    if not bridged:
        return []
    lines = [f"{_count(len(bridged), 'call')} bridged: recorded outputs stand in for them, unchecked"]
    counts: Counter[tuple[str, str]] = Counter()
    first_scopes: dict[tuple[str, str], str] = {}
    for bridge in bridged:
        counts[bridge.api, bridge.reason] += 1
        first_scopes.setdefault((bridge.api, bridge.reason), bridge.scope)
    for (api, reason), count in counts.most_common():
        scope = first_scopes[api, reason]
        where = f" ({'first ' * (count > 1)}in {scope})" if scope else ""
        lines.append(f"  {count} x {api}{where}: {reason}")
    return lines


def reads(found: Sequence[Read]) -> list[str]:
    if not found:
        return []
    lines = ["data-dependent control flow or shape: the trace holds only the path that these inputs took"]
    for (api, place), count in Counter((each.api, each.place) for each in found).items():
        lines.append(f"  {place}: {api} of a value that depends on the inputs{f', {count} times' * (count > 1)}")
    return lines


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
