import pytest

HEAD = """\
format: 1
family: toy
imports: [mine]
defaults:
  params: {x: {tensor: float32}}
  reference: np.negative(x)
  good: fake.negate(x)
  grad: false
  examples: [{x: {dtype: float32, values: [1, 500]}}]
operators:
"""


@pytest.fixture
def toys(pytester, fakes, monkeypatch):
    """Writes a project whose operators call the given functions on `bad`, and gives the options that run it."""
    # Other plugins would only make each worker slower to start.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def write(module="", **calls):
        pytester.makefile(".yaml", toy=HEAD + "".join(f"  {name}: {{bad: {e}(x)}}\n" for name, e in calls.items()))
        pytester.makepyfile(mine=module)
        options = ["--craft-mappings=toy.yaml", "--craft-known=off", "--craft-phases=examples", "--craft-report=out"]
        return ["-p", "xdist", "-p", "craft", "--craft-pair=good:bad", *options]

    return write
