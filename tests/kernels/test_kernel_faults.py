"""Each check of a kernel sees a planted fault, and correct kernels of other formulas pass."""

import pytest

pytestmark = pytest.mark.frameworks

CORRECT = {"gated": "gated_custom_op", "rotary": "rotary_halves", "cross": "cross_entropy_chunked"}


@pytest.mark.parametrize("name", ["attention_rounded_weights", "cross_entropy_chunked", "gated_custom_op"])
def test_a_correct_kernel_passes_the_whole_search(check, name):
    result = check(f"llm_kernels:correct_{name}")
    assert (result.outcome, result.findings) == ("passed", [])
    assert result.judged["value"]["judged"] > 0.95 * result.cases > 300
    assert result.judged["gradient"]["judged"] > 0.9 * sum(
        result.judged["gradient"][key] for key in ("judged", "unjudged")
    )


@pytest.mark.parametrize(
    ("name", "phase", "kind", "words"),
    [
        ("gated_unwritten", "sizes", ("value", "unwritten"), "past 1,024"),
        ("gated_overrun", "edges", ("mutation", "bounds"), "writes past the end of a tensor from empty"),
        ("gated_fake_dtype", "edges", ("shape", "fake"), "gives float32 [1, 1], and the real one float"),
        ("gated_fake_backward", "edges", ("gradient", "fake"), "gated_fake_backward_backward"),
        ("gated_shared_workspace", "edges", ("gradient", "wrong"), "when it is called again"),
        ("rotary_writes_cotangent", "examples", ("mutation", "cotangent"), "the cotangent holds"),
        ("rotary_dense_heads", "edges", ("value", "wrong"), "as attention heads are"),
        ("cross_entropy_gradient_in_logits", "examples", ("mutation", "input"), "logits holds"),
        ("cross_entropy_short_index", "sizes", ("value", "wrong"), "along B in the shape of logits"),
        ("cross_entropy_ignored_gradient", "examples", ("gradient", "wrong"), ""),
    ],
)
def test_a_fault_is_named_and_its_script_shows_it(check, script_status, name, phase, kind, words):
    result = check(f"llm_kernels:faulty_{name}", phases=phase)
    assert result.outcome == "failed"
    (finding,) = [each for each in result.findings if (each.check, each.symptom) == kind]
    assert words in " ".join([finding.detail, *finding.conditions])
    assert finding.blamed == ["pt"]
    status, output = script_status(finding)
    assert status == 1
    assert "NameError" not in output
    finding.script = finding.script.replace(f"faulty_{name}()", f"correct_{CORRECT[name.partition('_')[0]]}()")
    assert script_status(finding)[0] == 0


REUSING = """
buffers = {}

class Twice(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: %s)
    backward = staticmethod(lambda ctx, g: %s)

def kept(y):
    return buffers.setdefault((y.shape, y.dtype), y).copy_(y).detach()

return Twice, lambda x: 2 * x, (randn(3, 4),)
"""


@pytest.mark.parametrize(
    ("bodies", "symptom"), [(("kept(2 * x)", "2 * g"), "result"), (("2 * x", "kept(2 * g)"), "gradient")]
)
def test_a_buffer_that_a_later_call_overwrites(check, script_status, bodies, symptom):
    result = check(REUSING % bodies, phases="edges", effort="quick")
    assert [(each.check, each.symptom) for each in result.findings] == [("alias", symptom)]
    status, output = script_status(result.findings[0])
    assert status == 1
    assert "memory" in output


def test_a_crash_is_survived_and_shrunk(check):
    result = check(
        """
        import os
        return lambda x: os.abort() if x.shape[-1] > 12 else -x, lambda x: -x, (randn(3, 4),), {"dtypes": "float32"}
        """,
        phases="random",
    )
    (finding,) = result.findings
    assert (finding.verdict, finding.case["tensors"]["x"]["shape"]) == ("crash", [1, 13])


def test_an_exception_that_was_not_meant_fails_and_a_refusal_is_listed(check):
    kernel = """
        def negated(x):
            if x.shape[-1] > 100:
                %s
            return -x
        return negated, lambda x: -x, (randn(3, 4),), {"dtypes": "float32"}
    """
    failed = check(kernel % "x[1000]", phases="sizes", effort="quick")
    assert [(each.verdict, each.symptom) for each in failed.findings] == [("error", "IndexError")]
    refused = check(kernel % "raise ValueError('too long')", phases="sizes", effort="quick")
    assert refused.outcome == "passed"
    assert "it refuses some calls: ValueError: too long" in refused.details["kernel"]["remarks"]


def test_a_kernel_that_refuses_its_own_example_fails(check):
    result = check("def kernel(x):\n    raise NotImplementedError\nreturn kernel, lambda x: -x, (randn(3, 4),)")
    assert [each.verdict for each in result.findings] == ["error"]


def test_a_gradient_may_be_missing_unless_an_example_asks_for_it(check):
    kernel = "return lambda x, w: x * w.detach(), lambda x, w: x * w, (randn(3, 4), randn(4, requires_grad=%s))"
    unasked = check(kernel % False, phases="examples")
    assert (unasked.outcome, unasked.details["kernel"]["remarks"][0][:27]) == ("passed", "it gives no gradient for w.")
    assert [each.symptom for each in check(kernel % True, phases="examples").findings] == ["missing"]


def test_the_weights_of_two_layers_are_arguments(check):
    result = check(
        """
        class Scale(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.weight = torch.nn.Parameter(torch.ones(4))

            def forward(self, x):
                return F.rms_norm(x, [4], eps=1e-6) * self.weight.abs()

        return Scale(), torch.nn.RMSNorm(4, 1e-6), (randn(3, 4),)
        """,
        phases="random",
        effort="quick",
    )
    assert result.details["kernel"]["cases"].startswith("x [A, 4], weight [4];")
    assert min(result.findings[0].case["tensors"]["weight"]["values"]) < 0


@pytest.mark.parametrize(("declared", "outcome"), [({}, "passed"), ({"second_order": True}, "failed")])
def test_a_second_derivative_is_judged_if_it_is_declared(check, declared, outcome):
    kernel = f"""
        class Cube(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                ctx.slope = 3 * x * x
                return x**3

            backward = staticmethod(lambda ctx, g: g * ctx.slope)

        return Cube, lambda x: x**3, (randn(3, 4),), {declared}
    """
    assert check(kernel, phases="usage", effort="quick").outcome == outcome


@pytest.mark.parametrize(("factor", "outcome"), [(1, "passed"), (1.001, "failed")])
def test_a_definition_that_cannot_be_traced_is_run_in_float64(check, factor, outcome):
    kernel = f"""
        class Sums(torch.autograd.Function):
            forward = staticmethod(lambda ctx, x: torch.from_numpy(x.double().numpy().cumsum(-1)).to(x.dtype))
            backward = staticmethod(lambda ctx, g: g.flip(-1).cumsum(-1).flip(-1))

        return lambda x: (x * {factor} - x.detach() * {factor - 1}).cumsum(-1), Sums, (randn(3, 4),)
    """
    result = check(kernel, phases="examples,random", effort="quick")
    assert "run in float64, and not traced" in result.details["kernel"]["remarks"][0]
    assert result.outcome == outcome
    assert ("gradient" in {each.check for each in result.findings}) == (outcome == "failed")


def test_on_extreme_input_a_kernel_fails_only_where_its_definition_is_right(check):
    naive = "lambda x: x * 1e-20 * 1e-20 * 1e20 * 1e20"
    kernel = f"return {naive}, %s, (randn(3, 4),), {{'dtypes': 'float32', 'gradients': False}}"
    assert check(kernel % naive, phases="edges", effort="quick").outcome == "passed"
    assert check(kernel % "lambda x: x * 1", phases="edges", effort="quick").outcome == "failed"


@pytest.mark.parametrize(
    ("definition", "kernel", "outcome"),
    [
        ("x.masked_fill(m > 0, 0)", "x * (m <= 0)", "failed"),
        ("(x @ x.T).masked_fill(m[:, :1] > 0, 0)", "x @ x.T * (m[:, :1] <= 0)", "passed"),
    ],
)
def test_an_infinity_must_be_dropped_only_while_it_can_be_a_mask(check, definition, kernel, outcome):
    examples = "(torch.tensor([[-torch.inf, 1, 2]]), torch.ones(1, 3))"
    result = check(f"return lambda x, m: {kernel}, lambda x, m: {definition}, {examples}", phases="examples")
    assert ("failed" if result.findings else "passed") == outcome


def test_a_write_that_autograd_does_not_see_is_no_gradient(check):
    kernel = """
        def twice(x):
            x.data.mul_(2)
        return twice, lambda x: 2 * x, randn(3, requires_grad=%s), {"overwrites": "x"}
    """
    assert check(kernel % False, phases="examples").details["kernel"]["cases"].endswith("no gradients")
    assert [each.check for each in check(kernel % True, phases="examples").findings] == ["gradient"]


def test_tied_values_may_be_ranked_either_way(check):
    kernel = "return lambda x: x.shape[-1] - 1 - x.flip(-1).%s(-1), lambda x: x.argmax(-1), (randn(3, 4),)"
    assert check(kernel % "argmax", phases="random", effort="quick").outcome == "passed"
    assert check(kernel % "argmin", phases="random", effort="quick").outcome == "failed"


@pytest.mark.parametrize(
    ("framework", "imports", "example", "plain", "cut"),
    [
        (
            "tf",
            "import tensorflow as tf",
            "tf.random.normal([3, 4])",
            "tf.reduce_sum(x, -1)",
            "tf.reduce_sum(x[:, :128], -1)",
        ),
        ("pd", "import paddle", "paddle.randn([3, 4])", "x.sum(-1)", "x[:, :128].sum(-1)"),
        ("ms", "from mindspore import ops", "ops.randn(3, 4)", "x.sum(-1)", "x[:, :128].sum(-1)"),
    ],
)
def test_a_tail_fault_in_another_framework(check, framework, imports, example, plain, cut):
    kernel = f"{imports}\nreturn lambda x: {cut}, lambda x: {plain}, ({example},), {{'dtypes': 'float32'}}"
    result = check(kernel, framework, phases="sizes", effort="quick")
    assert "only past 128 along B in the shape of x" in result.findings[0].conditions
    assert not any("not traced" in each for each in result.details["kernel"]["remarks"])


OVERRUNNING = """
import ctypes

def touched(x, offset):
    ctypes.memset(x.data_ptr() + offset, 0, 4)
    return x

class Twice(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: %s)
    backward = staticmethod(lambda ctx, g: %s)

return Twice, lambda x: 2 * x, (randn(4),)
"""


@pytest.mark.parametrize(
    ("bodies", "words"),
    [
        (("2 * touched(x, x.nbytes)", "2 * g"), "past the end of the input"),
        (("touched(torch.zeros_like(x), -4).add_(2 * x)", "2 * g"), "before the start of a tensor from zeros_like"),
        (("2 * x", "touched(torch.zeros_like(g), g.nbytes).add_(2 * g)"), "past the end of a tensor from zeros_like"),
    ],
)
def test_a_write_outside_a_tensor_is_seen_in_either_pass(check, bodies, words):
    (finding,) = check(OVERRUNNING % bodies, phases="examples").findings
    assert words in finding.detail


def test_a_fake_kernel_with_other_strides_fails(check):
    kernel = """
        @torch.library.custom_op("mine::twice", mutates_args=())
        def twice(x: torch.Tensor) -> torch.Tensor:
            return (2 * x).T.contiguous().T

        twice.register_fake(lambda x: x.new_empty(x.shape))
        return twice, lambda x: 2 * x, (randn(3, 4),), {"dtypes": "float32"}
    """
    (finding,) = check(kernel, phases="edges", effort="quick").findings
    assert (finding.symptom, "gives strides" in finding.detail) == ("fake", True)


def test_a_wrong_tangent_fails(check):
    kernel = """
        class Twice(torch.autograd.Function):
            forward = staticmethod(lambda x: 2 * x)
            setup_context = staticmethod(lambda ctx, inputs, output: None)
            backward = staticmethod(lambda ctx, g: 2 * g)
            jvp = staticmethod(lambda ctx, t: 3 * t)

        return Twice, lambda x: 2 * x, (randn(3, 4),), {"dtypes": "float32"}
    """
    assert [each.check for each in check(kernel, phases="usage", effort="quick").findings] == ["tangent"]


def test_a_tail_fault_in_jax(check):
    kernel = """
        import jax
        example = jax.random.normal(jax.random.key(0), [3, 4], "float32")
        return jax.jit(lambda x: x[:, :128].sum(-1)), lambda x: x.sum(-1), (example,), {"dtypes": "float32"}
    """
    result = check(kernel, "jx", phases="sizes", effort="quick")
    assert "only past 128 along B in the shape of x" in result.findings[0].conditions
