"""The porter's check on the real frameworks."""

import json
from dataclasses import replace

import numpy as np
import pytest

from pytest_craft.catalog import expr
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.programs.examiner import ProgramExaminer
from pytest_craft.engine.search import Batch, Search
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.target import parse_pairs, parse_target
from pytest_craft.sources.model_trace import ModelSource
from pytest_craft.tracing.tracer import trace_model

pytestmark = pytest.mark.frameworks

MODEL = """
import torch
from torch import nn


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm = nn.Conv2d(3, 3, 3, padding=1), nn.BatchNorm2d(3)

    def forward(self, x):
        return nn.functional.leaky_relu(self.norm(self.conv(x)) + x)


def build():
    head = [nn.AdaptiveAvgPool2d(2), nn.Flatten(), nn.LayerNorm(12), nn.Linear(12, 4), nn.GELU()]
    return nn.Sequential(Block(), Block(), *head), (torch.randn(2, 3, 6, 6),)
"""


@pytest.fixture(scope="module")
def trace(pool, catalogue, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "net.py"
    path.write_text(MODEL)
    return trace_model(pool, parse_target("pt"), f"{path}:build", catalogue)


@pytest.fixture
def spoil(fakes):
    import spoil

    return spoil


def checked(pool, operators, trace, pair):
    result = ItemResult("item", "net", *pair.split(":"))
    search = Search(Context(Engine(pool), operators), *parse_pairs([pair]), result)
    search.run(ModelSource(search, trace))
    return result


@pytest.mark.parametrize("pair", ["pt:tf", "pt:pd", "pt:ms", "pt:tf@xla"])
def test_a_sound_model_passes_forward_and_backward(pool, catalogue, trace, pair):
    result = checked(pool, catalogue, trace, pair)
    assert (result.outcome, result.findings) == ("passed", [])
    figures = result.details["model"]
    assert figures["compared"] == (1 if "@" in pair else figures["nodes"])
    assert figures["gradients_compared"] >= 10


def test_defaults_that_differ_come_with_what_to_write(pool, catalogue, trace):
    text = "\n".join(checked(pool, catalogue, trace, "pt:ms").lines)
    assert "alpha=0.2, and the model needs 0.01" in text
    assert "write mindspore.ops.leaky_relu(x, 0.01)" in text
    assert "mindspore.nn.GELU defaults to approximate=True" in text
    assert "pad_mode='valid', and the model needs 'pad'" in text


def test_a_call_that_does_not_pad_needs_no_padding_mode(pool, catalogue, write):
    path = write("import torch\nbuild = lambda: (torch.nn.Conv2d(1, 1, 2), (torch.randn(1, 1, 3, 3),))", "plain.py")
    result = checked(pool, catalogue, trace_model(pool, parse_target("pt"), f"{path}:build", catalogue), "pt:ms")
    assert (result.outcome, [line for line in result.lines if "ops.conv2d" in line]) == ("passed", [])


@pytest.mark.parametrize(
    ("number", "kind"),
    list(enumerate(["scaled", "shifted", "one element", "not a number", "exception", "gradient"], 2)),
)
def test_a_planted_fault_is_blamed_on_its_node_alone(pool, catalogue, trace, spoil, number, kind):
    corrupted, operators = spoil.plant(trace, catalogue, number, kind)
    result, node = checked(pool, operators, corrupted, "pt:pd"), trace.nodes[number]
    assert result.graph["faults"] == [node.output]
    assert result.details["model"]["first_fault"]["scope"] == node.scope
    assert {(tuple(each.blamed), len(each.case["nodes"])) for each in result.findings} == {(("pd",), 1)}
    assert result.details["model"]["compared"] >= len(trace.nodes) - 2


def test_a_node_without_a_binding_is_bridged_and_named(pool, catalogue, trace):
    lacking = catalogue["gelu"].model_copy(update={"bindings": {"pt": catalogue["gelu"].bindings["pt"]}})
    result = checked(pool, catalogue | {"gelu": lacking}, trace, "pt:pd")
    assert result.details["model"]["compared"] == len(trace.nodes) - 1
    assert any("not run on the target" in line and "gelu" in line for line in result.lines)
    assert result.outcome == "skipped"


def test_a_model_does_not_pass_if_the_target_lacks_a_kernel_for_it(pool, catalogue, trace):
    linear = catalogue["linear"]
    call = expr.parse("paddle.lgamma(paddle.cast(x, 'bool'))")
    bindings = linear.bindings | {"pd": linear.bindings["pd"].model_copy(update={"call": call})}
    result = checked(pool, catalogue | {"linear": linear.model_copy(update={"bindings": bindings})}, trace, "pt:pd")
    assert (result.outcome, result.findings) == ("skipped", [])
    assert result.message == f"pd did not run 1 of the model's {len(trace.nodes)} nodes: 1 x linear"


@pytest.mark.parametrize("everywhere", [True, False])
def test_a_compilers_fault_is_found_whether_or_not_it_needs_fusion(pool, catalogue, everywhere):
    tanh = catalogue["tanh"]
    call = expr.parse("tf.tanh(x) * (1 if tf.executing_eagerly() else 1.5)")
    wrong = tanh.model_copy(update={"bindings": {"tf": tanh.bindings["tf"].model_copy(update={"call": call})}})
    names = ["sin", "tanh", "exp", "neg"]
    nodes = tuple(Node(name, {"x": f"v{n - 1}" if n else "image"}, {}, f"v{n}") for n, name in enumerate(names))
    case = Case(Program(nodes), {"image": dtypes.make(np.linspace(0.5, 2, 6), "float32")})
    result = ItemResult("item", "net", "tf", "tf@graph")
    examiner = ProgramExaminer(
        Search(Context(Engine(pool), catalogue | {"tanh": wrong}), *parse_pairs(["tf:tf@graph"]), result)
    )
    if not everywhere:
        # With its values exposed the program runs eagerly, where the fault is not.
        checker, run = examiner.harness.checker, examiner.harness.checker.run
        checker.run = lambda case, side, exposed: replace(run(case, side.eager), side=side)
    (finding,) = examiner.findings_of(*examiner.examine(Batch([case])))
    assert (finding.blamed, [node["operator"] for node in finding.case["nodes"]]) == (["tf@graph"], ["tanh"])


def test_the_option_makes_one_item_and_a_report(pytester):
    pytester.makepyfile(net=MODEL)
    run = pytester.runpytest_subprocess("--craft-pair=pt:pd", "--craft-model=net:build", "--craft-report=out", "-v")
    run.assert_outcomes(passed=1)
    run.stdout.fnmatch_lines(["craft::model::build?pt-pd? PASSED*", "*difference between the sides along the model*"])
    (item,) = json.loads((pytester.path / "out" / "report.json").read_text())["items"]
    assert item["graph"]["nodes"][0]["scope"] == "0.conv"


@pytest.mark.parametrize(("factor", "is_fault"), [(1, False), (1.5, True)])
def test_a_compiler_may_skip_a_rounding_to_half_but_no_more(pool, catalogue, factor, is_fault):
    cast = catalogue["cast"]
    unrounded = f"tf.constant([128.56442]) * {factor}"
    call = expr.parse(f"cast(x, dtype) if tf.executing_eagerly() or dtype == 'float16' else {unrounded}")
    eliding = cast.model_copy(update={"bindings": {"tf": cast.bindings["tf"].model_copy(update={"call": call})}})
    nodes = (
        Node("cast", {"x": "image"}, {"dtype": "float16"}, "v0"),
        Node("cast", {"x": "v0"}, {"dtype": "float32"}, "v1"),
    )
    case = Case(Program(nodes), {"image": dtypes.make([128.56442], "float32")})
    result = ItemResult("item", "net", "tf", "tf@graph")
    examiner = ProgramExaminer(
        Search(Context(Engine(pool), catalogue | {"cast": eliding}), *parse_pairs(["tf:tf@graph"]), result)
    )
    (found,) = examiner.examine(Batch([case]))
    assert found.compared
    assert bool(found.faults) == is_fault


def test_each_of_several_models_is_traced_and_checked(pytester):
    source = "import torch\ndef build(): return torch.nn.{}(), (torch.randn(2, 3),)"
    pytester.makepyfile(one=source.format("Tanh"), two=source.format("Sigmoid"))
    models = "--craft-model=one:build", "--craft-model=two.py:build"
    pytester.runpytest("--craft-pair=pt:pt@scalar", *models, "--craft-report=out").assert_outcomes(passed=2)
    items = json.loads((pytester.path / "out" / "report.json").read_text())["items"]
    assert [each["graph"]["nodes"][0]["operator"] for each in items] == ["tanh", "sigmoid"]
