"""What is made of a kernel's examples and declarations, and the errors for those that say nothing."""

import pytest

pytestmark = pytest.mark.frameworks


@pytest.fixture
def words(check):
    def run(kernel):
        result = check(kernel, phases="random", examples=40)
        assert (result.outcome, result.message) == ("passed", "")
        assert result.valid == result.cases
        return "\n".join([result.details["kernel"]["cases"], *result.details["kernel"]["remarks"]])

    return run


def both(function, examples, declared="{}"):
    """In float32 alone, where the function is as right as a kernel has to be."""
    return f"f = {function}\nreturn f, f, {examples}, {{'dtypes': 'float32', **{declared}}}"


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        (both("torch.matmul", "(randn(3, 5), randn(5, 7))"), "arg0 [A, B], arg1 [B, C];"),
        (both("lambda x, w: x * w", "[(randn(3, 5), randn(5)), (randn(2, 3, 4), randn(4))]"), "x [..., A, B], w [B];"),
        (both("lambda x, b: x + b", "(randn(3, 5), randn(1, 5))"), "b [1, B]"),
        (both("lambda x: F.glu(x)", "(randn(3, 10),)"), "B is a multiple of 2"),
        (both("lambda x, c: x * torch.cat([c, c], -1)", "(randn(3, 8), randn(4))"), "x [A, 2 * C], c [C]"),
        (both("lambda x, t: x + t[: len(x)]", "(randn(3), randn(16))"), "x [A], t [A + B]"),
        (both("lambda x, n: x.sum(-1) / n", "(randn(3, 5), 5)"), "n = B"),
        (both("lambda x, dim: x.sum(dim)", "(randn(2, 3, 5), 2)"), "x [A, B, C], dim = 2"),
        (both("lambda x, k: x.topk(k).values", "(randn(4, 6), 3)"), "B is at least 3"),
        (
            both("lambda x, up=True, by=2.0: x * (by if up else -by)", "dict(x=randn(3), up=True, by=2.0)"),
            "up = True or False, by = 2.0 or 1.0",
        ),
        (
            both("lambda x, b=None: x if b is None else x + b", "[(randn(3, 5), randn(5)), (randn(2, 4),)]"),
            "b [B] or None",
        ),
        (both("lambda pair: pair[0] - pair[1]", "([randn(3), randn(3)],)"), "pair_0 [A], pair_1 [A]"),
        (both("lambda w, i: w[i]", "(randn(7, 4), torch.tensor([1, 3]))"), "i is at least 0 and below w.shape[-2]"),
        (
            both("lambda x, n: x * (torch.arange(x.shape[1]) < n[:, None])", "(randn(2, 6), torch.tensor([2, 6]))"),
            "n is at least 1 and below x.shape[-1] + 1",
        ),
        (both("lambda x, m: x + m", "(randn(4), torch.tensor([0, -1e9, 0, 0]))"), "m holds only -1e+09 and 0"),
        (both("lambda x: x.sqrt()", "(torch.rand(3, 4),)"), "x lies between 0 and inf"),
        (both("lambda x: -x", "(randn(3, 8),)", "{'multiple_of': {'x.shape[-1]': 4}}"), "B is a multiple of 4"),
        (
            both("lambda x: -x", "(randn(3, 8),)", "{'ranges': {'x': (-2, 5)}, 'gradients': False}"),
            "no gradients\nx lies between -2 and 5",
        ),
        ("llm_kernels:correct_grouped_masked", "q [A, E * B, C, D], k [A, E, F, D], v [A, E, F, D], mask [A, 1, C, F]"),
        ("llm_kernels:correct_rotary_halves", "D is a multiple of 2; cos has equal halves"),
        ("llm_kernels:correct_cross_entropy_chunked", "target is at least 0 and below logits.shape[-1] or -100"),
        ("return lambda x: x.float().softmax(-1).to(x.dtype), 'softmax', randn(3, 4)", "softmax(x, axis=-1)"),
    ],
)
def test_cases_grow_from_the_examples(words, kernel, expected):
    assert expected in words(kernel)


def test_sizes_follow_what_the_kernel_refuses(words):
    kernel = """
        def negated(x):
            assert len(x).bit_count() == 1 and len(x) >= 4
            return -x
        return negated, lambda x: -x, (randn(16),)
    """
    assert "A is a power of two and at least 4\nit refuses some sizes: AssertionError" in words(kernel)


def test_cases_keep_the_view_of_an_example_that_the_kernel_needs(check):
    kernel = """
        def negated(x):
            assert x.T.is_contiguous()
            return -x
        return negated, lambda x: -x, (randn(4, 3).T,)
    """
    result = check(kernel, phases="random")
    assert result.compared == result.cases > 50


@pytest.mark.parametrize(
    ("function", "examples", "declared"),
    [
        ("x.as_strided(x.shape, [x.shape[1], 1]) * 2 if x.stride(0) else x * 2", "randn(3, 4)", "'contiguous': True"),
        ("x.data.mul_(2) * 1", "randn(3, 4)", "'overwrites': 'x'"),
        (
            "torch.cat([x[:, : len(x.T) // 2 * 2] * 2, x[:, len(x.T) // 2 * 2 :]], 1)",
            "randn(3, 4)",
            "'multiple_of': {'x.shape[1]': 2}",
        ),
    ],
)
def test_a_requirement_fails_until_it_is_declared(check, function, examples, declared):
    kernel = f"return lambda x: {function}, lambda x: x * 2, {examples}, {{'dtypes': 'float32', %s}}"
    assert check(kernel % "", phases="usage").outcome == "failed"
    assert check(kernel % declared, phases="usage").outcome == "passed"


@pytest.mark.parametrize(("scale", "outcome"), [(1, "passed"), (2, "failed")])
def test_what_the_definition_changes_is_a_result(check, scale, outcome):
    kernel = f"""
        def update(x, step, scale):
            x.add_(step * scale)
        return lambda x, step: update(x, step, {scale}), lambda x, step: update(x, step, 1), (randn(3), randn(3))
    """
    assert check(kernel, phases="examples").outcome == outcome


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("return abs, abs", "returned 2 values. It must return (kernel, definition, examples)"),
        ("return 1 / 0", "could not be built at"),
        ("return 3, abs, randn(3)", "is int, which cannot be called"),
        ("return abs, abs, []", "has no example"),
        ("return abs, abs, (3,)", "say nothing: there is no tensor"),
        ("return abs, abs, randn(0, 3)", "say nothing: their tensors are empty"),
        ("return abs, abs, randn(1, 1)", "every axis is 1"),
        ("return abs, torch.log, -torch.rand(3)", "the definition gives only NaN"),
        ("return abs, torch.matmul, (randn(2, 3), randn(2, 3))", "rejects its example: RuntimeError: mat1 and mat2"),
        ("return abs, torch.rand_like, randn(3)", "another result in each call"),
        ("return abs, 'sofmax', randn(3)", 'Did you mean "softmax"?'),
        ("return abs, 'matmul', randn(3)", 'has no argument for "b" of matmul'),
        ("return abs, lambda x, f: f(x), (randn(3), abs)", "Bind any other with a lambda"),
        ("return lambda x: None, abs, randn(3)", 'name that under "overwrites"'),
        ("return abs, abs, randn(3), {'contigous': True}", 'Did you mean "contiguous"?'),
        ("return abs, abs, randn(3), {'overwrites': 'y'}", 'overwrites names "y", which is not one of x'),
        ("return abs, abs, randn(3), {'multiple_of': {'x.shape[0]': 2}}", "the example's shape is [3]"),
    ],
)
def test_a_clear_error(check, kernel, message):
    result = check(kernel)
    assert result.outcome == "error"
    assert result.message.startswith("the kernel mine:kernel")
    assert message in result.message
