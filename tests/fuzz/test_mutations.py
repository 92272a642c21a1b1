"""The pool of the flow method, and the constraints on its candidates."""

from collections import Counter

import numpy as np
import pytest

from pytest_craft.catalog.inline import program_source
from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.execute import Run, program_job
from pytest_craft.program import dtypes
from pytest_craft.runner.job import Step
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_target
from pytest_craft.sources.fuzz.flow import seeds, storage
from pytest_craft.sources.fuzz.flow.edge import Profile, leaf
from pytest_craft.sources.fuzz.flow.editor import FilteredError, mutate
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.pool import load_pool
from pytest_craft.sources.fuzz.flow.propagation import Propagator
from pytest_craft.sources.fuzz.flow.site import Site
from pytest_craft.sources.graph.call import Call

POOL = {each.name: each for each in load_pool()}
#: The cells of the published table, with their sizes there.
PUBLISHED = {
    "tensor": {"update": 8, "insert": 4},
    "operator": {"update": 38, "insert": 4, "delete": 1},
    "interface": {"update": 44, "insert": 6, "delete": 3, "rewire": 3},
    "subgraph": {"update": 17, "insert": 10, "delete": 2, "rewire": 7},
}
MAX_SIZE = 10_000


@pytest.fixture(scope="module")
def propagator():
    return Propagator(load_catalog().operators)


def first_mutant(propagator, mutation, graphs):
    for graph in graphs:
        for site in (Site(graph, *use) for use in graph.anchors):
            if mutation.matches(site):
                try:
                    return graph, mutate(propagator, mutation, site, "key", MAX_SIZE)
                except FilteredError:
                    pass
    return None


@pytest.fixture(scope="module")
def applied(propagator):
    """For each mutation, a parent and its mutant. The parent is a seed, or a mutant where no seed has what it needs."""
    found = (seed for model in seeds.shipped_models() for seed in seeds.seeds_of(model, propagator, 6))
    graphs = [storage.decode(seed.form, seed.tensors, propagator) for seed in found]
    pairs = {name: first_mutant(propagator, mutation, graphs) for name, mutation in POOL.items()}
    mutants = [pair[1] for pair in pairs.values() if pair]
    return {name: pair or first_mutant(propagator, POOL[name], mutants) for name, pair in pairs.items()}


def test_the_pool_is_at_least_the_published_table_in_every_cell():
    sizes = Counter(each.cell for each in POOL.values())
    published = {f"{thing}/{edit}": size for thing, row in PUBLISHED.items() for edit, size in row.items()}
    assert sum(published.values()) == 147
    assert sizes.keys() == published.keys()
    assert [cell for cell, size in published.items() if sizes[cell] < size] == []
    assert len(POOL) == len(load_pool())


def test_no_two_mutations_are_written_alike():
    texts = [(each.at, each.when, each.edit, each.replacement, each.value) for each in POOL.values()]
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize("name", POOL)
def test_each_mutation_changes_the_executed_program(name, applied, propagator):
    assert applied[name], "it applies nowhere"

    def executed(graph):
        case = graph.case
        source = program_source(case, propagator.operators, "pt", evaluate.leaves(case.program))
        return source, case.wrt, [each.data.tobytes() for each in case.tensors.values()]

    parent, mutant = applied[name]
    assert executed(mutant) != executed(parent)


def test_the_values_on_a_mutants_edges_are_those_of_its_program(applied, propagator):
    for name, (_, mutant) in applied.items():
        values = evaluate.run(mutant.case, propagator.operators)
        assert all(np.array_equal(values[at].data, edge.tensor.data) for edge, at in mutant.names.items()), name


def test_a_stored_mutant_comes_back_the_same(applied, propagator):
    for name, (_, mutant) in applied.items():
        tensors = {edge.origin: edge.tensor for edge in mutant.leaves.values()}
        assert storage.decode(storage.encode(mutant), tensors, propagator).case.digest == mutant.case.digest, name


@pytest.mark.frameworks
def test_pytorch_runs_each_mutant_and_has_the_inferred_state_on_its_edges(applied, propagator):
    target, layouts, wrong = parse_target("pt"), Counter(), []
    with Pool() as pool:
        for name, (_, mutant) in applied.items():
            job = program_job(mutant.case, propagator.operators, target)
            for number, at in enumerate(names := list(mutant.names.values())):
                job.steps.append(Step("def call(x): return np.array(x.is_contiguous())", [at], [f"state{number}"]))
            (outcome,) = pool[target].run([job._replace(wrt=())])
            assert not outcome.error, name
            values = Run.of(mutant.case, target, outcome).values
            for (edge, at), (real,) in zip(mutant.names.items(), outcome.values[-len(names) :], strict=True):
                assert (values[at].dtype, values[at].shape) == (edge.dtype, edge.shape), name
                layouts[edge.layout] += 1
                if bool(real.data) != (edge.layout == "contiguous"):
                    wrong.append((name, edge.made_by))
    assert len(layouts) == 3
    # The strides of axes of length 1 can tip PyTorch to channels last, and NumPy does not keep them.
    assert len(wrong) <= layouts.total() / 1000


def chain(propagator, values, *calls):
    """A graph in which each call takes the last result, and arrays are weights."""
    edge = leaf("x", dtypes.make(values, "float32"), grad=True, data=True)
    for operator, args in calls:
        weights = {k: leaf(k, dtypes.make(v, "float32")) for k, v in args.items() if isinstance(v, np.ndarray)}
        options = {k: v for k, v in args.items() if k not in weights}
        (edge,) = propagator.results(Call(operator, {"x": edge, **weights}, options, ""), 0)
    return Graph([edge])


def at_start(propagator, name, graph):
    return mutate(propagator, POOL[name], Site(graph, *graph.anchors[0]), "key", MAX_SIZE)


LINEAR = ("linear", {"weight": np.ones((2, 3)), "bias": None})


@pytest.mark.parametrize(
    ("name", "calls", "constraint"),
    [
        ("insert_norm[group_norm]", [("tanh", {})], "input"),  # It takes only images.
        ("cast_to[float64]", [LINEAR], "internal"),  # The weight stays float32.
        ("gain[-1]", [("tanh", {}), ("square", {}), ("neg", {}), ("exp", {})], None),
        ("gain[-1]", [("tanh", {}), ("tanh", {}), ("clone", {}), ("log", {})], "output"),  # Three calls later.
        ("norm_eps[0.001]", [("rms_norm", {"weight": np.ones(3), "eps": 0.001, "rank": 1})], "nothing"),
    ],
)
def test_constraints_filter_candidates(propagator, name, calls, constraint):
    graph = chain(propagator, np.ones((2, 3)), *calls)
    if constraint is None:
        assert len(at_start(propagator, name, graph).calls) == len(calls) + 1
        return
    with pytest.raises(FilteredError) as caught:
        at_start(propagator, name, graph)
    assert caught.value.constraint == constraint


def test_a_new_dtype_travels_downstream_if_it_can_and_is_restored_if_not(propagator):
    free, bound = (chain(propagator, np.ones((2, 3)), ("tanh", {}), last) for last in (("neg", {}), LINEAR))
    assert at_start(propagator, "cast_to[float64]", free).outputs[0].dtype == "float64"
    calls = at_start(propagator, "cast_to[float64]", bound).calls
    assert [each.operator for each in calls] == ["cast", "tanh", "cast", "linear"]


def test_only_what_is_downstream_of_an_edit_is_computed_again(propagator):
    graph = chain(propagator, np.ones(3), ("tanh", {}), ("neg", {}), ("exp", {}))
    mutant = mutate(propagator, POOL["gain[2]"], Site(graph, *graph.anchors[1]), "key", MAX_SIZE)
    assert [each.operator for each in mutant.calls if each in graph.calls] == ["tanh", "neg"]


def test_a_call_that_a_side_lacks_is_filtered(propagator):
    lacking = Propagator(propagator.operators, lambda call: call.operator != "gelu")
    with pytest.raises(FilteredError, match="gelu: support"):
        at_start(lacking, "activation_to[gelu]", chain(propagator, np.ones(3), ("tanh", {})))


def test_the_state_of_an_edge(propagator):
    swap, cut = ("transpose", {"axis0": 0, "axis1": 1}), ("narrow", {"axis": 0, "start": 0, "length": 2})
    graph = chain(propagator, np.ones((2, 3)), swap, cut, ("detach", {}), ("contiguous", {}))
    states = [(e.layout, e.view, e.has_gaps, e.grad, graph.aliased(e)) for e in graph.names]
    assert states == [
        ("contiguous", False, False, True, True),
        ("strided", True, False, True, True),
        ("strided", True, True, True, True),
        ("strided", True, True, False, True),
        ("contiguous", False, False, False, False),
    ]


def test_a_profile_is_over_the_finite_values():
    profile = Profile.of(np.array([0, 0, -6, 8, np.nan, np.inf, np.inf]))
    assert profile == Profile(-6, 8, 0.5, pytest.approx(24.75**0.5), 3.5, 10, 1, 2, 0.5)
    assert (profile.bin, Profile.of(np.zeros(2)).bin, Profile.of(np.array([1e-40])).bin) == (1, 0, -30)
