"""A Flax model as a pure function of its arrays. Scripts copy this.

The modules that run are copies, made for each call from the arrays as they then are. So the arrays may be JAX's
tracers, and a module is known by its path and not by its identity.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import flax
import jax
import numpy as np
from flax import linen, nnx

from pytest_craft.runner.adapters.ports import Report

Keys = tuple[Any, ...]


class Slot:
    """One leaf of a model's variables."""

    def __init__(self, keys: Keys, value: Any, is_trained: bool) -> None:
        #: The names of the modules around it, and then its own.
        self.keys = tuple(map(str, keys))
        self.value, self.is_trained = value, is_trained
        if isinstance(value, np.ndarray):
            self.value = jax.device_put(value)


def is_numeric(value: Any) -> bool:
    return isinstance(value, jax.Array) and not jax.numpy.issubdtype(value.dtype, jax.dtypes.prng_key)


def concrete(x: Any) -> Any:
    """A tracer of an eager gradient has its values with it. One of `vmap` or `remat` has none."""
    if isinstance(x, jax.core.Tracer):
        return x.to_concrete_value()
    return x


def keyed_leaves(tree: Any) -> dict[Keys, Any]:
    """Without the attribute in which a variable or a box holds its array."""
    found = {}
    for path, leaf in jax.tree_util.tree_flatten_with_path(tree)[0]:
        keys = []
        for step in path:
            name = getattr(step, "key", getattr(step, "idx", getattr(step, "name", None)))
            if not (isinstance(step, jax.tree_util.GetAttrKey) and name in ("value", "raw_value", "_raw_value")):
                keys.append(name)
        found[tuple(keys)] = leaf
    return found


class Network:
    """A function with no modules and no weights. The two kinds of Flax module fill in the rest."""

    layer_type: Any = nnx.Module
    loading = ""

    def __init__(self, model: Any) -> None:
        self.model = model
        #: By path, each before those inside it.
        self.modules: dict[str, Any] = {}
        #: By their keys in the tree of variables.
        self.slots: dict[Keys, Slot] = {}
        self.structure = jax.tree.structure({})
        #: The keys of the slots that hold the state of a random generator.
        self.generators: Collection[Keys] = ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        result, variables = self.applied(self.variables(), args, kwargs)
        for keys, value in keyed_leaves(variables).items():
            if keys in self.slots and not self.slots[keys].is_trained:
                self.slots[keys].value = concrete(value)
        return result

    def variables(self) -> Any:
        return self.structure.unflatten([slot.value for slot in self.slots.values()])

    def applied(self, variables: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, Any]:
        """The result, and the variables that the call may have changed."""
        return self.model(*args, **kwargs), {}

    def find_modules(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        """Completes `modules`."""

        def refuse(method: Callable[..., Any], args: Any, kwargs: Any, context: Any) -> Any:
            raise TypeError(
                f"the function hides the variables of its {type(context.module).__name__}. Return (module, variables) "
                "as the model, or functools.partial(module.apply, variables, ...)"
            )

        with linen.intercept_methods(refuse):
            self.applied(self.variables(), args, kwargs)

    def watching(self, report: Report) -> contextlib.AbstractContextManager[Any]:
        return contextlib.nullcontext()

    def parameters(self, variables: Any) -> Any:
        """The trained part, as the user would hand it to an optimiser. Its leaves are in the order of the slots."""
        return {}

    def weights(self) -> dict[Keys, Slot]:
        found = {}
        for keys, slot in self.slots.items():
            if is_numeric(slot.value) and keys not in self.generators:
                found[keys] = slot
        return found

    def saved(self) -> dict[str, Any]:
        flat = {tuple(map(str, keys)): np.asarray(slot.value) for keys, slot in self.weights().items()}
        return dict(flax.traverse_util.unflatten_dict(flat))


class LinenNetwork(Network):
    layer_type = linen.Module
    loading = "variables = jax.device_put(flax.serialization.msgpack_restore(pathlib.Path({!r}).read_bytes()))"

    def __init__(self, module: Any, variables: Any, options: Mapping[str, Any]) -> None:
        """`options` are further keyword arguments of `apply`."""
        super().__init__(module)
        self.options = dict(options)
        self.options.pop("mutable", None)
        if variables and "params" not in variables and "batch_stats" not in variables:
            raise TypeError('the variables have no "params". Give all that init returned, as {"params": ...}')
        self.structure = jax.tree.structure(variables)
        for keys, value in keyed_leaves(variables).items():
            self.slots[keys] = Slot(keys[1:], value, keys[0] == "params")
        self.modules[""] = module

    def find_modules(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        """They exist only while the model runs."""

        def note(method: Callable[..., Any], args: Any, kwargs: Any, context: Any) -> Any:
            if context.module.scope is not None:
                self.modules.setdefault(".".join(context.module.path), context.module)
            return method(*args, **kwargs)

        with linen.intercept_methods(note):
            self.applied(self.variables(), args, kwargs)

    def applied(self, variables: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, Any]:
        mutable = [name for name in variables if name != "params"]
        options = {**self.options, "rngs": drawn_key(), **kwargs}
        result, changed = self.model.apply(variables, *args, mutable=mutable, **options)
        return result, changed

    def watching(self, report: Report) -> contextlib.AbstractContextManager[Any]:
        def watched(method: Callable[..., Any], args: Any, kwargs: Any, context: Any) -> Any:
            if context.method_name != "__call__" or context.module.scope is None:
                return method(*args, **kwargs)
            return report(".".join(context.module.path), context.module, method, args, kwargs)

        interception: contextlib.AbstractContextManager[Any] = linen.intercept_methods(watched)
        return interception

    def parameters(self, variables: Any) -> Any:
        return variables.get("params", {})


def drawn_key() -> Any:
    return jax.random.wrap_key_data(np.random.randint(2**31, size=2).astype("uint32"), impl="threefry2x32")


class PathTag:
    """A module's path, as an attribute that its copies keep. All are equal, so that like layers can be stacked."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PathTag)

    def __hash__(self) -> int:
        return 0


class NnxNetwork(Network):
    loading = (
        "saved = jax.device_put(flax.serialization.msgpack_restore(pathlib.Path({!r}).read_bytes())); "
        "state = nnx.state(model); nnx.replace_by_pure_dict(state, saved); nnx.update(model, state)"
    )

    def __init__(self, model: Any, roots: Mapping[str, Any], trained: Any) -> None:
        """`roots` has the module under "", or those that a function refers to. `trained` is a filter of variables."""
        super().__init__(model)
        self.names, self.trained = list(roots), trained
        whole: Any = dict(roots)
        prefix: Keys = ()
        if len(roots) == 1:
            whole, prefix = roots[self.names[0]], tuple(filter(None, self.names))
        whole = nnx.clone(whole)
        found = {keys: each for keys, each in nnx.iter_graph(whole) if isinstance(each, nnx.Module)}
        for keys in sorted(found, key=len):
            path = ".".join(map(str, (*prefix, *keys)))
            self.modules[path] = found[keys]
            if callable(found[keys]):
                found[keys].path_tag = PathTag(path)
        self.graph, state = nnx.split(whole)
        self.structure = jax.tree.structure(state)
        parameters = keyed_leaves(self.parameters(state))
        self.generators = keyed_leaves(nnx.filter_state(state, nnx.RngState)).keys()
        for keys, value in keyed_leaves(state).items():
            self.slots[keys] = Slot((*prefix, *keys), value, keys in parameters)

    def applied(self, variables: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, Any]:
        whole = nnx.merge(self.graph, variables)
        if self.names == [""]:
            method = getattr(self.model, "__func__", None) or type(whole).__call__
            return method(whole, *args, **kwargs), nnx.state(whole)
        roots = whole
        if len(self.names) == 1:
            roots = {self.names[0]: whole}
        with referring_to(inspect.unwrap(self.model), roots):
            return self.model(*args, **kwargs), nnx.state(whole)

    def find_modules(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        """They are all known."""

    @contextlib.contextmanager
    def watching(self, report: Report) -> Iterator[None]:
        """The modules have no `__call__` in common, so each class gets its own."""

        def watcher(plain: Callable[..., Any]) -> Callable[..., Any]:
            def watched(module: Any, /, *args: Any, **kwargs: Any) -> Any:
                if not hasattr(module, "path_tag"):
                    return plain(module, *args, **kwargs)
                return report(module.path_tag.path, module, functools.partial(plain, module), args, kwargs)

            # `nnx.Sequential` reads the signature, to see who takes `rngs`.
            return functools.wraps(plain)(watched)

        kinds = {type(module): type(module).__call__ for module in self.modules.values() if callable(module)}
        with contextlib.ExitStack() as stack:
            for kind, plain in kinds.items():
                if "__call__" in vars(kind):
                    stack.callback(setattr, kind, "__call__", vars(kind)["__call__"])
                else:
                    stack.callback(delattr, kind, "__call__")
                kind.__call__ = watcher(plain)
            yield

    def parameters(self, variables: Any) -> Any:
        return nnx.pure(nnx.filter_state(variables, self.trained))


@contextlib.contextmanager
def referring_to(function: Any, values: Mapping[str, Any]) -> Iterator[None]:
    """While it lasts, these names mean these values inside the function."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    with contextlib.ExitStack() as stack:
        for name, value in values.items():
            if name in cells:
                stack.callback(setattr, cells[name], "cell_contents", cells[name].cell_contents)
                cells[name].cell_contents = value
            else:
                stack.callback(function.__globals__.update, {name: function.__globals__[name]})
                function.__globals__[name] = value
        yield


def linen_network(model: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> LinenNetwork | None:
    """None if the model is not a linen module in one of the forms in which people hand one on."""
    options: dict[str, Any] = {}
    if isinstance(model, functools.partial) and getattr(model.func, "__name__", "") == "apply" and len(model.args) == 1:
        model, options = (getattr(model.func, "__self__", None), model.args[0]), dict(model.keywords)
    elif inspect.ismethod(model) and isinstance(model.__self__, linen.Module) and model.__self__.scope is not None:
        model, options = model.__self__, {"method": model.__name__}
    if isinstance(model, linen.Module) and model.scope is not None:
        model = model.unbind()
    elif isinstance(model, linen.Module):
        model = model, model.init(drawn_key(), *args, **kwargs)
    if not (isinstance(model, tuple) and isinstance(model[0], linen.Module)):
        return None
    return LinenNetwork(model[0], model[1], options)


def nnx_roots(model: Any) -> dict[str, Any]:
    """The model; or, if it is a function or a method, the modules that it refers to."""
    holder = getattr(model, "__self__", model)
    if isinstance(holder, nnx.Module):
        return {"": holder}
    if not inspect.isfunction(inspect.unwrap(model)):
        return {}
    closure = inspect.getclosurevars(inspect.unwrap(model))
    variables = {**closure.globals, **closure.nonlocals}
    return {name: each for name, each in variables.items() if isinstance(each, nnx.Module)}


def network_of(model: Any, args: Sequence[Any], kwargs: Mapping[str, Any], training: bool, trained: Any) -> Network:
    """A linen module takes its mode from its own arguments. `trained` is a filter of nnx variables."""
    network = linen_network(model, args, kwargs)
    if network:
        return network
    roots = nnx_roots(model)
    if not roots:
        return Network(model)
    for root in roots.values():
        if not training:
            root.eval()
    return NnxNetwork(model, roots, trained)
