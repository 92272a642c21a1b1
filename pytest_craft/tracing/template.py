"""The parts that every ported script has. They use the adapter's `tensor`, `to_numpy` and `is_tensor`."""

DOCSTRING = '''"""A model ported by pytest-craft. Run this file to compare its outputs with the source's.

w = load()
outputs = forward(w, *inputs)
"""'''

CONSTANT = """
def constant(value, dtype):
    return tensor(np.array(value, "float32" if dtype == "bfloat16" else dtype), dtype)
"""

EXPECT = """
def expect(value, traced, why):
    found, traced = to_numpy(value)[0], to_numpy(traced)[0] if is_tensor(traced) else np.array(traced)
    rtol = TOLERANCE if found.dtype.kind in "fc" else 0
    if found.shape != traced.shape or not np.allclose(found, traced, rtol, 0, equal_nan=True):
        raise ValueError(why)
"""

REQUIRE = """
def require(condition, why):
    if not condition:
        raise ValueError(why)
"""

CHECKED_SIZES = '''
def checked_sizes(*inputs):
    """The value of each of SIZES. Raises for shapes at which this script may be wrong."""
    found = {}
    for name, x in zip(INPUTS, inputs):
        shape = [int(length) for length in x.shape]
        wanted = [found.setdefault(size, n) if size in SIZES else size for size, n in zip(SHAPES[name], shape)]
        if shape != wanted or len(shape) != len(SHAPES[name]):
            raise ValueError(f"{name} has the shape {shape}, and this script is for {SHAPES[name]}")
    for size, (low, high) in SIZES.items():
        if not low <= found[size] <= high:
            raise ValueError(f"{size} is {found[size]}, and this script was checked from {low} to {high}")
    if np.prod(list(found.values())) > MAX_PRODUCT:
        raise ValueError(f"the sizes are {found}, and this script was checked up to a product of {MAX_PRODUCT}")
    return [found[size] for size in SIZES]
'''

MAIN = '''
def load(path=WEIGHTS):
    """The weights by their names in the source, and the traced inputs and outputs under inputs/ and outputs/."""
    with np.load(path) as arrays:
        halves = set(arrays["bfloat16/"])
        found = ((key, arrays[key]) for key in arrays if key != "bfloat16/")
        return {key: tensor(each, "bfloat16" if key in halves else each.dtype.name) for key, each in found}


def difference(ours, source):
    """The largest difference, relative to each element's size plus that of a typical one."""
    if ours.shape != source.shape or ours.dtype.kind != source.dtype.kind:
        return np.inf
    same = (ours == source) | ((ours != ours) & (source != source))
    if same.all() or source.dtype.kind not in "fc":
        return 0.0 if same.all() else np.inf
    sizes = np.abs(source[np.isfinite(source) & (source != 0)])
    typical = np.median(sizes) if sizes.size else 1.0
    with np.errstate(all="ignore"):
        gaps = np.abs(ours - source)[~same] / (np.abs(source)[~same] + typical)
    return float(np.nan_to_num(gaps, nan=np.inf, posinf=np.inf).max())


def run(w, folder=""):
    result = forward(w, *(w[folder + "inputs/" + name] for name in INPUTS))
    outputs = result.values() if isinstance(result, dict) else result if isinstance(result, tuple) else [result]
    return [to_numpy(each)[0] for each in outputs]


def nudged(x, random):
    """A floating tensor with each element moved by about one rounding."""
    values, dtype = to_numpy(x)
    if values.dtype.kind != "f":
        return x
    eps = 2.0**-7 if dtype == "bfloat16" else np.finfo(values.dtype).eps
    return tensor(np.array(values * (1 + eps * random.choice([-1, 1], values.shape)), values.dtype), dtype)


def compare(w, folder, where):
    ours = run(w, folder)
    gaps = [difference(y, to_numpy(w[folder + "outputs/" + name])[0]) for name, y in zip(OUTPUTS, ours)]
    limits = [TOLERANCE] * len(gaps)
    if TOLERANCE < max(gaps) <= MAX_TOLERANCE:  # It may be the model that amplifies rounding.
        random = np.random.default_rng(0)
        moved = run({key: nudged(each, random) for key, each in w.items()}, folder)
        limits = [min(max(TOLERANCE, 4 * difference(*pair)), MAX_TOLERANCE) for pair in zip(moved, ours)]
    for name, gap, limit in zip(OUTPUTS, gaps, limits):
        verdict = "matches" if gap <= limit else "DIFFERS from"
        why = " (widened, because the model amplifies rounding)" if limit > TOLERANCE else ""
        print(f"{name}{where} {verdict} the source: relative difference {gap:.1e}, tolerance {limit:.1e}{why}")
    return int(any(gap > limit for gap, limit in zip(gaps, limits)))


def main():
    w = load()
    status = compare(w, "", "")
    if SIZES:
        sizes = checked_sizes(*(w["resized/inputs/" + name] for name in INPUTS))
        status |= compare(w, "resized/", " at " + ", ".join(f"{name} {n}" for name, n in zip(SIZES, sizes)))
    return status


if __name__ == "__main__":
    sys.exit(main())
'''
