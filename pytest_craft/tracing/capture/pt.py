"""PyTorch models, call by call."""

from __future__ import annotations

import contextlib
import inspect
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import torch

from pytest_craft.errors import UsageError
from pytest_craft.tracing.capture import arithmetic, indexing, networks, packing, recurrent, shapes
from pytest_craft.tracing.capture.aliases import Memory
from pytest_craft.tracing.capture.lowering import Call, python_signatures
from pytest_craft.tracing.capture.patterns import Pattern
from pytest_craft.tracing.capture.recorder import READS, Recorder
from pytest_craft.tracing.capture.watcher import Watcher

#: Other names of the functions that the catalogue's bindings call.
_ALIASES = {f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")}
_ALIASES |= {"absolute": "abs", "negative": "neg", "fix": "trunc", "special_expit": "sigmoid"}
_ALIASES |= {"swapaxes": "transpose", "swapdims": "transpose", "moveaxis": "movedim", "inverse": "linalg_inv"}
_ALIASES |= {"greater": "gt", "greater_equal": "ge", "less": "lt", "less_equal": "le", "not_equal": "ne"}
_SPECIAL = "erf erfc erfinv exp2 expm1 log1p logit digamma i0 sinc softmax log_softmax logsumexp xlogy"
_ALIASES |= {f"special_{name}": name for name in _SPECIAL.split()} | {"_threshold": "threshold"}
_DEVICES = ("cpu", "cuda")
_IN_PLACE = re.compile(r"[a-z]\w*[a-z0-9]_|__i(add|sub|mul|truediv|div|floordiv|mod|pow|and|or|xor)__|__setitem__")


def _parameter(argument: Any) -> inspect.Parameter:
    name = "input" if argument.name == "self" else argument.name
    kind = inspect.Parameter.KEYWORD_ONLY if argument.kwarg_only else inspect.Parameter.POSITIONAL_OR_KEYWORD
    if argument.has_default_value():
        return inspect.Parameter(name, kind, default=argument.default_value)
    return inspect.Parameter(name, kind)


@cache
def _schemas(name: str) -> list[inspect.Signature]:
    """The overloads of a function that is written in C++."""
    packet = getattr(torch.ops.aten, name, None)
    if not packet:
        return []
    found = []
    for overload in packet.overloads():
        arguments = getattr(packet, overload)._schema.arguments
        params = [_parameter(each) for each in arguments if each.name != "from"]
        with contextlib.suppress(ValueError):
            found.append(inspect.Signature(params))
    return found


def _autocasts() -> bool:
    return any(map(torch.is_autocast_enabled, _DEVICES))


def _call(function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
    spelt = function.__self__.__name__ if function.__name__ == "__get__" else function.__name__
    api = torch.overrides.resolve_name(function) or f"{getattr(function, '__module__', None) or 'torch'}.{spelt}"
    name, written = spelt, None
    in_place = _IN_PLACE.fullmatch(spelt) or kwargs.get("inplace")
    if in_place and args and isinstance(args[0], torch.Tensor):
        written = args[0]
        if spelt.startswith("__"):
            name = spelt.replace("__i", "__")
        else:
            name = spelt.removesuffix("_")
    elif isinstance(kwargs.get("out"), torch.Tensor):
        written = kwargs["out"]
    renamed = {"axis": "dim", "keepdims": "keepdim"}  # PyTorch takes NumPy's spellings too.
    given = {renamed.get(key, key): value for key, value in kwargs.items() if key != "out"}
    return Call(
        api.removesuffix(".__get__"), _ALIASES.get(name, name), function, args, given, written, None, _autocasts()
    )


class _Mode(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self.recorder = recorder
        self.inside: list[Any] = []

    def __torch_function__(self, function: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        call = _call(function, args, kwargs)
        if not self._is_composite(call):
            return self.recorder.call(call, lambda: function(*args, **kwargs))
        self.inside.append(function)
        try:
            with self:
                return torch.overrides.redispatch_function(function, types, args, kwargs)
        finally:
            self.inside.pop()

    def _is_composite(self, call: Call) -> bool:
        """Whether it is Python over other calls, as F.multi_head_attention_forward is, and better traced as those."""
        plain = inspect.isfunction(call.function) and not call.name.startswith("_") and call.name not in READS
        known = self.recorder.lowering.knows(call.name) or call.function in self.inside
        return plain and not known and hasattr(torch.overrides, "redispatch_function")


class Torch(Watcher):
    packages = ("torch",)
    rules = arithmetic.RULES | shapes.RULES | indexing.RULES | networks.RULES | recurrent.RULES | packing.RULES
    tensor_types = (torch.Tensor,)
    layer_type = torch.nn.Module

    @contextlib.contextmanager
    def plainly(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for device in filter(torch.is_autocast_enabled, _DEVICES):
                stack.enter_context(torch.autocast(device, enabled=False))
            yield

    def memory(self, tensor: Any) -> Memory:
        return Memory(tensor.data_ptr(), tuple(tensor.shape), tuple(n * tensor.element_size() for n in tensor.stride()))

    def signatures(self, call: Call, pattern: Pattern) -> list[inspect.Signature]:
        return python_signatures(call, pattern) * inspect.isfunction(call.function) or _schemas(call.name)

    def plain(self, argument: Any) -> Any:
        return str(argument).removeprefix("torch.") if isinstance(argument, torch.dtype) else argument

    def layers(self, model: Any) -> Iterable[tuple[str, Any]]:
        return list(model.named_modules())

    def weights(self, model: Any) -> Iterable[tuple[str, Any, bool]]:
        return [(path, each, each.requires_grad) for path, each in (*model.named_parameters(), *model.named_buffers())]

    def prepare(self, model: Any, args: Sequence[Any], kwargs: Mapping[str, Any], training: bool) -> Callable[[], Any]:
        if isinstance(model, torch.jit.ScriptModule | torch.jit.ScriptFunction):
            raise UsageError(
                "is TorchScript, whose calls do not pass through Python. Return the model that it was made from"
            )
        if "torch._dynamo" in sys.modules:
            torch.compiler.set_stance("force_eager")
        torch.set_grad_enabled(False)
        if isinstance(model, torch.nn.Module) and any(map(torch.nn.parameter.is_lazy, model.parameters())):
            model(*args, **kwargs)
        return lambda: model(*args, **kwargs)

    @contextlib.contextmanager
    def watching(self, recorder: Recorder, paths: Mapping[int, str]) -> Iterator[None]:
        def enter(module: Any, args: Any) -> None:
            recorder.scopes.append(paths.get(id(module), recorder.scopes[-1]))

        def leave(module: Any, args: Any, result: Any) -> None:
            recorder.scopes.pop()

        hooks = torch.nn.modules.module
        with (
            hooks.register_module_forward_pre_hook(enter),
            hooks.register_module_forward_hook(leave, always_call=True),
            _Mode(recorder),
        ):
            yield


WATCHER = Torch
