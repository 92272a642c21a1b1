"""No setting and no option is ignored in silence."""

import pytest

from pytest_craft.cli import main
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError
from pytest_craft.sources.model_names import model_names

MAPPING = """
format: 1
operators:
  right: {params: {x: {tensor: float32}}, reference: -x, good: fake.negate(x), bad: fake.negate(x)}
"""
SETTINGS = 'pair = "good:bad"\nmappings = "toy.yaml"\n'
PAIR = "--craft-pair=good:bad"


@pytest.fixture
def collect(pytester, fakes):
    pytester.makefile(".yaml", toy=MAPPING)
    pytester.makepyfile(test_own="def test_own(): assert True")

    def run(*arguments, pyproject=""):
        pytester.makepyprojecttoml(pyproject)
        return pytester.runpytest("--collect-only", "-q", *arguments)

    return run


@pytest.mark.parametrize(
    "text",
    [
        f"[tool.pytest_craft]\n{SETTINGS}",
        f'[tool."pytest-craft"]\n{SETTINGS}',
        f"[ tool . 'pytest-craft' ]\n{SETTINGS}",
        '[tool]\npytest-craft = {pair = "good:bad", mappings = "toy.yaml"}',
    ],
)
def test_every_spelling_of_the_table_is_read(collect, text):
    assert "craft::toy::right[good-bad]" in collect(pyproject=text).outlines


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"[[tool.pytest-craft]]\n{SETTINGS}", "with single brackets"),
        ("[tool]\npytest-craft = 3", "must be one table"),
        ("[tool.pytest-craft]\n[tool.pytest_craft]", "has both [tool.pytest-craft] and [tool.pytest_craft]"),
        (f"[tool.pytest-carft]\n{SETTINGS}", "[tool.pytest-carft] is not read. Did you mean [tool.pytest-craft]?"),
        (f"[pytest-craft]\n{SETTINGS}", "[pytest-craft] is not read"),
        (f"[tool.craft]\n{SETTINGS}", "[tool.craft] is not read"),
        ('[tool.pytest-craft]\nfail-on = "low"\nfail_on = "high"', 'sets "fail-on" twice'),
        ('[tool.pytest-craft]\npair = ""', "pair: the value is empty"),
    ],
)
def test_a_table_that_cannot_be_used_is_named(collect, text, message):
    result = collect(pyproject=text)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()


def test_another_tools_table_of_a_similar_name_is_left_alone(collect):
    assert collect(pyproject="[tool.pytest-crate]\nport = 4200").ret == pytest.ExitCode.OK


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--craft-pair="], "--craft-pair is empty"),
        (["--craft-pair= ,"], "--craft-pair is empty"),
        ([PAIR, "--craft-pair="], "--craft-pair is empty"),
        ([PAIR, "--craft-device="], "--craft-device is empty"),
        ([PAIR, "--craft-op="], "--craft-op is empty"),
        ([PAIR, "--craft-model="], "--craft-model is empty"),
        ([PAIR, "--craft-report="], "--craft-report is empty"),
        (["--craft-report=out"], "--craft-report is given, but nothing is selected"),
        (["--craft-shard", "1/2", "test_own.py"], "--craft-shard is given, but nothing is selected"),
        ([PAIR, "--craft-rounds=5"], "--craft-rounds has no effect without --craft-fuzz"),
        ([PAIR, "--craft-ablation"], "--craft-ablation has no effect without --craft-subgraphs"),
        (["--craft-fuzz=guided", "--craft-fuzz=flow"], "--craft-fuzz is given 2 times"),
        (["--craft-fuzz=guided", "--craft-model=net:build"], "no effect on a guided campaign"),
        (["--craft-model=net:build", "--craft-op=right"], "--craft-op has no effect beside --craft-model"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(collect, arguments, message):
    result = collect(*arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()


def test_defaults_in_addopts_and_options_of_the_fixture_need_no_selector(collect):
    result = collect("--craft-atol=0.1", pyproject='[tool.pytest.ini_options]\naddopts = "--craft-report=out"')
    assert (result.ret, result.outlines[0]) == (pytest.ExitCode.OK, "test_own.py::test_own")


def test_an_empty_option_takes_back_a_setting(collect, pytester):
    text = f'[tool.pytest-craft]\n{SETTINGS}llm = "large"'
    assert "nothing is selected" in collect("--craft-pair=", pyproject=text).stderr.str()
    assert load_options(pytester.path).llm == "large"
    assert load_options(pytester.path, {"llm": ""}).llm == ""


def test_each_model_gets_its_own_items(collect):
    models = ["--craft-model=one:build", "--craft-model=two:build", "--craft-model=two:small"]
    assert collect(PAIR, *models).outlines[:3] == [
        "craft::model::one_build[good-bad]",
        "craft::model::two_build[good-bad]",
        "craft::model::small[good-bad]",
    ]


def test_namesakes_are_told_apart_by_the_end_of_their_paths():
    assert list(model_names(["/far/a/net.py:build", "/far/b/net.py:build"])) == ["a_net.py_build", "b_net.py_build"]
    with pytest.raises(UsageError, match="would both be named"):
        model_names(["a:build", "b:build", "c:a_build"])


def test_the_help_is_grouped_by_purpose(pytester, capsys):
    shown = pytester.runpytest("--help")
    shown.stdout.fnmatch_lines(["craft: what to compare:", "  --craft-pair*", "craft: fuzzing*", "  --craft-rounds*"])
    capsys.readouterr()
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    pytest.LineMatcher(capsys.readouterr().out.splitlines()).fnmatch_lines(
        ["work with findings:", "  replay *", "work with models:", "  trace *"]
    )
