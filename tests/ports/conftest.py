from pathlib import Path

import pytest

from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.options import Options
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs, parse_target
from pytest_craft.sources.ports.copying import Copier
from pytest_craft.sources.ports.items import tasks
from pytest_craft.sources.ports.side import Side, load_afresh

HERE = Path(__file__).parent
#: By the end of a model's module.
FRAMEWORKS = {"pt": "pt", "pd": "pd", "keras": "tf", "ms": "ms", "nnx": "jx", "linen": "jx"}
FILES = {"pd": "convnet.pdparams", "keras": "convnet.weights.h5", "ms": "convnet.ckpt", "linen": "convnet.msgpack"}


def framework_of(model):
    return FRAMEWORKS[model.partition(":")[0].rpartition("_")[2]]


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """The environment in which the models of this folder can be built."""
    return {
        "CONVNET_WEIGHTS": str(tmp_path_factory.mktemp("weights")),
        "PYTHONPATH": str(HERE),
        # Or each new runner would compile every kernel again.
        "JAX_COMPILATION_CACHE_DIR": str(tmp_path_factory.mktemp("kernels")),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
    }


@pytest.fixture(scope="session")
def pool(folders):
    env = {name: value for name, value in folders.items() if name != "PYTHONPATH"}
    with Pool(RunnerOptions(paths=(str(HERE),), env=env)) as runners:
        yield runners


@pytest.fixture(scope="session")
def copied(pool):
    """Copies a source's weights into a port."""

    def copy(model, port):
        source = Side(pool, parse_target(framework_of(model)), model, "source")
        target = Side(pool, parse_target(framework_of(port)), port, "port")
        load_afresh(source, target)
        return target, Copier(source, target).copy()

    return copy


@pytest.fixture(scope="session")
def checked(pool, operators, copied, folders):
    """The result of a port's item. A port of the convnet first gets its weights."""

    def check(model, port):
        module = port.partition(":")[0]
        path = Path(folders["CONVNET_WEIGHTS"], FILES.get(module.removeprefix("convnet_"), ""))
        if not path.exists():
            side, copy = copied("convnet_pt:build", f"{module}:untrained")
            side.save(copy.weights, path)
        pair = f"{framework_of(model)}:{framework_of(port)}"
        options = Options(model=(model,), port=(port,), pair=(pair,))
        (task,) = tasks(options, 1)
        return task.result(Context(Engine(pool, options), operators), *parse_pairs([pair]))

    return check
