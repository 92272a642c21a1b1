from dataclasses import replace

import numpy as np
import pytest

from pytest_craft.catalog import expr
from pytest_craft.engine.programs import evaluate
from pytest_craft.errors import CraftError
from pytest_craft.runner.target import Pair, parse_target
from pytest_craft.tracing import tracer
from pytest_craft.tracing.notes import notes
from pytest_craft.tracing.tracer import trace_model

pytestmark = pytest.mark.frameworks
PT = parse_target("pt")


def assert_gives(trace, real, operators):
    """The reference's run of one trace's program, on the inputs of another, gives the other's real outputs."""
    inputs = {name: real.case.tensors[name] for name in real.inputs}
    values = evaluate.run(replace(trace.case, tensors={**trace.case.tensors, **inputs}), operators)
    assert trace.returns.keys() == real.returns.keys()
    for place, name in trace.returns.items():
        ours, wanted = values[name], real.outputs[real.returns[place]]
        assert (ours.dtype, ours.shape) == (wanted.dtype, wanted.shape), place
        np.testing.assert_allclose(
            ours.data, wanted.data, 2e-3 if ours.dtype == "float16" else 1e-4, 1e-5, err_msg=place
        )


def test_a_residual_block_keeps_its_join_scopes_and_weights(traced):
    trace = traced("residual")
    nodes = {node.operator: node for node in trace.nodes}
    assert nodes["add"].inputs == {"x": nodes["batch_norm"].output, "y": nodes["max_pool2d"].output}
    assert (nodes["batch_norm"].scope, nodes["add"].scope) == ("3.norm", "3")
    assert trace.weights[nodes["batch_norm"].inputs["variance"]] == "3.norm.running_var"
    trained = {trace.weights.get(name, name) for name in trace.case.wrt}
    assert {"input", "3.norm.weight"} <= trained
    assert "3.norm.running_var" not in trained
    assert (trace.calls, trace.coverage) == (10, 1)


def test_records_say_how_each_call_was_made(traced):
    trace = traced("residual")
    records = {node.operator: record for node, record in zip(trace.nodes, trace.records, strict=True)}
    assert [record.api for record in trace.records if record.in_place] == [
        "torch.Tensor.add_",
        "torch.nn.functional.relu",
    ]
    assert (records["leaky_relu"].defaults, records["batch_norm"].defaults) == (("slope",), ())
    x, seen = trace.case.tensors["input"].data, trace.records[0].arguments["x"]
    assert (seen.dtype, seen.shape, seen.sparsity) == ("float32", (2, 3, 9, 9), 0)
    assert (seen.min, seen.max, seen.mean, seen.deviation) == pytest.approx((x.min(), x.max(), x.mean(), x.std()), 1e-4)
    assert (
        records["relu"].arguments["x"].min < 0 == records["relu"].outputs[0].min < records["relu"].outputs[0].sparsity
    )


@pytest.mark.parametrize("function", ["residual", "forms", "layers", "recurrent", "options"])
def test_the_program_is_right_for_inputs_that_were_not_traced(traced, operators, function):
    trace = traced(function)
    assert (trace.bridged, trace.reads) == ((), ())
    assert_gives(trace, traced(function, arguments=(1,)), operators)


def test_training_mode_is_kept_when_it_is_asked_for(traced):
    trace = traced("training")
    assert "batch_norm_training" in {node.operator for node in trace.nodes}
    assert [(each.api, each.reason) for each in trace.bridged] == [("torch.nn.functional.dropout", "it is random")]


def test_calls_outside_the_catalogue_are_named_counted_and_bridged(traced, operators):
    trace = traced("foreign")
    assert [(each.api, each.scope) for each in trace.bridged] == [("torch.lstm", "memory"), ("unseen call", "")]
    assert (trace.calls, trace.nodes[0].scope, trace.nodes[-1].scope) == (7, "first", "last")
    assert "5 of 7 calls in the catalogue (71.4%)" in notes(trace)[0]
    assert_gives(trace, trace, operators)


def test_a_last_cell_state_is_worked_out_only_if_it_is_used(traced, operators):
    trace = traced("cell_state")
    assert (trace.bridged, trace.calls) == ((), 3)
    assert_gives(trace, trace, operators)
    assert "logsigmoid" in {node.operator for node in trace.nodes} - {n.operator for n in traced("recurrent").nodes}


@pytest.mark.parametrize(
    ("function", "framework"),
    [("packed", "pt"), ("experts", "pt"), ("recurrent", "tf"), ("recurrent", "pd"), ("recurrent", "ms")],
)
def test_the_program_holds_for_other_lengths_masks_and_routes(traced, operators, function, framework):
    trace = traced(function, framework)
    assert trace.bridged == ()
    assert_gives(trace, traced(function, framework, (1,)), operators)


def test_keras_resampling_and_same_pooling_are_in_the_catalogue(traced, operators):
    trace = traced("resampling", "tf")
    assert trace.bridged == ()
    assert_gives(trace, trace, operators)


def test_autocast_becomes_casts(traced):
    trace = traced("mixed")
    assert [node.operator for node in trace.nodes] == ["cast", "cast", "cast", "linear", "relu"]


def test_a_call_is_not_mistaken_for_one_that_agrees_on_the_traced_input(traced):
    (bridge,) = traced("lookalike").bridged
    assert "scale factor" in bridge.reason


def test_nodes_that_do_not_reproduce_the_call_are_bridged(pool, operators, spec):
    cat = operators["cat"]
    backwards = cat.bindings["pt"].model_copy(update={"call": expr.parse("torch.cat([y, x], axis)")})
    trace = trace_model(
        pool, PT, spec("joining"), operators | {"cat": cat.model_copy(update={"bindings": {"pt": backwards}})}
    )
    assert [node.operator for node in trace.nodes] == ["neg", "exp"]
    assert "did not reproduce" in trace.bridged[0].reason


def test_only_a_branch_on_the_inputs_is_reported(traced):
    trace = traced("branching")
    (read,) = trace.reads
    assert (read.api, read.seen, read.place.partition(":")[0]) == ("torch.Tensor.__bool__", True, "torch_nets.py")
    assert any("data-dependent control flow" in line for line in notes(trace))


@pytest.mark.parametrize("framework", ["tf", "pd", "ms"])
def test_other_frameworks_are_traced_with_their_joins(traced, operators, framework):
    trace = traced("residual", framework)
    assert trace.bridged == ()
    assert {"conv2d", "batch_norm", "layer_norm", "linear", "max_pool2d", "cat"} <= {n.operator for n in trace.nodes}
    joins = [n for n in trace.nodes if n.operator == "add" and not set(n.inputs.values()) & trace.case.tensors.keys()]
    assert len(joins) == 1
    assert any(trace.weights.get(name, "").startswith("stem") for name in trace.case.wrt)
    assert_gives(trace, trace, operators)


@pytest.mark.parametrize(("framework", "layer"), [("tf", "ConvLSTM1D"), ("pd", "LSTM"), ("ms", "LRN")])
def test_an_unknown_layer_is_bridged_whole(traced, operators, framework, layer):
    trace = traced("encoder", framework)
    assert [(each.api.rpartition(".")[2], each.scope) for each in trace.bridged] == [(layer, "memory")]
    assert not any(node.scope.startswith("memory") for node in trace.nodes)
    assert_gives(trace, trace, operators)


def test_a_keras_model_takes_several_inputs_as_one(traced):
    assert traced("two_inputs", "tf").inputs == ("left", "right")


def test_todays_transformers_are_in_the_catalogue_of_every_framework(traced, operators):
    trace = traced("transformers")
    values = evaluate.run(trace.case, operators)
    assert trace.bridged == ()
    assert {node.scope.partition(".")[0] for node in trace.nodes} >= {"gpt2", "llama", "mixtral", "whisper", "t5"}
    for target in map(parse_target, ("tf", "pd", "ms", "jx")):
        calls = [(operators[node.operator], evaluate.call_of(node, values).args) for node in trace.nodes]
        assert [op.name for op, args in calls if not evaluate.usable(op, Pair(PT, target), args)] == []
    assert_gives(trace, trace, operators)


def test_a_framework_with_no_tracer_is_refused(pool, operators, spec):
    with pytest.raises(CraftError, match="models can be traced in pt, tf, pd, ms, and not in jx"):
        trace_model(pool, parse_target("jx"), spec("residual"), operators)


def test_features_come_without_the_data(pool, operators, spec, traced):
    trace = trace_model(pool, PT, spec("residual"), operators, data=False)
    assert trace.records == traced("residual").records
    assert not trace.has_data
    assert not trace.case.tensors["input"].data.any()


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        ("residul", 'no function "residul". Did you mean "residual"'),
        ("unbuilt", r"could not be built at \S+torch_nets.py:\d+: FileNotFoundError: weights.pt"),
        ("leaving", "could not be built .* SystemExit: 3"),
        ("bare", r"returned Linear. It must return \(model, example_inputs\)"),
        ("mismatched", "failed on its example inputs .* shapes cannot be multiplied"),
        ("scripted", "is TorchScript"),
        ("endless", "makes more than 50 calls"),
    ],
)
def test_a_bad_model_gets_its_cause(traced, monkeypatch, function, cause):
    monkeypatch.setattr(tracer, "MAX_CALLS", 50)
    with pytest.raises(CraftError, match=cause):
        traced(function)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_package", r"could not be imported at \S+mine.py:1: ModuleNotFoundError"),
        ("def build(:", "could not be imported.*SyntaxError"),
        ("import os\nbuild = lambda: os.abort()", "could not be traced in pt: SIGABRT"),
        ("import torch\nbuild = lambda: (torch.exp, torch.ones(1 << 18))", "more than 1 MiB of weights"),
        ("import torch\nbuild = lambda: (torch.rand_like, torch.ones(1))", "no call that is in the catalogue.*random"),
        ("import torch\nbuild = lambda: (len, torch.ones(1))", "gave int, with no tensor"),
    ],
)
def test_a_bad_module_gets_its_cause(pool, operators, write, monkeypatch, source, cause):
    monkeypatch.chdir(write(source, "mine.py").parent)
    monkeypatch.setattr(tracer, "MAX_BYTES", 1 << 20)
    with pytest.raises(CraftError, match=cause):
        trace_model(pool, PT, "mine:build", operators)
