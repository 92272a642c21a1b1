import mpmath as mp
import pytest
from calculation import BITS


@pytest.fixture(autouse=True)
def _precision():
    with mp.workprec(BITS):
        yield
