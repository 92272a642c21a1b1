"""Campaigns under `torch.compile`: what Inductor tells of each call, and what is saved by not compiling."""

import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs import evaluate, fused
from pytest_craft.engine.programs.execute import Run
from pytest_craft.engine.search import Search
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Pair, Target
from pytest_craft.sources.fuzz import campaign
from pytest_craft.sources.fuzz.feedback import Observer

PAIR = Pair(Target("pt", "pt"), Target("pt@compile", "pt", "compile"))


def chain(*names, dtype="float32", wrt=()):
    nodes, last = [], "x"
    for number, name in enumerate(names):
        options = {"axis": 0} if "softmax" in name else {}
        nodes.append(Node(name, {"x": last}, options, f"v{number}"))
        last = f"v{number}"
    return Case(Program(tuple(nodes)), {"x": dtypes.make(np.linspace(-2, 2, 19), dtype)}, wrt)


@pytest.fixture
def run(pool, operators):
    def run_campaign(rounds, method="guided", **options):
        engine = Engine(pool, Options(**{"nodes": 2, **options}))
        search = Search(Context(engine, operators), PAIR, ItemResult("item", method, "pt", "pt@compile"))
        search.run(campaign.Campaign(search, method, rounds=rounds, investigate=False))
        return search.result

    return run_campaign


@pytest.mark.frameworks
def test_each_event_of_a_batch_is_traced_to_its_call(pool, operators):
    harness = Harness(Engine(pool), operators, PAIR)
    observer, cases = Observer(harness), [chain("silu", "softmax"), chain("sin", dtype="float64", wrt=("x",))]
    pool[PAIR.target].replace()
    observer.start()
    assert all(each.compared and not each.faults for each in harness.checker.check(cases))
    first, second = observer.finish(cases).models
    assert "lowering amax.default torch.float32" in set(first["v1"].events) - set(first["v0"].events)
    assert any(event.startswith("decomposition silu") for event in first["v0"].events)
    assert any(event.startswith("kernel sum") for event in first["v1"].events)
    assert any(event.startswith("torch._inductor.codegen.cpp:") for event in first["v1"].events)
    assert "lowering cos.default torch.float64" in second["v0"].events, "that of the backward pass"
    assert first["v1"].work > first["v0"].work > 0


@pytest.mark.frameworks
def test_a_target_that_tells_nothing_is_not_observed(pool, operators):
    pair = replace(PAIR, target=Target("pt@export", "pt", "export"))
    assert Observer(Harness(Engine(pool), operators, pair)).side is None


@pytest.mark.frameworks
def test_the_default_policy_learns_and_repeats_whatever_is_on_disk(run, pool, monkeypatch):
    def rows():
        pool[PAIR.target].replace()
        result = run(6)
        assert (result.campaigns[0]["policy"], result.compared) == ("novel", 6)
        table = csv.DictReader(io.StringIO(result.files[f"campaigns/guided-{PAIR.name}.csv"]))
        return [(row["model"], row["dtype"], int(row["new_events"])) for row in table]

    monkeypatch.setattr(campaign, "COMPILED_BATCH", 2)
    first = rows()
    assert all(events > 0 for _, _, events in first)
    assert rows() == first


@pytest.mark.frameworks
@pytest.mark.parametrize(("options", "policy"), [({}, "fused"), ({"policy": "random"}, "random")])
def test_a_state_of_the_first_release_goes_on_as_it_began(run, tmp_path, monkeypatch, options, policy):
    create = campaign.method.create
    with monkeypatch.context() as patch:
        patch.setattr(campaign.method, "create", lambda name, s: create(name, replace(s, as_released=True)))
        run(1, state=str(tmp_path), **options)
    (path,) = tmp_path.glob("*.json")
    state = json.loads(path.read_text())
    del state["method"]["predictor"]
    path.write_text(json.dumps(state))
    resumed = run(2, state=str(tmp_path), **options)
    assert "resumed after round 1" in resumed.lines[0]
    assert (resumed.campaigns[0]["policy"], resumed.campaigns[0]["rounds"]) == (policy, 2)


@pytest.mark.frameworks
@given(st.lists(st.integers(-70, 70), min_size=1, max_size=5))
@settings(max_examples=20)
def test_sympy_leaves_an_affine_index_as_it_is(factors):
    sympy = pytest.importorskip("sympy")
    from pytest_craft.runner.adapters.pt_compile_sympy import is_affine, simplify

    symbols = sympy.symbols("x:4", integer=True, nonnegative=True)
    index = sympy.Add(*(factor * symbol for factor, symbol in zip(factors, (1, *symbols), strict=False)))
    assert is_affine(index)
    assert simplify(index) == sympy.simplify(index)
    other = index + (symbols[0] + 1) ** 2 - symbols[0] ** 2
    assert not is_affine(other)
    assert simplify(other) == sympy.simplify(other)


def test_a_second_compilation_is_saved_only_for_a_result_as_accurate_as_the_eager_one(operators):
    case = chain("exp", "sin", "exp", "sin", dtype="bfloat16")
    values = evaluate.run(case, operators)
    eager = Run.of(case, PAIR.source, Outcome([], values=[[values[node.output]] for node in case.program.nodes]))
    exact = np.sin(np.exp(np.sin(np.exp(case.tensors["x"].data.astype(float)))))

    def passes(data, dtype="bfloat16"):
        compiled = Run.of(case, PAIR.target, Outcome([], values=[[dtypes.make(data, dtype)]]))
        return fused.is_as_accurate(case, operators, compiled, eager)

    assert passes(exact)
    assert not passes(exact + 0.25 * (np.arange(19) == 0))
    assert not passes(np.where(np.arange(19) == 0, np.nan, exact))
    assert not passes(exact, "float32")
