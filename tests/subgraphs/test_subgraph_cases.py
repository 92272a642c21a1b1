"""Shrunk sizes and drawn values, checked by running the references."""

import numpy as np
import pytest
from toy_traces import features_of, trace_of

from pytest_craft.engine.programs import evaluate
from pytest_craft.program import dtypes
from pytest_craft.sources.subgraphs import mining, values
from pytest_craft.sources.subgraphs.cases import draw_recipes, make_case
from pytest_craft.sources.subgraphs.corpus import load
from pytest_craft.sources.subgraphs.items import DEFAULT_COUNT
from pytest_craft.sources.subgraphs.ranking import has_residual
from pytest_craft.sources.subgraphs.scaling import Scaling
from pytest_craft.tracing.capture.zoo_table import ZOO

RNG = np.random.default_rng


@pytest.fixture(scope="module")
def shipped():
    return load("builtin")


def occurrence_of(operators, shapes, calls):
    return mining.model_of(trace_of("toy", operators, shapes, calls)).occurrence(tuple(range(len(calls))))


def shapes_of(case, operators):
    return {name: value.shape for name, value in evaluate.run(case, operators).items()}


def conv(x, weight, stride=1, padding=0, groups=1, operator="conv2d", **more):
    options = {"stride": stride, "padding": padding, "dilation": 1, "groups": groups, **more}
    return operator, {"x": x, "weight": weight, "bias": None, **options}


UNMASKED = {"per_row": False, "mask": None, "causal": False, "scale": None, "bias": None, "dropout": 0}
PROGRAMS = {
    "heads": (
        {"x": (2, 20, 96), "w": (96, 96)},
        [
            ("linear", {"x": "x", "weight": "w", "bias": None}),
            ("reshape", {"x": "v0", "shape": [2, 20, -1, 12]}),
            ("transpose", {"x": "v1", "axis0": 1, "axis1": 2}),
            ("reshape", {"x": "v2", "shape": [16, 240]}),
        ],
    ),
    "a strided branch meets a shortcut": (
        {"x": (1, 24, 29, 29), "w": (48, 6, 3, 3), "skip": (1, 48, 15, 15)},
        [conv("x", "w", 2, 1, 4), ("add", {"x": "v0", "y": "skip"})],
    ),
    "upsampling": (
        {"x": (1, 24, 15, 15), "w": (24, 12, 4, 4)},
        [
            conv("x", "w", 2, 1, operator="conv_transpose2d", output_padding=0),
            ("interpolate_bilinear", {"x": "v0", "size": [60, 60], "align_corners": False}),
        ],
    ),
    "a class token": (
        {"x": (1, 40, 14, 14), "token": (1, 40, 1)},
        [
            ("flatten", {"x": "x", "start": 2, "end": 3}),
            ("cat", {"x": "token", "y": "v0", "axis": 2, "n": 196}),
            ("narrow", {"x": "v1", "axis": 2, "start": 1, "length": 196}),
        ],
    ),
    "grouped queries": (
        {"q": (2, 12, 30, 64), "kv": (2, 6, 30, 64)},
        [("scaled_dot_product_attention", {"q": "q", "k": "kv", "v": "kv", "group": 2, **UNMASKED})],
    ),
    "halves": (
        {"x": (30, 64, 30)},
        [
            ("chunk", {"x": "x", "axis": 1, "chunks": 2}),
            ("mul", {"x": "v0[0]", "y": "v0[1]"}),
            ("slice", {"x": "v1", "axis": 1, "start": 1, "stop": 32, "step": 2}),
            ("split", {"x": "v2", "axis": 0, "n": 10}),
            ("slice", {"x": "x", "axis": 1, "start": 32, "stop": 64, "step": 1}),
            ("add", {"x": "v4", "y": "v1"}),
        ],
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_sizes_shrink_together(operators, name):
    occurrence = occurrence_of(operators, *PROGRAMS[name])
    scaling = Scaling(occurrence, operators)
    assert scaling.elements(scaling.sizes.solve({})) < scaling.elements(scaling.sizes.recorded) / 50
    for recipe in draw_recipes([occurrence], 12, name):
        ranks = [len(shape) for shape in shapes_of(make_case(recipe, operators), operators).values()]
        assert sorted(ranks) == sorted(len(each.shape) for each in occurrence.values.values())


def test_an_operator_without_a_rule_keeps_its_sizes(operators):
    occurrence = occurrence_of(operators, {"x": (1, 12, 9, 9)}, [("pixel_shuffle", {"x": "x", "factor": 2})])
    (recipe,) = draw_recipes([occurrence], 1, "")
    assert make_case(recipe, operators).tensors["x_0"].shape == (1, 12, 9, 9)


def test_some_cases_keep_the_real_length_of_a_reduction(operators):
    linear = ("linear", {"x": "x", "weight": "w", "bias": None})
    occurrence = occurrence_of(operators, {"x": (2, 20, 768), "w": (768, 768)}, [linear])
    cases = [make_case(recipe, operators) for recipe in draw_recipes([occurrence], 16, "")]
    lengths = {case.tensors["x_0"].shape[-1] for case in cases}
    assert 768 in lengths
    assert min(lengths) < 8
    assert max(case.size for case in cases) < 100_000


def test_recipes_repeat_with_the_seed_and_only_then(operators):
    occurrence = occurrence_of(operators, *PROGRAMS["heads"])
    first, again, other = (
        [make_case(recipe, operators).digest for recipe in draw_recipes([occurrence], 8, seed)] for seed in "aab"
    )
    assert first == again
    assert len({*first, *other}) == 16


@pytest.mark.parametrize(
    "real",
    [
        np.maximum(RNG(0).normal(size=50_000) - 0.5, 0),
        np.append(RNG(0).normal(3, 0.1, 50_000), [-40, 90]),
        RNG(0).lognormal(-4, 1, 50_000),
    ],
    ids=["rectified", "outliers", "variances"],
)
def test_values_keep_the_recorded_features(real):
    recorded = features_of(dtypes.make(real, "float32"))
    drawn = features_of(dtypes.make(values.draw(recorded, real.shape, "recorded", RNG(1)), "float32"))
    assert recorded.min <= drawn.min <= drawn.max <= recorded.max
    assert drawn.mean == pytest.approx(recorded.mean, rel=0.05)
    assert drawn.deviation == pytest.approx(recorded.deviation, rel=0.05)
    assert drawn.sparsity == pytest.approx(recorded.sparsity, abs=0.01)


@pytest.mark.parametrize("flavour", ["recorded", "uniform"])
def test_a_mask_stays_a_mask_and_hides_no_whole_row(flavour):
    lowest = float(np.finfo("float32").min)
    recorded = features_of(dtypes.make([0] + [lowest] * 99, "float32"))
    drawn = values.draw(recorded, (50, 3), flavour, RNG(0))
    assert set(drawn.flat) == {0, lowest}
    assert (drawn == 0).any(axis=1).all()


def test_a_value_that_feeds_every_layer_does_not_explode(operators):
    calls = [("neg", {"x": "x"})] + [("mul", {"x": f"v{number}", "y": "v0"}) for number in range(200)]
    graph = mining.graph_of(mining.model_of(trace_of("toy", operators, {"x": (3,)}, calls)).calls)
    assert sum(edge[0] == 0 and edge[2] == "y" for edge in graph.edges) == mining.MOST_LIKE_CONSUMERS


def test_the_shipped_corpus_is_as_large_and_varied_as_documented(shipped):
    assert {model.name for model in shipped.models} == set(ZOO)
    assert {model.facts["domain"] for model in shipped.models} == {"vision", "text", "speech"}
    assert all(model.facts["weights"] == (ZOO[model.name].checkpoint or "random") for model in shipped.models)
    assert len(shipped.subgraphs) >= 728
    assert min(support for _, support, _ in shipped.subgraphs) == 5
    assert {len(shipped.operators(row)) for row in shipped.subgraphs} == set(range(2, 8))
    default = shipped.subgraphs[:DEFAULT_COUNT]
    used = {name for row in default for name in shipped.operators(row)}
    assert used == {name for row in shipped.subgraphs for name in shipped.operators(row)}
    assert len(used) >= 25
    joins = [set(shipped.operators(row)) for row in default if has_residual(mining.graph_of(shipped.calls(row)))]
    assert {"pow", "mean", "add", "rsqrt", "mul"} in joins
    assert {"layer_norm", "linear", "gelu", "add"} in joins


def test_the_shipped_corpus_fits_the_catalogue(shipped, operators):
    for call in (call for model in shipped.models for call in model.calls):
        op = operators[call[0]]
        assert op.params.keys() == {*call[1], *call[2], *op.omitted()}, f"mine the corpus again: {op.name} has changed"


def test_the_references_give_the_shapes_that_the_shipped_subgraphs_shrink_to(shipped, operators):
    for row in shipped.subgraphs[:100] + shipped.subgraphs[100::40]:
        for recipe in draw_recipes([each.completed(operators) for each in shipped.occurrences(row)], 2, row[0]):
            case = make_case(recipe, operators)
            found = evaluate.run(case, operators)
            recorded = [recipe.occurrence.values[value] for call in recipe.occurrence.calls for value in call.outputs]
            outputs = [value for name, value in found.items() if name not in case.tensors]
            assert [[n == 1 for n in e.shape] for e in outputs] == [[n == 1 for n in e.shape] for e in recorded], row[0]
            # gather_nd declares one bound for all axes, which real calls exceed. Its reference checks each axis.
            for node in (each for each in case.program.nodes if each.operator != "gather_nd"):
                assert evaluate.in_domain(operators[node.operator], evaluate.call_of(node, found).args), row[0]


def test_each_default_subgraph_still_shrinks_as_far_as_when_it_was_mined(shipped, operators):
    for row in shipped.subgraphs[:DEFAULT_COUNT]:
        for occurrence in shipped.occurrences(row):
            scaling = Scaling(occurrence.completed(operators), operators)
            assert scaling.elements(scaling.sizes.solve({})) <= mining.MAX_ELEMENTS, row[0]
