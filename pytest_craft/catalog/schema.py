"""The mapping language. docs/mappings.md describes every key."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Annotated, Any, Literal, Protocol, Self

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, model_validator

from pytest_craft.catalog import expr
from pytest_craft.catalog.expr import Expr
from pytest_craft.errors import MappingError
from pytest_craft.frameworks import frameworks
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case

FORMAT = 1
#: The entry of a shape that stands for leading axes which all of an operator's tensors share.
BATCH = "..."
#: Functions that every adapter gives to bindings.
HELPERS: tuple[str, ...] = ("permute", "channels_last", "channels_first", "layer", "cast", "dtype_of", "assigned")
HELPERS += ("optimized", "scheduled")
#: For `computes_in`: the dtype of the result itself.
OWN_DTYPE = "own"
#: Keys of a binding, a convention or a known finding that narrow it. One that is left empty would widen it in silence.
NARROWING_KEYS = ("when", "dtypes", "behaves_as", "reference", "within", "satisfies", "through")
_KINDS = ("tensor", "int", "ints", "float", "choice", "axis", "axes", "permutation", "reshape", "value")
_TENSOR_KEYS = {"dtype", "shape", "rank", "broadcast", "range", "domain", "index", "finite", "nonzero", "structure"}


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _expression(value: Any) -> Expr:
    if isinstance(value, Expr):
        return value
    if isinstance(value, str):
        return expr.parse(value)
    if isinstance(value, int | float):
        return expr.parse(repr(value))
    raise ValueError(f"expected an expression, not {value!r}. One that begins with [ or {{ needs quotes")


def _dtypes(value: Any) -> tuple[str, ...]:
    names: list[str] = []
    for word in as_list(value):
        names += dtypes.expand(str(word))
    if not names:
        raise ValueError("the list of dtypes is empty")
    return tuple(dict.fromkeys(names))


def _shape(value: Any) -> Any:
    if not isinstance(value, list):
        return _expression(value)
    codec.check_shape([size for size in value if not isinstance(size, str)])
    sizes: list[Expr | str] = []
    for size in value:
        if size == BATCH:
            sizes.append(BATCH)
        else:
            sizes.append(_expression(size))
    return tuple(sizes)


def _bounds(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value, value]


def _is_open(bounds: Any) -> bool:
    """Whether a size is written as `[1, 3+]`."""
    return isinstance(bounds, list) and len(bounds) == 2 and bool(re.fullmatch(r"\d+\+", str(bounds[1])))


Expression = Annotated[Expr, PlainValidator(_expression)]
Dtypes = Annotated[tuple[str, ...], PlainValidator(_dtypes)]
Words = Annotated[tuple[str, ...], BeforeValidator(as_list)]
Bounds = Annotated[tuple[Expression, Expression], BeforeValidator(_bounds)]
Interval = tuple[float, float]
Structure = Literal["invertible", "spd", "symmetric", "lower", "upper", "sorted", "probabilities", "unique"]


class Bindable(Protocol):
    """What the catalogue needs to know of a target."""

    @property
    def framework(self) -> str: ...

    @property
    def binding_keys(self) -> tuple[str, ...]: ...

    @property
    def compiles(self) -> bool: ...


#: Whose binding is meant: a target's, or the one under this very key.
Side = Bindable | str


def framework_of(side: Side) -> str:
    return side if isinstance(side, str) else side.framework


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Param(Record):
    """The constraints on one parameter. Exactly one of the keys in `_KINDS` says what it is."""

    tensor: Dtypes | None = None
    dtype: str | None = None
    shape: Annotated[Expr | tuple[Expr | str, ...] | None, PlainValidator(_shape)] = None
    rank: Annotated[tuple[int, int], BeforeValidator(_bounds)] | None = None
    broadcast: str | None = None
    range: Interval | None = None
    domain: Interval | None = None
    index: Expression | None = None
    finite: bool | None = None
    nonzero: bool = False
    structure: Structure | None = None
    grad: bool = True

    integer: Bounds | None = Field(None, alias="int")
    ints: Bounds | None = None
    length: Bounds | None = None
    real: Interval | None = Field(None, alias="float")
    choice: Annotated[list[Any], Field(min_length=1)] | None = None
    axis: Expression | None = None
    axes: Expression | None = None
    permutation: Expression | None = None
    reshape: str | None = None
    value: Expression | None = None

    optional: bool = False
    #: The value in a call that leaves the parameter out. It may be None, so ask `has_default`.
    default: Any = None
    source: Literal["documented", "probed", "written"] = "written"

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: Any) -> Any:
        if value == "bool":
            return {"choice": [False, True]}
        if isinstance(value, list):
            return {"choice": value}
        return value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self._kinds()) != 1:
            raise ValueError(f"a parameter needs exactly one of {', '.join(_KINDS)}")
        tensor_keys = _TENSOR_KEYS & self.model_fields_set
        if self.tensor is None and tensor_keys:
            raise ValueError(f'"{min(tensor_keys)}" applies only to a tensor')
        if (self.ints is None) != (self.length is None):
            raise ValueError('"ints" and "length" go together')
        if self.shape is not None and self.broadcast:
            raise ValueError('a tensor has "shape" or "broadcast", not both')
        for interval in (self.rank, self.range, self.domain, self.real):
            if interval and not interval[0] <= interval[1]:
                raise ValueError(f"the bounds {list(interval)} are in the wrong order")
        whole = any(dtypes.kind(name) == "int" for name in self.tensor or ())
        if whole and self.range and np.ceil(self.range[0]) > self.range[1]:
            raise ValueError(f"the range {list(self.range)} holds no integer")
        if self.rank and not 0 <= self.rank[0] <= self.rank[1] <= codec.MAX_RANK:
            raise ValueError(f"a rank is between 0 and {codec.MAX_RANK}")
        return self

    def _kinds(self) -> list[str]:
        fields = {"int": "integer", "float": "real"}
        return [kind for kind in _KINDS if getattr(self, fields.get(kind, kind)) is not None]

    @property
    def has_default(self) -> bool:
        return "default" in self.model_fields_set

    @cached_property
    def kind(self) -> str:
        return self._kinds()[0]

    @cached_property
    def sizes(self) -> tuple[Expr, ...]:
        """The entries of a shape that is written as a list."""
        if not isinstance(self.shape, tuple):
            return ()
        return tuple(size for size in self.shape if isinstance(size, Expr))

    @cached_property
    def expressions(self) -> tuple[Expr, ...]:
        single = (self.shape, self.index, self.axis, self.axes, self.permutation, self.value)
        bounds = (*(self.integer or ()), *(self.ints or ()), *(self.length or ()))
        return (*self.sizes, *bounds, *(each for each in single if isinstance(each, Expr)))


class Binding(Record):
    """How one framework computes an operator."""

    call: Expression
    dtypes: Dtypes | None = None
    when: Expression | None = None
    returns: Words | None = None
    composed: bool = False
    slow: bool = False
    #: Whether the call builds objects that keep state, or reads values, so that no compiler can be given it.
    eager: bool = False
    grad: bool = True
    #: What the API documents at a kink, and for the indices of equal values. Otherwise every valid answer is right.
    subgradient: Literal["any", "least"] = "any"
    ties: Literal["any", "first"] = "any"
    #: The tensors that the API is documented to change.
    overwrites: Words = ()
    defaults: dict[str, Any] = {}
    note: str = ""

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: Any) -> Any:
        return value if isinstance(value, dict | Binding) else {"call": value}


class Behaviour(Record):
    """What to expect in place of the reference. A result is excused only where it is all that is stated."""

    #: Another formula, within its own budget. For a gradient, the formula that is differentiated.
    behaves_as: Expression | None = None
    #: The dtype of every step, sums included, with its precision and its range.
    computes_in: Literal["", "float16", "bfloat16", "float32", "float64", "own"] = ""
    #: A bound on the absolute error.
    within: Expression | None = None
    #: A condition on the result, which is called `got`.
    satisfies: Expression | None = None
    #: For a gradient, the arguments whose gradients are meant.
    argument: Words = ()

    @property
    def formulas(self) -> tuple[Expr | None, ...]:
        return self.behaves_as, self.within, self.satisfies

    @property
    def is_stated(self) -> bool:
        return bool(self.behaves_as or self.computes_in or self.within or self.satisfies)


class Convention(Behaviour):
    """A difference from the reference that is documented or, if no behaviour is stated, a result that is undefined."""

    fact: str
    targets: Words = ()
    when: Expression | None = None
    check: Literal["value", "gradient"] = "value"

    @model_validator(mode="before")
    @classmethod
    def _other_spelling(cls, value: Any) -> Any:
        if not isinstance(value, dict) or "reference" not in value:
            return value
        if "behaves_as" in value:
            raise ValueError('"reference" is another name for "behaves_as". Give only one')
        renamed = {}
        for key, entry in value.items():
            if key == "reference":
                key = "behaves_as"
            renamed[key] = entry
        return renamed

    def covers(self, is_a: Callable[[str], bool]) -> bool:
        return not self.targets or any(map(is_a, self.targets))


class Operator(Record):
    name: str
    family: str
    path: str
    line: int
    #: For a layer class or a tensor method, the operator of which it is a further form.
    form_of: str = ""
    #: The operator that is the same function. This one is counted as a form, and is otherwise an operator of its own.
    alias_of: str = ""
    #: Whether it comes from the built-in catalogue.
    shipped: bool = False
    imports: Words = ()
    #: For a user's kernel, the Python files whose names its binding uses. A script holds their text.
    preludes: tuple[str, ...] = ()
    #: Each framework's own. For what a target runs, ask `binding`.
    bindings: dict[str, Binding]
    #: Those that are keyed by a target, as `mine` or `pt@compile`.
    target_bindings: dict[str, Binding] = {}
    #: The framework of each of those.
    target_frameworks: dict[str, str] = {}
    #: For a form, the frameworks whose binding is simply the operator's.
    inherited: frozenset[str] = frozenset()
    #: Framework or target -> why it has no binding.
    missing: dict[str, str] = {}
    #: The line of each key, for errors that show only when the mapping runs.
    lines: dict[str, int] = {}
    #: For an operator that a file adds to, the file and the line of each key that it had before.
    earlier_files: dict[str, tuple[str, int]] = {}

    params: dict[str, Param]
    sizes: dict[str, Bounds] = {}
    #: The sizes whose upper bound is only that of small cases. Any larger one is valid too.
    open_sizes: frozenset[str] = frozenset()
    reference: Expression | None = None
    returns: Words | None = None
    observe: Expression | None = None
    distribution: Expression | None = None
    elementwise: bool = False
    #: Whether the result may share its memory with an input.
    view: bool | None = None
    accuracy: Literal["normal", "exact", "rounded", "relative", "normwise"] = "normal"
    grad: bool = True
    conventions: tuple[Convention, ...] = ()
    examples: tuple[dict[str, Any], ...] = ()
    note: str = ""

    @model_validator(mode="before")
    @classmethod
    def _open_bounds(cls, value: Any) -> Any:
        if not isinstance(value, dict) or not isinstance(value.get("sizes"), dict):
            return value
        sizes, names = dict(value["sizes"]), set(value.get("open_sizes", ()))
        for name, bounds in value["sizes"].items():
            if _is_open(bounds):
                sizes[name] = [bounds[0], bounds[1].removesuffix("+")]
                names.add(name)
        return value | {"sizes": sizes, "open_sizes": names}

    @cached_property
    def tensors(self) -> dict[str, Param]:
        return {name: param for name, param in self.params.items() if param.tensor}

    @cached_property
    def lead(self) -> str | None:
        """The tensor whose dtype is called the dtype of a case: the first of those with the most to choose from."""
        free = [name for name, param in self.tensors.items() if not (param.dtype or param.index or param.optional)]
        return max(free, key=lambda name: len(self.tensors[name].tensor or ()), default=None)

    @cached_property
    def dtypes(self) -> tuple[str, ...]:
        """The dtypes that a case can have; one empty name for an operator that takes no tensor."""
        if self.lead is None:
            return ("",)
        names = self.tensors[self.lead].tensor or ()
        for param in self.tensors.values():
            if param.dtype == self.lead:
                names = tuple(name for name in names if name in (param.tensor or ()))
        return names

    @cached_property
    def alike(self) -> tuple[str, ...]:
        """The lead, and the tensors that have its dtype."""
        return tuple(name for name, param in self.tensors.items() if self.lead in (name, param.dtype))

    @cached_property
    def letters(self) -> tuple[str, ...]:
        """The names in shapes that are not parameters."""
        names = list(self.sizes)
        for param in self.tensors.values():
            for size in param.sizes:
                names += sorted(size.names)
        return tuple(name for name in dict.fromkeys(names) if name not in (*self.params, "np", "math"))

    @cached_property
    def measured(self) -> frozenset[str]:
        """The names whose axes or sizes a constraint refers to. Merely sharing a tensor's shape does not count."""
        names: set[str] = set()
        for param in self.params.values():
            if param.expressions != (param.shape,):
                for expression in param.expressions:
                    names |= expression.names
        return frozenset(names)

    def expressions(self) -> Iterator[tuple[str, Expr]]:
        """Every expression, with the key that it stands under."""
        groups: list[tuple[str, tuple[Expr | None, ...]]] = []
        for key in ("reference", "observe", "distribution"):
            groups.append((key, (getattr(self, key),)))
        for key, binding in self.all_bindings.items():
            groups.append((key, (binding.when, binding.call)))
        for convention in self.conventions:
            groups.append(("conventions", (convention.when, *convention.formulas)))
        for param in self.params.values():
            groups.append(("params", param.expressions))
        for bounds in self.sizes.values():
            groups.append(("sizes", bounds))
        for key, group in groups:
            for expression in filter(None, group):
                yield key, expression

    def omitted(self, given: Collection[str] = ()) -> dict[str, Any]:
        """The default of each parameter that has one and is not among those given."""
        defaults = {}
        for name, param in self.params.items():
            if param.has_default and name not in given:
                defaults[name] = param.default
        return defaults

    def fitted_size(self, letter: str, wish: int) -> int:
        """The nearest value that a letter without bounds can have."""
        return max(1, wish)

    def fitted_batch(self, wish: tuple[int, ...]) -> tuple[int, ...]:
        return wish

    def result_dtypes(self, case: Case, output: int) -> tuple[str, ...]:
        """Those that are right for an output, where the operator knows that better than `returns` can say."""
        return ()

    def dtype_of(self, args: dict[str, Any]) -> str:
        return str(args[self.lead].dtype) if self.lead else ""

    @property
    def all_bindings(self) -> dict[str, Binding]:
        return self.bindings | self.target_bindings

    def key_of(self, side: Side) -> str:
        """The key of the mapping that speaks for a side: the target's if there is one, or else its framework's."""
        if isinstance(side, str):
            return side
        if self.target_bindings or self.missing:
            for key in side.binding_keys:
                if key in self.target_bindings or key in self.missing:
                    return key
        return side.framework

    def has_binding(self, side: Side) -> bool:
        key = self.key_of(side)
        if key not in self.bindings and key not in self.target_bindings:
            return False
        return isinstance(side, str) or not (self.binding(side).eager and side.compiles)

    def binding(self, side: Side) -> Binding:
        key = self.key_of(side)
        return self.target_bindings.get(key) or self.bindings[key]

    def apis(self, side: Side) -> list[str]:
        """The APIs that a binding calls, outermost first. A method of a tensor parameter is `torch.Tensor.abs`."""
        framework = framework_of(side)
        spec = frameworks()[self.target_frameworks.get(framework, framework)]
        modules = {spec.root, *(module.partition(".")[0] for module in self.imports)}
        found = []
        for called in self.binding(side).call.calls:
            head, _, rest = called.partition(".")
            if head in self.tensors and rest:
                found.append(f"{spec.tensor_api}.{rest}")
            elif head in modules:
                found.append(called)
        return found

    def api(self, side: Side) -> str:
        return next(iter(self.apis(side)), self.binding(side).call.text)

    def error(self, cause: str, key: str = "") -> MappingError:
        if key in self.earlier_files and key not in self.lines:
            return MappingError(cause, *self.earlier_files[key], self.name)
        return MappingError(cause, self.path, self.lines.get(key, self.line), self.name)
