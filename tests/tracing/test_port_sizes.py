"""A ported script is right at other sizes, or refuses them."""

import numpy as np
import pytest

from pytest_craft.catalog import expr
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import parse_target
from pytest_craft.tracing.capture.formulas import Formulas
from pytest_craft.tracing.port import Port
from pytest_craft.tracing.tracer import trace_for_any_size

PT = parse_target("pt")
frameworks = pytest.mark.frameworks

DRIVER = """
import runpy
from pytest_craft.program.tensor import Tensor

def forward(path, inputs):
    script = runpy.run_path(path)
    try:
        result = script["forward"](script["load"](), *(script["tensor"](x.data.copy(), x.dtype) for x in inputs))
    except ValueError as error:
        return str(error)
    outputs = map(script["to_numpy"], result if isinstance(result, tuple) else [result])
    return [Tensor(dtype, values) for values, dtype in outputs]
"""


@pytest.fixture
def ported(pool, operators, write):
    def port(trace, sizing, framework="pt", operators=operators):
        made = Port(trace, operators, parse_target(framework), sizing)
        write(made.weights(), "model.npz")
        script = write(made.script("model.npz").encode(), "model.py")

        def forward(*inputs):
            runner = pool[made.target]
            runner.request("site:addsitedir", str(write(DRIVER, "size_driver.py").parent))
            return runner.request("size_driver:forward", str(script), inputs)

        return made, forward

    return port


@pytest.fixture(scope="module")
def decoder(pool, operators, spec):
    return trace_for_any_size(pool, PT, spec("decoder"), operators)


def assert_as_the_model(forward, real):
    outputs = forward(*(real.case.tensors[name] for name in real.inputs))
    assert isinstance(outputs, list), outputs
    for ours, name in zip(outputs, real.returns.values(), strict=True):
        assert (ours.dtype, ours.shape) == (real.outputs[name].dtype, real.outputs[name].shape)
        np.testing.assert_allclose(ours.data, real.outputs[name].data, 1e-4, 1e-5)


def ones(*shape, dtype="float32"):
    return Tensor(dtype, np.ones(shape, dtype))


@frameworks
@pytest.mark.parametrize("target", ["tf", "pd", "ms"])
def test_a_script_follows_batch_and_length(traced, ported, decoder, target):
    port, forward = ported(*decoder, target)
    assert "the script takes tokens [batch, length], and refuses other shapes" in port.notes
    for sizes in ((3, 21), (1, 1)):
        assert_as_the_model(forward, traced("decoder", arguments=sizes))
    assert "length is 41, and this script was checked from 1 to 40" in forward(ones(1, 41, dtype="int64"))
    assert "tokens has the shape [4]" in forward(ones(4, dtype="int64"))


@frameworks
def test_a_script_of_one_trace_refuses_other_shapes(traced, ported):
    real = traced("decoder")
    _, forward = ported(real, None)
    assert_as_the_model(forward, real)
    assert forward(ones(1, 6, dtype="int64")) == "tokens has the shape [1, 6], and this script is for [1, 5]"


@frameworks
@pytest.mark.parametrize(
    ("how", "right", "refused", "why"),
    [
        ("threshold", (3, 32), (2, 33), "length is 33"),
        ("zeros", (3, 32), (2, 33), "length is 33"),
        ("multiples", (7, 5), (2, 26), "is for ['batch', 5]"),
        ("tokens", (4, 9), (15, 15), "up to a product of"),
        ("loop", (7, 5), (2, 6), "is for ['batch', 5]"),
        ("selection", (2, 5), (2, 5), "depends on the inputs"),
    ],
)
def test_a_script_refuses_the_sizes_at_which_the_model_does_something_else(
    pool, operators, spec, traced, ported, how, right, refused, why
):
    _, forward = ported(*trace_for_any_size(pool, PT, spec("by_size"), operators, [how]))
    assert_as_the_model(forward, traced("by_size", arguments=(how, *right)))
    assert why in forward(ones(*refused))


@frameworks
def test_a_script_refuses_sizes_that_the_targets_binding_does_not_take(operators, ported, decoder):
    op = operators["softmax"]
    narrow = op.bindings["pt"].model_copy(update={"when": expr.parse("finfo.eps < 1e-3 and x.size != 2 * 9 * 9")})
    _, forward = ported(*decoder, "pt", operators | {"softmax": op.model_copy(update={"bindings": {"pt": narrow}})})
    assert len(forward(ones(1, 8, dtype="int64"))) == 3
    assert forward(ones(1, 9, dtype="int64")) == "pt does not take these sizes in softmax"


@pytest.mark.parametrize(
    "formula",
    [
        "batch * length",
        "length - 1",
        "3 * batch * length * length",
        "1 / (length - 1)",
        "0.5 * length**-0.5",
        "batch + length",
        "length // 4",
        "-(-length // 4)",
        "1 + 0.1 * float(np.log(length))",
    ],
)
def test_a_formula_is_found_and_holds_at_another_size(formula):
    sizes = {"batch": [3, 6, 7, 4], "length": [13, 17, 9, 8]}
    series = [
        eval(formula, {"np": np}, dict(zip(sizes, each, strict=True))) for each in zip(*sizes.values(), strict=True)
    ]
    found, other = Formulas(sizes).of(series), {"np": np, "batch": 11, "length": 101}
    assert eval(found, other) == pytest.approx(eval(formula, other), 1e-9)


def test_a_number_with_no_simple_formula_gets_none():
    assert Formulas({"length": [13, 17, 9, 8]}).of([3, 7, 1, 0]) == ""
