"""A slip in a mapping or a known finding is named. It never lets an item or a run pass."""

import math
import signal

import pytest

from pytest_craft.catalog.loader import example_args, load_catalog
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.spelling import unmatched_names
from pytest_craft.errors import MappingError

MAPPING = """\
format: 1
operators:
  negate:
    params: {x: {tensor: float32}}
    good: fake.negate(x)
    bad: fake.negate(x)
"""
ENTRY = """\
format: 1
findings:
  - operator: negate
    target: bad
    reason: Large values keep their sign.
    symptoms: [wrong]
    when: x > 100
    example: {x: {dtype: float32, values: [1000]}}
"""
SCALAR = {"x": {"tensor": "float32"}, "s": {"tensor": "float32", "rank": 0}}


def bound(when, call="fake.wrong_value(x)"):
    return {"call": call, "when": when}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"bad": bound("x.numel() > 0")}, "the bad condition `x.numel() > 0` raised AttributeError"),
        ({"good": bound("np.isfinit(x)", "fake.negate(x)")}, 'Did you mean "isfinite"?'),
        ({"bad": bound("x.ndim < 2 or x.numel() > 0")}, "no attribute 'numel'"),
        ({"bad": bound("x > 0 and x < 500")}, "truth value of an array"),
        ({"bad": bound("np.all(x, axsi=0)")}, "raised on every case: TypeError"),
        ({"conventions": [{"fact": "None.", "when": "x.isnan()"}]}, "the convention `x.isnan()` raised"),
        ({"conventions": [{"fact": "None.", "when": "x.shape > 2"}]}, "raised on every case: TypeError"),
        ({"params": SCALAR, "reference": "np.negatve(x)"}, "the reference `np.negatve(x)` raised AttributeError"),
        ({"params": SCALAR, "reference": "np.negative(x, s, s)"}, "the reference takes no case"),
    ],
)
def test_a_mistaken_expression_is_an_error_of_the_mapping(search, entry, cause):
    result = search(entry=entry, phases="random")
    assert (result.outcome, result.findings) == ("error", [])
    assert result.message.startswith('operator "negate": ')
    assert cause in result.message


@pytest.mark.parametrize("when", ["x.shape[1] > 0", "x.max() != 3", "bias.ndim >= 0"])
def test_a_condition_may_raise_on_some_cases(search, when):
    params = {"x": {"tensor": "float32"}, "bias": {"tensor": "float32", "optional": True}}
    result = search(entry={"params": params, "bad": bound(when, "fake.negate(x)")})
    assert result.outcome == "passed"
    assert 0 < result.compared < result.cases


@pytest.mark.parametrize("when", ["x.gt(100)", "x.shape > 100"])
def test_a_mistaken_condition_of_a_known_finding_names_the_entry(search, write, when):
    result = search("wrong_value", known=[write(ENTRY.replace("x > 100", when))], phases="examples")
    assert result.outcome == "error"
    assert 'file.yaml:3: operator "negate": ' in result.message
    assert when in result.message


def test_a_glob_may_reach_an_operator_with_other_parameters(search, write):
    entry = ENTRY.replace("operator: negate", "operator: other\n    also: '*'").replace("x > 100", "y > 100")
    assert search("wrong_value", known=[write(entry)], phases="random", shrink_time=0.1).outcome == "failed"


def test_an_item_whose_every_result_is_excused_does_not_pass(search):
    examples = [{"x": {"dtype": "float32", "values": [1, 2]}}]
    entry = {"bad": "x * 0 + 5", "conventions": [{"fact": "Anything goes."}], "examples": examples}
    result = search(entry=entry, phases="examples")
    assert result.outcome == "skipped"
    assert result.message.startswith("nothing was judged: ")


@pytest.mark.parametrize(
    ("entry", "limit", "cause"),
    [
        (
            {"reference": "-x + 0 * 7 ** 10**10"},
            {"timeout": 0.5},
            "the reference `-x + 0 * 7 ** 10**10` gave no result",
        ),
        ({"bad": bound("7 ** 10**10 > 0")}, {"timeout": 0.5}, "the bad condition `7 ** 10**10 > 0` gave no result"),
        ({"reference": "-x * np.ones(10**8).cumprod()[0]"}, {"memory": "150M"}, "took over 150 MiB"),
    ],
)
def test_an_expression_has_limits(search, entry, limit, cause):
    result = search(entry=entry, phases="random", examples=1, **limit)
    assert result.outcome == "error"
    assert result.message.startswith('operator "negate": ')
    assert cause in result.message
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)


def test_the_time_limit_is_that_of_one_evaluation(search):
    entry = {"reference": "-x * min(7 ** 100_000, 1)"}
    assert search(entry=entry, phases="random", examples=400, timeout=0.5).outcome == "passed"


def with_mode(call):
    return {"params": {"x": {"tensor": "float32"}, "mode": ["plain", "odd"]}, "good": call}


def test_a_value_that_the_source_always_rejects_is_an_error(search):
    result = search(entry=with_mode("fake.negate(x) if mode == 'plain' else fake.negate(x, mode)"))
    assert result.outcome == "error"
    assert "good rejects every case with mode = 'odd', so that is never compared. TypeError" in result.message


def test_a_value_for_which_the_source_lacks_a_kernel_is_a_warning(search):
    result = search(entry=with_mode("fake.negate(x) if mode == 'plain' else fake.refuses(x)"))
    (line,) = result.lines
    assert result.outcome == "passed"
    assert "good rejects every case with mode = 'odd'" in line


def test_a_value_that_met_only_rejected_inputs_is_not_blamed(search):
    examples = [{"x": {"dtype": "float32", "values": [v]}, "mode": m} for v, m in ((1, "plain"), (500, "odd"))]
    result = search(entry=with_mode("fake.raises(x)") | {"examples": examples}, phases="examples")
    assert (result.outcome, result.valid, result.cases, result.lines) == ("passed", 1, 2, [])


@pytest.mark.parametrize(
    ("written", "call", "choices"),
    [
        ("[0, None]", "x", [0, None]),
        ("{choice: [fro, inf, -inf, np.inf]}", "x", ["fro", math.inf, -math.inf, math.inf]),
        ("[[1, None], 2]", "x", [[1, None], 2]),
        ("[none, 'None', \"inf\"]", "x", ["none", "None", "inf"]),
        ("[1, inf, None]", "x if p in ('inf', 1) else -x", [1, "inf", None]),
    ],
)
def test_python_literals_among_choices(write, fakes, written, call, choices):
    text = MAPPING.replace("float32}", f"float32}}, p: {written}").replace("bad: fake.negate(x)", f"bad: {call}")
    assert load_catalog([write(text)]).operators["negate"].params["p"].choice == choices


def test_an_example_spells_a_choice_as_the_parameter_does(write, fakes):
    text = MAPPING.replace("float32}", "float32}, p: [0, None]")
    text += "    examples: [{x: {dtype: float32, values: [inf]}, p: None}]\n"
    op = load_catalog([write(text)]).operators["negate"]
    args = example_args(op, op.examples[0])
    assert (args["p"], args["x"].data.tolist()) == (None, [math.inf])


@pytest.mark.parametrize(
    ("added", "line", "cause"),
    [
        ("    pt: torch.neg(x)\n    torch: torch.abs(x)\n", 8, '"pt" and "torch" are one framework'),
        ("    tf:\n", 7, "the tf binding is empty"),
        ("    tf:\n      call: -x\n      when: # x.ndim > 0\n", 9, '"when" is empty'),
        ("    conventions:\n      - fact: Rounds.\n        within:\n", 9, '"within" is empty'),
        ("    forms:\n      method:\n        bad:\n", 9, "the bad binding is empty"),
    ],
)
def test_a_key_that_would_change_the_meaning_in_silence(write, fakes, added, line, cause):
    (broken,) = load_catalog([write(MAPPING + added)]).broken
    assert f'file.yaml:{line}: operator "negate": {cause}' in str(broken.error)


def test_null_and_another_spelling_still_override_the_defaults(write):
    text = MAPPING.replace("good: fake.negate(x)", "torch: torch.neg(x)").replace("bad: fake.negate(x)", "tf: null")
    op = load_catalog([write(text + "defaults: {pt: x, tf: x}\n")]).operators["negate"]
    assert (op.api("pt"), list(op.missing)) == ("torch.neg", ["tf"])


def test_an_empty_condition_of_a_known_finding_is_an_error(write):
    with pytest.raises(MappingError, match=r'file.yaml:7: operator "negate": "when" is empty'):
        load_known([str(write(ENTRY.replace("x > 100", "")))])


@pytest.mark.parametrize(
    ("old", "new", "causes"),
    [
        ("target: bad", "target: badd", ['there is no target "badd". Did you mean "bad"?']),
        ("target: bad", "target: paddle", ['there is no target "paddle". Did you mean "pd"?']),
        ("target: bad", "target: tf@xal", ['there is no target "tf@xal". Did you mean "tf@xla"?']),
        ("operator: negate", "operator: negatee", ['no mapping defines "negatee". Did you mean "negate"?']),
        (
            "[wrong]",
            "[wrong, inexcat]",
            ['"inexcat" is not a symptom of the verdict "defect". Did you mean "inexact"?'],
        ),
        ("[wrong]", "[wrong]\n    also: [zz*]", ['"zz*" under "also" matches no operator.']),
        ("[wrong]", "[AnyError]\n    verdict: error", []),
        ("target: bad", "target: nightly@chip", []),
        ("operator: negate", "operator: softmax", []),
    ],
)
def test_a_name_in_a_known_finding_that_matches_nothing_is_a_warning(write, fakes, old, new, causes):
    mappings, known = str(write(MAPPING, "mine.yaml")), str(write(ENTRY.replace(old, new)))
    options = Options(mappings=mappings, known=known, targets={"nightly": {"framework": "bad"}})
    lines = unmatched_names(options, load_catalog([mappings]))
    assert [line.partition('": ')[2] for line in lines] == causes
    assert all("file.yaml:3: operator" in line for line in lines)
