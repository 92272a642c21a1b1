"""Two NumPy-backed frameworks in which faults can be planted, registered as any further framework would be."""

from pytest_craft import Framework, Variant

GOOD = Framework("good", "fake", "fake_adapter", unsupported=("no kernel",), variants={"chip": Variant(device=True)})
BAD = Framework("bad", "fake", "fake_adapter", unsupported=("no kernel",), variants={"chip": Variant(device=True)})
