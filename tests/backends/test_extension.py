"""Mappings that extend the catalogue, and bindings that are keyed by a target."""

import json
from pathlib import Path

import pytest

from pytest_craft.catalog import loader
from pytest_craft.runner.target import Target, parse_target

TARGETS = {"mine": "pt", "theirs": "pt"}
MINE = Target("mine", "pt")
HEAD = "format: 1\nextends: builtin\nimports: [my_kernels]\noperators:\n"
CATALOGUE = """\
format: 1
family: math
operators:
  neg:
    params: {x: {tensor: float}}
    reference: np.negative(x)
    pt: torch.neg(x)
    tf: tf.negative(x)
    examples: [{x: {dtype: float32, values: [1]}}]
    forms:
      method: {pt: x.neg()}
  abs: {params: {x: {tensor: float}}, pt: torch.abs(x)}
"""


@pytest.fixture
def load(write, monkeypatch):
    """Loads files on top of a small catalogue, which is quicker than the real one."""
    folder = write(CATALOGUE, "catalogue/math.yaml").parent
    monkeypatch.setattr(loader, "builtin_folder", lambda: folder)

    def run(*bodies, last=()):
        paths = [write(HEAD + body, f"mine{number}.yaml") for number, body in enumerate(bodies)]
        return loader.load_catalog([*paths, *last], TARGETS)

    return run


@pytest.mark.parametrize("last", [(), ("builtin",)])
def test_a_target_gets_its_own_binding_and_else_its_frameworks(load, last):
    operators = load("  neg: {Mine: my_kernels.neg(x)}", last=last).operators
    neg = operators["neg"]
    assert (neg.family, neg.shipped, neg.bindings["pt"].call.text) == ("math", True, "torch.neg(x)")
    sides = [MINE, MINE.on("compile"), Target("theirs", "pt"), parse_target("pt")]
    assert list(map(neg.api, sides)) == ["my_kernels.neg", "my_kernels.neg", "torch.neg", "torch.neg"]
    assert [operators[name].api(MINE) for name in ("abs", "neg.method")] == ["torch.abs", "torch.Tensor.neg"]


def test_the_most_specific_key_wins(load):
    body = "  neg:\n    torch@compile: -x\n    mine: x * -1\n    mine@compile: 0 - x\n    theirs: {missing: Not yet.}"
    neg = load(body).operators["neg"]
    sides = [parse_target("pt@compile"), MINE.on("scalar"), MINE.on("compile"), Target("other", "pt", "compile")]
    assert [neg.binding(side).call.text for side in sides] == ["-x", "x * -1", "0 - x", "-x"]
    assert not neg.has_binding(Target("theirs", "pt"))


def test_files_add_up_and_each_error_names_its_own(load):
    first = "  neg:\n    mine: my_kernels.neg(x)\n    examples: [{x: {dtype: float32, values: [2]}}]"
    second = "  neg:\n    forms: {method: {theirs: -x}}\n  new: {params: {x: {tensor: float}}, mine: -x}"
    operators = load(first, second).operators
    assert (len(operators["neg"].examples), list(operators["neg.method"].target_bindings)) == (2, ["theirs"])
    assert operators["new"].has_binding(MINE)
    assert "mine0.yaml:6" in str(operators["neg"].error("", "mine"))
    assert "math.yaml:7" in str(operators["neg"].error("", "pt"))


def test_a_binding_that_leaves_out_an_option_is_given_only_its_default(load):
    params = "{x: {tensor: float}, scale: {choice: [1, 2], default: 1}, bias: {tensor: float, optional: true}}"
    bindings = "pt: x\n    mine: {call: x, when: x.ndim > 0}\n    theirs: x * scale + bias"
    body = f"  new:\n    params: {params}\n    {bindings}"
    op = load(body).operators["new"]
    assert op.binding(MINE).when.text == "scale == 1 and bias is None and (x.ndim > 0)"
    assert (op.binding("theirs").when, op.binding("pt").when) == (None, None)


def test_another_key_replaces_the_catalogues(load):
    neg = load("  neg: {torch: -x, grad: false}").operators["neg"]
    assert (neg.bindings["pt"].call.text, neg.grad, neg.shipped, neg.api("tf")) == ("-x", False, False, "tf.negative")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("  nge: {mine: -x}", ':5: operator "nge": the catalogue has no such operator. Did you mean "neg"?'),
        ("  fused: {mine: -x}", 'A new one needs "params".'),
        ("  neg.method: {mine: -x}", 'Add to it under "forms" of "neg"'),
        ("  neg:\n    mien: -x", ':6: operator "neg": unknown key "mien". Did you mean "mine"?'),
        ("  neg: {pt@compiel: -x}", 'Did you mean "pt@compile"?'),
        ("  neg: {zzz: my_kernels.neg(x)}", "under [tool.pytest-craft.targets.zzz]"),
        ("  neg:\n    mine: my_kernels.neg(y)", ':6: operator "neg": the mine binding uses "y", which is not a'),
        ("  neg: {mine: tf.negative(x)}", 'the mine binding calls another framework. It may use "torch"'),
        ("  neg:\n    mine:", "the mine binding is empty"),
        ("  neg: {mine: -x, MINE: x}", "are one target"),
    ],
)
def test_a_slip_is_named(load, body, cause):
    (broken,) = load(body).broken
    assert cause in str(broken.error)


def test_only_the_catalogue_can_be_extended(write):
    (broken,) = loader.load_catalog([write(HEAD.replace("builtin", "other.yaml") + "  neg: {pt: -x}")]).broken
    assert ':2: "extends" takes only the word builtin' in str(broken.error)


@pytest.mark.frameworks
def test_a_library_of_kernels_needs_one_line_for_each(pytester):
    pytester.makepyprojecttoml('[tool.pytest-craft.targets.mine]\nframework = "pt"')
    pytester.makepyfile(my_kernels="def neg(x):\n    return x.abs()")
    pytester.makefile(".yaml", mine=HEAD + "  neg: {mine: my_kernels.neg(x)}\n  abss: {mine: x.abs()}")
    options = ["--craft-mappings=mine.yaml", "--craft-op=neg,abs", "--craft-phases=edges", "--craft-report=out"]
    pytester.runpytest("--craft-pair=pt:mine", *options).assert_outcomes(failed=1, passed=1, errors=1)
    report = json.loads(Path("out/report.json").read_text())
    blames = {(each["apis"]["mine"], each["origin"], *each["blamed"]) for each in report["findings"]}
    assert blames == {("my_kernels.neg", "backend", "mine")}
    assert (list(report["coverage"]["mine"]), report["coverage"]["mine"]["neg"]["float32"]) == (["neg"], "wrong")
