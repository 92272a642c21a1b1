"""Each dimension of a case finds a fault planted in PyTorch, shrinks to it, and shows it in a script."""

from pathlib import Path

import numpy as np
import pytest

from pytest_craft import assert_equivalent
from pytest_craft.catalog.loader import build_operator
from pytest_craft.commands.accept import _dump
from pytest_craft.engine.context import Engine
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.errors import MappingError, UsageError
from pytest_craft.program import codec, dtypes, views
from pytest_craft.program.case import Case
from pytest_craft.program.usage import Usage
from pytest_craft.promotion import NUMBER, TENSOR, ZERO_D, Operand, by_weight
from pytest_craft.report.entries import entry_for
from pytest_craft.report.text import describe
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.model_shapes import recorded_calls
from pytest_craft.sources.operators import check_operator
from pytest_craft.sources.plan import Plan
from pytest_craft.sources.sizes import Sizes
from pytest_craft.strategies.edges import edge_cases, graded_edge_cases, has_quick_edges
from pytest_craft.strategies.grades import up_to
from pytest_craft.strategies.usages import usage_cases
from pytest_craft.strategies.validity import is_valid

FAKES = str(Path(__file__).with_name("fakes"))
KINDS = {
    "right": ["float32", "float64", "bfloat16", "complex64"],
    "keeps_the_first_dtype": ["float32", "float64"],
    "truncates_numbers": ["float32", "float64"],
    "narrows_numbers": ["float64"],
    "forgets_the_conjugate": ["complex64"],
}
#: The binding; then the check of its finding, and words that the failure must hold.
PLANTED = {
    "ignores_strides": ("value", "only when y is"),
    "ignores_offset": ("value", "only when x is at an offset"),
    "short_blocks": ("value", "only past 128 along axis"),
    "overwrites": ("mutation", "afterwards y holds"),
    "reuses_its_result": ("alias", "two calls share their memory"),
    "takes_one_tensor_for_two": ("value", "only when x and y are the same tensor"),
    "differentiates_one_of_two": ("gradient", "only when x and y are the same tensor"),
    "takes_a_tensor_for_finite": ("value", "only when x and y are the same tensor"),
    "narrows_numbers": ("value", "only when y is a Python number"),
    "detaches_a_single_number": ("gradient", "gradient of y"),
    "loses_late_gradients": ("gradient", "wrong at [253, 9]"),
    "keeps_the_first_dtype": ("dtype", "only when the dtypes differ"),
    "truncates_numbers": ("value", "only when y is a Python number"),
    "wrong_tangent": ("tangent", "the forward-mode derivative of"),
    "detaches_its_slope": ("second_order", "the second derivative of"),
    "spoils_its_cotangent": ("mutation", "afterwards the cotangent holds"),
    "ignores_cotangent_strides": ("gradient", "only when the cotangent is transposed"),
    "forgets_the_conjugate": ("gradient", "complex64"),
    "torch.ignores_out_strides": ("value", "only with an out= that is"),
    "torch.wrong_in_place": ("value", "only in place"),
}


def operator(kernel):
    kinds = KINDS.get(kernel, ["float32"])
    params = {"x": {"tensor": kinds}, "y": {"tensor": kinds, "dtype": "x", "broadcast": "x"}}
    call = f"{kernel}(x, planted_calls.itself(y))" if "." in kernel else f"planted_calls.{kernel}(x, y)"
    entry = {"params": params, "reference": "x * y + x", "elementwise": True, "imports": ["planted_calls"], "pt": call}
    return build_operator(entry, "kernel")


@pytest.fixture(scope="module")
def check():
    options = Options(phases=["usage", "sizes"], pythonpath=(FAKES,))
    with Pool(options.runner_options()) as pool:
        yield lambda op, known=(): check_operator(Engine(pool, options, known), op, *parse_pairs(["pt:reference"]))


@pytest.mark.frameworks
def test_a_right_kernel_passes_and_every_check_judged_it(check):
    result = check(operator("right"))
    assert (result.outcome, result.id) == ("passed", "craft::custom::kernel[pt-reference]")
    for name in ("value", "gradient", "tangent", "second_order", "mutation", "alias"):
        assert result.judged[name]["judged"] > result.judged[name]["unjudged"], name


@pytest.mark.frameworks
@pytest.mark.parametrize("kernel", PLANTED)
def test_a_planted_fault_is_found_named_and_shown_by_its_script(kernel, check, run_script):
    kind, words = PLANTED[kernel]
    found = check(operator(kernel)).findings
    findings = [each for each in found if each.check == kind and words in describe(each)]
    assert findings, list(map(describe, found))
    finding = findings[0]
    ended = run_script(finding, PYTHONPATH=FAKES)
    assert ended.returncode == 1
    assert b"Traceback" not in ended.stderr, ended.stderr.decode()
    if kernel in ("overwrites", "reuses_its_result", "wrong_tangent", "spoils_its_cotangent"):
        finding.script = finding.script.replace(f"planted_calls.{kernel}(", "planted_calls.right(")
        assert run_script(finding, PYTHONPATH=FAKES).returncode == 0


@pytest.mark.frameworks
def test_an_accepted_finding_covers_only_its_way_of_calling(check, write):
    op = operator("torch.wrong_in_place")
    entries = [entry_for([each]) for each in check(op).findings]
    assert {tuple(entry["through"]) for entry in entries} == {("in_place",)}
    wide = [
        {key: value for key, value in each.items() if key not in ("when", "within", "satisfies")} for each in entries
    ]
    known = load_known([str(write("format: 1\nfindings:\n" + "".join(map(_dump, wide))))])
    assert check(op, known).outcome == "xfailed"
    plain = Case.call("kernel", known[0].case(op).args)
    assert not known[0].takes(op, plain, frozenset(["ordinary"]))


@pytest.mark.frameworks
def test_a_binding_that_says_that_it_overwrites_is_not_blamed(check):
    op = operator("overwrites")
    declared = op.bindings["pt"].model_copy(update={"overwrites": ("y",)})
    assert not any(
        each.check == "mutation" for each in check(op.model_copy(update={"bindings": {"pt": declared}})).findings
    )


@pytest.mark.frameworks
@pytest.mark.parametrize("view", [None, True, False])
def test_a_result_may_lie_in_its_input_unless_the_mapping_says_not(view, check):
    op = build_operator(
        {"params": {"x": {"tensor": "float32"}}, "reference": "x.copy()", "view": view, "pt": "x[...]"}, "copy"
    )
    assert [each.check for each in check(op).findings] == ["alias"] * (view is False)


def rebound(op, framework, call):
    binding = build_operator({"params": {"x": {"tensor": "float32"}}, framework: call}, "planted").bindings[framework]
    return op.model_copy(update={"bindings": {framework: binding}})


@pytest.mark.frameworks
@pytest.mark.parametrize(("call", "checks"), [("x.ceil()", []), ("x if x.equal(x.ceil()) else x.ceil()", ["alias"])])
def test_whether_a_result_is_its_input_may_not_depend_on_the_values(call, checks, check, operators):
    findings = check(rebound(operators["ceil"], "pt", call)).findings
    assert [each.check for each in findings if each.check == "alias"] == checks


@pytest.mark.frameworks
def test_a_tensorflow_kernel_that_writes_to_its_input_is_caught():
    entry = {"params": {"x": {"tensor": "float32"}}, "reference": "-x", "grad": False, "imports": ["planted_buffers"]}
    op = build_operator(entry | {"tf": "planted_buffers.negate_and_clear(x)"}, "negate")
    options = Options(phases=["random"], pythonpath=(FAKES,))
    with Pool(options.runner_options()) as pool:
        result = check_operator(Engine(pool, options), op, *parse_pairs(["tf:reference"]))
    assert {each.check for each in result.findings} == {"mutation"}


@pytest.mark.frameworks
def test_a_gradient_that_is_known_to_be_missing_covers_the_sum_that_lacks_it(pool, operators):
    engine = Engine(pool, Options(phases=["usage"]), load_known(["builtin"]))
    result = check_operator(engine, operators["gaussian_nll_loss"], *parse_pairs(["pd:reference"]))
    assert result.outcome == "xfailed"


@pytest.mark.parametrize("name", ["tanh", "add", "sum", "conv2d"])
def test_each_effort_has_the_edge_cases_of_the_one_below(name, operators):
    op = operators[name]

    def digests(effort):
        plan = Plan(op, Options(effort=effort))
        return {case.digest for dtype in op.dtypes for case in plan.eager_edges(dtype)}

    everything = {case.digest for dtype in op.dtypes for case in edge_cases(op, dtype)}
    assert set() < digests("quick") < digests("default") <= digests("deep") == everything


@pytest.mark.parametrize("name", ["tanh", "add", "sum", "conv2d", "conv2d.layer"])
def test_a_quick_search_skips_no_dtype_that_has_edge_cases_for_it(name, operators):
    op = operators[name]
    for dtype in op.dtypes:
        assert has_quick_edges(op, dtype) or not up_to("quick", graded_edge_cases(op, dtype)), dtype


def test_the_catalogue_runs_a_part_of_the_cases_that_an_operator_of_the_user_gets(operators):
    op = operators["conv2d"]
    own = op.model_copy(update={"shipped": False})

    def drawn(op, **options):
        return [case for cases in Plan(op, Options(**options)).random(op.dtypes) for case in cases]

    everything, default, quick = drawn(own), drawn(op), drawn(op, effort="quick")
    assert [len(everything), len(default), len(quick), len(drawn(op, examples=100))] == [100, 50, 16, 100]
    assert {case.layout for case in default} == {case.layout for case in everything}
    assert {case.digest for case in default + quick} <= {case.digest for case in everything}
    assert len(Plan(own, Options()).eager_edges("float16")) == len(edge_cases(op, "float16"))


def test_a_default_search_judges_a_gradient_in_every_floating_dtype(operators):
    for name in ("tanh", "add", "sum", "conv2d", "layer_norm", "cross_entropy"):
        op = operators[name]
        for dtype in dtypes.CLASSES["float"]:
            assert any(case.wrt for case in Plan(op, Options()).eager_edges(dtype)), (name, dtype)


@pytest.mark.frameworks
def test_a_dtype_that_the_other_side_lacks_is_judged(pool):
    wrong_in_half = "torch.neg(x) * (2 if x.dtype == torch.float16 else 1)"
    entry = {"params": {"x": {"tensor": ["float32", "float16"]}}, "reference": "-x", "pt": wrong_in_half}
    op = build_operator(entry | {"pd": {"call": "paddle.neg(x)", "dtypes": "float32"}}, "negate")
    for pair in parse_pairs(["pt:pd", "pd:pt"]):
        result = check_operator(Engine(pool, Options(phases=["edges"])), op, pair)
        assert {(each.side, each.dtype) for each in result.findings} == {("pt", "float16")}


@pytest.mark.frameworks
@pytest.mark.parametrize("accuracy", [{}, {"accuracy": "exact"}])
def test_a_result_in_a_dtype_that_no_mapping_can_name_is_a_finding(pool, accuracy):
    entry = {"params": {"x": {"tensor": "float32"}}, "reference": "x", "tf": "tf.cast(x, 'float8_e4m3fn')"}
    op = build_operator(entry | accuracy, "narrowed")
    result = check_operator(Engine(pool, Options(phases=["edges"])), op, parse_pairs(["tf:reference"])[0])
    assert {(each.side, each.check) for each in result.findings} == {("tf", "dtype")}


@pytest.mark.frameworks
def test_assert_equivalent_keeps_strides():
    entry = {"reference": "x", "grad": False, "pt": "x if x.is_contiguous() else x * x.stride(1)"}
    x = np.arange(6, dtype="float32").reshape(3, 2).T
    assert_equivalent(entry, "pt:reference", x=x.copy())
    with pytest.raises(AssertionError, match="stored with strides 1 2"):
        assert_equivalent(entry, "pt:reference", x=x)


@pytest.mark.frameworks
def test_the_rule_of_promotion_is_pytorchs(pool):
    pairs = [
        (a, b, weight) for a in dtypes.CLASSES["any"] for b in dtypes.CLASSES["any"] for weight in (TENSOR, ZERO_D)
    ]
    calls = ", ".join(
        f"str(torch.result_type(torch.ones(1, dtype=torch.{a}), torch.ones({[1] * (w == TENSOR)}, dtype=torch.{b})))"
        for a, b, w in pairs
    )
    theirs = pool[parse_pairs(["pt:reference"])[0].source].request(
        "builtins:eval", f"(lambda torch: [{calls}])(__import__('torch'))"
    )
    for (a, b, weight), name in zip(pairs, theirs, strict=True):
        if "complex32" not in name:
            assert by_weight([Operand(a, TENSOR), Operand(b, weight)]) == (name.removeprefix("torch."),), (a, b, weight)
    assert by_weight([Operand("int8", TENSOR), Operand("float64", NUMBER)]) == ("float32",)


@pytest.mark.parametrize("view", [*views.NAMED, "strides 1 2 6"])
def test_a_view_gives_each_value_a_place_of_its_own(view):
    data = np.arange(24.0).reshape(2, 3, 4)
    if view == "expanded":
        data = data[:, :1].repeat(3, 1)
    strides, offset = views.geometry(view, data)
    places = offset + np.tensordot(strides, np.indices(data.shape), 1)
    assert len(np.unique(places)) == len(np.unique(data))
    assert (strides, offset) != ([12, 4, 1], 0)


def test_a_case_keeps_its_views_usage_and_cycles_in_json():
    x = dtypes.make(np.resize([1, -1, 2], (50, 2)), "bfloat16", "rows")
    case = Case.call("add", {"x": x, "y": x}).used(Usage(form="out", out="stepped", same=("x", "y")))
    form = codec.encode_case(case)
    assert form["tensors"]["x"] == {"dtype": "bfloat16", "shape": [50, 2], "cycle": [1, -1, 2], "view": "rows"}
    assert codec.decode_case(form).digest == case.digest != case.used(Usage()).digest


@pytest.mark.parametrize(
    ("example", "cause"),
    [
        ("{x: {dtype: float32, values: [1], view: transposd}}", '"transposd" is not a view'),
        ("{x: {dtype: float32, values: [1]}, usage: {derivative: fwd}}", '"fwd" is not a derivative'),
        ("{x: {dtype: float32, values: [1]}, usage: {scalar: z}}", 'names "z"'),
        ("{x: {dtype: float32, values: [1]}, usage: forward}", "a usage is a table"),
    ],
)
def test_a_slip_in_an_example_is_named(example, cause, write, operators):
    text = f"format: 1\nfindings:\n- {{operator: exp, target: pt, reason: A, symptoms: nan, example: {example}}}"
    with pytest.raises(ValueError, match=cause):
        load_known([str(write(text))])[0].case(operators["exp"])


def test_a_misspelt_way_of_calling_is_refused(write):
    text = (
        "format: 1\nfindings:\n- {operator: exp, target: pt, reason: A, symptoms: nan, through: inplace, example: {}}"
    )
    with pytest.raises(MappingError, match='Did you mean "in_place"'):
        load_known([str(write(text))])


def test_the_reference_alone_is_no_pair():
    with pytest.raises(UsageError, match="names no framework"):
        parse_pairs(["reference:reference"])


@pytest.mark.parametrize("name", ["add", "conv2d", "addmm", "cholesky", "gather"])
def test_every_usage_case_is_valid(name, operators):
    op = operators[name]
    cases = [case for dtype in op.dtypes for case in usage_cases(op, dtype)]
    assert {case.tensors[op.lead].view for case in cases} >= set(views.DRAWN) - {"expanded"}
    assert all(is_valid(op, case) for case in cases)


def longest(op, effort, dtype="float32"):
    return max(max(each.shape, default=0) for case in Sizes(op, effort).cases(dtype) for each in case.tensors.values())


def test_effort_sets_the_sizes(operators):
    assert [longest(operators["sum"], effort) for effort in ("quick", "default", "deep")] == [259, 2**16 + 3, 2**21 + 3]


def test_an_operator_gets_the_shapes_of_a_real_model(operators):
    recorded = {(args["x"].shape, args["weight"].shape) for _, args in recorded_calls("linear")}
    cases = Sizes(operators["linear"], "default").cases("float32")
    assert recorded & {(case.tensors["x"].shape, case.tensors["weight"].shape) for case in cases}


def test_a_bound_holds_and_an_open_one_does_not():
    entry = {"params": {"x": {"tensor": "float32", "shape": ["N", "M"]}}, "reference": "x.sum(0)", "pt": "x.sum(0)"}
    op = build_operator(entry | {"sizes": {"N": [1, 3], "M": [1, "3+"]}}, "total")
    shapes = np.array([case.tensors["x"].shape for case in Sizes(op, "default").cases("float32")])
    assert shapes.max(0).tolist() == [2, 2**16 + 3]


def test_a_reference_that_grows_fast_is_kept_small():
    entry = {"params": {"x": {"tensor": "float32", "rank": 1}}, "reference": "np.outer(x, x)", "pt": "x.outer(x)"}
    assert longest(build_operator(entry, "square"), "default") == 259
