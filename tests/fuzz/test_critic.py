"""CRITIC and the variety of a graph, against examples that are worked out apart from the code."""

import math
import statistics

import numpy as np
import pytest

from pytest_craft.program.case import Case, Node, Program
from pytest_craft.sources.fuzz.guided import critic
from pytest_craft.sources.fuzz.variety import combinations, motifs


def test_weights_and_scores_of_a_worked_example():
    # The deviations are s, 2s and s, and r is -1 (a, b), 1/2 (a, c) and -1/2 (b, c). So C is 2.5s, 7s and 2s.
    matrix = np.array([[1, 6, 1], [2, 4, 3], [3, 2, 2]], float)
    assert critic.weights(matrix) == pytest.approx(np.array([2.5, 7, 2]) / 11.5)
    assert critic.scores(matrix) == pytest.approx(np.array([46.5, 39, 25.5]) / 46.5)


def test_both_stages_give_one_score_a_model():
    def unit(column):
        return [each / math.hypot(*column) for each in column]

    def fuse(*columns):
        c = [statistics.pstdev(a) * sum(1 - statistics.correlation(a, b) for b in columns) for a in columns]
        sums = [sum(w * x for w, x in zip(c, row, strict=True)) for row in zip(*columns, strict=True)]
        return [each / max(sums) for each in sums]

    speeds, variety, errors = [[9, 4, 7, 1], [3, 8, 5, 2]], [4, 10, 6, 8], [[1, 2, 6, 3], [2, 1, 5, 6]]
    expected = fuse(fuse(*map(unit, speeds)), [each / 10 for each in variety], fuse(*map(unit, errors)))
    stage = critic.first_stage(np.array(speeds, float).T, np.array(variety, float), np.array(errors, float).T)
    assert critic.scores(stage) == pytest.approx(expected)


def test_normalising_leaves_out_what_is_not_a_measurement():
    column = np.array([[3], [4], [0], [np.nan], [np.inf]])
    assert critic.normalise(column)[:, 0] == pytest.approx([0.6, 0.8, 1e-9, 1, 1], abs=0)
    assert critic.normalise(np.array([[3e200], [4e200]]))[:, 0] == pytest.approx([0.6, 0.8])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [([[1, 2]], [0.5, 0.5]), ([[0.1, 2]] * 3, [0.5, 0.5]), ([[1, 2], [2, 4]], [0.5, 0.5]), ([[1, 5], [2, 5]], [1, 0])],
    ids=["one model", "constant", "proportional", "one constant"],
)
def test_degenerate_matrices_still_have_weights(rows, expected):
    assert critic.weights(np.array(rows, float)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("edges", "count"),
    [
        ([(0, 1, "id")], 1),
        ([(0, 1, "id"), (1, 2, "id")], 2),
        ([(0, 1, "a"), (1, 2, "b"), (2, 3, "a")], 4),
        ([(0, 1, "a"), (1, 2, "b"), (0, 2, "c")], 3),
        ([(0, 1, "a"), (0, 2, "b"), (1, 3, "b"), (2, 3, "a")], 6),
        ([(0, 1, "a"), (0, 1, "b")], 1),
    ],
    ids=["edge", "identities", "order counts", "a triangle has a third edge", "diamond", "parallel"],
)
def test_variety_counts_classes_of_induced_subgraphs(edges, count):
    assert len(combinations(edges)) == count


def test_a_programs_weights_are_no_edges():
    nodes = Node("relu", {"x": "x"}, {}, "v0"), Node("mul", {"x": "v0", "y": "w"}, {}, "v1")
    found = motifs(Case(Program(nodes), {"x": None, "w": None}))
    assert found == {("single", "relu", "relu"), ("single", "mul", "mul"), ("chain", "relu", "mul")}
