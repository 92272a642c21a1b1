"""TensorFlow's, Paddle's and MindSpore's graphs: their proofs, their layers, and functions that share a graph."""

from pathlib import Path

import numpy as np
import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.engine.script import script_for
from pytest_craft.engine.trial import Trial
from pytest_craft.errors import RunnerError
from pytest_craft.program import dtypes
from pytest_craft.runner import adapters
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, parse_target
from pytest_craft.strategies.values import make_case

pytestmark = pytest.mark.frameworks

MODES = ["tf@graph", "tf@xla", "pd@static", "ms@graph"]
MERGING = ["tf@graph", "ms@graph"]
PROBES = """
def count_compilations(framework):
    global names
    if framework == "ms":
        from pytest_craft.runner.adapters.ms_graphs import compiled_graphs
        names = compiled_graphs()
        return
    import tensorflow as tf
    names, plain = [], tf.function
    def counted(function, **options):
        return plain(lambda *args: (names.append(1), function(*args))[1], **options)
    tf.function = counted

def compilations():
    return len(names)

def collect_graphs():
    from tensorflow.python.eager import context
    context.enable_graph_collection()

def operations():
    from tensorflow.python.eager import context
    graphs = context.export_run_metadata().function_graphs
    context.disable_graph_collection()
    return [[node.op for node in each.post_optimization_graph.node] for each in graphs]

def threads():
    import os
    return len(os.listdir("/proc/self/task"))

def turn_grappler_off():
    import tensorflow as tf
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
"""


@pytest.fixture(scope="module")
def probed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probes")
    (folder / "probes.py").write_text(PROBES)
    with Pool(RunnerOptions(paths=(str(folder),))) as pool:
        yield pool


def operator(reference, target, binding, **params):
    params = {"x": {"tensor": "float32"}, **params}
    return build_operator({"params": params, "reference": reference, target.framework: binding}, "op")


def vector(length):
    return dtypes.make(np.arange(length, 0, -1), "float32")


def run(pool, op, target, *lengths, gradients=False):
    cases = [make_case(op, {"x": vector(length)}, gradients) for length in lengths]
    return Trial(op, Pair(target, target), pool).run(cases, only=target)


@pytest.mark.parametrize(
    ("name", "binding"),
    [
        ("ms@graph", "mindspore.Tensor(np.square(x.asnumpy()))"),
        ("ms@graph", "np.square(x)"),
        ("ms@graph", "mindspore.ops.abs(mindspore.Tensor(np.square(x.asnumpy())))"),
        ("tf@graph", "tf.numpy_function(np.square, [x], x.dtype)"),
        ("tf@xla", "tf.py_function(tf.square, [x], x.dtype)"),
    ],
)
def test_what_a_graph_hands_back_to_python_is_not_compared(name, binding, probed):
    target = parse_target(name)
    for result in run(probed, operator("np.square(x)", target, binding), target, 3, 3, 4):
        assert (result.compared, result.is_unsupported) == (False, True)


def test_paddle_cannot_run_numpy_on_the_values_of_a_program(probed):
    target = parse_target("pd@static")
    (result,) = run(probed, operator("np.sort(x)", target, "paddle.to_tensor(np.sort(x.numpy()))"), target, 3)
    assert not result.compared


def test_a_paddle_runner_does_not_keep_the_threads_of_earlier_programs(probed):
    target = parse_target("pd@static")
    op = operator("np.square(x)", target, "x * x")
    probed[target].replace()
    run(probed, op, target, *range(1, 21), gradients=True)
    threads = probed[target].request("probes:threads")
    results = run(probed, op, target, *range(21, 37), 1, 2, gradients=True)
    assert probed[target].request("probes:threads") < threads
    assert [(result.has_gradients, result.faults) for result in results] == [(True, [])] * 18


def test_grappler_rewrites_the_smallest_graph_and_must_be_on(probed):
    target = parse_target("tf@graph")
    op = operator("-x", target, "tf.negative(x)")
    probed[target].request("probes:collect_graphs")
    run(probed, op, target, 2)
    assert probed[target].request("probes:operations") == [
        ["_Arg", "Neg", "_Retval"]
    ]  # It was traced with an Identity.
    probed[target].request("probes:turn_grappler_off")
    with pytest.raises(RunnerError, match="Grappler is turned off"):
        run(probed, op, target, 3)
    probed[target].replace()


@pytest.mark.parametrize("name", MODES)
def test_a_layer_is_compiled_with_the_gradients_of_its_weights(name, probed, operators):
    target, op, rng = parse_target(name), operators["linear.layer"], np.random.default_rng(0)
    cases = []
    for rows in (2, 2, 3):
        shapes = {"x": (rows, 3), "weight": (4, 3), "bias": (4,)}
        args = {key: dtypes.make(rng.normal(size=shape), "float32") for key, shape in shapes.items()}
        cases.append(make_case(op, args, gradients=True))
    for result in Trial(op, Pair(target, target), probed).run(cases, only=target):
        assert (result.compared, result.has_gradients, result.faults) == (True, True, [])


def test_a_keras_layer_may_make_its_variables_in_the_call(probed):
    target = parse_target("tf@graph")
    binding = "tf.keras.layers.Dense(1, kernel_initializer='ones')(x[None])[0, 0]"
    for result in run(probed, operator("x.sum()", target, binding), target, 2, 3, gradients=True):
        assert (result.compared, result.has_gradients, result.faults) == (True, True, [])


@pytest.mark.parametrize("name", MERGING)
def test_functions_share_a_compilation_and_each_gets_its_own_result(name, probed):
    target = parse_target(name)
    op = operator("np.square(x)", target, "x * x")
    probed[target].replace()
    probed[target].request("probes:count_compilations", target.framework)
    results = run(probed, op, target, 1, 2, 3, 4)
    assert probed[target].request("probes:compilations") == 1
    results += run(probed, op, target, 5, 6, gradients=True)
    assert [(result.compared, result.faults) for result in results] == [(True, [])] * 6
    assert results[-1].has_gradients
    assert not list(Path(adapters.__file__).parent.glob("merged_*"))


@pytest.mark.parametrize(
    ("name", "binding"),
    [("tf@graph", "tf.gather(x, 2 + 7 * cast(x[0] < 4, 'int32'))"), ("ms@graph", "x.reshape(2, -1)[0, 2]")],
)
def test_an_exception_in_a_shared_graph_belongs_to_one_function(name, binding, probed):
    target = parse_target(name)
    results = run(probed, operator("x[2]", target, binding), target, 6, 8, 3)
    assert [(result.compared, not result.faults) for result in results] == [(True, True), (True, True), (False, False)]


#: The values are right. In TensorFlow and Paddle the gradient is wrong only in a graph; MindSpore's also has a layer.
WRONG_GRADIENT = {
    "tf": "x if tf.executing_eagerly() else tf.stop_gradient(x) + 0 * x",
    "pd": "x * 1 if paddle.in_dynamic_mode() else x.detach() + 0 * x",
    "ms": "layer(mindspore.nn.Identity())(mindspore.ops.stop_gradient(x) + 0 * x)",
}


@pytest.mark.parametrize("name", MODES)
def test_a_wrong_gradient_of_a_graph_is_seen_and_its_script_shows_it(name, probed, tmp_path):
    target = parse_target(name)
    op = operator("x", target, WRONG_GRADIENT[target.framework])
    result = run(probed, op, target, 3, 4, gradients=True)[1]
    (fault,) = result.faults
    assert (fault.verdict, fault.check) == ("defect", "gradient")
    (tmp_path / "shown.py").write_text(script_for(op, result.case, fault, "title"))
    ending = probed[target].run_script(tmp_path / "shown.py")
    assert (ending.status, ending.output.split()[-1]) == (1, "wrong"), ending.output


def test_a_kernel_that_fails_in_a_mindspore_graph_spoils_no_other_call(probed):
    target = parse_target("ms@graph")
    op = operator("np.tril(x[None])", target, "mindspore.ops.tril(x.reshape(1, x.shape[0]))")
    assert [result.compared for result in run(probed, op, target, 3, 0, 3, 4)] == [True, False, True, True]


@pytest.mark.parametrize(
    ("name", "binding", "start"),
    [
        ("tf@graph", "tf.gather(x, cast(x[0], 'int32'))", "InvalidArgumentError: indices = 3 is not in"),
        ("pd@static", "paddle.transpose(x, [1, 0])", "ValueError: (InvalidArgument)"),
        ("pd@static", "paddle.index_select(x, cast(x, 'int64'))", "ValueError: InvalidArgumentError: "),
    ],
)
def test_a_graphs_exception_begins_with_its_cause(name, binding, start, probed):
    target = parse_target(name)
    probed[target].replace()
    (result,) = run(probed, operator("x", target, binding), target, 3)
    assert result.outcomes[target].error.startswith(start), result.outcomes[target].error
