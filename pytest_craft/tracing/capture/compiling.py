"""The requests that the pytest process makes to run a user's function as it is written, eagerly or compiled.

What runs is the very lines that a script will hold.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import itertools
import sys
from collections.abc import Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from pytest_craft.errors import UsageError
from pytest_craft.program.tensor import Tensor, storage, thinned, thinning
from pytest_craft.runner.adapters import as_written
from pytest_craft.runner.adapters.as_written import leaves_of
from pytest_craft.runner.executor import MAX_MESSAGE
from pytest_craft.tracing.capture.entry import call_builder, forward_of, model_code
from pytest_craft.tracing.capture.nudging import Nudge, nudged

#: A trained weight with more elements is not read back. A finding shows no larger input.
_SMALL = 4096
_NUMBERS = bool, int, float, complex


class _Session:
    """One build of the model, and the names that the lines see."""

    def __init__(self, request: Mapping[str, Any], preparation: Sequence[str]) -> None:
        self.adapter = sys.modules["craft_adapter"]
        self.own: ModuleType = importlib.import_module(request["as_written"])
        built = call_builder(request, self.adapter)
        self.scope = {**vars(as_written), **vars(self.own), "adapter": self.adapter, "built": built}
        with model_code("failed on its example inputs"):
            self.run(preparation)

    def run(self, lines: Sequence[str]) -> None:
        exec("\n".join(lines), self.scope)

    def inputs(self) -> dict[str, Any]:
        found = leaves_of(self.scope["args"], "args") | leaves_of(self.scope["kwargs"], "kwargs")
        return {path: each for path, each in found.items() if self.adapter.is_tensor(each)}

    def weights(self) -> dict[str, Any]:
        weights: dict[str, Any] = self.own.weights_of(self.scope["model"])
        return weights

    def read(self, values: Mapping[str, Any]) -> dict[str, Tensor]:
        """Those that are dense and hold numbers."""
        found = {}
        for path, value in values.items():
            if isinstance(value, _NUMBERS):
                data, dtype = np.asarray(value), np.asarray(value).dtype.name
            elif self.adapter.is_tensor(value):
                try:
                    data, dtype = self.adapter.to_numpy(value)
                except (TypeError, AttributeError, NotImplementedError):
                    continue
            else:
                continue
            if data.dtype.kind in "biufc":
                found[path] = Tensor(dtype, np.array(data, storage(dtype)))
        return found

    def observed(self) -> dict[str, Any]:
        """What the latest call gave and left."""
        results = leaves_of(self.scope["result"], "result")
        state = {}
        for name, weight in self.weights().items():
            if not self.own.is_trained(weight) or np.prod(tuple(weight.shape)) <= _SMALL:
                state[f"weights_of(model)[{name!r}]"] = weight
        gradients = self.read(leaves_of(self.scope.get("gradients", {}), "gradients"))
        for path, each in gradients.items():
            if thinning(each.data.size) > 1:
                gradients[path] = Tensor(each.dtype, thinned(each.data))
        return {
            "results": self.read(results),
            "numbers": [path for path, each in results.items() if isinstance(each, _NUMBERS)],
            "left": self.read(self.inputs() | state),
            "gradients": gradients,
            "shared": self._shared(results, self.inputs() | state),
        }

    def _shared(self, results: Mapping[str, Any], others: Mapping[str, Any]) -> list[tuple[str, str]]:
        """Each result that begins where an input, a weight or a later result does."""
        if not hasattr(self.adapter, "address"):
            return []
        addresses = {}
        for path, each in {**results, **others}.items():
            if self.adapter.is_tensor(each) and 0 not in tuple(each.shape):
                with contextlib.suppress(RuntimeError):  # It is sparse.
                    addresses[path] = self.adapter.address(each)
        pairs = []
        for first, second in itertools.combinations(addresses, 2):
            if first in results and addresses[first] == addresses[second]:
                pairs.append((first, second))
        return pairs


def survey(request: Mapping[str, Any], preparation: Sequence[str]) -> dict[str, Any]:
    """What the pytest process needs to plan the calls."""
    try:
        session = _Session(request, preparation)
    except UsageError as error:
        return {"failed": str(error)}
    scope, own, inputs = session.scope, session.own, session.inputs()
    names = {f"kwargs[{key!r}]": key for key in scope["kwargs"]}
    with contextlib.suppress(TypeError, ValueError):
        for number, parameter in enumerate(inspect.signature(forward_of(scope["model"])).parameters.values()):
            if parameter.kind < parameter.VAR_POSITIONAL:
                names[f"args[{number}]"] = parameter.name
    calls = []
    with contextlib.suppress(Exception):  # Without them, a fault is placed in the model as a whole.
        calls = own.calls_of(scope["model"], scope["args"], scope["kwargs"])
    precision = "float64"
    with contextlib.suppress(Exception):  # Without it, the function's trace has to tell.
        precision = own.precision_of(scope["model"], scope["args"], scope["kwargs"])
    return {
        "precision": precision,
        "training": bool(dict(*scope["built"][2:]).get("training")),
        "names": names,
        "shapes": {path: list(each.shape) for path, each in inputs.items()},
        "inputs": {path: each for path, each in session.read(inputs).items() if each.data.size <= _SMALL},
        "calls": calls,
        "has_noise": hasattr(own, "noise"),
        "keeps_python": own.KEEPS_PYTHON,
        "stages": own.stages_of(scope["model"]) if hasattr(own, "stages_of") else {},
    }


def observe(
    request: Mapping[str, Any], preparation: Sequence[str], calls: Sequence[Sequence[str]], nudge: Sequence[Any] | None
) -> dict[str, Any]:
    """What each call gives, up to the first that raises. The first begins by making `function`."""
    session = _Session(request, preparation)
    answer: dict[str, Any] = {"calls": [], "error": "", "proof": ""}
    with _restoring(session):
        around = _nudge(session, Nudge(*nudge)) if nudge else contextlib.nullcontext()
        for lines in calls:
            try:
                with around:
                    session.run(lines)
                answer["calls"].append(session.observed())
            except Exception as error:
                answer["error"] = f"{type(error).__name__}: {str(error).strip()}"[:MAX_MESSAGE]
                break
    if answer["calls"] and "as_users_compile" in calls[0][0]:
        answer["proof"] = session.own.proof_of_compiling(session.scope["function"])
    return answer


@contextlib.contextmanager
def _restoring(session: _Session) -> Iterator[None]:
    """A builder may return the same model every time."""
    weights = session.weights()
    before = session.read(weights)
    yield
    for name, tensor in before.items():
        with contextlib.suppress(Exception):  # The call may have resized it.
            session.own.assign(weights[name], session.adapter.tensor(tensor.data, tensor.dtype))


def _nudge(session: _Session, nudge: Nudge) -> contextlib.AbstractContextManager[Any]:
    """Changes the inputs and the weights. Gives the context in which the calls must run."""
    adapter, own = session.adapter, session.own
    adapter.seed(nudge.seed + 1)
    np.random.seed(nudge.seed + 1)  # A compiler may draw NumPy's numbers from its own generator.
    if nudge.kind == "kernels":
        context: contextlib.AbstractContextManager[Any] = own.noise(nudge.seed, nudge.roundings)
        return context
    if nudge.kind == "float64":
        _widen(session)
    elif nudge.kind != "seed":
        weights, inputs = session.weights(), session.inputs()
        for name, tensor in session.read(weights).items():
            own.assign(weights[name], adapter.tensor(nudged(tensor, nudge), tensor.dtype))
        for path, tensor in session.read(inputs).items():
            value = adapter.tensor(nudged(tensor, nudge), tensor.dtype)
            try:
                own.assign(inputs[path], value)  # So inputs that share memory go on doing that.
            except AttributeError:
                _put(session, path, value)
    return contextlib.nullcontext()


def _widen(session: _Session) -> None:
    if hasattr(session.own, "widen"):
        session.own.widen(session.scope["model"])
    for path, each in session.inputs().items():
        dtype = session.adapter.dtype_name(each)
        if "float" in dtype:
            _put(session, path, session.adapter.cast(each, "float64"))
        elif "complex" in dtype:
            _put(session, path, session.adapter.cast(each, "complex128"))


def _put(session: _Session, path: str, value: Any) -> None:
    with contextlib.suppress(TypeError, AttributeError):  # It lies in a tuple.
        exec(f"{path} = value", session.scope, {"value": value})
