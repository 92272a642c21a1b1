"""The plugin as a user meets it. How it adds items is no documented extension point, so this matrix guards it."""

import json
import os
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import psutil
import pytest

from pytest_craft.cli import main
from pytest_craft.report.folder import read_report

MAPPING = """
format: 1
family: toy
defaults: {params: {x: {tensor: float32}}, reference: np.negative(x), good: fake.negate(x), grad: false}
operators:
  right: {bad: fake.negate(x)}
  wrong: {bad: fake.wrong_value(x)}
"""
MINE = "--craft-mappings=toy.yaml"
PAIR = "--craft-pair=good:bad"
WRONG = "craft::toy::wrong[good-bad]"


@pytest.fixture
def project(pytester, fakes):
    pytester.makefile(".yaml", toy=MAPPING)
    pytester.makepyfile(test_own="def test_own(): assert True")
    return pytester


def run(project, *args):
    """In this process, but with modules kept: NumPy and SciPy cannot be imported twice."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("_pytest.pytester.SysModulesSnapshot.restore", lambda self: sys.modules.pop("test_own", None))
        return project.runpytest_inprocess("-p", "no:hypothesispytest", *args)


def test_unused_it_adds_nothing_and_imports_nothing_heavy(pytester):
    pytester.makepyfile("""
        import sys
        def test_light():
            assert not {"numpy", "scipy", "yaml", "pydantic", "pytest_craft.engine"} & set(sys.modules)
    """)
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_a_selector_alone_runs_only_generated_items_and_a_path_adds_tests(project):
    result = run(project, MINE, PAIR)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines([WRONG.replace("[", "[[]"), "defect (high) in fake.wrong_value*", "  script *.py"])
    assert f'  rerun    pytest "{WRONG}" {MINE}' in result.outlines
    assert "Traceback" not in result.stdout.str()
    assert "pytest_craft/" not in result.stdout.str()
    run(project, MINE, PAIR, "test_own.py").assert_outcomes(passed=2, failed=1)


@pytest.mark.parametrize(
    ("args", "outcomes"),
    [
        ([WRONG], {"failed": 1}),
        ([f"../{WRONG}", "test_own.py"], {"failed": 1, "passed": 1}),
        (["craft::toy::right", PAIR], {"passed": 1}),
        ([PAIR, "-k", "right"], {"passed": 1, "deselected": 1}),
        ([PAIR, "--deselect", WRONG], {"passed": 1, "deselected": 1}),
        ([PAIR, "--craft-op=ri*"], {"passed": 1}),
        (["--craft-pair=good:bad,BAD:good", "--craft-op=fake.wrong_value"], {"failed": 2}),
    ],
)
def test_ways_to_select(project, args, outcomes):
    run(project, MINE, *args).assert_outcomes(**outcomes)


def test_last_failed_reruns_the_failure_and_its_saved_input_goes_first(project):
    run(project, MINE, PAIR, "test_own.py")
    again = run(project, MINE, PAIR, "--lf", "--craft-phases=examples", "--junitxml=junit.xml")
    again.assert_outcomes(failed=1, deselected=1)
    again.stdout.fnmatch_lines(["1 item, 1 case:*"])
    (case,) = ElementTree.parse(project.path / "junit.xml").iter("testcase")
    assert (case.get("classname"), case.get("name")) == ("craft.toy", "wrong[good-bad]")
    assert "x = float32 [" in case.find("failure").text


def test_xdist_gives_the_same_report(project):
    reports = []
    for name, args in (("alone", []), ("shared", ["-n", "2"])):
        result = project.runpytest_subprocess(MINE, PAIR, f"--craft-report={name}", "-p", "no:cacheprovider", *args)
        result.assert_outcomes(passed=1, failed=1)
        reports.append(json.loads((project.path / name / "report.json").read_text()))
    assert all(report.pop("cpu_seconds") > 0 for report in reports)
    for item in (*reports[0]["items"], *reports[1]["items"]):
        assert sum(item.pop("seconds").values()) > 0
    assert reports[0] == reports[1]
    (finding,) = reports[1]["findings"]
    assert {"item": WRONG, "blamed": ["bad"], "known": False, "dtype": "float32"}.items() <= finding.items()
    assert (
        subprocess.run([sys.executable, project.path / "shared" / finding["repro"]], capture_output=True).returncode
        == 1
    )


def test_text_from_a_framework_stays_text_in_the_page(project):
    project.makefile(".yaml", toy=MAPPING.replace("wrong_value", "raises"))
    run(project, MINE, WRONG, "--craft-report=out", "--craft-phases=random")
    page = (project.path / "out" / "report.html").read_text()
    assert "planted &lt;b&gt;" in page
    assert "<b>" not in page


def test_a_broken_mapping_is_an_error_of_its_own_item(project):
    project.makefile(".yaml", toy=MAPPING.replace("wrong_value(x)", "negate(y)"))
    result = run(project, MINE, PAIR)
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(['toy.yaml:6: operator "wrong": the bad binding uses "y"*'])
    assert result.ret == pytest.ExitCode.TESTS_FAILED


def test_a_run_whose_every_item_is_skipped_does_not_pass(project):
    project.makefile(".yaml", toy=MAPPING.replace("wrong_value", "refuses"))
    result = run(project, MINE, WRONG, "--craft-report=out")
    result.assert_outcomes(skipped=1)
    result.stdout.fnmatch_lines(["incomplete: every item was skipped*bad does not support it*"])
    assert (result.ret, read_report(project.path / "out").status) == (pytest.ExitCode.TESTS_FAILED, "incomplete")
    assert run(project, MINE, PAIR).ret == pytest.ExitCode.OK


@pytest.mark.parametrize(
    ("binding", "outcome"),
    [("good: fake.shouts(x, 'no way')", "errors"), ("bad: fake.shouts(x, 'no kernel')", "skipped")],
)
def test_escape_characters_of_an_exception_do_not_reach_the_terminal(project, binding, outcome):
    project.makefile(
        ".yaml", toy=MAPPING.replace("{bad: fake.wrong_value(x)}", f"\n    <<: {{bad: -x}}\n    {binding}")
    )
    result = run(project, MINE, WRONG, "-rA", "-v")
    result.assert_outcomes(**{outcome: 1})
    assert "[2J" in result.stdout.str()
    assert "\x1b" not in result.stdout.str()


def test_an_accepted_finding_of_a_long_name_is_an_xfail_with_a_plain_report(project):
    project.makefile(".yaml", toy=MAPPING.replace("wrong:", "w" * 250 + ":"))
    options = MINE, PAIR, "--craft-op=w*", "--craft-phases=random"
    run(project, *options, "--craft-report=out")
    assert all(each.script for each in read_report(project.path / "out").findings)
    assert main(["accept", "out", "known.yaml", "--reason", "1e5"]) == 0
    with open("known.yaml", "a") as file:
        file.write("  - {operator: rihgt, target: bad, reason: Odd., symptoms: nan, example: {}}\n")
    result = run(project, *options, "--craft-known=known.yaml")
    result.assert_outcomes(xfailed=1)
    assert result.reprec.getreports("pytest_runtest_logreport")[1].longrepr == "known: 1e5"
    result.stdout.fnmatch_lines(['warning: known.yaml:*: no mapping defines "rihgt". Did you mean "right"?'])


def test_settings_and_named_targets_in_pyproject(project):
    project.makepyprojecttoml("""
        [tool.pytest-craft]
        pair = ["good:next-release"]
        mappings = "toy.yaml"
        phases = "random"
        [tool.pytest-craft.targets.next-release]
        framework = "bad"
        env = {FAKE_FIXED = "1"}
    """)
    run(project).assert_outcomes(passed=3)
    run(project, "craft::toy::wrong[good-next-release]").assert_outcomes(passed=1)
    run(project, PAIR).assert_outcomes(passed=1, failed=1)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--craft-pair=good:tensorflwo"], 'Did you mean "tensorflow"?'),
        (["--craft-pair=good"], "Write source:target"),
        (["--craft-pair=good:good"], "with itself"),
        (["--craft-pair=pt:pt@compiel"], 'Did you mean "compile"?'),
        ([PAIR, "--craft-op=rihgt"], 'Did you mean "right"?'),
        (["craft::toy::wrnog[good-bad]"], f'Did you mean "{WRONG}"?'),
        ([PAIR, "--craft-budget=soon"], '--craft-budget: "soon" is not a duration'),
        ([PAIR, "--craft-phases=edge"], 'Did you mean "edges"?'),
        ([PAIR, "--craft-examples=0"], "--craft-examples"),
        ([PAIR, "--craft-known=nowhere.yaml"], "does not exist"),
        ([PAIR, "--craft-report=toy.yaml"], "cannot use"),
        (["--craft-device=gpu0"], "unknown device"),
        (["--craft-device=chip"], "good@chip: fake sees no chip"),
    ],
)
def test_usage_errors_say_what_to_do(project, args, message):
    result = run(project, MINE, *args)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()


def test_an_uninstalled_framework_is_a_usage_error(project, monkeypatch):
    monkeypatch.setattr("pytest_craft.runner.target.is_installed", lambda framework: framework.name != "pd")
    assert 'pip install ".[paddle]"' in run(project, "--craft-pair=good:pd").stderr.str()


def test_a_device_alone_compares_each_framework_with_itself(project, monkeypatch):
    monkeypatch.setenv("FAKE_CHIP", "1")
    result = run(project, MINE, "--craft-device=chip", "--craft-op=right", "-v")
    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(["*right[[]good-good@chip] PASSED*", "*right[[]bad-bad@chip] PASSED*"])


def test_a_target_without_the_device_is_skipped_by_name(project):
    project.makepyprojecttoml('[tool.pytest-craft.targets.has]\nframework = "bad"\nenv = {FAKE_CHIP = "1"}')
    result = run(project, MINE, "--craft-pair=has:has@chip,good:good@chip", "--craft-op=right")
    result.assert_outcomes(passed=1, skipped=1)
    assert "skipped good@chip: fake sees no chip" in result.outlines


def test_a_budget_ends_a_search_that_has_no_count(project):
    run(project, MINE, PAIR, "--craft-op=right", "--craft-phases=random", "--craft-budget=0.5s", "--craft-report=out")
    assert json.loads((project.path / "out" / "report.json").read_text())["items"][0]["compared"] > 0


def test_a_recording_stands_in_for_a_target(project, monkeypatch):
    assert main(["record", "bad", "taped", "--mappings", "toy.yaml"]) == 0
    monkeypatch.setenv("FAKE_FIXED", "1")  # So the fault can only come from the recording.
    result = run(project, MINE, "--craft-recording=far=taped", "--craft-pair=good:far")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["defect (high) in fake.wrong_value, fake 1.2.0 as far"])
    project.makefile(".yaml", toy=MAPPING.replace("wrong_value", "negate"))
    run(project, MINE, "--craft-recording=far=taped", "--craft-pair=good:far").stdout.fnmatch_lines(
        ["*Record it again"]
    )


def test_the_fixture_checks_one_call(project):
    project.makepyprojecttoml('[tool.pytest-craft]\nmappings = "toy.yaml"')
    project.makepyfile(
        test_own="""
        import numpy as np, pytest
        def test_calls(craft):
            craft.assert_equivalent("wrong", "good:bad", x=np.float32([5]))
            with pytest.raises(AssertionError, match=r"bad +\\[-5, 500\\] +<- wrong at \\[1\\]"):
                craft.assert_equivalent("wrong", "good:bad", x=np.float32([5, 500]))
            with pytest.raises(AssertionError, match="nothing was compared"):
                craft.assert_equivalent({"good": "-x", "bad": "fake.refuses(x)"}, "good:bad", x=np.ones(1))
        """
    )
    run(project).assert_outcomes(passed=1)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_pytest(project, how):
    project.makefile(".yaml", toy=MAPPING.replace("wrong_value", "hangs"))
    command = [sys.executable, "-m", "pytest", MINE, WRONG, "--craft-timeout=10m"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as child:
        while len(family := psutil.Process(child.pid).children(recursive=True)) < 4:
            assert child.poll() is None
            time.sleep(0.05)
        time.sleep(0.5)
        os.kill(child.pid, how)
    _, alive = psutil.wait_procs(family, timeout=20)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
