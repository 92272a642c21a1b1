import io
import json
import math
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from pytest_craft import cli
from pytest_craft.errors import UsageError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.target import parse_target
from pytest_craft.tracing.capture.values import features
from pytest_craft.tracing.port import Port
from pytest_craft.tracing.trace import Bridge, Features, Read, Record, Trace
from pytest_craft.tracing.tracer import trace_model


@pytest.fixture
def trace():
    x, seen = dtypes.make(np.linspace(-2, 2, 100), "bfloat16"), Features("bfloat16", (100,), -2, 2, 0, 1.2, 0)
    node = Node("clamp", {"x": "x"}, {"low": -math.inf, "high": 1}, "v0", "block")
    return Trace(
        name="clipped",
        framework="pt",
        case=Case(Program((node,)), {"x": x}, ("x",)),
        records=(Record("torch.clamp_", 0, {"x": seen}, (seen,), True, ("low",)),),
        inputs=("x",),
        weights={},
        outputs={"v0": dtypes.make(x.data.clip(max=1), "bfloat16")},
        returns={"": "v0"},
        bridged=(Bridge("torch.rand", "block", "it is random", (), False),),
        calls=2,
        reads=(Read("torch.Tensor.tolist", "", "model.py:3", "v0"),),
    )


@pytest.fixture
def saved(trace, tmp_path):
    trace.save(tmp_path / "model.trace")
    return tmp_path / "model.trace"


def rewrite(path, member, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, change(content) if name == member else content)


def test_a_trace_reads_back_as_it_was(trace, saved):
    loaded = Trace.load(saved)
    assert loaded.case.digest == trace.case.digest
    for field in ("name", "framework", "nodes", "records", "inputs", "returns", "bridged", "reads", "coverage"):
        assert getattr(loaded, field) == getattr(trace, field)
    assert np.array_equal(loaded.outputs["v0"].data, trace.outputs["v0"].data)


def test_a_trace_without_data_serves_only_for_its_features(trace, saved, operators):
    trace.save(saved, data=False)
    loaded = trace_model(None, parse_target("pt"), str(saved), operators, data=False)
    assert (loaded.records, loaded.case.tensors["x"].shape) == (trace.records, (100,))
    with pytest.raises(UsageError, match="without its weights"):
        trace_model(None, parse_target("pt"), str(saved), operators)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 2. Upgrade"),
        ({"inputs": ["print(1)"]}, "not the name of a tensor"),
        ({"returns": {"": "v7"}}, "nothing gives"),
        ({"tensors": {"x": ["float32", [3]]}}, 'the data of "x" is not'),
        ({"nodes": None}, "damaged"),
    ],
)
def test_a_changed_document_is_refused(saved, change, cause):
    rewrite(saved, "trace.json", lambda text: json.dumps(json.loads(text) | change))
    with pytest.raises(UsageError, match=cause):
        Trace.load(saved)


def test_a_pickled_array_is_refused(saved):
    np.save(pickled := io.BytesIO(), np.array([{}]))
    rewrite(saved, "tensors/0.npy", lambda _: pickled.getvalue())
    with pytest.raises(UsageError, match="damaged"):
        Trace.load(saved)


@pytest.mark.parametrize("kept", [0, 10, -30])
def test_a_truncated_file_is_refused(saved, kept):
    saved.write_bytes(saved.read_bytes()[:kept])
    with pytest.raises(UsageError, match="damaged"):
        Trace.load(saved)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["trace", "model"], "names no model"),
        (["trace", "absent.py:build"], "there is no file absent.py"),
        (["trace", "absent.trace"], "cannot read absent.trace"),
        (["trace", "model.trace", "-o", "model.py"], "ends in .trace"),
        (["trace", "model.trace", "-o", "model.trace", "--no-data"], "would lose its weights"),
        (["port", "model.trace", "--to", "tf@xla"], "runs eagerly"),
        (["port", "model.trace", "--to", "pt", "--no-check", "-o", "torch.py"], "would import itself"),
        (["port", "model.trace", "--to", "pt", "--no-check", "-o", "mine.py"], "mine.py exists already"),
    ],
)
def test_a_bad_command_gets_its_cause(saved, write, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(saved.parent)
    mine = write("edited", "mine.py")
    assert cli.main(arguments) == 2
    assert cause in capsys.readouterr().err
    assert (mine.read_text(), Trace.load(saved).has_data) == ("edited", True)


def test_a_models_text_stays_text_in_a_script(trace, operators):
    odd = '"""\nmarker = 1\r# coding: utf-7'
    nodes = (replace(trace.nodes[0], scope=odd),)
    trace = replace(trace, name=odd, case=replace(trace.case, program=Program(nodes)), returns={odd: "v0"})
    script = Port(trace, operators, parse_target("pd")).script("it's.npz")
    assert "marker" not in compile(script.encode(), "script", "exec").co_names


def test_features_leave_out_what_is_not_finite_and_do_not_overflow():
    lowest = np.finfo(float).min
    found = features(np.array([0, lowest, -np.inf, np.nan]), "float64")
    assert [found[key] for key in ("min", "max", "mean", "deviation", "sparsity")] == [
        lowest,
        0,
        lowest / 2,
        -lowest / 2,
        0.25,
    ]
