"""The five features of a candidate, and the reward of a run."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pytest_craft.program.tensor import Array
from pytest_craft.sources.fuzz.flow.edge import Edge
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.pool import Mutation
from pytest_craft.sources.fuzz.flow.site import Site

FEATURES = ("site", "tensor", "operator", "impact", "influence")
#: The features that count how often their elements were tried.
NOVELTIES = 3
Candidate = tuple[Mutation, Site]


def _site_elements(site: Site) -> list[str]:
    consumer = site.node.operator
    anchor = site.t
    scope = anchor.call.scope if anchor.call else ""
    boundary = []
    for edge in site.node.operands.values():
        if edge.data:
            boundary.append(f"{edge.made_by}>{consumer}")
    for call, _ in site.graph.uses[site.y]:
        boundary.append(f"{consumer}>{call.operator}")
    return [f"{scope}@{consumer}", anchor.made_by, consumer, *dict.fromkeys(boundary)]


def _tensor_elements(site: Site) -> list[str]:
    t = site.t
    return [f"{t.ndim} {t.dtype} {t.layout} {t.grad:d}{site.aliased:d}{t.view:d} {t.profile.bin}"]


def _operator_elements(mutation: Mutation) -> list[str]:
    return list(
        dict.fromkeys([mutation.cell, f"{mutation.cell}/{mutation.family}", f"{mutation.cell}/{mutation.name}"])
    )


class Novelty:
    """How often each element was in a candidate that ran."""

    def __init__(self, counts: Mapping[str, int] | None = None) -> None:
        self.counts = Counter(counts or {})

    def of(self, elements: Sequence[str]) -> float:
        return sum(1 / math.sqrt(1 + self.counts[each]) for each in elements) / len(elements)

    def features(self, candidates: Sequence[Candidate]) -> Array:
        """One row a candidate, in the order of FEATURES."""
        of_sites: dict[Site, tuple[float, float, float]] = {}
        rows = []
        for mutation, site in candidates:
            if site not in of_sites:
                impact = site.graph.reach(site.node)
                of_sites[site] = self.of(_site_elements(site)), self.of(_tensor_elements(site)), impact
            site_novelty, tensor_novelty, impact = of_sites[site]
            operator_novelty = self.of(_operator_elements(mutation))
            rows.append((site_novelty, tensor_novelty, operator_novelty, impact, site.t.influence))
        features = np.array(rows)
        influence = features[:, -1]
        spread = np.ptp(influence)
        features[:, -1] = (influence - influence.min()) / spread if spread else 0.5
        return features

    def count(self, mutation: Mutation, site: Site) -> None:
        self.counts.update({*_site_elements(site), *_tensor_elements(site), *_operator_elements(mutation)})


def _label(edge: Edge) -> str:
    if edge.call is None:
        return f"load {edge.dtype}"
    kind = "view" if edge.view else "call"
    return f"{kind} {edge.call.operator} {edge.source.dtype} {edge.source.layout}{' backward' * edge.grad}"


def trace_of(graph: Graph) -> tuple[set[str], set[str]]:
    """The events of a run, and the pairs of them that an edge joins.

    An event is what a dispatcher tells apart: the operator, the dtype and layout of its operand, whether it allocates,
    and whether it is recorded for a backward pass.
    """
    labels = {edge: _label(edge) for edge in graph.names if edge.data}
    pairs = set()
    for edge, label in labels.items():
        if edge.call is None:
            continue
        for operand in edge.call.operands.values():
            if operand.data:
                pairs.add(f"{labels[operand]}>{label}")
    return set(labels.values()), pairs


class Seen:
    """The events and pairs of all runs so far."""

    def __init__(self, events: Iterable[str] = (), pairs: Iterable[str] = ()) -> None:
        self.events, self.pairs = set(events), set(pairs)

    def reward(self, events: set[str], pairs: set[str]) -> float:
        """The share of a trace that is new. It is not new afterwards."""
        shares = len(events - self.events) / max(1, len(events)), len(pairs - self.pairs) / max(1, len(pairs))
        self.events |= events
        self.pairs |= pairs
        return sum(shares) / 2

    def state(self) -> list[Any]:
        return [sorted(self.events), sorted(self.pairs)]
