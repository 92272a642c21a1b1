import ast

import pytest

from pytest_craft.authoring.documentation.calls import bind, sites
from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.documentation.signatures import combine, parse_signature
from pytest_craft.authoring.importers.examples import fitted
from pytest_craft.authoring.importers.model import Recorded
from pytest_craft.authoring.suggest import rank
from pytest_craft.authoring.validation.conditions import Feature, explain
from pytest_craft.authoring.validation.translate import UntranslatableError, translate
from pytest_craft.catalog.loader import build_operator

PARAMS = {"x": {"tensor": "float"}, "y": {"tensor": "float", "dtype": "x", "shape": "x"}, "n": {"axis": "x"}}


def documented(signature, summary=""):
    return Doc(signature.partition("(")[0], (combine(parse_signature(signature), {}),), summary)


def bound_call(call, signature):
    op = build_operator({"params": PARAMS, "pt": call}, "op")
    site = next(sites(op, "pt"))
    return op, site, bind(site, documented(signature))


def translated(call, source, target, **renames):
    op, site, bound = bound_call(call, source)
    return translate(ast.unparse(op.bindings["pt"].call.tree), site, bound, documented(target), renames)


@pytest.mark.parametrize(
    ("call", "source", "target", "expected"),
    [
        ("torch.f(x, n)[0]", "torch.f(input, dim)", "tf.g(a, flag=False, axis=0)", "tf.g(x, axis=n)[0]"),
        ("torch.f(x, y)", "torch.f(x, y)", "tf.g(y, x)", "tf.g(x, y)"),
        ("torch.f(x, y)", "torch.f(input, target)", "tf.g(y_true, y_pred)", "tf.g(y, x)"),
        ("torch.f(x)", "torch.f(input, dim=0)", "tf.g(x, axis)", "tf.g(x, 0)"),
        ("torch.f(x, 0.1)", "torch.f(input, slope=0.5)", "tf.g(x, rate=0.5)", "tf.g(x, rate=0.1)"),
        ("torch.f(x, padding=1)", "torch.f(input, padding=0)", "tf.g(x, padding='VALID')", "tf.g(x)"),
        ("torch.f(x, n)", "torch.f(input, dim)", "paddle.Tensor.g(self, axis)", "x.g(n)"),
    ],
)
def test_arguments_go_by_name_and_else_by_position(call, source, target, expected):
    assert translated(call, source, target).call == expected


def test_a_table_may_rename_an_argument():
    result = translated("torch.f(x, 2)", "torch.f(input, k=1)", "paddle.g(x, k=1, top=1)", k="top")
    assert result.call == "paddle.g(x, top=2)"


def test_what_the_signatures_say_against_a_pair():
    result = translated("torch.f(x)", "torch.f(input, eps=1e-5, decimals=0)", "tf.g(x, epsilon=0.001)")
    assert [(ours.name, theirs.name) for ours, theirs in result.differing_defaults] == [("eps", "epsilon")]
    assert [each.name for each in result.lacking] == ["decimals"]
    with pytest.raises(UntranslatableError, match='needs "y"'):
        translated("torch.f(x)", "torch.f(input)", "tf.pow(x, y)")


def test_conditions_separate_the_agreeing_cases_from_the_rest():
    mode, size, flag = Feature("mode"), Feature("size"), Feature("flag")
    cases = [{mode: m, size: s, flag: f} for m in "ab" for s in "12345" for f in "01"]
    agreed = [each for each in cases if (each[mode], each[flag]) == ("a", "0")]
    assert explain(agreed, [each for each in cases if each not in agreed]) == ["mode is a", "flag is 0"]
    assert explain(cases, []) == []
    assert explain(agreed[:2], cases) is None


def test_recorded_calls_become_examples_if_they_meet_the_constraints():
    op, _, bound = bound_call("torch.f(x, y, n)", "torch.f(input, other, dim=0)")
    large, other = {"shape": [128, 3, 224], "dtype": "float64"}, {"shape": [2], "dtype": "float64"}
    records = [
        {"input": large, "other": large, "dim": -1},
        {"x": other, "y": other},
        {"input": large, "other": other},
        {"input": other, "other": other, "dim": 3},
        {"input": other, "other": "text"},
        {"input": other, "other": other, "dim": "text"},
    ]
    found = fitted(op, bound, [Recorded(api="torch.f", args=each) for each in records])
    assert [(each["y"].dtype, each["y"].shape, each["n"]) for each in found] == [
        ("float64", (2,), 0),
        ("float64", (5, 3, 6), -1),
    ]


def test_the_name_the_signature_and_the_words_each_count():
    source = documented("torch.var(input, dim=None, keepdim=False)", "The variance over an axis.")
    candidates = [
        documented("tf.vander(x, n)", "A Vandermonde matrix."),
        documented("tf.reduce_max(x, axis=None, keepdims=False)", "The largest element."),
        documented("tf.moments(x, axis=None, keepdims=False)", "The mean and the variance."),
        documented("tf.reduce_variance(x, axis=None, keepdims=False)", "Reduces a tensor."),
    ]
    order = [each.api for each in rank(source, candidates)]
    assert order == ["tf.reduce_variance", "tf.moments", "tf.reduce_max", "tf.vander"]
