"""`pytest-craft bug`."""

import os
import re
import subprocess
import sys

import pytest

from pytest_craft.cli import main
from pytest_craft.engine.context import Engine
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.frameworks import frameworks
from pytest_craft.report.bugs import draft, sighting
from pytest_craft.report.bugs.idioms import Idioms
from pytest_craft.report.bugs.reproduction import reproduce
from pytest_craft.report.defects import entry_id
from pytest_craft.runner.client import Ending
from pytest_craft.runner.target import parse_pairs, parse_target
from pytest_craft.sources.operators import check_operator

MAPPING = """
format: 1
operators:
  negate:
    params: {{x: {{tensor: float32}}}}
    reference: np.negative(x)
    grad: {grad}
    good: fake.negate(x)
    bad: {call}
"""
EXAMPLES = {"examples": [{"x": {"dtype": "float32", "values": [[500, 1], [2, 3]]}}]}


@pytest.fixture
def bug(search, saved, write, capsys, monkeypatch, tmp_path):
    """Finds a planted fault, and gives a function that runs the command on it."""
    monkeypatch.chdir(tmp_path)

    def plant(function, grad=False):
        result = search(function, EXAMPLES | {"grad": grad}, phases="examples", shrink_time=0.1)
        saved("craft-report", result)
        mapping = write(MAPPING.format(call=f"fake.{function}(x)", grad=grad))

        def run(*options, word=result.findings[0].id):
            return main(["bug", word, f"--mappings={mapping}", *options]), *capsys.readouterr()

        return run

    return plant


def script_of(report):
    (script,) = re.findall(r"(?s)```python\n(.*?)```", report)
    assert script.count("\n") <= 20
    return script


@pytest.mark.parametrize(
    ("function", "title", "ending"),
    [
        ("wrong_value", r"The result of `fake.wrong_value` is (\S+) where -\1 is right \(float32\)", "AssertionError"),
        ("raises", r"`fake.raises` raises on valid input \(float32\)", "RuntimeError: planted <b>"),
        ("aborts", r"`fake.aborts` kills the process \(float32\)", "SIGABRT"),
    ],
)
def test_a_report_fails_as_pasted_and_passes_once_the_fault_is_fixed(bug, write, function, title, ending):
    status, report, _ = bug(function)()
    assert status == 0
    assert re.fullmatch(f"# {title}", report.splitlines()[0])
    assert f"and ended with `{ending}" in report
    assert "**Versions:** fake 1.2.0, python 3." in report
    command = [sys.executable, write(script_of(report), "pasted.py")]
    assert subprocess.run(command, capture_output=True).returncode != 0
    assert subprocess.run(command, capture_output=True, env=os.environ | {"FAKE_FIXED": "1"}).returncode == 0


@pytest.mark.parametrize(
    ("function", "words"), [("wrong_dtype", "is float64 where float32 is right"), ("wrong_shape", "has the shape [")]
)
def test_a_dtype_and_a_shape(bug, tmp_path, function, words):
    assert bug(function)("-o", "bug.md") == (0, "", "")
    assert words in (tmp_path / "bug.md").read_text().splitlines()[0]


def test_an_adapter_without_idioms_lends_its_own_functions(bug):
    status, report, _ = bug("negate", grad=True)()
    assert (status, report.splitlines()[0]) == (0, "# The gradient of `fake.negate` is missing (float32)")
    assert "def vjp(" in script_of(report)


def test_what_cannot_be_shown_is_refused_with_its_cause(bug, monkeypatch):
    run = bug("wrong_value")
    status, report, cause = run(word="nothing")
    assert (status, report) == (2, "")
    assert 'there is no finding "nothing" in craft-report or among the known ones' in cause
    monkeypatch.setenv("FAKE_FIXED", "1")
    status, report, cause = run()
    assert (status, report) == (1, "")
    assert "the fault does not show in fake 1.2.0 here. Its full script is the report's repro/negate-bad-" in cause


def test_a_script_that_is_too_long_is_refused(bug, monkeypatch):
    monkeypatch.setattr("pytest_craft.report.bugs.reproduction.MAX_LINES", 5)
    status, report, cause = bug("wrong_value")()
    assert (status, report) == (1, "")
    assert re.search(r"its reproduction takes \d+ lines, and the limit is 5", cause)


@pytest.fixture(scope="module")
def known():
    return load_known(["builtin"])


@pytest.fixture
def sighted(known, operators, pool):
    def see(target, operator, words):
        own = [each for each in known if (each.target, each.operator) == (target, operator)]
        entry = next(each for each in own if words in each.reason)
        return sighting.of_entry(entry, parse_target(target), operators, Engine(pool))

    return see


@pytest.mark.frameworks
@pytest.mark.parametrize(
    ("target", "operator", "reason", "code", "says"),
    [
        ("pd", "log_softmax", "clipped at -64", "paddle.to_tensor([0.0, ", "is -64 where"),
        ("pd", "remainder", "kills", "paddle.remainder(x, y)", "`SIGFPE`"),
        ("pd", "lerp", "no gradient", "paddle.grad(", "is missing"),
        ("pd", "conv2d", "larger than the padded", "raise AssertionError", "accepts invalid input"),
        ("pt", "det", "singular matrix, where", "torch.autograd.grad(torch.linalg.det(a)", "# The gradient of"),
        ("pt", "cholesky_inverse", "forward-mode", "torch.func.jvp(", "# The forward-mode derivative of"),
        ("pt", "kron", "order of their strides", "b.permute(", "b is transposed"),
        ("pt", "gelu", "strides of out=", "out=out", "with an out= that is"),
        ("tf", "cumprod", "0 / 0", "tf.GradientTape()", "# The gradient of"),
        ("tf@graph", "argmin", "", "tf.function(call", "Eager execution gives the expected result"),
        ("ms", "selu", "For negative x", "GradOperation(", "# The gradient of"),
    ],
)
def test_each_kind_of_known_finding_is_drafted(sighted, pool, write, target, operator, reason, code, says):
    seen = sighted(target, operator, reason)
    reproduction = reproduce(seen, lambda script: pool[seen.side].run_script(write(script, "bug.py")))
    report = draft.markdown(seen, reproduction)
    assert code in script_of(report)
    assert "pytest_craft" not in report
    assert says in report


@pytest.mark.frameworks
def test_a_script_that_fails_in_another_way_is_no_reproduction(sighted):
    seen = sighted("pd", "log_softmax", "clipped at -64")
    trace = 'Traceback (most recent call last):\n  File "bug.py", line 9, in {}\n{}\n'.format
    assert reproduce(seen, lambda script: Ending(1, trace("<module>", "AssertionError: -64.0")))
    endings = [Ending(0, ""), Ending(-11, ""), Ending(1, trace("<module>", "AssertionError: 3.0"))]
    endings += [Ending(1, trace("<module>", "NameError: -64.0")), Ending(1, trace("inner", "AssertionError: -64.0"))]
    for ending in endings:
        with pytest.raises(sighting.RefusalError, match="but not in a short script"):
            reproduce(seen, lambda script, ending=ending: ending)


@pytest.mark.frameworks
def test_a_known_finding_has_one_id_in_the_list_and_in_a_report(known, operators, pool):
    engine = Engine(pool, Options(phases=("examples",)), known)
    findings = check_operator(engine, operators["log_softmax"], *parse_pairs(["pt:pd"])).findings
    assert findings
    assert {each.id for each in findings} <= set(map(entry_id, known))


def test_every_shipped_adapter_has_idioms_for_its_derivatives_and_compilers():
    for framework in frameworks().values():
        if not framework.adapter.startswith("pytest_craft."):
            continue
        needed = {"tensor", "array", "reverse", *(name for name, each in framework.variants.items() if each.compiles)}
        needed.update({"forward"} & set(framework.derivatives))
        assert needed <= Idioms(framework, is_exact=False).own.keys(), framework.name
