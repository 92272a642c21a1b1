"""For frameworks with no hook on their calls: wrappers around their functions, tensor methods and layers.

They are never taken off, because the runner is replaced after a trace.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import FunctionType, MethodDescriptorType, ModuleType, WrapperDescriptorType
from typing import Any

from pytest_craft.tracing.capture import arithmetic, indexing, shapes
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Call, Rules
from pytest_craft.tracing.capture.recorder import READS, Recorder
from pytest_craft.tracing.capture.values import Value
from pytest_craft.tracing.capture.watcher import Watcher

_AUGMENTED = {f"__i{name[2:]}": name for name in arithmetic.SPECIAL}
_SPECIAL = (*arithmetic.SPECIAL, *_AUGMENTED, *READS, "__getitem__", "__setitem__")
_METHODS = (FunctionType, MethodDescriptorType, WrapperDescriptorType)
_CONTAINERS = ("Sequential", "SequentialCell", "Functional", "Model")

#: The rules whose names mean the same in all of these frameworks.
COMMON = rule = Rules(
    arithmetic.RULES.only(" ".join(arithmetic.SPECIAL))
    | arithmetic.RULES.only("add sub subtract mul multiply div divide clamp clip where einsum cast astype")
    | arithmetic.RULES.only("sum mean amax amin all any softmax log_softmax cumsum arange linspace eye")
    | arithmetic.RULES.only("zeros zeros_like ones ones_like full full_like to_tensor constant convert_to_tensor")
    | shapes.RULES.only("reshape view squeeze expand expand_as broadcast_to permute tile T t contiguous detach")
    | shapes.RULES.only("cat concat stack split chunk unbind unstack tril triu stop_gradient")
    | indexing.RULES.only("__getitem__ __setitem__ masked_fill")
)
COMMON |= dict.fromkeys(("flatten", "unsqueeze", "expand_dims"), shapes.reshape)


@rule("transpose")
def _transpose(b: TraceBuilder, x: Value, *axes: Any, perm: Any = None) -> Any:
    if len(axes) == 2 and isinstance(axes[0], int):
        return b("transpose", x=x, axis0=axes[0], axis1=axes[1])
    return b.permute(x, b.plain(perm or shapes.spread_out(axes) or range(x.ndim)[::-1]))


def _extreme(name: str, b: TraceBuilder, x: Value, dim: Any = None, keepdim: bool = False) -> Any:
    return arithmetic.RULES[name if len(b.results) > 1 else f"a{name}"](b, x, dim, keepdim=keepdim)


COMMON |= {name: functools.partial(_extreme, name) for name in ("max", "min")}


@rule("matmul")
def matmul(b: TraceBuilder, x: Value, other: Value, first: bool = False, second: bool = False, **named: bool) -> Any:
    first = first or named.get("transpose_a", False) or named.get("transpose_x", False)
    second = second or named.get("transpose_b", False) or named.get("transpose_y", False)
    if first:
        x = b("transpose", x=x, axis0=-2, axis1=-1)
    if second:
        other = b("transpose", x=other, axis0=-2, axis1=-1)
    return arithmetic.matmul(b, x, other)


def channels_first(b: TraceBuilder, x: Value, last: bool, function: Callable[[Value], Any]) -> Any:
    """Apply a rule of the catalogue's layout to a tensor that may have its channels last."""
    if not last:
        return function(x)
    y = function(b.permute(x, [0, x.ndim - 1, *range(1, x.ndim - 1)]))
    return b.permute(y, [0, *range(2, y.ndim), 1])


class Patched(Watcher):
    def __init__(self, adapter: ModuleType) -> None:
        super().__init__(adapter)
        #: None while calls are not the model's own: before it runs, and inside a call that is being recorded.
        self.recorder: Recorder | None = None
        self.paths: Mapping[int, str] = {}

    @contextlib.contextmanager
    def watching(self, recorder: Recorder, paths: Mapping[int, str]) -> Iterator[None]:
        self.recorder, self.paths = recorder, paths
        try:
            yield
        finally:
            self.recorder = None

    @contextlib.contextmanager
    def _paused(self) -> Iterator[Recorder]:
        recorder, self.recorder = self.recorder, None
        assert recorder is not None
        try:
            yield recorder
        finally:
            self.recorder = recorder

    def watched(self, function: Any, describe: Callable[[Sequence[Any], Mapping[str, Any]], Call]) -> Any:
        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            if self.recorder is None:
                return function(*args, **kwargs)
            with self._paused() as recorder:
                return recorder.call(describe(args, kwargs), lambda: function(*args, **kwargs))

        return wrapper

    def _named(self, api: str, function: Any) -> Any:
        spelt = api.rpartition(".")[2]
        if spelt.endswith("__"):
            name = _AUGMENTED.get(spelt, spelt)
            writes = spelt == "__setitem__"
        else:
            name = spelt.removesuffix("_")
            writes = spelt.endswith("_")

        def describe(args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
            written = args[0] if writes and args and self.is_tensor(args[0]) else None
            return Call(api, name, function, args, kwargs, written)

        return self.watched(function, describe)

    def watch_functions(self, modules: Mapping[str, ModuleType]) -> None:
        for prefix, module in modules.items():
            for name, each in list(vars(module).items()):
                if (inspect.isfunction(each) or inspect.isbuiltin(each)) and not name.startswith("_"):
                    setattr(module, name, self._named(f"{prefix}.{name}", each))

    def watch_methods(self, prefix: str, owner: type) -> None:
        for name in dir(owner):
            each = inspect.getattr_static(owner, name)
            if isinstance(each, property) and name == "T":
                setattr(owner, name, property(self._named(f"{prefix}.T", each.fget)))
            elif isinstance(each, _METHODS) and (name in _SPECIAL or not name.startswith("_")):
                setattr(owner, name, self._named(f"{prefix}.{name}", each))

    def watch_layers(self, prefix: str) -> None:
        original = self.layer_type.__call__

        @functools.wraps(original)
        def wrapper(layer: Any, /, *args: Any, **kwargs: Any) -> Any:
            cls = type(layer)
            own = cls.__module__.partition(".")[0] in self.packages
            recorder = self.recorder
            if recorder is None or (own and cls.__name__.startswith("_")):
                return original(layer, *args, **kwargs)
            if own:
                api, name = f"{prefix}.{cls.__name__}", cls.__name__
            else:
                api, name = f"{cls.__module__}.{cls.__name__}", ""
            call = Call(api, name, original, args, self.arguments_of(layer, args, kwargs), layer=layer)
            recorder.scopes.append(self.paths.get(id(layer), recorder.scopes[-1]))
            try:
                return self._layer(recorder, call, lambda: original(layer, *args, **kwargs))
            finally:
                recorder.scopes.pop()

        setattr(self.layer_type, "__call__", wrapper)  # noqa: B010

    def arguments_of(self, layer: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Mapping[str, Any]:
        """The keyword arguments of a layer's call, with those that the framework will add by itself."""
        return kwargs

    def record_layer(self, recorder: Recorder, call: Call, run: Callable[[], Any]) -> Any:
        """For a layer that has a rule."""
        return recorder.call(call, run)

    def _layer(self, recorder: Recorder, call: Call, run: Callable[[], Any]) -> Any:
        """A layer with no rule is traced as the calls inside it. A built-in one is bridged whole if any of those is."""
        if call.name in self.rules:
            with self._paused():
                return self.record_layer(recorder, call, run)
        with self._paused():
            given = filter(recorder.knows, recorder.tensors_in([call.args, call.kwargs]))
            operands = [recorder.value(each) for each in given]
        mark, earlier = recorder.mark(), len(recorder.bridges)
        result = run()
        with self._paused():
            outputs = recorder.tensors_in(result)
            unseen = [each for each in outputs if not recorder.knows(each)]
            inside = [each for each in recorder.bridges[earlier:] if each["scope"] == recorder.scopes[-1]]
            if call.name and call.name not in _CONTAINERS and (unseen or inside):
                recorder.take_back(mark)
                unseen = [each for each in outputs if not recorder.knows(each)]
            if unseen:
                recorder.bridge(call.api, "it is not in the catalogue", unseen, True, operands)
        return result
