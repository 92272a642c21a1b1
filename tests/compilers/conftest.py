from pathlib import Path

import pytest

from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool


@pytest.fixture(scope="session")
def pool():
    """Its runners can import the modules of this folder."""
    with Pool(RunnerOptions(paths=(str(Path(__file__).parent),))) as runners:
        yield runners
