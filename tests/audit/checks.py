"""What the audit asks of a known finding: of the numbers that it records, and of those that a framework returns."""

import re

import mpmath as mp
import numpy as np
from calculation import Calculation, exactly
from exact import OBSERVED

from pytest_craft.engine.programs.execute import Run, program_job
from pytest_craft.program import codec
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_target

#: `expected` is computed in float64, and may be off by this many of its eps.
REFERENCE_ERROR = 16


def calculation_of(entry, operators, name=None):
    """That of the entry's main example, or of its example for the named operator."""
    case = codec.decode_case(entry.program) if entry.program else entry.case(operators[name or entry.operator])
    return Calculation(case, operators, parse_target(entry.target).framework)


def sources(entry, calculation):
    """The outputs, or the gradients, that the entry can be about."""
    if entry.check == "gradient":
        return [name for name in calculation.case.wrt if name in entry.argument or not entry.argument]
    return list(range(len(calculation.exact.outputs)))


def _number(word):
    if word in ("True", "False"):
        return word == "True"
    if word.lstrip("-").isdigit():
        return int(word)
    return mp.mpmathify(complex(word) if word.endswith("j") else float(word))


def parse(text):
    """The numbers of a text such as `[0, -70]` or `[nan] at [[32]]`, and the index that picks them from the whole."""
    body, _, places = str(text).partition(" at ")
    values = [_number(word) for word in re.findall(r"[^\[\], ]+", body)]
    rows = [[int(n) for n in row.split(",")] for row in re.findall(r"\[([\d, ]+)\]", places)]
    return np.array(values, object), tuple(zip(*rows, strict=True)) or ...


def _is_recorded_as(calculation, source, position, expected):
    answer = calculation.exact.answer(source, position)
    if answer.is_open or mp.isnan(expected):
        return False
    if not calculation.eps:
        return expected == answer.centre
    if calculation.op.accuracy != "exact" and max(abs(expected), abs(answer.centre)) < calculation.underflow():
        return True
    allowed = calculation.own_error(source, position, REFERENCE_ERROR * 2.0**-52) + mp.ldexp(1, -1074)
    if calculation.eps > 2.0**-52:
        # In the narrower dtypes it is written as a float32.
        allowed += abs(expected) * 2.0**-23 + mp.ldexp(1, -149)
    return answer.distance(expected) <= allowed


def _recorded_places(entry, calculation):
    """The sources, and the positions in them, whose exact values are `expected`. The text does not name its source."""
    expected, index = parse(entry.expected)
    places = []
    tried = {}
    for source in sources(entry, calculation):
        try:
            positions = np.ravel(calculation.positions(source)[index])
        except IndexError:
            continue
        if positions.size != expected.size:
            continue
        pairs = zip(positions, expected, strict=True)
        if all(_is_recorded_as(calculation, source, position, value) for position, value in pairs):
            places.append((source, positions))
        else:
            tried[source] = [calculation.exact.answer(source, position) for position in positions]
    assert places, f"{entry.place}: expected is {entry.expected}, but the definition gives {tried}"
    return places


def check_record(entry, operators):
    """`expected` is what the definition gives, and `observed` is further from it than rounding explains."""
    assert None not in (entry.expected, entry.observed), f"{entry.place}: it needs expected and observed"
    calculation = calculation_of(entry, operators)
    observed, _ = parse(entry.observed)
    places = _recorded_places(entry, calculation)
    is_wrong = any(calculation.any_is_wrong(source, positions, observed) for source, positions in places)
    assert is_wrong, f"{entry.place}: rounding or a subgradient explains {entry.observed} for {entry.expected}"
    if entry.symptoms == ("missing",):
        assert not observed.any(), f"{entry.place}: a missing gradient counts as zeros"


def run(calculation, target, pool):
    """The outcome of the case on a framework. Its outputs are those of the last call."""
    case = calculation.case
    side = parse_target(target)
    if len(case.program.nodes) > 1:
        (outcome,) = pool[side].run([program_job(case, calculation.operators, side)])
        outcome.outputs = Run.of(case, side, outcome).outputs.get(case.program.nodes[-1].output)
        return outcome
    job = make_job(case, calculation.op, side.framework)
    if case.after:
        # The state that the earlier call leaves behind must not reach other examples.
        with Pool() as own:
            return own[side].run([job])[0]
    return pool[side].run([job])[0]


def returned(calculation, outcome, source):
    """A framework's numbers for an output or a gradient. A missing gradient counts as zeros."""
    if isinstance(source, int):
        outputs = [exactly(output) for output in outcome.outputs]
        if calculation.op.name not in OBSERVED:
            return outputs[source]
        observed = OBSERVED[calculation.op.name](*outputs)
        return observed[source] if isinstance(observed, tuple) else observed
    gradient = outcome.gradients[calculation.case.wrt.index(source)]
    if gradient is None:
        return np.zeros(calculation.case.tensors[source].shape, object)
    return exactly(gradient)


def is_wrong_here(entry, name, operators, pool):
    """Whether the installed framework is wrong on the entry's example for the named operator."""
    calculation = calculation_of(entry, operators, name)
    outcome = run(calculation, entry.target, pool)
    assert not outcome.error, f"{entry.place}: {name} gives no result: {outcome.error}"
    return any(
        calculation.any_is_wrong(source, calculation.positions(source), returned(calculation, outcome, source))
        for source in sources(entry, calculation)
    )
