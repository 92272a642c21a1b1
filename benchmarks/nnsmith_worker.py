"""NNSmith's side of nnsmith_speed.py. It runs in NNSmith's environment, and prints one line of JSON a method."""

import json
import logging
import sys
import time
import warnings
from statistics import mean

import torch
from nnsmith.abstract.op import Constant, Input
from nnsmith.graph_gen import model_gen
from nnsmith.materialize import Model
from nnsmith.narrow_spec import auto_opset

#: Its default, and the one that needs the solver least.
METHODS = ("symbolic-cinit", "concolic")
WARM_UP = 5


def main(nodes: int, count: int, largest: int) -> None:
    logging.disable()
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    kind = Model.init("torch", backend_target="cpu")
    kind.add_seed_setter()
    operators = auto_opset(kind)
    for method in METHODS:
        calls, sizes, started = [], [], 0.0
        for seed in range(-WARM_UP, count):
            if not seed:
                calls, sizes, started = [], [], time.process_time()
            try:
                graph = model_gen(operators, method, nodes, seed + WARM_UP, max_elem_per_tensor=largest).make_concrete()
                kind.from_gir(graph).make_oracle()  # Without the search for weights that its own fuzzer adds.
            except Exception:  # Its time counts, as that of an invalid model does in the campaign.
                continue
            computed = [each for each in graph.insts if not isinstance(each.iexpr.op, Input | Constant)]
            calls.append(len(computed))
            sizes += [int(graph.vars[name].nelement()) for each in computed for name in each.retvals()]
        seconds = time.process_time() - started
        figures = {"models": len(calls), "seconds": seconds, "nodes": mean(calls), "elements": mean(sizes)}
        print(json.dumps({"name": f"NNSmith, {method}", **figures}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
