"""With this folder on the path, `pt@cuda` is a stand-in that runs on the CPU."""

from dataclasses import replace

from pytest_craft.frameworks import _BUILTIN

TORCH = replace(_BUILTIN[0], adapter="stand_in_adapter")
