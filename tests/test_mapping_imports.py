"""Where a runner finds the modules that a mapping imports."""

import os

import pytest

from pytest_craft.engine.options import load_options

MAPPING = """
format: 1
family: toy
imports: [{module}]
operators:
  own: {{params: {{x: {{tensor: float32}}}}, reference: -x, grad: false, good: -x, bad: {module}.negate(x)}}
"""
RIGHT = "def negate(x): return -x"
WRONG = "def negate(x): return x + 1"
OPTIONS = "--craft-mappings=maps/toy.yaml", "--craft-pair=good:bad", "--craft-phases=random", "--craft-examples=4"


@pytest.fixture
def project(pytester, fakes, monkeypatch):
    """Has a wrong `mine` installed."""
    pytester.makepyfile(**{"site/mine": WRONG})
    pytester.makefile(".yaml", **{"maps/toy": MAPPING.format(module="mine")})
    monkeypatch.setenv("PYTHONPATH", str(pytester.path / "site"), prepend=os.pathsep)
    return pytester


def test_a_module_beside_the_mapping_goes_before_an_installed_one(project):
    project.makepyfile(**{"maps/mine": "from rich import negate", "maps/rich": RIGHT})
    project.runpytest(*OPTIONS).assert_outcomes(passed=1)


def test_pytests_pythonpath_goes_before_an_installed_module(project):
    project.makepyfile(**{"src/mine": RIGHT})
    project.runpytest(*OPTIONS, "-o", "pythonpath=src").assert_outcomes(passed=1)


def test_pytests_pythonpath_reaches_the_fixture_and_the_function(project):
    project.makeini("[pytest]\npythonpath = src")
    project.makepyfile(
        **{"src/only_here": RIGHT},
        test_own="""
        import numpy as np
        from pytest_craft import assert_equivalent

        def test_both(craft):
            entry = {"imports": ["only_here"], "grad": False, "good": "-x", "bad": "only_here.negate(x)"}
            craft.assert_equivalent(entry, "good:bad", x=np.float32([5]))
            assert_equivalent(entry, "good:bad", x=np.float32([5]))
        """,
    )
    project.runpytest("test_own.py").assert_outcomes(passed=1)


@pytest.mark.parametrize("setting", ['[tool.pytest]\npythonpath = ["src"]', "tool.pytest.ini_options.pythonpath='src'"])
def test_commands_read_pythonpath_from_pyproject(project, setting):
    project.makepyprojecttoml(setting)
    assert load_options(project.path).runner_options().preferred_paths == (str(project.path / "src"),)


def test_a_file_beside_the_mapping_does_not_hide_the_framework(project):
    project.makepyfile(**{"maps/mine": RIGHT, "maps/fake": "raise SystemExit", "maps/numpy": "raise SystemExit"})
    project.runpytest(*OPTIONS).assert_outcomes(passed=1)


def test_a_name_that_the_runner_already_uses_is_refused(project):
    project.makefile(".yaml", **{"maps/toy": MAPPING.format(module="json")})
    project.makepyfile(**{"maps/json": RIGHT})
    result = project.runpytest(*OPTIONS)
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*already uses a module of that name, from *Rename *maps/json.py*"])
