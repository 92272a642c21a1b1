"""Plants a fault at one node of a traced model, on the Paddle side. Runners import it for `spoilt`."""

from dataclasses import replace

KINDS = ("scaled", "shifted", "one element", "not a number", "exception", "gradient")


def spoilt(outputs, kind):
    import paddle

    if isinstance(outputs, tuple | list):
        return [spoilt(outputs[0], kind), *outputs[1:]]
    y = outputs
    if kind == "exception":
        raise RuntimeError("a planted exception")
    if not y.is_floating_point():
        return paddle.logical_not(y) if y.dtype == paddle.bool else paddle.where(y > 0, y - 1, y + 1)
    first = (paddle.arange(y.size) == 0).reshape(y.shape)
    return {
        "scaled": lambda: y * 1.001,
        "shifted": lambda: y + 1e-3,
        "one element": lambda: paddle.where(first, y * 1.01 + 0.01, y),
        "not a number": lambda: paddle.where(first, y * float("nan"), y),
        "gradient": lambda: y.detach() + (y - y.detach()) * 0.9,
    }[kind]()


def plant(trace, operators, number, kind):
    """The trace and the operators, with that node alone calling a binding that goes wrong in this way."""
    from pytest_craft.catalog import expr

    node = trace.nodes[number]
    op = operators[node.operator]
    call = expr.parse(f"spoil.spoilt({op.bindings['pd'].call.text}, {kind!r})")
    bindings = op.bindings | {"pd": op.bindings["pd"].model_copy(update={"call": call})}
    twin = op.model_copy(
        update={"name": f"{op.name}_", "form_of": op.name, "bindings": bindings, "imports": ("spoil",)}
    )
    nodes = tuple(replace(each, operator=twin.name) if each is node else each for each in trace.nodes)
    case = replace(trace.case, program=replace(trace.case.program, nodes=nodes))
    return replace(trace, case=case), {**operators, twin.name: twin}


def kinds_at(trace, number):
    """A wrong gradient is a fault only at a node that a gradient passes through."""
    reached = set(trace.case.wrt)
    for node, record in zip(trace.nodes, trace.records, strict=True):
        if record.outputs[0].dtype == "float32" and reached & {e.partition("[")[0] for e in node.inputs.values()}:
            reached.add(node.output)
    return KINDS if trace.nodes[number].output in reached else KINDS[:-1]
