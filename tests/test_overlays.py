"""The catalogue's overlays, which hold a further framework's bindings."""

import pytest

from pytest_craft.catalog import loader

FAMILY = """
    format: 1
    operators:
      neg:
        params: {x: {tensor: float}}
        reference: np.negative(x)
        pt: torch.neg(x)
        forms:
          method: {pt: x.neg()}
          twice: {params: {y: {tensor: float}}, reference: -2 * y, pt: torch.neg(2 * y)}
"""
HEAD = "format: 1\nextends: builtin\noperators:\n"


@pytest.fixture
def catalogue(write, tmp_path, monkeypatch):
    def load(overlay, sources=("builtin",)):
        write(FAMILY, "math.yaml")
        write(HEAD + overlay, "jax/math.yaml")
        monkeypatch.setattr(loader, "builtin_folder", lambda: tmp_path)
        return loader.load_catalog(sources)

    return load


def test_only_a_form_of_the_same_function_inherits_the_binding(catalogue):
    catalog = catalogue("  neg:\n    jx: jax.numpy.negative(x)\n")
    assert catalog.broken == []
    bound = {name: op.has_binding("jx") for name, op in catalog.operators.items()}
    assert bound == {"neg": True, "neg.method": True, "neg.twice": False}
    assert catalog.operators["neg"].shipped


def test_a_mistake_is_placed_in_the_overlay(catalogue):
    (broken,) = catalogue("  neg:\n    jx: jax.numpy.negative(z)\n").broken
    assert "jax/math.yaml:5" in str(broken.error)
    assert '"z"' in str(broken.error)


def test_an_overlay_of_no_operator_is_an_error(catalogue):
    (broken,) = catalogue("  nge:\n    jx: jax.numpy.negative(x)\n").broken
    assert "no such operator" in str(broken.error)


def test_the_catalogue_can_be_given_as_a_folder(catalogue, tmp_path):
    catalog = catalogue("  neg:\n    jx: jax.numpy.negative(x)\n", [tmp_path])
    assert catalog.broken == []
    assert catalog.operators["neg"].has_binding("jx")
