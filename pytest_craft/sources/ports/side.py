"""One of the two models, as it lives in its runner."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.frameworks import Framework
from pytest_craft.runner.client import Runner
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.process import adapter_path
from pytest_craft.runner.target import Target
from pytest_craft.sources.ports.run import Run, Stimulus, Value, is_inside
from pytest_craft.tracing.tracer import build_request, is_file

REQUESTS = "pytest_craft.tracing.capture.ports"


class ModelError(UsageError):
    """The user's code raised."""


@dataclass(frozen=True)
class Weight:
    """A parameter or a buffer."""

    name: str
    value: Value
    is_trained: bool
    #: The paths of the modules that hold it. A tied weight has several.
    owners: Sequence[str]


@dataclass(frozen=True)
class Training:
    #: The name of its class, and its plain attributes.
    optimizer: str
    settings: Mapping[str, Any]
    targets: Sequence[Value]
    #: 0 if the builder does not say.
    steps: int


@dataclass(frozen=True)
class Conventions:
    """What a framework's layers and optimisers do in a way of their own. Its `Subject` names those that hold."""

    #: A norm's momentum is the share of the new batch, and not of the old statistics.
    momentum_of_batch: bool = False
    #: A weight that is named `kernel` ends in the axes of its outputs, after those of its inputs.
    kernel_outputs_last: bool = False
    #: So does the weight of a linear layer.
    linear_outputs_last: bool = False
    #: A recurrent layer has one bias for both of its matrices, and a GRU has its update gate first.
    one_recurrent_bias: bool = False
    #: A recurrent cell holds dense layers `i` and `h`, or a pair for each gate, as `if` and `hf`. One may lack a bias.
    layers_in_cells: bool = False
    #: Adam adds its epsilon before the bias correction.
    early_epsilon: bool = False
    #: SGD keeps the learning rate inside its velocity.
    rate_in_velocity: bool = False


class WeightsFile(NamedTuple):
    suffix: str = ""
    needs_suffix: bool = False
    #: The call that loads the file `{!r}`.
    loading: str = ""


class Side:
    def __init__(self, pool: Pool, target: Target, spec: str, role: str) -> None:
        """`role` is `source` or `port`."""
        if is_file(spec):
            raise UsageError(
                f"{spec} is a trace, which has no modules to run. Name the function that builds the {role}"
            )
        runner = pool[target]
        if not isinstance(runner, Runner) or target.compiles:
            raise UsageError(f"a {role} runs eagerly in a framework or on one of its devices, not in {target.name}")
        if not _subject_path(target.spec).is_file():
            raise UsageError(f"{target.name} cannot run a {role}: its adapter has no {_subject_path(target.spec).name}")
        self.target, self.spec, self.role, self.runner = target, spec, role, runner
        self.subject_path = _subject_path(target.spec)
        self.request = build_request(target, spec) | {"subject": f"{target.spec.adapter}_ports"}
        #: By path: the name of each module's class, and its plain attributes.
        self.kinds: dict[str, str] = {}
        self.settings: dict[str, Mapping[str, Any]] = {}
        self.weights: dict[str, Weight] = {}
        #: The example's tensors, each with its name if it has one.
        self.inputs: list[tuple[str, Value]] = []
        #: Paths in the port, and their counterparts in the source.
        self.hints: dict[str, str] = {}
        self.training: Training | None = None
        self.conventions, self.file = Conventions(), WeightsFile()

    def load(self) -> None:
        """Build the model anew."""
        answer = self._ask("load", self.request, not self.kinds)
        if self.kinds:
            return
        for path, (kind, settings) in answer["modules"].items():
            self.kinds[path], self.settings[path] = kind, settings
        for name, (tensor, is_trained, owners) in answer["weights"].items():
            self.weights[name] = Weight(name, Value.of(tensor), is_trained, owners)
        self.inputs = [(name, Value.of(tensor)) for name, tensor in answer["inputs"]]
        self.hints, self.file = answer["hints"], WeightsFile(*answer["file"])
        self.conventions = Conventions(**dict.fromkeys(answer["conventions"], True))
        given = answer["training"]
        if given:
            targets = list(map(Value.of, given["targets"]))
            self.training = Training(given["optimizer"], given["settings"], targets, given["steps"])

    def run(self, stimulus: Stimulus, wanted: Collection[str] | None = None, seed: int = 1, noise: Any = None) -> Run:
        """With `wanted`, only those results come back."""
        if wanted is not None:
            wanted = list(wanted)
        return Run(self._ask("run", stimulus.plain(), wanted, seed, noise), stimulus, self.kinds)

    def save(self, weights: Mapping[str, Value], path: Path) -> None:
        self._ask("save", {name: value.tensor for name, value in weights.items()}, str(path.absolute()))

    def has_activation(self, path: str) -> bool:
        """Whether a Keras layer that has weights ends in an activation."""
        is_plain = self.settings[path].get("activation", "linear") == "linear"
        return not is_plain and any(each in self.kinds[path] for each in ("Dense", "Conv"))

    def weights_of(self, path: str) -> list[Weight]:
        return [each for each in self.weights.values() if path in each.owners]

    def weights_inside(self, path: str) -> list[Weight]:
        return [each for each in self.weights.values() if is_inside(each.owners[0], path)]

    def _ask(self, function: str, *arguments: Any) -> Any:
        try:
            answer = self.runner.request(f"{REQUESTS}:{function}", self.role, *arguments)
        except RunnerError as error:
            raise RunnerError(f"the {self.role} {self.spec} could not be run in {error}") from None
        if "failed" in answer:
            raise ModelError(f"the {self.role} {self.spec} {answer['failed']}")
        return answer


def load_afresh(*sides: Side) -> None:
    """The sides may share a runner."""
    for side in sides:
        side.runner.replace()
    for side in sides:
        side.load()


def _subject_path(framework: Framework) -> Path:
    adapter = adapter_path(framework)
    return adapter.with_name(f"{adapter.stem}_ports.py")
