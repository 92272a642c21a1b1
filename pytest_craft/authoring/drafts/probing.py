"""Correcting a draft by calling the API: first any call that works, then one constraint at a time."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from pytest_craft.authoring.drafts.draft import DOCUMENTED, Constraint, Draft, holds_integers
from pytest_craft.authoring.scoring import Effect, Scorer
from pytest_craft.catalog.schema import Operator
from pytest_craft.errors import MappingError
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target
from pytest_craft.strategies.sampler import Sampler

#: Guesses at a first working call. One that fails costs about 2 ms.
_MAX_GUESSES = 160
#: Each death costs a new process.
_MAX_DEATHS = 3
_CASES = 10
_SIZES = (2, 4)
_RANKS = range(6)
_SQUARES = ["...", "N", "N"]
#: Keys of a constraint with their new values. None removes a key.
_Change = dict[str, Any]


def sample(op: Operator, dtype: str, count: int, purpose: str, sizes: tuple[int, int] = _SIZES) -> list[Case]:
    sampler = Sampler(op, dtype, purpose)
    cases = []
    for _ in range(count):
        layout = sampler.layout(sizes=sizes)
        if layout is not None:
            cases.append(sampler.case(layout))
    return cases


def _always_fail(fault: Fault, takes_dtype: bool) -> Effect:
    """A draft has no reference, so its only faults are those of calls that did not return."""
    return Effect.FAIL


class _Prober:
    def __init__(self, pool: Pool, target: Target) -> None:
        self.pool, self.target = pool, target
        self.deaths = 0
        self.first_error = ""

    def accepts(self, draft: Draft, count: int = _CASES, sizes: tuple[int, int] = _SIZES) -> bool:
        """Whether every one of a few calls returns, in the draft's first dtype. One goes ahead, as most drafts fail."""
        try:
            op = draft.operator
            if op.lead and op.dtypes[0] not in _drawable(draft, op.lead):
                return False
            for size in (1, count - 1):
                if size and not self._returns(op, sample(op, op.dtypes[0], size, f"probe {size}", sizes)):
                    return False
        except MappingError:
            return False
        return True

    def _returns(self, op: Operator, cases: Sequence[Case]) -> bool:
        if not cases or self.deaths >= _MAX_DEATHS:
            return False
        scorer = Scorer(op, Pair(self.target, self.target), self.target, self.pool)
        try:
            score = scorer.score(cases, _always_fail, alone=True)
        except MappingError as error:
            cause = error.cause.removeprefix(f"the {self.target.framework} binding ")
            self.first_error = self.first_error or " ".join(cause.split())
            return False
        faults = score.first_faults
        if any(fault.verdict in ("crash", "timeout") for fault in faults):
            self.deaths += 1
        if faults and not self.first_error:
            self.first_error = faults[0].detail
        return len(score.agreed) == len(cases)


def _having(draft: Draft, name: str, constraint: Constraint) -> Draft:
    return draft.with_params({**draft.params, name: constraint})


def _set(draft: Draft, name: str, **changes: Any) -> Draft:
    return _having(draft, name, draft.params[name].changed(**changes))


def _layouts(lead: Constraint) -> list[_Change]:
    """Shapes for the first tensor, the loosest first."""
    layouts: list[_Change] = []
    if "shape" in lead.keys or "rank" in lead.keys:
        layouts.append({})
    for rank in (2, 1, 3, 4, 5):
        layouts.append({"shape": None, "rank": [rank, rank]})
    for shape in (_SQUARES, ["N", "N"], ["N"] * 4, ["N"] * 3, ["N"] * 5):
        layouts.append({"shape": list(shape), "rank": None})
    return layouts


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


def _fills(lead: Constraint) -> list[_Change]:
    """Dtypes and ranges for the first tensor, the likeliest first."""
    fills: list[_Change] = []
    for dtype in dict.fromkeys([lead.values["tensor"][0], "float32", "int32", "complex64", "bool"]):
        fills.append({"tensor": [dtype]})
    fills.insert(2, {"tensor": ["float32"], "range": [0.05, 0.95]})
    fills.insert(3, {"tensor": ["int64"], "range": [0, 2]})
    return fills


def _bases(draft: Draft) -> list[Draft]:
    """The draft with modest options, and then as documented."""
    lead = next(iter(draft.tensors), "")
    params = dict(draft.params)
    for name, constraint in draft.params.items():
        if name not in draft.tensors:
            params[name] = _modest(constraint, lead)
    modest = draft.with_params(params)
    if modest.params == draft.params:
        return [draft]
    return [modest, draft]


def _distance(pick: tuple[int, ...]) -> int:
    """How far a guess is from the documentation, by the place of each of its parts in their lists."""
    base, fill, layout, relation = pick
    return 2 * base + 2 * fill + layout + 2 * relation


def _guesses(draft: Draft) -> Iterator[Draft]:
    """Drafts of the required parameters, the nearest to the documentation first."""
    bases = _bases(draft)
    if not draft.tensors:
        yield from bases
        return
    lead, *others = draft.tensors
    fills = _fills(draft.params[lead])
    layouts = _layouts(draft.params[lead])
    relations = _relations(lead)
    if not others:
        relations = relations[:1]
    picks = itertools.product(range(len(bases)), range(len(fills)), range(len(layouts)), range(len(relations)))
    for base, fill, layout, relation in sorted(picks, key=_distance):
        guess = _set(bases[base], lead, **fills[fill], **layouts[layout])
        for name in others:
            guess = _set(guess, name, **relations[relation])
            if "dtype" in guess.params[name].keys:
                guess = _set(guess, name, **fills[fill])
        yield guess
        if layouts[layout].get("shape") == _SQUARES and fills[fill] == {"tensor": ["float32"]}:
            yield _set(guess, lead, structure="spd")


def _widen_ranks(prober: _Prober, draft: Draft, lead: str, stated: Constraint) -> Draft:
    if "rank" not in draft.params[lead].keys:
        return draft
    low = high = draft.params[lead].values["rank"][0]
    taken = set()
    for rank in _RANKS:
        if rank == low or prober.accepts(_set(draft, lead, rank=[rank, rank]), 6):
            taken.add(rank)
    while low - 1 in taken:
        low -= 1
    while high + 1 in taken:
        high += 1
    documented = stated.values.get("rank")
    if documented and low <= documented[0] <= documented[1] <= high:
        return _set(draft, lead, origin=DOCUMENTED, rank=documented)
    return _set(draft, lead, rank=[low, high])


def _drawable(draft: Draft, lead: str) -> tuple[str, ...]:
    """The dtypes in which the draft's constraints on values have a meaning."""
    ranges = []
    for name, constraint in draft.params.items():
        if name != lead and "dtype" not in constraint.keys:
            continue
        if "structure" in constraint.values:
            return dtypes.CLASSES["float"] + dtypes.CLASSES["complex"]
        if "range" in constraint.values:
            ranges.append(constraint.values["range"])
    if not ranges:
        return dtypes.CLASSES["any"]
    if all(map(holds_integers, ranges)):
        return dtypes.CLASSES["real"]
    return dtypes.CLASSES["float"]


def _widen_dtypes(prober: _Prober, draft: Draft, lead: str, stated: Constraint) -> Draft:
    drawable = _drawable(draft, lead)
    for name in draft.tensors[1:]:
        if "dtype" in draft.params[name].keys:
            draft = _set(draft, name, tensor=list(drawable))
    working = draft.params[lead].values["tensor"][0]
    taken = []
    for dtype in drawable:
        if dtype == working or prober.accepts(_set(draft, lead, tensor=[dtype]), 3):
            taken.append(dtype)
    documented = []
    if stated.keys["tensor"][1] == DOCUMENTED:
        documented = stated.values["tensor"]
    rejected = [dtype for dtype in documented if dtype not in taken and dtype in drawable]
    if rejected:
        draft = draft.remarked(f"Documentation mismatch: {lead} is documented for {', '.join(rejected)}, but rejected.")
    draft = _set(draft, lead, tensor=[working])
    if taken == documented:
        return _set(draft, lead, origin=DOCUMENTED, tensor=taken)
    return _set(draft, lead, tensor=taken)


def _with_option(prober: _Prober, draft: Draft, name: str, stated: Constraint) -> Draft | None:
    """The draft with as much of an option as the API takes."""
    if "choice" in stated.keys:
        taken = []
        for value in stated.values["choice"]:
            if prober.accepts(_having(draft, name, stated.changed(choice=[value])), 3):
                taken.append(value)
        if not taken:
            return None
        return _having(draft, name, stated.changed(choice=taken))
    constraints = [stated]
    if "int" in stated.keys and draft.tensors:
        constraints.append(stated.changed(int=[stated.values["int"][0], f"min({draft.tensors[0]}.shape or [1])"]))
    # Axes of size 1 show an option that must fit the shape, if the API takes them at all.
    sizes = (1, 4) if prober.accepts(draft, sizes=(1, 4)) else _SIZES
    for constraint in constraints:
        wider = _having(draft, name, constraint)
        if prober.accepts(wider, 2 * _CASES, sizes):
            return wider
    return None


def works(draft: Draft, pool: Pool, target: Target) -> bool:
    """Whether each of a few drawn calls returns."""
    return _Prober(pool, target).accepts(draft, 2 * _CASES)


def probe(draft: Draft, pool: Pool, target: Target) -> tuple[Draft, str]:
    """The corrected draft; or the same draft, and why no call of it could be made to work."""
    prober = _Prober(pool, target)
    stated = draft.params
    required: set[str] = set()
    for parameter in draft.doc.parameters:
        if parameter.required:
            required.update(draft.arguments.get(parameter.name, ()))
    plain = draft.with_params({name: stated[name] for name in stated if name in required})
    found = next(filter(prober.accepts, itertools.islice(_guesses(plain), _MAX_GUESSES)), None)
    if found is None:
        return draft, prober.first_error[:200] or "no call meets the constraints"

    lead = next(iter(found.tensors), "")
    if lead:
        found = _widen_ranks(prober, found, lead, stated[lead])
    dropped = []
    for name in stated:
        if name in draft.tensors:
            continue
        wider = _with_option(prober, found, name, stated[name])
        if wider is not None:
            found = wider
        elif name not in required:
            dropped.append(name)
    if lead:
        found = _widen_dtypes(prober, found, lead, stated[lead])

    found = found.with_params({name: found.params[name] for name in stated if name in found.params})
    if dropped:
        found = found.remarked(f"Left at their defaults, as drawn values were rejected: {', '.join(dropped)}.")
    return found, ""
