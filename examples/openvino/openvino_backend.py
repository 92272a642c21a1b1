"""OpenVINO as a backend of PyTorch. In this folder, run: pytest --craft-pair=pt:openvino --craft-op=remainder"""

import openvino
import torch

#: The CPU plugin computes 64-bit tensors in 32 bits, so every such call would be a finding.
DTYPES = (torch.float32, torch.int32, torch.bool)
SETTINGS = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}


def convert(function, example_args):
    if not example_args or any(each.dtype not in DTYPES for each in example_args):
        raise NotImplementedError("only tensors of float32, int32 and bool are taken")
    module = torch.nn.Module()
    module.forward = function
    try:
        program = torch.export.export(module, example_args)
        model = openvino.convert_model(program, input=[openvino.PartialShape(list(x.shape)) for x in example_args])
        compiled = openvino.compile_model(model, "CPU", SETTINGS)
    except Exception as error:
        raise NotImplementedError(" ".join(str(error).split())) from None
    return lambda *args: [torch.tensor(each) for each in compiled([x.numpy(force=True) for x in args]).values()]
