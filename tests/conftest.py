import os
import subprocess
import sys
import textwrap
from pathlib import Path

import hypothesis
import pytest

from pytest_craft.catalog.loader import build_operator, load_catalog
from pytest_craft.engine.context import Engine
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.frameworks import frameworks
from pytest_craft.report.folder import Folder
from pytest_craft.report.model import Report
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.operators import check_operator

FAKES = Path(__file__).with_name("fakes")

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def operators():
    return load_catalog().operators


@pytest.fixture(scope="session")
def pool():
    with Pool() as runners:
        yield runners


@pytest.fixture
def fakes(monkeypatch):
    """Makes the frameworks `good` and `bad` exist, here and in child processes."""
    monkeypatch.syspath_prepend(FAKES)
    monkeypatch.setenv("PYTHONPATH", str(FAKES), prepend=os.pathsep)
    frameworks.cache_clear()
    yield
    frameworks.cache_clear()


@pytest.fixture
def search(fakes):
    """Runs one item in which `bad` negates by the given function of tests/fakes/fake.py."""

    def run(function="negate", entry=(), pair="good:bad", known=(), **settings):
        plain = {"params": {"x": {"tensor": "float32"}}, "reference": "np.negative(x)", "grad": False}
        plain |= {"good": "fake.negate(x)", "bad": f"fake.{function}(x)"}
        op = build_operator({k: v for k, v in (plain | dict(entry)).items() if v is not None}, "negate")
        options = Options.model_validate({name.replace("_", "-"): value for name, value in settings.items()})
        with Pool(options.runner_options()) as pool:
            return check_operator(Engine(pool, options, load_known(map(str, known))), op, *parse_pairs([pair]))

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="file.yaml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return path

    return write_file


@pytest.fixture
def write_report():
    def write_folder(path, result):
        folder = Folder(path, Report())
        folder.report.add(result)
        folder.write_files(result)
        folder.write()

    return write_folder


@pytest.fixture
def run_script(write):
    """The exit status of a finding's script."""

    def run(finding, **env):
        path = write(finding.script.encode(), "repro.py")
        return subprocess.run([sys.executable, path], env=os.environ | env, capture_output=True, timeout=300)

    return run
