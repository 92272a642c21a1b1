"""Advice is run before it is given. These tests run it again, on the weights as the source keeps them."""

from functools import cache

import numpy as np
import pytest

from pytest_craft.catalog import expr
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.search import Search
from pytest_craft.runner.job import Job, Step
from pytest_craft.runner.target import parse_pairs, parse_target
from pytest_craft.sources.model_trace import ModelSource
from pytest_craft.tracing.advice import Adviser

pytestmark = pytest.mark.frameworks


@pytest.fixture(scope="module")
def check(pool, operators, traced):
    @cache
    def checked(function, pair):
        result = ItemResult("item", "net", *pair.split(":"))
        search = Search(Context(Engine(pool), operators), *parse_pairs([pair]), result)
        source = ModelSource(search, traced(function, pair.partition(":")[0]))
        search.run(source)
        return result, source

    return checked


def advice_of(result, api):
    return [each for each in result.details["model"]["advice"] if each["api"].endswith(api)]


def differences(result, api=""):
    return "; ".join(each["difference"] for each in advice_of(result, api))


def written(pool, target, advice, tensors):
    *steps, last = advice["write"].split("; ")
    source = f"def call({', '.join(tensors)}):\n    " + "; ".join([*steps, f"return {last}"])
    (outcome,) = pool[parse_target(target)].run([Job([Step(source, list(tensors), ["y"])], tensors, ["y"])])
    return outcome.outputs


@pytest.mark.parametrize("target", ["tf", "pt"])
def test_the_line_for_a_paddle_linear_takes_paddles_weight(pool, check, target):
    result, source = check("square", f"pd:{target}")
    x, weight, bias = (source.trace.case.tensors[name] for name in ("input", "w_weight", "w_bias"))
    pieces = advice_of(result, "linear")
    assert pieces
    for advice in pieces:
        (y,) = written(pool, target, advice, {"x": x, "weight": weight, "bias": bias})
        np.testing.assert_allclose(y.data, x.data @ weight.data + bias.data, 1e-5, 1e-6)
    assert ("transposed" in differences(result)) == (target == "pt")


def test_the_line_for_a_keras_layer_takes_and_gives_its_channels_last(pool, check):
    result, source = check("two_layers", "tf:pt")
    trace = source.trace
    weights = {path: trace.case.tensors[name] for name, path in trace.weights.items()}
    conv = {"x": trace.case.tensors["pixels"], "weight": weights["conv.kernel"], "bias": weights["conv.bias"]}
    (x,) = written(pool, "pt", advice_of(result, "Conv2D")[0], conv)
    names = {"mean": "moving_mean", "variance": "moving_variance", "weight": "gamma", "bias": "beta"}
    norm = {param: weights[f"norm.{name}"] for param, name in names.items()}
    (y,) = written(pool, "pt", advice_of(result, "BatchNormalization")[0], {"x": x, **norm})
    np.testing.assert_allclose(y.data, next(iter(trace.outputs.values())).data, 1e-4, 1e-5)
    assert "eps=1e-05, and the model needs 0.001" in differences(result, "BatchNormalization")


@pytest.mark.parametrize(
    ("target", "api", "trap"),
    [
        ("tf", "batch_norm", "BatchNormalization defaults to epsilon=0.001, and the model needs 1e-05"),
        ("tf", "layer_norm", "LayerNormalization defaults to epsilon=0.001, and the model needs 1e-05"),
        ("tf", "conv2d", "the axes of the source's weight in the order [2, 3, 1, 0]"),
        ("tf", "gru", "Keras has the update gate before the reset gate"),
        ("pd", "linear", "paddle.nn.Linear takes the source's weight transposed"),
        ("pd", "avg_pool2d", "defaults to exclusive=True, and the model needs False"),
        ("ms", "conv2d", "Conv2d defaults to pad_mode='same', and the model needs 'valid'"),
        ("ms", "conv2d", "Conv2d defaults to has_bias=False, and the model needs True"),
        ("ms", "layer_norm", "nn.LayerNorm defaults to epsilon=1e-07, and the model needs 1e-05"),
        ("jx", "layer_norm", "flax.linen.LayerNorm defaults to epsilon=1e-06, and the model needs 1e-05"),
        ("jx", "gelu", "jax.nn.gelu defaults to approximate=True, and the model needs False"),
        ("jx", "linear", "flax.linen.Dense takes the source's weight transposed"),
        ("jx", "conv2d", "flax.linen.Conv defaults to padding='SAME', and the model needs 0"),
        ("jx", "conv2d", "flax.linen.Conv takes the axes of the source's weight in the order [2, 3, 1, 0]"),
    ],
)
def test_the_classic_traps_are_named(check, target, api, trap):
    assert trap in differences(check("traps", f"pt:{target}")[0], api)


@pytest.mark.parametrize("target", ["tf", "pd", "ms"])
def test_nothing_is_claimed_of_a_call_that_the_model_does_not_make(check, target):
    said = differences(check("traps", f"pt:{target}")[0])
    assert [word for word in ("align_corners", "data_format", "mode='nearest'", "batch_first") if word in said] == []


def test_a_dtype_is_blamed_on_the_call_that_changes_it_and_stops_no_later_call(check):
    result, _ = check("traps", "pt:tf")
    (advice,) = (each for each in result.details["model"]["advice"] if "int32" in each["difference"])
    assert (advice["api"], "cast" in advice["write"]) == ("torch.Tensor.topk", True)
    assert result.outcome == "passed", result.message


def advised_with(pool, operators, check, name, call):
    """The advice on Paddle, if the catalogue had this binding."""
    _, source = check("traps", "pt:pd")
    op = operators[name]
    bindings = {**op.bindings, "pd": op.bindings["pd"].model_copy(update={"call": expr.parse(call)})}
    adviser = Adviser(pool, operators | {name: op.model_copy(update={"bindings": bindings})}, parse_target("pd"))
    return adviser.advice(source.trace, source.checked)


@pytest.mark.parametrize(("rest", "count"), [("bias", 1), ("bias * 1.01", 0), ("bias, unknown=1", 0)])
def test_a_line_that_is_wrong_or_raises_is_not_given(pool, operators, check, rest, count):
    call = f"paddle.nn.functional.linear(x, permute(weight, [1, 0]), {rest})"
    given = advised_with(pool, operators, check, "linear", call)
    assert sum("functional.linear" in each.write for each in given) == count


def test_a_default_that_changes_nothing_is_no_trap(pool, operators, check):
    call = "paddle.nn.functional.dropout(paddle.nn.functional.relu(x), p=0.0, mode='downscale_in_infer')"
    (advice,) = (each for each in advised_with(pool, operators, check, "relu", call) if "dropout" in each.write)
    assert advice.difference == "paddle.nn.functional.dropout defaults to p=0.5, and the model needs 0.0"


def test_keras_keeps_its_depthwise_gradients(check):
    result, _ = check("resampling", "tf:pt")
    assert result.outcome == "passed"
    assert [line for line in result.lines if "unsupported" in line or "no gradient of the whole" in line] == []
