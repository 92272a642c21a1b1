"""Options of this repository's own tests. The plugin itself is loaded through its entry point."""

import pytest

pytest_plugins = ["pytester"]

OPT_IN = ("gpu", "second_env", "mongo", "browser", "sshd", "install", "actionlint", "openvino", "triton")


def pytest_addoption(parser):
    parser.addoption("--opt-in", action="append", default=[], choices=OPT_IN, help="also run tests with this marker")


def pytest_collection_modifyitems(config, items):
    for item in items:
        for name in OPT_IN:
            if item.get_closest_marker(name) and name not in config.getoption("--opt-in"):
                item.add_marker(pytest.mark.skip(reason=f"needs --opt-in={name}"))
