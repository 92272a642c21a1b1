"""References give the same on traced arrays as on plain ones, and their gradients are their slopes."""

import numpy as np
import pytest

from pytest_craft.catalog.loader import build_operator, load_catalog
from pytest_craft.oracle.arithmetic.derivatives import PARTIALS
from pytest_craft.oracle.arithmetic.run import Mode, Rounding
from pytest_craft.oracle.evaluation import Evaluation
from pytest_craft.oracle.reference import Reference, quiet
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import cotangent
from pytest_craft.strategies.edges import probes
from pytest_craft.strategies.values import make_case

STEP = 1e-6
OPERATORS = [
    op for op in load_catalog().operators.values() if "float64" in op.dtypes and not (op.form_of or op.distribution)
]


def check_gradients(reference):
    """In one random direction for each tensor, against a central difference of the plain reference."""
    evaluation, rng = Evaluation(reference, Rounding.of("float32"), cotangent), np.random.default_rng(0)

    def total(name, data):
        outputs = reference.raw(reference.values | {name: data})
        return sum(np.sum(each * cotangent(each.shape)) for each in outputs if each.dtype.kind == "f")

    for name, gradient in zip(reference.case.wrt, evaluation.exact, strict=True):
        data = reference.values[name]
        direction = rng.standard_normal(data.shape) * np.abs(data)
        slope = (total(name, data + STEP * direction) - total(name, data - STEP * direction)) / (2 * STEP)
        assert np.sum(gradient * direction) == pytest.approx(slope, 1e-5, 1e-6), name
    return evaluation


@pytest.mark.parametrize("op", OPERATORS, ids=lambda op: op.name)
def test_each_reference_of_the_catalogue_is_followed_step_by_step(op):
    case = make_case(op, probes(op, "float64")[-1].args, gradients=True)
    with quiet:
        reference = Reference(op, case, op.reference)
        evaluation = Evaluation(reference, Rounding.of("float32"))
        for traced, plain in zip(evaluation.exact, reference.observed, strict=True):
            np.testing.assert_allclose(traced, plain, 1e-9, 1e-12)
        assert not evaluation.is_black_box
        assert all(evaluation.run(mode) is not None for mode in (Mode.NOISY, Mode.RANGE, Mode.BRANCHING))
        if case.wrt and all(np.isfinite(each).all() for each in reference.outputs):
            assert not check_gradients(reference).is_black_box


def custom(text, **arrays):
    params = {name: {"tensor": "float64"} for name in arrays}
    op = build_operator({"params": params, "reference": text, "pt": "torch.f()"}, "op")
    case = Case.call("op", {name: dtypes.make(each, "float64") for name, each in arrays.items()}, tuple(arrays))
    return Reference(op, case, op.reference)


@pytest.mark.parametrize("ufunc", [each for each in PARTIALS if each is not np.ldexp], ids=lambda each: each.__name__)
def test_each_derivative_of_the_table(ufunc):
    name = {"_zeta": "zeta"}.get(ufunc.__name__, ufunc.__name__)
    operands = {"a": [1.3, 2.6], "b": [1.7, 0.9], "c": [0.3, 0.8]}
    used = list(operands)[: ufunc.nin] if ufunc.nin > 1 else ["a" if name == "arccosh" else "c"]
    module = "np" if getattr(np, name, None) is ufunc else "scipy.special"
    with quiet:
        check_gradients(custom(f"{module}.{name}({', '.join(used)})", **{each: operands[each] for each in used}))


@pytest.mark.parametrize(
    "text",
    [
        "np.einsum('ij,kj->ki', x, x)",
        "np.einsum('ii', x)",
        "np.einsum('...j,...j', x, x[0])",
        "np.tensordot(x, x, [[0], [1]])",
        "np.dot(x, x[0])",
        "np.asarray(x).prod(0)",
        "np.array([x.sum(), x.max()])",
        "scipy.special.log_softmax(x, 0)",
        "np.linalg.norm(x, 'nuc')",
        "np.linalg.solve(x, x.T @ x)",
        "np.median(x, 0)",
        "np.convolve(x[0], x[1])",
        "scipy.linalg.expm(x)",
        "scipy.special.struve(1, x * x)",
        "np.abs(np.fft.fft(x))",
        "x.tolist()[0][1] * x",
        "math.sin(x[0, 0]) * x",
    ],
)
def test_whatever_a_user_writes_has_a_gradient(text):
    with quiet:
        check_gradients(custom(text, x=np.random.default_rng(1).standard_normal((3, 3))))


def test_a_run_repeats_for_its_number_and_differs_from_another():
    evaluation = Evaluation(custom("np.exp(x).sum()", x=[0.3, 0.7]), Rounding.of("float16"))
    first, again, other = (evaluation.run(Mode.NOISY, number)[0] for number in (3, 3, 4))
    assert first == again != other
    assert first == pytest.approx(evaluation.exact[0], 4e-3)
