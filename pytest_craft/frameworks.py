"""What the pytest process knows of each framework without importing it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.metadata import entry_points
from typing import Any, Literal

from packaging.version import Version

from pytest_craft.promotion import Operand, by_lattice, by_weight, of_highest_kind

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
    #: Whether its graph generates no code, and calls the kernels that eager calls use.
    calls_eager_kernels: bool = False
    #: Whether it runs a C++ compiler, which `doctor` then looks for.
    needs_cxx: bool = False
    #: Whether it exports a graph for inference. It gives no gradients, takes many shapes in one run, and is handed a
    #: user's model as it is.
    exports: bool = False
    #: The packages that it needs beside the framework, and the pytest-craft extra that installs them.
    needs: tuple[str, ...] = ()
    extra: str = ""
    #: Further patterns of exceptions by which it says that it cannot take a call.
    unsupported: tuple[str, ...] = ()
    #: For a mode, the devices that it can run on, as in `compile+cuda`.
    devices: tuple[str, ...] = ()
    #: For a device, whether a process that was forked after the framework's import can use it.
    forks: bool = True
    #: The stages before its code generator at which a function can be run, in order. The last one screens cases.
    stages: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.shapes:
            object.__setattr__(self, "compiles", True)

    def on(self, device: Variant) -> Variant:
        """This mode on a device."""
        env, unsupported = {**self.env, **device.env}, (*self.unsupported, *device.unsupported)
        return replace(self, device=True, env=env, unsupported=unsupported, forks=device.forks)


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
    #: The name of its class of tensors, under which their methods are listed.
    tensor_class: str = "Tensor"
    #: The dtype of the indices and counts that its catalogue bindings return, if it documents one for all of them.
    index_dtype: str = ""
    #: Further names, in lower case, that are accepted wherever `name` is.
    other_names: tuple[str, ...] = ()
    #: Further packages whose layers and functions it offers as its own.
    other_packages: tuple[str, ...] = ()
    #: Whether a finding's script calls the adapter's `setup` even without a variant.
    needs_setup: bool = False
    #: For `doctor`: from the facts of a runner, a sentence for each known clash between what is installed.
    clashes: Callable[[Mapping[str, Any]], Iterable[str]] | None = None
    #: The dotted name of the module that watches its models. Without one, its models cannot be traced.
    tracer: str = ""
    #: The site of its documentation, and the template of the path of an API's page there.
    docs_site: str = ""
    docs_page: str = ""
    #: Such a template for each module whose functions are all on one page.
    docs_module_pages: Mapping[str, str] = field(default_factory=dict)
    #: Namespaces that hold operators and little else.
    operator_namespaces: tuple[str, ...] = ()
    #: Namespaces that hold operators among much else. There an API must also be documented to take a tensor.
    mixed_namespaces: tuple[str, ...] = ()
    #: Whether no API can change a tensor, so that the inputs of a compiled call need not be read back.
    is_immutable: bool = False
    #: Whether its adapter has `as_strided`, `address`, `item_size`, `dtype_name` and `pullback`.
    has_views: bool = False
    #: Those of `program.usage.DERIVATIVES` that it offers.
    derivatives: tuple[str, ...] = ()
    #: Those of them for which it builds a graph at each new shape. Only a deep search tries many.
    slow_derivatives: tuple[str, ...] = ()
    #: Whether the in-place form of `add(x, y)` is the method `x.add_(y)` or the function `add_(x, y)`.
    in_place: Literal["", "method", "function"] = ""
    #: Whether its functions may take `out=`.
    takes_out: bool = False
    #: The dtypes that it may give operands of several. Without a rule they are not tried.
    promotion: Callable[[Sequence[Operand]], tuple[str, ...]] | None = None
    #: If even an eager call builds a kernel for each new shape, how many layouts one item may give it.
    shapes: int | None = None
    #: Whether it documents that subnormal numbers may be read as zero.
    flushes_subnormals: bool = False

    @property
    def root(self) -> str:
        return self.alias or self.module

    @property
    def tensor_api(self) -> str:
        return f"{self.root}.{self.tensor_class}"

    @property
    def packages(self) -> tuple[str, ...]:
        return self.module, *self.other_packages

    @cached_property
    def all_variants(self) -> dict[str, Variant]:
        """Its variants, and each mode on each of its devices."""
        found = dict(self.variants)
        for name, mode in self.variants.items():
            for device in mode.devices:
                found[f"{name}+{device}"] = mode.on(self.variants[device])
        return found


def _tensorflow_clashes(facts: Mapping[str, Any]) -> Iterator[str]:
    if Version(facts["version"]).release >= (2, 22) and Version(facts["numpy"]).major < 2:
        yield "TensorFlow 2.22 needs NumPy 2. To compare it with MindSpore, give it an interpreter as a named target"


def _mindspore_clashes(facts: Mapping[str, Any]) -> Iterator[str]:
    if Version(facts["numpy"]).major >= 2:
        yield 'MindSpore is built against NumPy 1: under NumPy 2 some operators raise SystemError. Install "numpy<2"'


_CUDA = Variant(
    device=True,
    # Without the second, a mere question whether there is a GPU would start CUDA in PyTorch's template.
    env={"NVIDIA_TF32_OVERRIDE": "0", "PYTORCH_NVML_BASED_CUDA_CHECK": "1"},
    unsupported=(
        r"\bCU(BLAS|BLASLT|DNN|FFT|SOLVER|SPARSE)_(STATUS_)?(NOT_SUPPORTED|ARCH_MISMATCH)",
        r"unable to find an engine to execute|No execution plans support the graph",
        r"Could not run '[\w:.]+' with arguments from the '\w*CUDA' backend",
    ),
)
_TORCH_COMPILE = Variant(
    devices=("cuda",),
    shapes=6,
    stages=("dynamo", "autograd", "front"),
    env={"TORCHINDUCTOR_COMPILE_THREADS": "1"},
    needs_cxx=True,
    unsupported=(r"^GraphBreakError",),
)
_EXPORT = Variant(devices=("cuda",), shapes=24, exports=True, unsupported=(r"^ExportError",))
_ONNX = Variant(
    shapes=24,
    exports=True,
    needs=("onnx", "onnxscript", "onnxruntime"),
    extra="onnx",
    # Or ONNX Runtime would report each session to its makers, from a thread that no fork survives.
    env={"ORT_DISABLE_TELEMETRY": "1"},
    unsupported=(
        r"^ExportError",
        r"^LoadError: NOT_IMPLEMENTED",
        r"^LoadError: .*Type Error: Type .* is invalid",
        r"^LoadError: .*tensor\(complex",
    ),
)
_TF_GRAPH = Variant(
    calls_eager_kernels=True, devices=("cuda", "cpu1"), shapes=64, unsupported=(r"^OperatorNotAllowedInGraphError",)
)
_XLA = Variant(
    devices=("cuda", "cpu1"),
    shapes=24,
    unsupported=(
        *_TF_GRAPH.unsupported,
        r"must be a compile-time constant",
        r"XLA compilation requires",
        r"TensorList crossing the XLA/TF boundary",
    ),
)
_PD_STATIC = Variant(
    calls_eager_kernels=True,
    devices=("cuda",),
    shapes=64,
    unsupported=(
        r"is not supported in (static graph mode|the cast op)",
        r"We only support \S+ in dynamic graph mode",
        r"only support .* in static graph mode",
        r"Check data type error for op",
        r"Cannot find create_parameter_\S+ in scope",  # A parameter must be made outside the function.
    ),
)
_MS_GRAPH = Variant(
    calls_eager_kernels=True,
    devices=("cuda",),
    shapes=24,
    unsupported=(
        r"value must be greater than 0, but got: -1\b",  # A size that is not a constant is -1 while the graph is built.
        r"the input can not be numpy\.ndarray",  # It folds NumPy's functions of constants, and not its operators.
    ),
)
_JIT = Variant(
    devices=("cuda",),
    shapes=12,
    # A size or a branch depends on values.
    unsupported=(r"^(Concretization\w*|Tracer\w+Conversion|NonConcreteBooleanIndex)Error",),
)

_REVERSE = ("reverse-reverse", "complex")
_FORWARD = ("forward", "forward-reverse", "forward-forward")

_BUILTIN = (
    Framework(
        name="pt",
        module="torch",
        adapter="pytest_craft.runner.adapters.pt",
        extra="torch",
        index_dtype="int64",
        variants={
            "cuda": _CUDA,
            "compile": _TORCH_COMPILE,
            "scalar": Variant(env={"ATEN_CPU_CAPABILITY": "default"}),
            "dispatch": Variant(devices=("cuda",)),
            "export": _EXPORT,
            "onnx": _ONNX,
        },
        unsupported=(
            r"not implemented for",
            r"derivative for .* is not implemented",
            r"(is|are) not (yet )?(supported|implemented)",
            r"does(n't| not) support",
            r"only (supports?|supported|implemented)",
            r"Low precision dtypes not supported",
            r"with functorch transforms .* it must override the setup_context",
            r"[Uu]nsupported (input )?(dtype|type)",
            r"[Ee]xpected .*(floating point|floating-point|Half, Float or Double)",
            r"dtype (must|should) be (either )?a? ?floating",
        ),
        other_names=("pytorch",),
        tracer="pytest_craft.tracing.capture.pt",
        docs_site="https://docs.pytorch.org",
        docs_page="/docs/{minor}/generated/{api}.html",
        docs_module_pages={
            "torch.special": "/docs/{minor}/special.html",
            "torch.nn.init": "/docs/{minor}/nn.init.html",
        },
        operator_namespaces=(
            "torch.nn.functional",
            "torch.nn",
            "torch.linalg",
            "torch.fft",
            "torch.special",
            "torch.signal.windows",
        ),
        mixed_namespaces=("torch", "torch.Tensor"),
        has_views=True,
        derivatives=_REVERSE + _FORWARD,
        in_place="method",
        takes_out=True,
        promotion=by_weight,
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
            "xla": _XLA,
            "graph": _TF_GRAPH,
        },
        env={"TF_CPP_MIN_LOG_LEVEL": "2", "TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1"},
        unsupported=(
            r"Could not find device for node",
            r"Could not satisfy (explicit )?device specification",
            r"No (registered '\w+' )?OpKernel",
            r"not in (the )?list of allowed values",
            r"No gradient defined|gradient registry has no entry|Gradient explicitly disabled",
            r"^(UnimplementedError|NotImplementedError)",
            r"Detected unsupported operations",
            r"CPU implementations? (do|does) not yet support|Gradients for grouped convolutions are not supported",
            r"only supports (the )?ND?HWC|CPU implementation of \w+ currently only supports",
            r"must be either real or complex|Invalid dtype",
        ),
        other_packages=("keras", "tf_keras"),
        clashes=_tensorflow_clashes,
        tracer="pytest_craft.tracing.capture.tf",
        docs_site="https://www.tensorflow.org",
        docs_page="/api_docs/python/{slashed}",
        operator_namespaces=(
            "tf.math",
            "tf.math.special",
            "tf.nn",
            "tf.linalg",
            "tf.signal",
            "tf.bitwise",
            "tf.image",
            "tf.random",
            "tf.experimental.numpy",
            "tf.keras.ops",
            "tf.keras.activations",
            "tf.keras.losses",
            "tf.keras.layers",
        ),
        mixed_namespaces=("tf",),
        is_immutable=True,
        slow_derivatives=_FORWARD,
        derivatives=_REVERSE + _FORWARD,
        promotion=of_highest_kind,
    ),
    Framework(
        name="pd",
        module="paddle",
        adapter="pytest_craft.runner.adapters.pd",
        extra="paddle",
        index_dtype="int64",
        # Its import starts CUDA.
        variants={
            "cuda": replace(_CUDA, forks=False),
            "static": _PD_STATIC,
        },
        env={"GLOG_v": "0", "GLOG_minloglevel": "2", "FLAGS_allocator_strategy": "auto_growth"},
        unsupported=(
            r"The kernel (with key .* of kernel )?`\w+` is not registered",
            r"multi_tensor_momentum only support",
            r"\(Unimplemented\)",
            r"The Op \w+ doesn't have any grad op",
            r"The (data )?type of .* must be",
            r"ranks are greater than \d|rank of input should be less than \d|dimensions for \w+ must be less than or",
            r"^NotImplementedError",
        ),
        other_names=("paddlepaddle",),
        tracer="pytest_craft.tracing.capture.pd",
        docs_site="https://www.paddlepaddle.org.cn",
        docs_page="/documentation/docs/en/api/{slashed}_en.html",
        operator_namespaces=("paddle.nn.functional", "paddle.nn", "paddle.linalg", "paddle.fft", "paddle.signal"),
        mixed_namespaces=("paddle", "paddle.Tensor"),
        has_views=True,
        derivatives=_REVERSE,
        in_place="function",
        takes_out=True,
        promotion=of_highest_kind,
    ),
    Framework(
        name="ms",
        module="mindspore",
        adapter="pytest_craft.runner.adapters.ms",
        extra="mindspore",
        variants={"cuda": _CUDA, "graph": _MS_GRAPH},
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
        needs_setup=True,
        clashes=_mindspore_clashes,
        tracer="pytest_craft.tracing.capture.ms",
        docs_site="https://www.mindspore.cn",
        docs_page="/docs/en/r{release}/api_python/{section}/{api}.html",
        operator_namespaces=(
            "mindspore.mint",
            "mindspore.mint.nn.functional",
            "mindspore.mint.nn",
            "mindspore.mint.linalg",
            "mindspore.mint.special",
            "mindspore.numpy",
            "mindspore.scipy.linalg",
        ),
        mixed_namespaces=("mindspore.ops", "mindspore.nn", "mindspore.Tensor"),
        has_views=True,
        derivatives=_REVERSE,
        in_place="method",
        promotion=of_highest_kind,
    ),
    Framework(
        name="jx",
        module="jax",
        adapter="pytest_craft.runner.adapters.jx",
        tensor_class="Array",
        extra="jax",
        variants={"cuda": _CUDA, "jit": _JIT},
        # 64-bit types must be on before a user's module makes an array. No runner may claim most of a GPU.
        env={"JAX_ENABLE_X64": "1", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"},
        unsupported=(
            r"^NotImplementedError",
            r"does not (accept|support) .*(dtype|complex|bool|integer)",
            r"[Uu]nsupported (input )?d?type",
            r"UNIMPLEMENTED",
            r"eps=\S+ is smaller than the smallest normal",
            r"dtype=\w+ is not supported",
            r"Reverse-mode differentiation does not work for",
            r"can't apply forward-mode autodiff",
        ),
        other_packages=("jaxlib", "flax", "optax"),
        needs_setup=True,
        docs_site="https://docs.jax.dev",
        docs_page="/en/latest/_autosummary/{api}.html",
        operator_namespaces=(
            "jax.nn",
            "jax.numpy.linalg",
            "jax.numpy.fft",
            "jax.scipy.special",
            "jax.scipy.linalg",
            "jax.lax.linalg",
            "jax.image",
            "jax.ops",
            "jax.random",
        ),
        mixed_namespaces=("jax.numpy", "jax.lax"),
        is_immutable=True,
        derivatives=_REVERSE + _FORWARD,
        slow_derivatives=_FORWARD,
        promotion=by_lattice,
        shapes=16,
        flushes_subnormals=True,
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
    for framework in frameworks().values():
        if word in (framework.name, framework.module, *framework.other_names):
            return framework
    return None


def traceable() -> list[str]:
    """The names of the frameworks that models can be traced in."""
    return [name for name, framework in frameworks().items() if framework.tracer]
