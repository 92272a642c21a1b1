from functools import cache
from pathlib import Path

import pytest

from pytest_craft.runner.target import parse_target
from pytest_craft.tracing.tracer import trace_model

_FILES = {"pt": "torch_nets", "tf": "keras_nets", "pd": "paddle_nets", "ms": "mindspore_nets"}


@pytest.fixture(scope="session")
def spec():
    def name(function, framework="pt"):
        return f"{Path(__file__).with_name('models') / _FILES[framework]}.py:{function}"

    return name


@pytest.fixture(scope="session")
def traced(pool, operators, spec):
    @cache
    def trace(function, framework="pt", arguments=()):
        return trace_model(pool, parse_target(framework), spec(function, framework), operators, arguments=arguments)

    return trace
