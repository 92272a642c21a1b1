"""The folders that a run shares with others: pytest's cache and the report."""

import errno
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pytest_craft.cli import main
from pytest_craft.report.folder import read_report

#: Only folders of these names fail, as the tests may run as root, who can write anywhere.
BREAK_CACHE = """
import pathlib, tempfile

def refuse(original):
    def call(*arguments, **keywords):
        if "{folders}" in f"{{arguments}} {{keywords}}":
            raise OSError({number}, {text!r})
        return original(*arguments, **keywords)
    return call

for owner, name in {calls}:
    setattr(owner, name, refuse(getattr(owner, name)))
"""
WAITS = """
import os, time
def negate(x):
    open(os.environ["STARTED"], "w").close()
    while os.path.exists(os.environ["STARTED"]):
        time.sleep(0.02)
    return -x
"""
WRITE, PROBE, MKDIR = '(pathlib.Path, "write_bytes")', '(tempfile, "TemporaryFile")', '(pathlib.Path, "mkdir")'


@pytest.mark.parametrize(
    ("number", "folders", "calls"),
    [
        (errno.EROFS, ".pytest_cache/d", [WRITE, PROBE, MKDIR]),
        (errno.ENOSPC, ".pytest_cache/d", [WRITE, PROBE]),
        (errno.ENOSPC, "craft-failures", [WRITE]),
    ],
    ids=["read-only", "full", "filled during the run"],
)
def test_a_cache_that_cannot_be_written_loses_no_finding(pytester, toys, monkeypatch, tmp_path, number, folders, calls):
    options = toys(a="fake.negate", b="fake.wrong_value")
    options.remove("--craft-report=out")
    text = os.strerror(number)
    pytester.makeconftest(BREAK_CACHE.format(folders=folders, number=number, text=text, calls=f"[{', '.join(calls)}]"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    result = pytester.runpytest_subprocess(*options)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["defect (high) in fake.wrong_value*", f"warning: cannot write*cache ({text})*"])
    script = re.search(r"(?m)^  script +(\S+)", result.stdout.str())[1]
    assert "fake.wrong_value" in Path(script).read_text()


def test_a_report_folder_is_one_runs_at_a_time(pytester, toys, monkeypatch, capsys):
    options, started = toys(WAITS, a="mine.negate"), pytester.path / "started"
    monkeypatch.setenv("STARTED", str(started))
    command = [sys.executable, "-m", "pytest", *options, "--craft-timeout=5m"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as first:
        try:
            while not started.exists():
                assert first.poll() is None
                time.sleep(0.02)
            second = pytester.runpytest(*toys(b="fake.negate"))
            assert second.ret == pytest.ExitCode.USAGE_ERROR
            assert "another run is writing its report to out" in second.stderr.str()
            assert main(["report", "out", "-o", "out"]) == 2
            assert "another run is writing" in capsys.readouterr().err
            assert read_report(pytester.path / "out").planned == ["craft::toy::a[good-bad]"]
        finally:
            first.kill()
    pytester.runpytest_subprocess(*options).assert_outcomes(passed=1)
