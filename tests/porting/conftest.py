from pathlib import Path

import pytest

PEERS = Path(__file__).parents[3] / "shared" / "peers"


@pytest.fixture
def peers():
    if not PEERS.is_dir():
        pytest.skip("the files of Craft, PaConvert and FreeFuzz are not in ../shared/peers")
    return PEERS
