import subprocess
import sys
from pathlib import Path

import pytest

from pytest_craft.engine.excerpt import excerpt
from pytest_craft.runner import adapters


@pytest.mark.parametrize("framework", ["pt", "tf", "pd", "ms"])
def test_what_a_script_copies_from_an_adapter_names_nothing_that_it_lacks(framework):
    wanted = ["setup", "tensor", "strided", "to_numpy", "vjp", "compiled", "layer", "channels_last", "channels_first"]
    source = excerpt(Path(adapters.__file__).with_name(f"{framework}.py"), "", wanted)
    assert "def cotangent" in source
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", "-"]
    checked = subprocess.run(command, input=source, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout
