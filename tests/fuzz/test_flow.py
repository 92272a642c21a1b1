"""The rounds of the flow method. Most tests tell it the results themselves, and so need no framework."""

import gzip
import json
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.options import Options
from pytest_craft.engine.search import Search
from pytest_craft.errors import UsageError
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import cotangent
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.fuzz.campaign import Campaign
from pytest_craft.sources.fuzz.feedback import Feedback
from pytest_craft.sources.fuzz.flow import seeds, storage
from pytest_craft.sources.fuzz.flow.corpus import Corpus
from pytest_craft.sources.fuzz.flow.coverage import Coverage
from pytest_craft.sources.fuzz.flow.edge import leaf
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.influence import influences
from pytest_craft.sources.fuzz.flow.method import Flow, NovelFlow
from pytest_craft.sources.fuzz.flow.novelty import Novelty
from pytest_craft.sources.fuzz.flow.pool import load_pool
from pytest_craft.sources.fuzz.flow.propagation import Propagator
from pytest_craft.sources.fuzz.flow.selector import Selector
from pytest_craft.sources.fuzz.flow.site import Site
from pytest_craft.sources.graph.call import Call

NODES = 12
PASSED = SimpleNamespace(rejection="", compared=True, faults=[])
FAILED = SimpleNamespace(rejection="", compared=True, faults=["a fault"])
REJECTED = SimpleNamespace(rejection="RuntimeError", compared=False, faults=[])


@pytest.fixture(scope="module")
def propagator():
    return Propagator(load_catalog().operators)


@pytest.fixture(scope="module")
def models():
    return seeds.shipped_models()


@pytest.fixture(scope="module")
def flow(propagator, models):
    found = [seed for model in models if model.name == "vit" for seed in seeds.seeds_of(model, propagator, NODES // 2)]
    return lambda policy="linucb": Flow(policy, Corpus(found, propagator, NODES, lambda graph: {}), {})


def play(method, batches, result=PASSED):
    """The digests of the mutants, and their rows."""
    digests, rows = [], []
    for number in batches:
        cases = method.propose(16, np.random.default_rng(number))
        digests += [each.digest for each in cases]
        rows += method.learn([result] * len(cases))
    return digests, rows


def test_the_novel_policy_runs_more_pairs_of_operators_than_random_choice(flow):
    silent = SimpleNamespace(side=None, start=list, finish=lambda cases: Feedback([{} for _ in cases]))
    found = []
    for method in (NovelFlow(flow().corpus, {}, silent), flow("random")):
        for number in range(4):
            cases = method.propose(4, np.random.default_rng(number))
            method.learn([SimpleNamespace(case=case, **vars(PASSED)) for case in cases])
        found.append(method.coverage.counts()["lsc"])
    assert found[0] > 1.1 * found[1]


def small_graph(propagator):
    """exp(tanh(x) * 3), and a second output, neg(x)."""
    x = leaf("x", dtypes.make([0.5, -1.0], "float32"), grad=True, data=True, influence=1)
    (a,) = propagator.results(Call("tanh", {"x": x}, {}, "block"), 3)
    (b,) = propagator.results(Call("mul", {"x": a, "y": leaf("w", dtypes.make(3, "float32"))}, {}, "block"), 2)
    return Graph(propagator.results(Call(name, {"x": e}, {}, "head"), 0)[0] for name, e in (("exp", b), ("neg", x)))


def test_ten_architectures_or_more_are_shipped_and_their_values_are_finite(propagator, models):
    assert len(models) >= 10
    for model in models:
        found = list(seeds.seeds_of(model, propagator, 16))
        assert found
        for graph in (storage.decode(seed.form, seed.tensors, propagator) for seed in found):
            assert 0 < len(graph.calls) <= 16
            assert all(edge.profile.finite for edge in graph.outputs), model.name


def test_seed_models_of_a_newer_format_are_refused(write):
    with pytest.raises(UsageError, match="format 2"):
        seeds.shipped_models(write(gzip.compress(b'{"format": 2}'), "seeds.json.gz"))


def test_a_catalogue_without_the_seeds_operators_is_refused(models):
    with pytest.raises(UsageError, match="--craft-mappings=builtin"):
        list(seeds.seeds_of(models[0], Propagator({}), 16))


def test_the_five_features(propagator):
    graph, novelty = small_graph(propagator), Novelty()
    clone, gain = (next(each for each in load_pool() if each.name == name) for name in ("then_clone", "gain[2]"))
    sites = [Site(graph, *use) for use in graph.anchors]
    candidates = [(clone, site) for site in sites]
    impact, influence = [3 / 4, 2 / 4, 1 / 4, 1 / 4], [0, 1, 0.5, 0]
    assert novelty.features(candidates).tolist() == [[1, 1, 1, *each] for each in zip(impact, influence, strict=True)]
    for _ in range(3):
        novelty.count(clone, sites[0])
    tried, other = novelty.features([(clone, sites[0]), (gain, sites[2])])
    assert tried[:3].tolist() == [0.5, 0.5, 0.5]
    assert other[:3].tolist() == [1, 1, 1]


def test_coverage_counts_distinct_elements_and_never_falls(propagator, flow):
    coverage = Coverage()
    for _ in range(2):
        coverage.add(small_graph(propagator))
        assert coverage.counts() == {"lic": 4, "lpc": 1, "lsc": 2, "dfsd": 2}
    _, rows = play(flow(), range(3))
    for metric in ("lic", "lpc", "lsc", "dfsd"):
        counts = [row[metric] for row in rows]
        assert counts == sorted(counts)
        assert counts[-1] > counts[0]


def test_rewards_change_what_is_selected(propagator, flow):
    graph = flow().corpus[0].graph

    def chosen(policy, paying):
        selector, rng, cells = Selector(policy, load_pool(), propagator), np.random.default_rng(0), []
        for _ in range(70):
            choice = selector.choose(graph, rng, 32, 10_000)
            selector.reward(choice, float(choice.mutation.cell == paying))
            cells.append(choice.mutation.cell)
        return Counter(cells[30:])

    for cell in ("subgraph/insert", "tensor/update"):
        assert chosen("linucb", cell)[cell] >= 30
    assert chosen("random", "subgraph/insert") == chosen("random", "tensor/update")


def test_novelty_counts_are_updated_and_steer_towards_untried_mutations(flow):
    rows = {policy: play(flow(policy), range(6))[1] for policy in ("linucb", "greedy", "random")}
    tried = {policy: len({row["mutation"] for row in each}) for policy, each in rows.items()}
    assert min(tried["linucb"], tried["greedy"]) > tried["random"]
    for feature in ("site", "tensor", "operator"):
        values = [row[feature] for row in rows["linucb"]]
        assert np.mean(values[-16:]) < np.mean(values[:16]) - 0.1


def test_a_mutant_that_passes_becomes_the_model_and_growth_is_bounded(flow):
    _, rows = play(flow(), range(8))
    assert max(row["depth"] for row in rows) >= 4
    assert max(row["nodes"] for row in rows) <= NODES


def test_a_mutant_that_fails_is_dropped_unless_the_fault_is_its_parents(flow):
    _, rows = play(flow(), range(4), FAILED)
    assert [{row["depth"] for row in rows[start : start + 16]} for start in (0, 16, 32)] == [{1}] * 3
    assert max(row["depth"] for row in rows[48:]) == 2


def test_an_illegal_mutant_earns_and_covers_nothing(flow):
    method = flow()
    _, rows = play(method, range(2), REJECTED)
    assert {(row["reward"], row["depth"], row["dfsd"]) for row in rows} == {(0, 1, 0)}
    assert method.measurements({**row, "valid": "0"} for row in rows)["legal_rate"] == 0


def test_a_restored_campaign_goes_on_exactly_as_it_would_have(flow):
    first, second = flow(), flow()
    play(first, range(3))
    second.restore(json.loads(json.dumps(first.state(), allow_nan=False)))
    assert play(second, range(3, 5)) == play(first, range(3, 5))


def campaign(pool, propagator, **options):
    context, result = Context(Engine(pool, Options(**options)), propagator.operators), ItemResult("id", "flow", "", "")
    search = Search(context, *parse_pairs(["pt:pt@scalar"]), result)
    search.run(Campaign(search, "flow", rounds=32, investigate=False))
    return result


@pytest.mark.frameworks
@pytest.mark.parametrize(
    ("options", "cause"),
    [({"policy": "gredy"}, 'Did you mean "greedy"'), ({"nodes": 2}, "room"), ({"data": "a"}, "guided")],
)
def test_bad_options_are_named(pool, propagator, options, cause):
    with pytest.raises(UsageError, match=cause):
        campaign(pool, propagator, **options)


@pytest.mark.frameworks
def test_influence_is_the_mean_size_of_the_gradient(pool, propagator):
    (pair,), x = parse_pairs(["pt:pt@scalar"]), np.array([0.5, -1.0])
    at_mul = cotangent((2,)) * np.exp(3 * np.tanh(x))
    at_x = 3 * at_mul / np.cosh(x) ** 2 - cotangent((2,))
    measured = influences(Context(Engine(pool), propagator.operators), pair.source, small_graph(propagator))
    expected = {"x0": abs(at_x).mean(), "v0": abs(3 * at_mul).mean(), "v1": abs(at_mul).mean()}
    assert measured == pytest.approx(expected, rel=1e-3)


@pytest.mark.frameworks
def test_a_campaign_on_a_users_model(pool, propagator, write):
    path = write(
        """
        import torch
        from torch import nn

        def build():
            torch.manual_seed(0)
            model = nn.Sequential(nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2))
            return model, (torch.randn(1, 2, 8, 8),)
        """,
        "mine.py",
    )
    result = campaign(pool, propagator, model=f"{path}:build")
    (measured,) = result.campaigns
    assert (measured["seeds"], measured["attempted"], measured["compared"], measured["legal_rate"]) == (1, 32, 32, 1)
    assert measured["lsc"] > 20
    assert len(result.files["campaigns/flow-pt-pt@scalar-mutations.csv"].splitlines()) == 1 + len(load_pool())


@pytest.mark.frameworks
def test_each_of_a_users_models_is_a_seed(pool, propagator, write):
    source = "import torch\ndef build(): return torch.nn.{}(), (torch.randn(2, 3),)"
    models = [f"{write(source.format(layer), f'{layer}.py')}:build" for layer in ("Tanh", "Sigmoid")]
    (measured,) = campaign(pool, propagator, model=models).campaigns
    assert measured["seeds"] == 2
