"""Recomputes the example of each shipped wrong value or gradient of high severity, without the references."""

import inspect
import re

import mpmath as mp
import numpy as np
import pytest
from exact import FORMULAS, SIGNIFICAND_BITS
from exact_layers import each

from pytest_craft.engine.known import load_known
from pytest_craft.program.tensor import Tensor, cotangent

DIGITS = 50
#: With these symptoms the right result is no number: it is a distribution, or a gradient's dtype and shape.
NOT_NUMBERS = {"distribution", "layout"}
#: The recorded gradients come from finite differences in float64, which hold about this share of their size.
DIFFERENCING_ERROR = 1e-6
#: A smaller difference counts as none. It is below the least normal float32.
NEGLIGIBLE = 1e-38

ENTRIES = [
    entry
    for entry in load_known(["builtin"])
    if (entry.severity, entry.verdict) == ("high", "defect")
    and entry.program is None
    and entry.check in ("value", "gradient")
    and not NOT_NUMBERS & set(entry.symptoms)
]


@pytest.fixture(autouse=True)
def _precision():
    with mp.workdps(DIGITS):
        yield


def formula_of(op):
    return FORMULAS.get(op.name) or FORMULAS.get(op.form_of)


def exactly(value):
    """Floating numbers become mpmath's, with the same value. Integers and options stay as they are."""
    if isinstance(value, Tensor):
        return each(exactly)(value.data.astype(object))
    return mp.mpmathify(value) if isinstance(value, float | complex) else value


def outputs(formula, args):
    names = inspect.signature(formula).parameters
    result = formula(**{name: value for name, value in args.items() if name in names or "args" in names})
    return [np.asarray(part, object) for part in (result if isinstance(result, tuple) else [result])]


def gradient(formula, args, name, side=0):
    """The vector-Jacobian product. A `side` of -1 or 1 gives the one-sided slopes, and 0 their mean."""

    def slope(place):
        def total(value):
            moved = args[name].copy()
            moved[place] = value
            return sum(np.sum(out * cotangent(out.shape)) for out in outputs(formula, args | {name: moved}))

        return mp.diff(total, args[name][place], direction=side)

    return np.array([slope(place) for place in np.ndindex(args[name].shape)], object).reshape(args[name].shape)


def parse(text):
    """The numbers of a text such as `[0, -70]` or `[nan] at [[32]]`, and the index that picks them from the whole."""
    body, _, places = str(text).partition(" at ")
    words = {"True": 1, "False": 0}

    def number(word):
        if word in words or word.lstrip("-").isdigit():
            return words[word] if word in words else int(word)
        return mp.mpmathify(complex(word) if word.endswith("j") else float(word))

    values = np.array([number(word) for word in re.findall(r"[^\[\], ]+", body)], object)
    rows = [[int(n) for n in row.split(",")] for row in re.findall(r"\[([\d, ]+)\]", places)]
    return values, tuple(zip(*rows, strict=True)) or ...


def agree(exact, recorded, share):
    """Whether each recorded number is within that share of the exact one. NaN agrees with nothing."""
    return all(abs(got - right) <= share * abs(right) + NEGLIGIBLE for right, got in zip(exact, recorded, strict=True))


def test_each_entry_has_a_formula(operators):
    assert ENTRIES
    assert sorted({entry.operator for entry in ENTRIES if not formula_of(operators[entry.operator])}) == []


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry.operator}-{entry.target}-{entry.check}")
def test_the_expected_value_is_right_and_the_observed_one_is_not(entry, operators):
    op = operators[entry.operator]
    case, formula = entry.case(op), formula_of(op)
    assert formula, f"{entry.place}: add {op.name} to FORMULAS"
    assert None not in (entry.expected, entry.observed), f"{entry.place}: it needs expected and observed"
    dtype = case.args.get("dtype") or op.dtype_of(case.args)
    args = {name: exactly(value) for name, value in case.args.items()} | {"dtype": dtype}
    (expected, index), (observed, _) = parse(entry.expected), parse(entry.observed)
    eps = 2.0 ** (1 - SIGNIFICAND_BITS[dtype]) if dtype in SIGNIFICAND_BITS else 0

    # The text does not say which output or which tensor's gradient it shows.
    if entry.check == "value":
        results, slack = enumerate(outputs(formula, args)), 4 * min(eps, 2.0**-23)
    else:
        names = [name for name in case.wrt if index is not ... or args[name].size == expected.size]
        results, slack = ((name, gradient(formula, args, name)) for name in names), DIFFERENCING_ERROR
    tried = []
    for source, result in results:  # noqa: B007
        exact = np.ravel(result[index])
        if exact.size == expected.size and agree(exact, expected, slack):
            break
        tried.append([mp.nstr(value, 17) for value in exact])
    else:
        pytest.fail(f"{entry.place}: expected is {entry.expected}, but the definition gives {tried}")

    # The oracle's own bound, before its allowance for conditioning.
    rounding = 0 if op.accuracy == "exact" else eps * (8 if dtype.endswith("float16") else 64)
    assert not agree(exact, observed, rounding), f"{entry.place}: {entry.observed} is right but for rounding"
    if entry.check == "gradient" and all(map(mp.isfinite, observed)):
        # At a kink, any slope between the two sides would do.
        sides = [np.ravel(gradient(formula, args, source, side)[index]) for side in (-1, 1)]
        nearest = np.clip(observed, np.minimum(*sides), np.maximum(*sides))
        assert not agree(nearest, observed, rounding), f"{entry.place}: {entry.observed} is a subgradient"
