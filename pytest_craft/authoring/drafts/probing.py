"""Correcting a draft by calling the API: first any call that works, then one constraint at a time."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pytest_craft.authoring.drafts.draft import DOCUMENTED, Constraint, Draft, holds_integers
from pytest_craft.catalog.schema import Operator
from pytest_craft.errors import MappingError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target
from pytest_craft.strategies.sampler import Sampler

#: Guesses at a first working call. One that fails costs about 2 ms.
_MAX_GUESSES = 160
#: Each death costs a new process.
_MAX_DEATHS = 3
_CASES = 10
_SIZES = (2, 4)
_RANKS = range(6)
_Change = dict[str, Any]


def sample(op: Operator, dtype: str, count: int, purpose: str, sizes: tuple[int, int] = _SIZES) -> list[Case]:
    sampler = Sampler(op, dtype, purpose)
    layouts = (sampler.layout(sizes=sizes) for _ in range(count))
    return [sampler.case(layout) for layout in layouts if layout is not None]


class _Prober:
    def __init__(self, pool: Pool, target: Target) -> None:
        self.runner, self.framework = pool[target], target.framework
        self.deaths, self.first_error = 0, ""

    def accepts(self, draft: Draft, count: int = _CASES, sizes: tuple[int, int] = _SIZES) -> bool:
        """Whether every one of a few calls returns, in the draft's first dtype. One goes ahead, as most drafts fail."""
        try:
            op = draft.operator
            if op.lead and op.dtypes[0] not in _drawable(draft, op.lead):
                return False
            batches = (sample(op, op.dtypes[0], size, f"probe {size}", sizes) for size in (1, count - 1) if size)
            return all(cases and self._returns(op, cases) for cases in batches)
        except MappingError:
            return False

    def _returns(self, op: Operator, cases: Sequence[Case]) -> bool:
        if self.deaths >= _MAX_DEATHS:
            return False
        outcomes = self.runner.run([make_job(case, op, self.framework) for case in cases])
        self.deaths += any(each.death for each in outcomes)
        self.first_error = self.first_error or " ".join(next((e.error for e in outcomes if e.error), "").split())
        return all(each.outputs is not None for each in outcomes)


def _set(draft: Draft, name: str, **changes: Any) -> Draft:
    return draft.with_params({**draft.params, name: draft.params[name].changed(**changes)})


def _layouts(lead: Constraint) -> list[_Change]:
    """Shapes for the first tensor, the loosest first."""
    free: list[_Change] = [{"shape": None, "rank": [rank, rank]} for rank in (2, 1, 3, 4, 5)]
    square: list[_Change] = [{"shape": shape, "rank": None} for shape in (["...", "N", "N"], ["N", "N"])]
    cubes: list[_Change] = [{"shape": ["N"] * rank, "rank": None} for rank in (4, 3, 5)]
    stated: list[_Change] = [{}] if {"shape", "rank"} & lead.keys.keys() else []
    return [*stated, *free, *square, *cubes]


def _relations(lead: str) -> list[_Change]:
    """How a further tensor may follow from the first."""
    like: _Change = {"tensor": "any", "dtype": lead, "rank": None, "index": None}
    index: _Change = {"tensor": ["int64"], "dtype": None, "rank": None, "range": None}
    index["index"] = f"min({lead}.shape or [1])"
    return [
        {},
        like | {"shape": f"{lead}.shape[-1:]"},
        index | {"shape": f"{lead}.shape[:1]"},
        like | {"shape": lead},
        index | {"shape": lead},
        like | {"shape": lead, "tensor": ["bool"], "dtype": None, "range": None},
        like | {"shape": []},
        index | {"shape": lead, "tensor": ["int32"], "index": "2"},
        index | {"shape": [], "tensor": ["int32"], "index": "1"},
    ]


def _modest(constraint: Constraint, lead: str) -> Constraint:
    """An option at the one value that is most likely to be accepted."""
    keys = constraint.keys
    if "choice" in keys:
        return constraint.changed(choice=constraint.values["choice"][:1])
    if "int" in keys:
        return constraint.changed(int=[1, 1])
    if "ints" in keys and lead:
        return constraint.changed(ints=[1, 1], length=f"{lead}.ndim")
    if "reshape" in keys:
        return constraint.changed(reshape=None, value=f"{lead}.shape")
    return constraint


def _guesses(draft: Draft) -> Iterator[Draft]:
    """Drafts of the required parameters, the nearest to the documentation first."""
    lead, *others = draft.tensors or [""]
    options = [name for name in draft.params if name not in draft.tensors]
    modest = draft.with_params({n: _modest(each, lead) if n in options else each for n, each in draft.params.items()})
    bases = [modest, draft] if modest.params != draft.params else [draft]
    if not lead:
        yield from bases
        return
    first = dict.fromkeys([draft.params[lead].values["tensor"][0], "float32", "int32", "complex64", "bool"])
    fills: list[_Change] = [{"tensor": [dtype]} for dtype in first]
    fills.insert(2, {"tensor": ["float32"], "range": [0.05, 0.95]})
    fills.insert(3, {"tensor": ["int64"], "range": [0, 2]})
    layouts, relations = _layouts(draft.params[lead]), _relations(lead)[: None if others else 1]
    picks = itertools.product(*(range(len(each)) for each in (bases, fills, layouts, relations)))
    for base, fill, layout, relation in sorted(picks, key=lambda p: 2 * p[0] + 2 * p[1] + p[2] + 2 * p[3]):
        guess = _set(bases[base], lead, **fills[fill], **layouts[layout])
        for name in others:
            guess = _set(guess, name, **relations[relation])
            guess = _set(guess, name, **fills[fill]) if "dtype" in guess.params[name].keys else guess
        yield guess
        if layouts[layout].get("shape") == ["...", "N", "N"] and fills[fill] == {"tensor": ["float32"]}:
            yield _set(guess, lead, structure="spd")


def _widen_ranks(prober: _Prober, draft: Draft, lead: str, stated: Constraint) -> Draft:
    if "rank" not in draft.params[lead].keys:
        return draft
    low = high = draft.params[lead].values["rank"][0]
    works = {rank for rank in _RANKS if rank == low or prober.accepts(_set(draft, lead, rank=[rank, rank]), 6)}
    while low - 1 in works:
        low -= 1
    while high + 1 in works:
        high += 1
    if (documented := stated.values.get("rank")) and low <= documented[0] <= documented[1] <= high:
        return _set(draft, lead, origin=DOCUMENTED, rank=documented)
    return _set(draft, lead, rank=[low, high])


def _drawable(draft: Draft, lead: str) -> tuple[str, ...]:
    """The dtypes in which the draft's constraints on values have a meaning."""
    linked = [each.values for name, each in draft.params.items() if name == lead or "dtype" in each.keys]
    ranges = [each["range"] for each in linked if "range" in each]
    if any("structure" in each for each in linked):
        return dtypes.CLASSES["float"] + dtypes.CLASSES["complex"]
    return dtypes.CLASSES["any" if not ranges else "real" if all(map(holds_integers, ranges)) else "float"]


def _widen_dtypes(prober: _Prober, draft: Draft, lead: str, stated: Constraint) -> Draft:
    for name in draft.tensors[1:]:
        draft = _set(draft, name, tensor=list(_drawable(draft, lead))) if "dtype" in draft.params[name].keys else draft
    working = draft.params[lead].values["tensor"][0]
    taken = [e for e in _drawable(draft, lead) if e == working or prober.accepts(_set(draft, lead, tensor=[e]), 3)]
    documented = stated.values["tensor"] if stated.keys["tensor"][1] == DOCUMENTED else []
    if rejected := [each for each in documented if each not in taken and each in _drawable(draft, lead)]:
        draft = draft.remarked(f"Documentation mismatch: {lead} is documented for {', '.join(rejected)}, but rejected.")
    draft = _set(draft, lead, tensor=[working])
    return _set(draft, lead, **({"origin": DOCUMENTED} if taken == documented else {}), tensor=taken)


def _with_option(prober: _Prober, draft: Draft, name: str, stated: Constraint) -> Draft | None:
    """The draft with as much of an option as the API takes."""

    def having(constraint: Constraint) -> Draft:
        return draft.with_params({**draft.params, name: constraint})

    if "choice" in stated.keys:
        taken = [v for v in stated.values["choice"] if prober.accepts(having(stated.changed(choice=[v])), 3)]
        return having(stated.changed(choice=taken)) if taken else None
    tried = [stated]
    if "int" in stated.keys and draft.tensors:
        tried.append(stated.changed(int=[stated.values["int"][0], f"min({draft.tensors[0]}.shape or [1])"]))
    # Axes of size 1 show an option that must fit the shape, if the API takes them at all.
    sizes = (1, 4) if prober.accepts(draft, sizes=(1, 4)) else _SIZES
    return next((wider for wider in map(having, tried) if prober.accepts(wider, 2 * _CASES, sizes)), None)


def works(draft: Draft, pool: Pool, target: Target) -> bool:
    """Whether each of a few drawn calls returns."""
    return _Prober(pool, target).accepts(draft, 2 * _CASES)


def probe(draft: Draft, pool: Pool, target: Target) -> tuple[Draft, str]:
    """The corrected draft; or the same draft, and why no call of it could be made to work."""
    prober, stated = _Prober(pool, target), draft.params
    required = {part for e in draft.doc.parameters if e.required for part in draft.arguments.get(e.name, ())}
    plain = draft.with_params({name: each for name, each in stated.items() if name in required})
    found = next(filter(prober.accepts, itertools.islice(_guesses(plain), _MAX_GUESSES)), None)
    if found is None:
        return draft, prober.first_error[:200] or "no call meets the constraints"
    lead = next(iter(found.tensors), "")
    found = _widen_ranks(prober, found, lead, stated[lead]) if lead else found
    dropped = []
    for name in (name for name in stated if name not in draft.tensors):
        wider = _with_option(prober, found, name, stated[name])
        dropped += [name] if wider is None and name not in required else []
        found = wider or found
    found = _widen_dtypes(prober, found, lead, stated[lead]) if lead else found
    remarks = [f"Left at their defaults, as drawn values were rejected: {', '.join(dropped)}."] if dropped else []
    return found.with_params(_in_order(found.params, stated)).remarked(*remarks), ""


def _in_order(params: Mapping[str, Constraint], stated: Mapping[str, Constraint]) -> dict[str, Constraint]:
    return {name: params[name] for name in stated if name in params}
