from pathlib import Path

import pytest

from pytest_craft.catalog.loader import BUILTIN, load_catalog
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool


@pytest.fixture(scope="session")
def catalogue():
    return load_catalog([BUILTIN]).operators


@pytest.fixture(scope="module")
def pool():
    with Pool(RunnerOptions(paths=(str(Path(__file__).parents[1] / "fakes"),))) as runners:
        yield runners
