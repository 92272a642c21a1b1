"""The check of a program, with faults planted in a NumPy-backed framework."""

import numpy as np
import pytest
import yaml

from pytest_craft.catalog.inline import inlined
from pytest_craft.catalog.loader import build_operator
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.examiner import ProgramExaminer
from pytest_craft.engine.search import Batch, Search, Source
from pytest_craft.errors import UsageError
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.report.entries import entry_for
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs


def operators(function):
    plain = {"params": {"x": {"tensor": "float32"}}, "grad": False, "elementwise": True}
    entries = {
        "negate": {"reference": "-x", "good": "fake.negate(x)", "bad": "fake.negate(x)"},
        "suspect": {"reference": "-x", "good": "fake.negate(x)", "bad": f"fake.{function}(x)"},
        "grow": {"reference": "x * 10", "good": "x * 10", "bad": "x * 10"},
        "turn": {"reference": "x.T", "good": "x.T", "bad": "x.T", "elementwise": False},
        "lacking": {"reference": "x", "good": "x + 0"},
    }
    return {name: build_operator(plain | entry, name) for name, entry in entries.items()}


def chain(*names, values=((1.5, 2.0, 3.0), (4.0, 5.0, 6.0))):
    nodes = (
        Node(name, {"x": f"v{n - 1}" if n else "image"}, {}, f"v{n}", f"block.{n}") for n, name in enumerate(names)
    )
    return Case(Program(tuple(nodes)), {"image": dtypes.make(values, "float32")})


class Given(Source):
    def __init__(self, search, cases):
        self.examiner, self.cases = ProgramExaminer(search), cases

    def batches(self):
        yield Batch(self.cases)

    def learn(self, results):
        self.results = results


@pytest.fixture
def check(fakes):
    def run(function, *cases, known=(), **settings):
        options, result = Options.model_validate(settings), ItemResult("item", "model", "good", "bad")
        with Pool(options.runner_options()) as pool:
            context = Context(Engine(pool, options, load_known(map(str, known))), operators(function))
            search = Search(context, *parse_pairs(["good:bad"]), result)
            source = Given(search, cases)
            search.run(source)
        return result, source.results

    return run


LONG = ("grow", "negate", "negate", "grow", "suspect", "grow", "negate", "grow")


def test_a_right_program_passes_and_every_node_is_compared(check):
    result, (checked,) = check("negate", chain(*LONG))
    assert (result.outcome, result.compared) == ("passed", 1)
    assert all(checked.both(node) for node in checked.case.program.nodes)
    assert checked.gaps == [0] * len(LONG)


def test_inherited_error_is_not_blamed(check, run_script):
    result, (checked,) = check("wrong_value", chain(*LONG))
    assert [each.node.output for each in checked.faults] == ["v4"]
    assert min(checked.gaps[4:]) > 100
    assert max(checked.units[5:]) < 1
    (finding,) = result.findings
    assert (finding.operator, finding.blamed, finding.graph["faults"]) == ("suspect", ["bad"], ["v4"])
    assert codec.decode_case(finding.case).size == 1
    assert (run_script(finding).returncode, run_script(finding, FAKE_FIXED="1").returncode) == (1, 0)


@pytest.mark.parametrize(("function", "verdict"), [("raises", "error"), ("aborts", "crash"), ("wrong_dtype", "defect")])
def test_the_node_at_which_a_side_stops_or_strays_is_named(check, function, verdict):
    result, _ = check(function, chain(*LONG), chain("negate", "grow"))
    assert [(each.operator, each.verdict, each.graph["faults"]) for each in result.findings] == [
        ("suspect", verdict, ["v4"])
    ]
    assert result.valid == 2


def test_a_fault_that_only_some_processes_show_is_flaky_in_a_program_too(check, write):
    program = chain("grow", "grow", "turn", "suspect")
    (finding,) = check("on_views_in_some_processes", program)[0].findings
    assert (finding.verdict, [node["operator"] for node in finding.case["nodes"]]) == ("flaky", ["turn", "suspect"])
    known = write(yaml.safe_dump({"format": 1, "findings": [entry_for([finding])]}))
    assert check("on_views_in_some_processes", program, known=[known])[0].outcome == "xfailed"


def test_one_cause_is_one_finding(check):
    result, batch = check("wrong_value", chain(*LONG), chain("grow", "grow", "suspect"))
    assert all(each.faults for each in batch)
    assert len(result.findings) == 1


VIEW = ("grow", "negate", "grow", "turn", "suspect", "negate", "grow")


def test_a_fault_that_needs_a_view_is_reduced_to_two_nodes(check, run_script):
    (finding,) = check("wrong_on_views", chain(*VIEW))[0].findings
    case = codec.decode_case(finding.case)
    assert [node.operator for node in case.program.nodes] == ["turn", "suspect"]
    assert case.size == 4
    assert (run_script(finding).returncode, run_script(finding, FAKE_FIXED="1").returncode) == (1, 0)


def test_a_known_program_covers_its_own_chain_and_no_other_fault(check, write):
    (finding,) = check("wrong_on_views", chain(*VIEW))[0].findings
    entry = {"operator": "suspect", "target": "bad", "versions": ">=1", "symptoms": finding.symptoms}
    known = write(yaml.safe_dump({"format": 1, "findings": [entry | {"reason": "Views.", "program": finding.case}]}))
    assert check("wrong_on_views", chain(*VIEW), known=[known])[0].outcome == "xfailed"
    assert check("wrong_value", chain("grow", "grow", "turn", "suspect"), known=[known])[0].outcome == "failed"


def test_a_program_that_compared_nothing_does_not_pass(check):
    assert check("refuses", chain("suspect"))[0].outcome == "skipped"
    assert check("negate", chain("negate", "lacking"))[0].outcome == "skipped"
    with pytest.raises(UsageError, match='Did you mean "negate"'):
        check("negate", chain("negat"))


def test_a_fixed_rule_is_applied_to_each_node(check):
    case = chain("suspect", "grow", values=[0.5])
    assert check("a_little_off", case)[0].outcome == "passed"
    assert [each.operator for each in check("a_little_off", case, atol=1e-7)[0].findings] == ["suspect"]


def test_the_reference_runs_a_program(fakes):
    values = evaluate.run(chain("grow", "turn"), operators("negate"))
    assert (values["v1"].dtype, values["v1"].data.tolist()) == ("float32", [[15, 40], [20, 50], [30, 60]])


def test_inlining_leaves_out_the_branches_that_a_call_does_not_take(catalogue):
    options = {"bias": None, "stride": 2, "padding": 0, "dilation": 1, "groups": 1, "other_format": False}
    text = inlined(catalogue["conv2d"], "tf", Node("conv2d", {"x": "v1", "weight": "w"}, options))
    assert "channels_last(v1)" in text
    assert "'VALID'" in text
    assert not {"if", "bias", "padding"} & set(text.split())


def test_a_large_tensor_is_packed_and_reads_back():
    tensor = dtypes.make(np.random.default_rng(0).normal(size=(150, 150)), "bfloat16")
    form = codec.encode_tensor(tensor)
    assert "values" not in form
    assert np.array_equal(codec.decode_tensor(form).data, tensor.data)
