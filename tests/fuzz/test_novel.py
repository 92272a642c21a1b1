"""The `novel` policy: its models are valid, it avoids what has run, and feedback changes what it chooses."""

import json
from collections import Counter

import numpy as np
import pytest

from pytest_craft.engine.programs import evaluate
from pytest_craft.runner.target import Pair, Target
from pytest_craft.sources.fuzz.feedback import Activity, Feedback
from pytest_craft.sources.fuzz.guided.breeder import Breeder
from pytest_craft.sources.fuzz.guided.data import Data
from pytest_craft.sources.fuzz.guided.grower import Grower
from pytest_craft.sources.fuzz.guided.population import Roulette
from pytest_craft.sources.fuzz.prediction import Predictor
from pytest_craft.sources.fuzz.traits import Traits

PAIR = Pair(Target("pt", "pt"), Target("pt@compile", "pt", "compile"))
NODES = 10


def wide_breeder(operators, supports=lambda node, values: True):
    return Breeder(operators, PAIR, supports, Data("random"), NODES, is_wide=True)


@pytest.fixture(scope="module")
def breeder(operators):
    return wide_breeder(operators)


def grown(breeder, predictor, count, unsafe=()):
    grower, rng = Grower(breeder, predictor, 0.5, unsafe), np.random.default_rng(0)
    return [grower.grow(rng) for _ in range(count)]


def kinds_of(models):
    return Counter(edge.kind for each in models for edge in each.model.graph)


def test_every_node_of_a_wide_model_is_declared_finite_and_as_predicted(operators, breeder):
    models, rng = grown(breeder, None, 300), np.random.default_rng(1)
    assert set(breeder.roulette.kinds) == set(breeder.kinds)
    assert len(kinds_of(models)) > 0.98 * len(breeder.kinds)
    for model, given, _ in models:
        case = model.network.case(breeder.data.draw(given.shape, rng), given.gradients, given.view)
        assert NODES - 2 <= len(case.program.nodes) <= NODES
        assert evaluate.leaves(case.program) == [case.program.nodes[-1].output]
        values = evaluate.run(case, operators)
        for node, predicted in zip(case.program.nodes, model.network.results.values(), strict=True):
            op, args = operators[node.operator], evaluate.call_of(node, values).args
            result = values.get(node.output) or values[f"{node.output}[0]"]
            assert evaluate.usable(op, PAIR, args)
            assert evaluate.in_domain(op, args)
            assert result.shape == predicted.shape, node
            assert result.dtype == predicted.dtype or node.operator == "cast", node
            assert np.isfinite(result.data).all(), node


def test_a_kind_is_left_out_only_in_the_dtypes_that_lack_its_kernel(operators):
    breeder = wide_breeder(operators, lambda node, values: node.operator != "tanh" or values["x"].dtype == "float32")
    breeder.roulette = Roulette(dict.fromkeys(["tanh", "neg"], 1.0))
    models = grown(breeder, None, 20)
    assert {each.input.dtype for each in models if "tanh" in kinds_of([each])} == {"float32"}
    assert len({each.input.dtype for each in models}) > 2


def test_a_framework_without_views_gets_none(operators):
    pair = Pair(Target("tf", "tf"), PAIR.target)
    breeder = Breeder(operators, pair, lambda node, values: True, Data("random"), 2, is_wide=True)
    assert {each.input.view for each in grown(breeder, None, 20)} == {""}


def test_data_that_must_be_adapted_leave_room_for_one_edge(operators):
    data = Data("one row, large values", np.arange(10, dtype="float32").reshape(2, 1, 1, 5) * 1e6)
    breeder = Breeder(operators, PAIR, lambda node, values: True, data, 1, is_wide=True)
    for each in grown(breeder, None, 20):
        assert len(each.model.graph) == 1
        assert each.input.dtype != "float16"


def test_a_backward_pass_that_is_unsafe_is_not_grown(operators):
    breeder = wide_breeder(operators)
    breeder.roulette = Roulette(dict.fromkeys(["tanh", "neg"], 1.0))
    models = grown(breeder, None, 20, unsafe={"tanh"})
    assert {each.input.gradients for each in models} == {False, True}
    assert {each.input.gradients for each in models if "tanh" in kinds_of([each])} == {False}


def test_without_feedback_it_reaches_more_operators_than_random_choice(breeder):
    def operators_of(models):
        return {call.operator for each in models for call in each.model.network.results}

    assert len(operators_of(grown(breeder, Predictor(False), 20))) > 1.1 * len(operators_of(grown(breeder, None, 20)))


def taught(operators, activity_of):
    """How often each of two like kinds is chosen, after batches in which the target did `activity_of(operator, n)`."""
    breeder, predictor, rng = wide_breeder(operators), Predictor(True), np.random.default_rng(0)
    breeder.roulette = Roulette(dict.fromkeys(["sin", "cos"], 1.0))
    grower, calls, number = Grower(breeder, predictor, 0, ()), Counter(), 0
    for _ in range(6):
        models = [grower.grow(rng).calls for _ in range(2)]
        feedback = Feedback([{} for _ in models])
        for model, activities in zip(models, feedback.models, strict=True):
            for output, chosen in model.items():
                number += 1
                calls[chosen.traits.operator] += 1
                activities[output] = activity_of(chosen.traits.operator, number)
        predictor.learn(models, feedback)
    return calls["sin"] / calls["cos"]


def test_feedback_moves_it_towards_what_is_new_and_away_from_what_is_costly(operators):
    assert 0.8 < taught(operators, lambda name, n: Activity(["same"], 5)) < 1.25
    assert taught(operators, lambda name, n: Activity([f"line {n * (name == 'sin')}"], 5)) > 1.3
    assert taught(operators, lambda name, n: Activity(["same"], 500 * (name == "sin"))) < 0.5


def test_an_event_is_new_once_and_its_models_share_it():
    predictor = Predictor(True)
    calls = [{"v0": predictor.choose(Traits(name, "pointwise", False, [f"operator {name}"]))} for name in "ab"]
    feedback = Feedback([{"v0": Activity(["p", "q", "own"])}, {"v0": Activity(["p", "q"])}], ["untraced"])
    assert predictor.learn(calls, feedback) == [2, 1]
    assert predictor.learn(calls, feedback) == [0, 0]
    assert predictor.events == {"p", "q", "own", "untraced"}


def test_a_restored_predictor_chooses_the_same(breeder):
    predictor = Predictor(True)
    for batch in range(2):
        models = [each.calls for each in grown(breeder, predictor, 2)]
        told = [{output: Activity([f"{batch}{output}"], int(output[1:])) for output in calls} for calls in models]
        predictor.learn(models, Feedback(told))
    restored = Predictor(True)
    restored.restore(json.loads(json.dumps(predictor.state(), allow_nan=False)))
    assert [each.model.graph for each in grown(breeder, restored, 2)] == [
        each.model.graph for each in grown(breeder, predictor, 2)
    ]
