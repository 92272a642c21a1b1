"""FlowMuT: mutation of real models, grounded in the state of their tensors. docs/flow.md describes it."""
