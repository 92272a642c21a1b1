"""Causes in the code between modules: right values that are used in the wrong places."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.layouts import distance
from pytest_craft.sources.ports.mistake import Mistake, describe_point
from pytest_craft.sources.ports.run import Value, is_exit
from pytest_craft.sources.ports.side import ModelError

#: How many of the forced values before the wrong one are considered.
_RECENT = 12
#: A cause leaves no more than this share of the difference.
_LEFT = 0.01
_MAX_TRIALS = 12


def _recent(alignment: Alignment, mistake: Mistake) -> dict[str, Value]:
    run, forced = alignment.ours, mistake.stimuli[-1].forced
    keys = [key for key in list(run.points)[: run.position[mistake.key]] if key in forced and forced[key].is_float]
    return {key: forced[key] for key in keys[-_RECENT:]}


def wrong_terms(alignment: Alignment, mistake: Mistake) -> Iterator[str]:
    """The difference is an earlier value, or the difference of two: a residual connection is wrong."""
    fault, run = mistake.fault, alignment.ours
    if fault.expected is None or fault.observed is None:
        return
    error = fault.observed - fault.expected
    terms = {}
    for key, value in _recent(alignment, mistake).items():
        if value.data.shape == error.shape:
            terms[describe_point(run.points[key], key)] = value.data
    for name, term in terms.items():
        if distance(error, -term) < _LEFT:
            yield f"the source adds {name} here, as a residual, and the port does not"
        elif distance(error, term) < _LEFT:
            yield f"the port adds {name} here, as a residual, and the source does not"
    for (ours, added), (theirs, right) in itertools.permutations(terms.items(), 2):
        if distance(error, added - right) < _LEFT:
            yield f"the residual is {ours}, where the source adds {theirs}"


def wrong_order(alignment: Alignment, mistake: Mistake) -> Iterator[str]:
    """The results of the module's layers are given to its code in other orders, to see if one makes it right."""
    fault, stimulus = mistake.fault, mistake.stimuli[-1]
    if fault.expected is None or fault.observed is None:
        return
    limit = _LEFT * distance(fault.observed, fault.expected)
    for sentence, changed in itertools.islice(_orders(alignment, mistake), _MAX_TRIALS):
        try:
            run = alignment.port.run(replace(stimulus, forced={**stimulus.forced, **changed}), [mistake.key])
        except ModelError:
            continue
        if distance(run.results[mistake.key].data, fault.expected) < limit:
            yield sentence
            return


def _orders(alignment: Alignment, mistake: Mistake) -> Iterator[tuple[str, Mapping[str, Value]]]:
    run, results = alignment.ours, {}
    for key, value in _recent(alignment, mistake).items():
        call = run.points[key]
        if is_exit(key) and call.caller is mistake.ours and not call.height and value.data.ndim:
            results[key] = value
    for one, two in itertools.combinations(results, 2):
        if results[one].data.shape == results[two].data.shape:
            paths = f"{run.points[one].path} and {run.points[two].path}"
            yield f"it uses the results of {paths} in the other order", {one: results[two], two: results[one]}
    for (key, value), count in itertools.product(results.items(), (3, 2)):
        if value.data.shape[-1] % count:
            continue
        parts = np.split(value.data, count, -1)
        for order in list(itertools.permutations(range(count)))[1:]:
            taken = ", ".join(str(order.index(part) + 1) for part in range(count))
            sentence = f"it takes the {count} parts of the result of {run.points[key].path} in the order {taken}"
            yield sentence, {key: Value(np.concatenate([parts[part] for part in order], -1), value.dtype)}
