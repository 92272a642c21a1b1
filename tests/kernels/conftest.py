import json
import textwrap
from pathlib import Path

import pytest

from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.options import Options
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_target
from pytest_craft.sources.kernels.items import kernel_task
from pytest_craft.sources.kernels.origin import named_origin

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def kernel_pool():
    with Pool() as runners:
        yield runners


@pytest.fixture
def check(kernel_pool, operators, tmp_path):
    """The result of one kernel's item. The kernel is `module:function` in this folder, or the body of a function."""

    def run(kernel, framework="pt", **settings):
        module, _, function = kernel.partition(":")
        if "return" in kernel:
            module, function = "mine", "kernel"
            body = textwrap.indent(textwrap.dedent(kernel).strip(), "    ")
            head = "import torch\nfrom torch import randn\nimport torch.nn.functional as F\n" * (framework == "pt")
            (tmp_path / "mine.py").write_text(f"{head}\ndef kernel():\n{body}\n")
        origin, side = named_origin(function, module, function, [str(HERE), str(tmp_path)]), parse_target(framework)
        task = kernel_task(origin, side, side)
        options = Options.model_validate({"shrink-time": 5} | settings)
        return task.result(Context(Engine(kernel_pool, options), operators), task.pairs[0])

    return run


@pytest.fixture
def script_status(kernel_pool, tmp_path):
    """The exit status and the output of a finding's script."""

    def run(finding):
        path = tmp_path / "repro.py"
        path.write_text(finding.script)
        runner = kernel_pool[parse_target(finding.side)]
        ending = runner.run_script(path)
        return ending.status, ending.output

    return run


@pytest.fixture
def findings():
    return lambda folder: json.loads(Path(folder, "report.json").read_text())["findings"]
