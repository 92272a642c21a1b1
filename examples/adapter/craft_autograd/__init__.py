"""What pytest needs to know of Autograd. This module runs in the pytest process, so it must not import Autograd."""

from pytest_craft import Framework

AUTOGRAD = Framework(
    name="ag",
    module="autograd",
    adapter="craft_autograd.adapter",
    unsupported=(r"^NotImplementedError", r"has no bfloat16"),
)
