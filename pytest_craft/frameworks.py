"""What the pytest process knows of each framework without importing it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points

ENTRY_POINT_GROUP = "pytest_craft.frameworks"
#: For a compiler that does not say how many shapes an item may compile.
DEFAULT_SHAPES = 24


@dataclass(frozen=True)
class Variant:
    """A device or an execution mode: the part of a target after `@`."""

    device: bool = False
    #: For a compiler, how many distinct programs and shapes one item may compile. Giving it implies `compiles`.
    shapes: int | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    #: Whether it compiles a whole function, which hides the values inside and makes every new shape costly.
    compiles: bool = False

    def __post_init__(self) -> None:
        if self.shapes:
            object.__setattr__(self, "compiles", True)


@dataclass(frozen=True)
class Framework:
    """A framework that bindings can be written for. Further ones are registered under `ENTRY_POINT_GROUP`."""

    #: The key of its bindings in mapping files, and its name in pairs.
    name: str
    #: The package to import, which is also accepted as a name in pairs.
    module: str
    #: The dotted name of its adapter module. Only runners import that.
    adapter: str
    #: What bindings call the package, where that is not `module`.
    alias: str = ""
    #: The pytest-craft extra that installs it.
    extra: str = ""
    variants: Mapping[str, Variant] = field(default_factory=dict)
    env: Mapping[str, str] = field(default_factory=dict)
    #: Patterns of exceptions by which it says that it has no kernel for a dtype, a rank or an option.
    unsupported: tuple[str, ...] = ()
    #: The dtype of the indices and counts that its catalogue bindings return, if it documents one for all of them.
    index_dtype: str = ""

    @property
    def root(self) -> str:
        return self.alias or self.module


_CUDA = Variant(device=True, env={"CUBLAS_WORKSPACE_CONFIG": ":4096:8", "NVIDIA_TF32_OVERRIDE": "0"})

_BUILTIN = (
    Framework(
        name="pt",
        module="torch",
        adapter="pytest_craft.runner.adapters.pt",
        extra="torch",
        index_dtype="int64",
        variants={
            "cuda": _CUDA,
            "compile": Variant(compiles=True, shapes=6, env={"TORCHINDUCTOR_COMPILE_THREADS": "1"}),
            "scalar": Variant(env={"ATEN_CPU_CAPABILITY": "default"}),
        },
        unsupported=(
            r"not implemented for",
            r"derivative for .* is not implemented",
            r"(is|are) not (yet )?(supported|implemented)",
            r"does(n't| not) support",
            r"only (supports?|supported|implemented)",
            r"Low precision dtypes not supported",
            r"[Uu]nsupported (input )?(dtype|type)",
            r"[Ee]xpected .*(floating point|floating-point|Half, Float or Double)",
            r"dtype (must|should) be (either )?a? ?floating",
        ),
    ),
    Framework(
        name="tf",
        module="tensorflow",
        alias="tf",
        adapter="pytest_craft.runner.adapters.tf",
        extra="tensorflow",
        variants={
            "cuda": _CUDA,
            "cpu1": Variant(device=True),
            "xla": Variant(compiles=True, shapes=24),
            "graph": Variant(compiles=True, shapes=64),
        },
        env={"TF_CPP_MIN_LOG_LEVEL": "2", "TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1"},
        unsupported=(
            r"Could not find device for node",
            r"No (registered '\w+' )?OpKernel",
            r"not in (the )?list of allowed values",
            r"No gradient defined|gradient registry has no entry",
            r"^(UnimplementedError|NotImplementedError)",
            r"Detected unsupported operations",
            r"CPU implementations? (do|does) not yet support|Gradients for grouped convolutions are not supported",
            r"must be either real or complex|Invalid dtype",
        ),
    ),
    Framework(
        name="pd",
        module="paddle",
        adapter="pytest_craft.runner.adapters.pd",
        extra="paddle",
        index_dtype="int64",
        variants={"cuda": _CUDA, "static": Variant(compiles=True, shapes=64)},
        env={"GLOG_v": "0", "GLOG_minloglevel": "2", "FLAGS_allocator_strategy": "auto_growth"},
        unsupported=(
            r"The kernel (with key .* of kernel )?`\w+` is not registered",
            r"\(Unimplemented\)",
            r"The (data )?type of .* must be",
            r"^NotImplementedError",
        ),
    ),
    Framework(
        name="ms",
        module="mindspore",
        adapter="pytest_craft.runner.adapters.ms",
        extra="mindspore",
        variants={"cuda": _CUDA, "graph": Variant(compiles=True, shapes=24)},
        env={"GLOG_v": "3"},
        unsupported=(
            r"Unsupported op \[",
            r"(does not|doesn't|do not|not) support",
            r"[Uu]nsupported (input |data |parameter )?d?type",
            r"[Tt]he kernel \w+ unregistered",
            r"^TypeError: .*(must|should) be (a type of|in|one of|Tensor\[|float|int|a Tensor with)",
            r"^TypeError: .*(d?type|dtypes) .*(must|should|only)",
            r"[Ss]elect CPU operator.* fail",
            r"bprop not defined",
            r"supports types: .* But got",
            r"^NotImplementedError",
        ),
    ),
)


@cache
def frameworks() -> dict[str, Framework]:
    """Every framework by its short name, installed or not."""
    registered = [point.load() for point in entry_points(group=ENTRY_POINT_GROUP)]
    return {framework.name: framework for framework in (*_BUILTIN, *registered)}


def find_framework(word: str) -> Framework | None:
    """The framework that `word` names, by its short name or its package, in any letter case."""
    word = word.strip().lower()
    word = {"pytorch": "pt", "paddlepaddle": "pd"}.get(word, word)
    return next((each for each in frameworks().values() if word in (each.name, each.module)), None)
