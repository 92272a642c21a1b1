"""Recomputes the examples of each shipped finding of high severity, without the references."""

import mpmath as mp
import pytest
from calculation import formula_of
from checks import calculation_of, check_record, is_wrong_here, run, sources
from witness import high_defects, needs_a_witness

#: With these symptoms the fault is not in any one number.
NOT_NUMBERS = {"distribution", "layout", "RuntimeError"}
#: An outcome with less than this probability does not come from a correct sampler.
IMPOSSIBLE = 1e-12
#: The operator, target and check of faults that lie in a kernel which only some CPUs get.
ON_SOME_CPUS = {("multi_dot", "tf", "value"), ("mish", "tf@graph", "value")}
#: For a random operator, independent events in its output, and the chance of each.
EVENTS = {
    "dropout1d": lambda out, args: (~out.any(-1), args["p"]),
    "bernoulli": lambda out, args: (out[:, 0] == 1, args["p"].data[0]),
    # Of two classes, the second draw is the first class if the first draw was the second.
    "multinomial.second": lambda out, args: (out == 0, args["weights"].data[1] / args["weights"].data[:2].sum()),
}

HIGH = [each for each in high_defects() if not needs_a_witness(each)]
OF_RESULTS = [each for each in HIGH if each.check in ("value", "gradient")]
OF_NUMBERS = [each for each in OF_RESULTS if not each.symptoms or not NOT_NUMBERS.issuperset(each.symptoms)]
OF_SHAPES = [each for each in HIGH if each.check == "shape"]
OF_DTYPES = [each for each in HIGH if each.check == "dtype"]


def label(value):
    return value if isinstance(value, str) else f"{value.operator}-{value.target}-{value.check}"


def examples(entries):
    return [(entry, name) for entry in entries for name in (entry.operator, *entry.examples)]


def examples_with(symptom):
    return examples(entry for entry in OF_RESULTS if entry.symptoms == (symptom,))


#: The main example of an unstable entry may pass or spoil the runner's memory, so only its record is checked.
REPLAYED = [(entry, name) for entry, name in examples(OF_NUMBERS) if not entry.unstable or name != entry.operator]


def test_every_entry_about_values_or_gradients_is_audited():
    others = [entry for symptom in NOT_NUMBERS for entry, _ in examples_with(symptom)]
    assert OF_NUMBERS
    assert {entry.place for entry in OF_NUMBERS + others} == {entry.place for entry in OF_RESULTS}


def test_every_example_has_a_formula(operators):
    for _, name in examples(OF_NUMBERS):
        assert formula_of(operators[name])


@pytest.mark.parametrize("entry", OF_NUMBERS, ids=label)
def test_the_expected_value_is_right_and_the_observed_one_is_not(entry, operators):
    check_record(entry, operators)


@pytest.mark.parametrize("entry", OF_SHAPES, ids=label)
def test_the_expected_shape_is_that_of_the_definition(entry, operators):
    shapes = ", ".join(str(list(output.shape)) for output in calculation_of(entry, operators).exact.outputs)
    assert entry.expected == f"shape {shapes}" != entry.observed, entry.place


@pytest.mark.parametrize("entry", OF_DTYPES, ids=label)
def test_the_expected_dtype_is_the_one_asked_for_or_the_inputs(entry, operators):
    dtype = calculation_of(entry, operators).dtype
    if entry.operator == "abs":
        dtype = {"complex64": "float32", "complex128": "float64"}.get(dtype, dtype)
    assert entry.expected == f"dtype {dtype}" != entry.observed, entry.place


@pytest.mark.frameworks
@pytest.mark.parametrize(("entry", "name"), REPLAYED, ids=label)
def test_the_framework_is_wrong_on_the_example(entry, name, operators, pool):
    is_wrong = is_wrong_here(entry, name, operators, pool)
    if not is_wrong and (entry.unstable or (entry.operator, entry.target, entry.check) in ON_SOME_CPUS):
        pytest.skip(f"{entry.place}: the fault does not show on this CPU or in this run")
    assert is_wrong, f"{entry.place}: {name} is right but for rounding. Unless it is ON_SOME_CPUS, it is a false alarm"


@pytest.mark.frameworks
@pytest.mark.parametrize(("entry", "name"), examples_with("layout"), ids=label)
def test_a_gradient_has_another_dtype_or_shape_than_its_tensor(entry, name, operators, pool):
    calculation = calculation_of(entry, operators, name)
    case = calculation.case
    gradients = run(calculation, entry.target, pool).gradients
    found = [(gradient.dtype, gradient.shape) for gradient in gradients]
    right = [(case.tensors[tensor].dtype, case.tensors[tensor].shape) for tensor in case.wrt]
    assert found != right, entry.place


@pytest.mark.frameworks
@pytest.mark.parametrize(("entry", "name"), examples_with("RuntimeError"), ids=label)
def test_the_framework_raises_where_the_definition_has_a_result(entry, name, operators, pool):
    calculation = calculation_of(entry, operators, name)
    for source in sources(entry, calculation):
        for position in calculation.positions(source).flat:
            assert not calculation.exact.answer(source, position).is_open, entry.place
    assert run(calculation, entry.target, pool).error.startswith("RuntimeError"), entry.place


@pytest.mark.frameworks
@pytest.mark.parametrize(("entry", "name"), examples_with("distribution"), ids=label)
def test_no_correct_sampler_has_an_event_that_often(entry, name, operators, pool):
    assert name in EVENTS, f"{entry.place}: the audit has no formula for the distribution of {name}"
    calculation = calculation_of(entry, operators, name)
    (output,) = run(calculation, entry.target, pool).outputs
    happened, chance = EVENTS[name](output.data, calculation.case.args)
    total, count, p = happened.size, int(happened.sum()), mp.mpf(float(chance))
    chances = [mp.binomial(total, k) * p**k * (1 - p) ** (total - k) for k in range(total + 1)]
    assert min(sum(chances[: count + 1]), sum(chances[count:])) < IMPOSSIBLE, entry.place
