"""Named targets with hooks, from the command line. The frameworks are NumPy's stand-ins, which start quickly."""

import json
from pathlib import Path

import numpy as np
import pytest

from pytest_craft.cli import main
from pytest_craft.engine.options import load_options
from pytest_craft.equivalence import Checker
from pytest_craft.errors import UsageError
from pytest_craft.runner.target import parse_target

MAPPING = """\
format: 1
family: toy
defaults:
  params: {x: {tensor: [float32, int32]}}
  reference: np.negative(x)
  grad: false
  examples:
    - {x: {dtype: float32, values: [1, 500]}}
    - {x: {dtype: float32, values: [-7, 2]}}
    - {x: {dtype: int32, values: [1, 2]}}
operators:
  first: {good: fake.negate(x)}
  second: {good: np.negative(x)}
  third: {good: fake.wrong_value(x)}
"""
BACKEND = """\
import fake
import numpy as np

negate, wrong_value = fake.negate, fake.wrong_value

def nothing():
    pass

def raises():
    raise OSError("no\\ndriver")

def right():
    fake.negate = lambda x: negate(x)

def wrong_and_partial():
    def mine(x):
        if x.dtype != "float32":
            raise NotImplementedError
        return np.abs(x)
    fake.negate = mine

def passes_the_fault_on():
    fake.wrong_value = lambda x: wrong_value(x)

def wrong_in_more_places():
    fake.wrong_value = lambda x: np.where(x == -7, x, wrong_value(x))

def wrong_in_another_way():
    fake.wrong_value = lambda x: np.where(x == 500, x * 9, wrong_value(x))

def right_on_the_example_alone():
    fake.wrong_value = lambda x: np.where(x == 1000, -x, wrong_value(x))

def hands_back(function, example_args):
    return function

def wraps(function, example_args):
    return lambda *args: function(*args)

def forgets_to_return(function, example_args):
    pass

def compiles(function, example_args):
    example_args[0][...] = 0
    return lambda x: -x

def bakes_in(function, example_args):
    result = function(*example_args)
    return lambda x: result
"""
KNOWN = """\
format: 1
findings:
  - {operator: third, target: good, reason: Any, symptoms: [wrong], example: {x: {dtype: float32, values: [1000]}}}
"""


@pytest.fixture
def project(pytester, fakes, monkeypatch):
    """Gives a function that runs pytest with these keys for the target `mine`."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makepyfile(my_backend=BACKEND)
    pytester.makefile(".yaml", toy=MAPPING, known=KNOWN)

    def run(keys, *options):
        settings = 'mappings = "toy.yaml"\nphases = "examples"\nreport = "out"\nknown = "off"'
        target = f'[tool.pytest-craft.targets.mine]\nframework = "good"\n{keys}'
        pytester.makepyprojecttoml(f"[tool.pytest-craft]\n{settings}\n{target}")
        return pytester.runpytest("-p", "craft", "--craft-pair=good:mine", *options)

    return run


def report(folder="out"):
    return json.loads(Path(folder, "report.json").read_text())


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('setup = "my_bakend:right"', '"my_bakend:right" cannot be imported: ModuleNotFoundError: No module named'),
        ('setup = "my_backend:rihgt"', 'does not exist. Did you mean "right"?'),
        ('setup = "my_backend:raises"', "raised OSError: no driver"),
        ('setup = "my_backend:nothing"', "mine never took part: after my_backend:nothing no mode is active"),
        ('compile = "my_backend:right"', "cannot be called as right(function, example_args)"),
        ('compile = "my_backend:hands_back"', "hands the function back as it is"),
        ('compile = "my_backend:wraps"', "never took part: what my_backend:wraps returns only calls the function"),
        ('compile = "my_backend:forgets_to_return"', "returns NoneType, not a function"),
        ('device = "npu"', "the adapter of its framework takes no device"),
    ],
)
def test_a_hook_that_cannot_work_is_an_error(project, keys, cause):
    assert project(keys, "--craft-op=first").ret == 1
    (item,) = report()["items"]
    assert item["outcome"] == "error"
    assert cause in item["message"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('framework = "pt"\nsetup = "install"', '"install" is not module:function'),
        ('framework = "pt"\nsetup = "backend.py:install"', "is not module:function"),
        ('framework = "pt"\ncompiler = "a:b"', 'Did you mean "compile"?'),
        ('framework = "pt"\ncompile = "a:b"\nvariant = "compile"', "cannot also use the compiler pt@compile"),
        ('framework = "pt"\ndevice = "npu"\nvariant = "cuda"', "cannot also run on cuda"),
    ],
)
def test_a_slip_in_the_settings_is_named(write, keys, cause):
    folder = write(f"[tool.pytest-craft.targets.mine]\n{keys}", "pyproject.toml").parent
    with pytest.raises(UsageError) as caught:
        _ = load_options(folder).named_targets
    assert cause in str(caught.value)


def test_a_variant_of_a_backend_keeps_its_hooks(write):
    folder = write('[tool.pytest-craft.targets.mine]\nframework = "pt"\nsetup = "a:b"', "pyproject.toml").parent
    target = parse_target("mine@compile", load_options(folder).named_targets)
    assert (target.hooks.setup, target.eager.hooks.setup, target.plain.hooks.setup) == ("a:b", "a:b", "")


def test_an_item_that_does_not_reach_the_backend_is_skipped_and_a_run_of_those_fails(project):
    setup = 'setup = "my_backend:right"'
    project(setup, "--craft-op=first,second").assert_outcomes(passed=1, skipped=1)
    result = project(setup, "--craft-op=second", "--craft-pair=good:reference")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["incomplete: the backend mine took part in no call*"])


def test_one_call_that_does_not_reach_the_backend_is_not_equivalent(project, pytester):
    project('setup = "my_backend:right"', "--co")
    checker, x = Checker(load_options(pytester.path)), np.ones(2, "float32")
    try:
        checker.assert_equivalent("first", "good:mine", x=x)
        with pytest.raises(AssertionError, match="mine took no part"):
            checker.assert_equivalent("second", "good:mine", x=x)
    finally:
        checker.close()


def test_a_compiler_may_change_its_examples(project):
    project('compile = "my_backend:compiles"', "--craft-op=first").assert_outcomes(passed=1)


def test_a_script_converts_on_the_earlier_call_if_its_values_are_baked_in(project, capsys):
    project('compile = "my_backend:bakes_in"', "--craft-op=first").assert_outcomes(failed=1)
    assert all("after" in each["case"] for each in report()["findings"])
    assert main(["replay", "out"]) == 1
    assert "\nstill fails: " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("setup", "origins"),
    [
        ("passes_the_fault_on", []),
        ("right_on_the_example_alone", []),
        ("wrong_in_more_places", ["backend"]),
        ("wrong_in_another_way", ["both"]),
    ],
)
def test_the_frameworks_known_finding_covers_only_the_frameworks_fault(project, setup, origins):
    project(f'setup = "my_backend:{setup}"', "--craft-op=third", "--craft-known=known.yaml")
    assert [each["origin"] for each in report()["findings"] if not each["known"]] == origins
    assert report()["items"][0]["stale"] == []


def test_a_finding_says_that_the_framework_is_wrong_in_the_same_way(project):
    result = project('setup = "my_backend:passes_the_fault_on"', "--craft-op=third")
    result.stdout.fnmatch_lines(["*backend mine on fake*", "*Plain fake is wrong in the same way."])


def test_from_a_finding_to_its_fix_in_a_subfolder(project, pytester, monkeypatch, capsys):
    """The mapping lies elsewhere, so that only the project's root leads to the hook."""
    setup = 'setup = "my_backend:wrong_and_partial"'
    monkeypatch.chdir(pytester.mkdir("sub"))
    Path("toy.yaml").write_text(MAPPING)
    options = ["--craft-op=first", "--craft-mappings=toy.yaml"]
    project(setup, *options).assert_outcomes(failed=1)
    assert main(["replay", "../out"]) == 1
    assert main(["accept", "../out", "accepted.yaml"]) == 0
    assert "target: mine" in Path("accepted.yaml").read_text()
    project(setup, *options, "--craft-known=accepted.yaml", "--craft-report=again").assert_outcomes(xfailed=1)
    pytester.makepyfile(my_backend=BACKEND.replace("np.abs(x)", "np.negative(x)"))
    assert main(["replay", "../out"]) == 0, capsys.readouterr().out


def test_coverage_survives_merging(project, capsys):
    for shard in "12":
        project('setup = "my_backend:wrong_and_partial"', f"--craft-shard={shard}/2", f"--craft-report=part{shard}")
    capsys.readouterr()
    main(["report", "part1", "part2", "-o", "whole"])
    coverage = report("whole")["coverage"]["mine"]
    assert coverage["first"] == {"float32": "wrong", "int32": "unsupported"}
    assert coverage["second"] == {"float32": "untested", "int32": "untested"}
    line = "0 right, 2 wrong, 1 unsupported, 3 untested"
    assert f"coverage of mine, by dtype of 3 operators: {line}" in Path("whole/report.html").read_text()
    assert f"`{line}`" in Path("whole/summary.md").read_text()
    assert "| `first` |  | `float32` | `int32` |  |" in Path("whole/summary.md").read_text()
