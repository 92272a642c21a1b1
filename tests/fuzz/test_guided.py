"""Guided models are valid by construction, and feedback changes what is selected."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.search import Search
from pytest_craft.errors import UsageError
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target
from pytest_craft.sources.fuzz.campaign import Campaign
from pytest_craft.sources.fuzz.guided import genome
from pytest_craft.sources.fuzz.guided.breeder import Breeder
from pytest_craft.sources.fuzz.guided.coverage import Coverage
from pytest_craft.sources.fuzz.guided.data import Data
from pytest_craft.sources.fuzz.guided.kinds import KINDS
from pytest_craft.sources.fuzz.guided.population import CAPACITY, Measures, Member, Population, Roulette
from pytest_craft.sources.fuzz.variety import combinations

RANDOM = Data("random")


def breeder_for(operators, names=("pt", "pd"), data=RANDOM, nodes=10, supports=lambda node, values: True):
    return Breeder(operators, Pair(*(Target(name, name) for name in names)), supports, data, nodes)


def lineage(breeder, count, generations=3):
    rng = np.random.default_rng(0)
    for _ in range(count):
        model = breeder.founder(rng)
        for _ in range(generations):
            yield model, breeder.case(model, rng, gradients=True)
            model = breeder.child(model.graph, model.shape, rng)


@pytest.mark.parametrize(
    ("names", "data", "nodes", "count"),
    [
        (("pt", "pd"), RANDOM, 10, 60),
        (("tf", "ms"), RANDOM, 40, 15),
        (("ms", "pt"), RANDOM, 1, 20),
        (("pd", "tf"), Data("one row, large values", np.arange(10, dtype="float32").reshape(2, 1, 1, 5) * 1e6), 10, 20),
    ],
)
def test_every_node_is_declared_finite_and_of_the_predicted_shape(operators, names, data, nodes, count):
    breeder = breeder_for(operators, names, data, nodes)
    assert set(breeder.roulette.kinds) == set(KINDS)
    for model, case in lineage(breeder, count):
        assert len(case.program.nodes) == nodes
        assert evaluate.leaves(case.program) == [case.program.nodes[-1].output]
        values = evaluate.run(case, operators)
        for node, predicted in zip(case.program.nodes, model.network.results.values(), strict=True):
            op, args = operators[node.operator], evaluate.call_of(node, values).args
            assert args.keys() == op.params.keys()
            assert evaluate.usable(op, breeder.pair, args)
            assert evaluate.in_domain(op, args)
            assert values[node.output].shape == predicted.shape
            assert np.isfinite(values[node.output].data).all(), node


def test_combinations_that_have_run_are_drawn_less(operators):
    def variety(guided):
        breeder, rng = breeder_for(operators), np.random.default_rng(0)
        breeder.roulette = Roulette(dict.fromkeys(breeder.roulette.kinds[:20], 1.0))
        coverage = Coverage(breeder.roulette.kinds)
        breeder.coverage = coverage if guided else None
        for _ in range(60):
            coverage.add(combinations([edge[:3] for edge in breeder.founder(rng).graph]))
        return coverage.combinations

    assert variety(guided=True) > 1.1 * variety(guided=False)


def test_mutations_keep_one_source_and_one_sink_and_change_the_graph(operators):
    graphs = [model.graph for model, _ in lineage(breeder_for(operators), 1, generations=300)]
    for parent, graph in pairwise(graphs):
        last = genome.vertices(graph) - 1
        assert graph != parent
        assert all(edge.start < edge.end for edge in graph)
        assert {edge.start for edge in graph} == set(range(last))
        assert {edge.end for edge in graph} == set(range(1, last + 1))


def test_weights_are_scaled_by_their_fan_in(operators):
    scaled = [
        weight.data.ravel() * np.sqrt(weight.data[0].size)
        for _, case in lineage(breeder_for(operators), 150, generations=1)
        for node in case.program.nodes
        if node.operator in ("conv2d", "depthwise_conv2d", "linear") and (weight := case.tensors[node.inputs["weight"]])
    ]
    assert np.concatenate(scaled).std() == pytest.approx(1, abs=0.1)


def test_a_kind_without_a_kernel_or_a_mapping_is_left_out(operators):
    fewer = {name: op for name, op in operators.items() if name != "gelu"}
    breeder = breeder_for(fewer, supports=lambda node, values: node.operator != "conv2d")
    assert set(KINDS) - set(breeder.roulette.kinds) == {"gelu", "conv1x1", "conv3x3", "separable_conv"}
    with pytest.raises(UsageError, match=r"hstack.*--craft-mappings=builtin"):
        breeder_for({"relu": operators["relu"]})


def population_of(mode, count=200):
    """One model is the best by each measurement, and one is nearly the best by all."""
    rng = np.random.default_rng(0)
    rows = rng.uniform(1, 2, (count, 5))
    rows[0, :2], rows[1, 2], rows[2, 3:], rows[3] = 5, 5, 5, 4
    population = Population(mode)
    population.add([Member((), (), Measures(*row)) for row in rows])
    return population


@pytest.mark.parametrize(("mode", "best"), [("time", 0), ("variety", 1), ("performance", 2), ("fused", 3)])
def test_each_mode_favours_its_own_best_model(mode, best):
    population, rng = population_of(mode), np.random.default_rng(1)
    assert population.fitness.argmax() == best
    # It wins whenever it is among the 10 of 200 that are drawn.
    assert Counter(population.select(rng) for _ in range(2000))[best] == pytest.approx(100, abs=30)


def test_the_random_mode_favours_none():
    population, rng = population_of("random"), np.random.default_rng(1)
    assert max(Counter(population.select(rng) for _ in range(2000)).values()) < 30


def test_fitness_is_refreshed_and_the_population_is_bounded():
    population = population_of("variety", CAPACITY)
    assert population.fitness[1] == 1
    population.add([Member((), (), Measures(1, 1, 10, 1, 1))])
    assert len(population.members) == len(population.fitness) == CAPACITY
    assert population.fitness[0] == pytest.approx(0.5)


def test_gains_move_the_roulette_and_no_operator_dies_out():
    roulette, rng = Roulette(dict.fromkeys("abcd", 1.0)), np.random.default_rng(0)
    roulette.reward([("a", 0.5), ("b", -0.5)])
    assert roulette.weights == pytest.approx([1.5, 0.5, 1, 1])
    for _ in range(50):
        roulette.reward([("a", 0.5), ("b", -0.5)])
    drawn = Counter(roulette.draw(rng) for _ in range(2000))
    assert drawn["a"] > 10 * drawn["b"] > 0


@pytest.mark.frameworks
def test_real_frameworks_take_the_models_and_guidance_adds_variety(operators):
    pair, figures = Pair(Target("pt", "pt"), Target("pd", "pd")), {}
    with Pool() as pool:
        for policy in ("variety-grown", "random-grown", "fused"):
            context = Context(Engine(pool, Options(nodes=10, policy=policy), load_known(["builtin"])), operators)
            result = ItemResult("item", "guided", "pt", "pd")
            search = Search(context, pair, result)
            search.run(Campaign(search, "guided", rounds=256, investigate=False))
            (figures[policy],) = result.campaigns
            assert result.valid >= 0.97 * 256
    assert figures["fused"]["kinds_run"] >= 75
    assert figures["variety-grown"]["mean_variety"] > 1.2 * figures["random-grown"]["mean_variety"]
