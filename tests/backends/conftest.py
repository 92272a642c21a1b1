from pathlib import Path

import pytest

from pytest_craft.engine.context import Engine
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.operators import check_operator

HOOKS = {
    "mine": {"setup": "torch_backends:install"},
    "compiler": {"compile": "torch_backends:convert"},
    "npu": {"setup": "torch_backends:npu", "device": "npu"},
}


@pytest.fixture(scope="session")
def choice(tmp_path_factory):
    return tmp_path_factory.mktemp("backends") / "choice"


@pytest.fixture
def on_torch(pool, operators, choice):
    """Runs an operator's item on the backend of torch_backends.py that has this name."""
    targets = {}
    for name, hooks in HOOKS.items():
        targets[name] = {"framework": "pt", "env": {"BACKEND_CHOICE": str(choice)}, **hooks}

    def run(backend, operator, target="mine", known=(), phases="edges"):
        settings = {"targets": targets, "root": str(Path(__file__).parent), "phases": phases, "shrink-time": 1}
        options = Options.model_validate(settings)
        (pair,) = parse_pairs([f"pt:{target}"], options.named_targets)
        choice.write_text(backend)
        pool[pair.target].replace()
        op = operators[operator] if isinstance(operator, str) else operator
        return check_operator(Engine(pool, options, load_known(map(str, known))), op, pair)

    return run
