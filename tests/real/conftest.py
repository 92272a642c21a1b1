import pytest

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.runner.pool import Pool


@pytest.fixture(scope="session")
def pool():
    with Pool() as runners:
        yield runners


@pytest.fixture(scope="session")
def operators():
    return load_catalog().operators
