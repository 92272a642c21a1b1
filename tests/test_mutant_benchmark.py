"""The table of benchmarks/mutants, and one mutant from end to end."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def mutants(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return list(importlib.import_module("benchmarks.mutants.catalogue").MUTANTS.values())


@pytest.fixture
def scoring(mutants):
    return importlib.import_module("benchmarks.mutants.scoring")


def test_mutants_cover_every_family_and_framework(mutants, scoring):
    operators = scoring.operators()
    assert len(mutants) >= 150
    assert {each.framework for each in mutants} == {"pt", "tf", "pd", "ms"}
    # A fault is planted in the tensors that an API returns, and a schedule's API is a class.
    families = {each.family for each in operators.values()} - {"schedule"}
    assert {operators[each.operator].family for each in mutants} == families


def test_each_binding_calls_the_mutated_api(mutants, scoring):
    for mutant in mutants:
        assert mutant.is_called_by(scoring.binding_of(mutant.operator, mutant.framework)), mutant.name


def test_mutants_that_would_meet_get_runs_of_their_own(mutants, scoring):
    by_name = {each.name: each for each in mutants}
    concat, cat, erf = (by_name[name] for name in ("pt-concat-mixed_dtypes", "pt-cat-transposed", "pt-erf-relative"))
    assert scoring.rounds([concat, cat, erf]) == [[concat, erf], [cat]]


@pytest.mark.frameworks
def test_a_planted_fault_is_killed():
    command = [sys.executable, "-m", "benchmarks.mutants", "pd-mse_loss-relative"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "of 1 mutants: 1 killed" in done.stdout, done.stdout
