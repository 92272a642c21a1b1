"""Backends of the real PyTorch: a fault is found and blamed, and a hook that takes no part does not pass."""

import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.report.text import describe

pytestmark = pytest.mark.frameworks


def unary(name, dtypes="float32", reference="", **keys):
    """An operator with one written case, for `phases="examples"`."""
    entry = {"params": {"x": {"tensor": dtypes}}, "reference": reference or f"np.{name}(x)", "pt": f"torch.{name}(x)"}
    entry["examples"] = [{"x": {"dtype": "float32", "values": [1.25, -2.5, 3]}}]
    return build_operator(entry | keys, name)


NEG = unary("neg", reference="np.negative(x)", grad=False)
SIGN, TANH = unary("sign", grad=False), unary("tanh")


@pytest.mark.parametrize(
    ("operator", "phases", "kernel"),
    [
        ("minimum", "edges", "aten.minimum.default"),
        ("leaky_relu.layer", "edges", "aten.leaky_relu_backward.default"),
        ("logaddexp", "edges", None),
    ],
)
def test_a_planted_fault_is_traced_to_its_kernel(on_torch, operator, phases, kernel):
    result = on_torch("eight_faults", operator, phases=phases, known=["builtin"])
    new = [each for each in result.findings if not each.known]
    assert {(*each.kernels, each.origin, *each.blamed) for each in new} == (
        {(kernel, "backend", "mine")} if kernel else set()
    )
    assert result.through["mine"] == result.compared > 0


@pytest.mark.parametrize(
    ("backend", "kernel"),
    [
        ("function_mode", "torch.neg"),
        ("kernel", "torch_backends.my_neg"),
        ("native_kernel", "aten::neg"),
        ("patch", "torch_backends.my_neg"),
    ],
)
def test_each_kind_of_backend_is_blamed_by_name(on_torch, backend, kernel):
    (finding,) = on_torch(backend, NEG, phases="examples").findings
    assert "in torch.neg, backend mine on torch" in describe(finding)
    assert f"At fault: mine. Plain torch is right here.\n  It goes wrong in {kernel}." in describe(finding)


@pytest.mark.parametrize(
    ("backend", "op", "outcome"),
    [
        ("function_mode", SIGN, "passed"),
        ("patch_with_a_builtin", NEG, "passed"),
        (
            "native_kernel",
            unary("ceil", grad=False, examples=[{"x": {"dtype": "float32", "values": [1.75]}}]),
            "passed",
        ),
        ("native_kernel", SIGN, "skipped"),
        ("kernel", SIGN, "skipped"),
        ("patch", SIGN, "skipped"),
        ("kernel_for_another_device", NEG, "skipped"),
        ("library_that_is_dropped", NEG, "error"),
        ("mode_that_is_left", NEG, "error"),
    ],
)
def test_only_a_call_that_reaches_the_backend_passes(on_torch, backend, op, outcome):
    result = on_torch(backend, op, phases="examples")
    assert result.outcome == outcome, result.message
    assert result.coverage == {"mine": {"float32": "right" if outcome == "passed" else "untested"}}


def test_faults_in_kernels_that_only_the_adapter_would_use_blame_no_operator(on_torch):
    result = on_torch("wrong_in_what_reads_results", unary("exp", ["float32", "bfloat16"]), phases="edges,usage")
    assert [describe(each) for each in result.findings] == []
    assert result.judged["gradient"]["judged"] > 0


def test_a_refusal_is_unsupported(on_torch):
    result = on_torch("only_float32", unary("neg", ["float32", "int32", "bool"], "np.negative(x * 1)", grad=False))
    assert (result.outcome, result.coverage["mine"]) == ("passed", {"float32": "right", "int32": "unsupported"})


def test_a_script_calls_the_hooks_from_any_folder(on_torch, run_script):
    (finding,) = on_torch("wrong_tanh", TANH, phases="examples").findings
    assert run_script(finding).stderr.endswith(b"wrong\n")


def test_what_pytorch_gets_wrong_under_any_mode_is_not_the_backends_fault(on_torch):
    example = {"x": {"dtype": "complex64", "values": [["0j", "2j"]]}}
    params = {"x": {"tensor": "complex64", "rank": 2}}
    pinv = unary("pinverse", reference="np.linalg.pinv(x)", params=params, grad=False, examples=[example])
    assert [each.origin for each in on_torch("passing_on", pinv, phases="examples").findings] == ["mode"]


def test_a_backend_of_dynamo_is_blamed_and_its_script_compiles(on_torch, run_script):
    (finding,) = on_torch("dynamo", TANH, "compiler", phases="examples").findings
    assert (finding.blamed, finding.origin) == (["compiler"], "backend")
    assert run_script(finding).stderr.endswith(b"wrong\n")


@pytest.mark.parametrize(
    ("backend", "op", "outcome", "gradients"),
    [
        ("dynamo", unary("exp"), "passed", 1),
        ("dynamo", unary("exp", pt="torch.tensor(x.tolist()).exp()", grad=False), "skipped", 0),
        ("dynamo_that_gives_up", unary("exp"), "error", None),
        ("for_inference", unary("exp"), "passed", 0),
        ("in_a_mode", unary("exp"), "passed", 1),
    ],
)
def test_a_compiler_passes_only_what_it_ran(on_torch, backend, op, outcome, gradients):
    result = on_torch(backend, op, "compiler", phases="examples")
    assert result.outcome == outcome, result.message
    assert gradients in (None, result.judged.get("gradient", {"judged": 0})["judged"])


def test_a_device_must_hold_the_result(on_torch):
    outcomes = [on_torch("npu", op, "npu", phases="examples") for op in (SIGN, NEG, unary("floor", grad=False))]
    assert [each.outcome for each in outcomes] == ["passed", "failed", "error"], [each.message for each in outcomes]
    assert "the result is on cpu, not on npu" in outcomes[2].message
    assert "setup('', 'npu')" in outcomes[1].findings[0].script
