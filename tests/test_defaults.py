"""An operator gains an option, and whatever lacks it keeps its meaning."""

import numpy as np
import pytest

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.catalog.inline import at_defaults, inlined
from pytest_craft.catalog.loader import build_operator, example_args
from pytest_craft.errors import MappingError, RunnerError
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node
from pytest_craft.runner import recording
from pytest_craft.runner.outcome import Outcome, make_job
from pytest_craft.runner.target import Target
from pytest_craft.sources.graph.call import Value, bind
from pytest_craft.tracing.capture.patterns import patterns

X = dtypes.make(np.array([1.0, 2.0]), "float32")
SCALE = {"choice": [2, 1], "default": 1}


def operator(binding="torch.exp(x, scale=scale)", **options):
    return build_operator({"params": {"x": {"tensor": "float"}, **options}, "pt": binding}, "exp")


def test_an_example_a_stored_case_and_a_built_call_get_the_default():
    op = operator(scale=SCALE, bias={"tensor": "float", "optional": True, "default": None})
    defaults = {"scale": 1, "bias": None}
    assert example_args(op, {"x": {"dtype": "float32", "values": [1]}}).items() >= defaults.items()
    assert completed_case(Case.call("exp", {"x": X}), {"exp": op}).program.nodes[0].options == defaults
    assert completed_case(Case.call("exp", {"x": X, "scale": 2}), {"exp": op}).args["scale"] == 2
    assert bind(op, {"x": Value(X)}).options == defaults


@pytest.mark.parametrize(
    "param",
    [
        {"choice": [1, 2], "default": 3},
        {"int": [1, 2], "default": 0},
        {"int": [1, 2], "default": None},
        {"ints": [1, 2], "length": 2, "default": 1},
        {"float": [0, 1], "default": "half"},
        {"tensor": "float", "default": 0},
    ],
)
def test_a_default_is_one_of_the_values(param):
    with pytest.raises(MappingError, match='the default of "scale"'):
        operator(scale=param)


@pytest.mark.parametrize(
    ("defaults", "scale", "line"),
    [
        ({"scale": 1}, 1, "torch.exp(v0)"),
        ({"scale": 1}, 2, "torch.exp(v0, scale=2)"),
        ({"scale": 2}, 1, "torch.exp(v0, scale=1)"),
        ({}, 1, "torch.exp(v0, scale=1)"),
    ],
)
def test_a_keyword_is_left_out_only_where_the_api_has_the_same_default(defaults, scale, line):
    op = operator({"call": "torch.exp(x, scale=scale)", "defaults": defaults}, scale=SCALE)
    assert inlined(op, "pt", Node("exp", {"x": "v0"}, {"scale": scale})) == line


@pytest.mark.parametrize("binding", ["torch.exp(x)", "torch.exp(x) if scale == 1 else torch.exp(x * scale)"])
def test_a_binding_that_does_not_pass_the_option_on_is_still_read_backwards(binding):
    op = operator(binding, scale=SCALE)
    entry = {"call": binding, "call_at_defaults": at_defaults(op, "pt"), "params": op.params, "defaults": op.omitted()}
    assert [each.operator for each in patterns({"exp": entry}, {"torch": np})["exp"]] == ["exp"]


@pytest.fixture
def recorded(tmp_path):
    target, old = Target("pt", "pt"), operator("torch.exp(x)")
    (tmp_path / recording.MANIFEST).write_text(recording.manifest(target, {}))
    runs = [(Case.call("exp", {"x": X}), Outcome(outputs=[X]))]
    (tmp_path / recording.file_name(old)).write_bytes(recording.pack(old, target, runs))
    return recording.Recording(recording.recorded_target("then", tmp_path))


def test_a_recording_from_before_the_option_answers_for_the_default(recorded):
    op = operator(scale=SCALE)
    (case,) = recorded.cases(op)
    (outcome,) = recorded.run([make_job(case, op, "pt")])
    assert (case.args["scale"], outcome.outputs[0].data.tolist()) == (1, [1, 2])


@pytest.mark.parametrize(("binding", "scale"), [("torch.exp2(x, scale)", SCALE), ("torch.exp(x, scale)", [1, 2])])
def test_a_recording_of_another_api_or_without_a_default_is_refused(recorded, binding, scale):
    with pytest.raises(RunnerError, match="another mapping"):
        recorded.cases(operator(binding, scale=scale))


@pytest.mark.frameworks
def test_assert_equivalent_takes_a_call_without_the_option(craft):
    craft.assert_equivalent("add", "pt:tf", x=X.data, y=X.data)
    craft.assert_equivalent("sub", "pt:pd", x=X.data, y=X.data, alpha=-3)


@pytest.mark.frameworks
@pytest.mark.parametrize("option", [{"padding_idx": -1}, {"scale_grad_by_freq": True}], ids=str)
def test_an_embedding_that_ignores_an_option_of_its_gradient_fails(craft, option):
    weight, index = np.arange(4.0).reshape(2, 2), np.array([1, 1, 0])
    entry = {
        "reference": f"ref.indexing.embedding(weight, index, **{option})",
        "pt": f"torch.nn.functional.embedding(index, weight, **{option})",
        "tf": "tf.gather(weight, index)",
    }
    with pytest.raises(AssertionError, match=r"gradient of tf\.gather") as failure:
        craft.assert_equivalent(entry, "pt:tf", weight=weight, index=index)
    assert "gradient of torch" not in str(failure.value)


@pytest.mark.parametrize(("dtype", "allowed"), [(None, "float32"), ("float64", "float64")])
def test_an_option_that_is_none_names_no_dtype(dtype, allowed):
    params = {"x": {"tensor": "float"}, "dtype": [None, "float64"]}
    op = build_operator({"params": params, "returns": "dtype", "pt": "torch.exp(x)"}, "exp")
    assert allowed_dtypes(op, Case.call("exp", {"x": X, "dtype": dtype}), None, 0, X.data) == (allowed,)


@pytest.mark.parametrize("call", ["torch._C", "torch._int_mm.__self__", "x._int_mm"])
def test_only_the_listed_private_api_can_be_named(call):
    assert operator("torch._int_mm(x, x)").api("pt") == "torch._int_mm"
    with pytest.raises(MappingError, match="underscore"):
        operator(call)
