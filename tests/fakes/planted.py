"""Plants the faults of planted_torch.py: PyTorch on both sides, with each call passed through that module."""

from pathlib import Path

import numpy as np

from pytest_craft.catalog import expr
from pytest_craft.catalog.defaults import completed_case
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.target import Pair, Target

MODULE = "planted_torch"
FOLDER = str(Path(__file__).parent)


def planted_pair(faults="all"):
    """PyTorch against a PyTorch in which these faults, separated by commas, are active."""
    return Pair(Target("pt", "pt"), Target("planted", "pt", env=(("CRAFT_PLANTED", faults),)))


def planted_operators(operators):
    """Copies of the operators that call the module. Runners must have FOLDER among their paths."""
    return {name: _wrapped(op) if "pt" in op.bindings else op for name, op in operators.items()}


def _wrapped(op):
    binding = op.bindings["pt"]
    args = "".join(f", {name}={name}" for name in op.params)
    call = expr.parse(f"{MODULE}.after({op.name!r}, ({binding.call.text}){args})")
    bindings = op.bindings | {"pt": binding.model_copy(update={"call": call})}
    return op.model_copy(update={"bindings": bindings, "imports": (*op.imports, MODULE)})


_POOL = {"kernel": [2, 2], "stride": 1, "padding": 0, "ceil_mode": False}
_CONV = {"weight": "filter", "bias": "shift", "groups": 1, "stride": 1, "padding": 1, "dilation": 1}
_NORM = {"groups": 1, "weight": "gain", "bias": "shift", "eps": 1e-5}
_SWAP = ("transpose", {"axis0": 2, "axis1": 3})

#: For each fault, the calls that show it. `x` is the last result unless it is given; `image` is the first operand.
TRIGGERS = {
    "pad_folded_into_pool": [("pad_constant", {"pad": [1, 0, 1, 0], "value": 0}), ("max_pool2d", _POOL)],
    "pool_moved_before_activation": [
        ("mul", {"y": "medium"}),
        ("silu", {}),
        ("max_pool2d", _POOL | {"kernel": [1, 2]}),
    ],
    "clips_merged": [("relu", {}), ("hardtanh", {"low": -1.0, "high": 1.0})],
    "round_trip_dropped": [("cast", {"dtype": "float16"}), ("cast", {"dtype": "float32"})],
    "widening_fused": [("cast", {"dtype": "float64"}), ("tanh", {})],
    "strides_ignored": [_SWAP, ("group_norm", _NORM)],
    "dilated_view_refused": [_SWAP, ("conv2d", _CONV | {"dilation": 2, "padding": 2})],
    "operands_alias": [("mul", {"y": "image"})],
    "sparse_path_drops_bias": [("threshold", {"threshold": 9.0, "value": 0.0}), ("conv2d", _CONV)],
    "large_input_rescaled": [("mul", {"y": "large"}), ("group_norm", _NORM)],
    "shared_buffer_overwritten": [("conv2d", _CONV), ("relu", {}), ("add", {"y": "first"})],
    "gate_taken_for_silu": [("sigmoid", {}), ("mul", {"y": "other"})],
    "skip_fused_into_norm": [("group_norm", _NORM), ("add", {"y": "image"})],
    "unknown_epilogue": [("conv2d", _CONV), ("group_norm", _NORM), ("mish", {})],
    "fused_backward_masks": [("group_norm", _NORM), ("leaky_relu", {"slope": 0.2})],
}
#: Calls that keep a tensor's shape, dtype and scale, and take part in no fault among themselves.
_FILLERS = [
    ("sin", {}),
    ("neg", {}),
    ("flip", {"axes": [2]}),
    ("conv2d", _CONV),
    ("atan", {}),
    ("add", {"y": "other"}),
    ("roll", {"axes": [3], "shifts": [1]}),
    ("softsign", {}),
]


def model_with(fault, operators, size=30, seed=0):
    """A model of `size` nodes that has the fault's trigger at a random depth."""
    rng = np.random.default_rng(seed)
    shapes = {"input": (1, 2, 5, 5), "filter": (2, 2, 3, 3), "gain": (2,), "shift": (2,), "other": (1, 2, 5, 5)}
    tensors = {name: dtypes.make(rng.normal(size=shape), "float32") for name, shape in shapes.items()}
    others = {"filter": tensors["filter"].data / 4, "medium": 8, "large": 500}
    tensors |= {name: dtypes.make(values, "float32") for name, values in others.items()}
    trigger = TRIGGERS[fault]
    restore = [("cast", {"dtype": "float32"}), ("adaptive_avg_pool2d", {"size": [5, 5]})]
    fillers = [_FILLERS[each] for each in rng.integers(len(_FILLERS), size=size - len(trigger) - len(restore))]
    at = int(rng.integers(3, len(fillers) - 3))
    names, nodes = {"image": f"v{at - 1}", "first": f"v{at}"}, []
    for number, (operator, args) in enumerate([*fillers[:at], *trigger, *restore, *fillers[at:]]):
        args = {"x": f"v{number - 1}" if number else "input"} | args
        inputs = {name: names.get(value, value) for name, value in args.items() if name in operators[operator].tensors}
        nodes.append(Node(operator, inputs, {k: v for k, v in args.items() if k not in inputs}, f"v{number}"))
    used = {name: tensors[name] for node in nodes for name in node.inputs.values() if name in tensors}
    return completed_case(Case(Program(tuple(nodes)), used, ("input",)), operators)
