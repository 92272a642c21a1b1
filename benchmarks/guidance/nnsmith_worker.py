"""NNSmith's side of run.py, in NNSmith's environment. It prints a line after its warm-up, and after each model.

NNSmith 0.1.0 has no back end for `torch.compile`, so here each model is run eagerly and compiled.
"""

import contextlib
import itertools
import logging
import sys
import warnings

import torch
from nnsmith.graph_gen import model_gen
from nnsmith.materialize import Model
from nnsmith.narrow_spec import auto_opset

NODES, LARGEST = 10, 8192


def as_function(net):
    """Without the checks and the logs of `SymbolNet.forward`, at which Dynamo would break the graph."""
    steps = [(function, list(inputs), list(outputs)) for function, inputs, outputs, _ in net.instructions]
    returned = list(net.output_map)

    def call(values):
        values = dict(values)
        for function, inputs, outputs in steps:
            results = function(*[values[name] for name in inputs])
            if not isinstance(results, list):
                results = [results]
            values.update(zip(outputs, results, strict=True))
        return [values[name] for name in returned]

    return call


def main(seed: int) -> None:
    logging.disable()
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    kind = Model.init("torch", backend_target="cpu")
    kind.add_seed_setter()
    operators = auto_opset(kind)
    x = torch.ones(3, 19, requires_grad=True)
    warm_up = torch.compile(lambda x: torch.softmax(x @ x.T, 1))
    warm_up(x.detach())
    warm_up(x).sum().backward()
    print("#", 0, flush=True)
    sys.stdin.readline()
    for number in itertools.count(seed << 20):
        nodes = 0
        with contextlib.suppress(Exception), torch.no_grad():  # Its time counts, as that of a campaign's failures does.
            graph = model_gen(operators, "symbolic-cinit", NODES, number, max_elem_per_tensor=LARGEST).make_concrete()
            net = kind.from_gir(graph).torch_model.eval()
            call, inputs = as_function(net), net.get_random_inps()
            call(inputs)
            torch._dynamo.reset()
            torch.compile(call, dynamic=False)(inputs)
            nodes = len(net.instructions)
        print("#", nodes, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
