"""`pytest-craft weights`: copy a source's weights into its port, and save them in the port's own format."""

from __future__ import annotations

import argparse
import contextlib
import re
import tempfile
from pathlib import Path

from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_target, require_installed
from pytest_craft.sources.ports.copying import Copier, Copy
from pytest_craft.sources.ports.side import Side, load_afresh
from pytest_craft.sources.ports.summary import listed
from pytest_craft.tracing.tracer import MIN_MEMORY, MIN_SECONDS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="the source: module:function or file.py:function")
    parser.add_argument("port", help="its port, named likewise")
    parser.add_argument("--from", dest="source", default="pt", metavar="TARGET", help="the source's; default: pt")
    parser.add_argument("--to", required=True, metavar="TARGET", help="the port's framework, as in tf")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: the port's function, and a suffix")
    parser.add_argument("--force", action="store_true", help="overwrite the file")
    parser.add_argument("-v", "--verbose", action="store_true", help="print where each weight came from")


def _path(args: argparse.Namespace, port: Side) -> Path:
    suffix = port.file.suffix
    if not suffix:
        raise UsageError(f"the adapter of {port.target.name} has no file to save the weights of {port.spec} in")
    path: Path = args.output or Path(re.sub(r"\W", "_", args.port.rpartition(":")[2]) + suffix)
    if port.file.needs_suffix and not path.name.endswith(suffix):
        raise UsageError(f"{port.target.spec.module} needs a name that ends in {suffix}, and {path} does not")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not (args.force and path.is_file()):
        raise UsageError(f"{path} exists already. Choose a new name with -o{', or pass --force' * path.is_file()}")
    return path


def _save(port: Side, copy: Copy, path: Path) -> None:
    """A file that is there stays as it is until the new one is whole."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            port.save(copy.weights, Path(folder, path.name))
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def _report(copier: Copier, copy: Copy, is_verbose: bool) -> None:
    print(f"copied {len(copy.links)} weights")
    if is_verbose:
        for name, link in copy.links.items():
            print(f"  {name} <- {', '.join(link.sources)}")
    for what, names in (("the source has none for", copier.left_alone(copy)), ("not used", copier.unused(copy))):
        if names:
            print(f"{what}: {listed(names)}")


def run(args: argparse.Namespace) -> int:
    options = load_options(Path.cwd())
    targets = [parse_target(name, options.named_targets) for name in (args.source, args.to)]
    for target in targets:
        require_installed(target)
    with Pool(options.runner_options()) as pool, contextlib.ExitStack() as patience:
        source, port = Side(pool, targets[0], args.model, "source"), Side(pool, targets[1], args.port, "port")
        for side in (source, port):
            patience.enter_context(side.runner.patient(MIN_SECONDS, MIN_MEMORY))
        load_afresh(source, port)
        if not port.weights:
            raise UsageError(f"the port {args.port} has no weights")
        path = _path(args, port)
        copier = Copier(source, port)
        if not copier.ours:
            raise UsageError(f"the port {args.port} has no weights")
        copy = copier.copy()
        _save(port, copy, path)
    _report(copier, copy, args.verbose)
    print(f"wrote {path}. Load it in the port's function with {port.file.loading.format(str(path))}")
    check = f"pytest --craft-pair={args.source}:{args.to} --craft-model={args.model} --craft-port={args.port}"
    if copy.is_right:
        print(f"with these weights the port's outputs are near the source's. To check it in full: {check}")
        return 0
    wrong = copier.first_wrong(copy)
    place = f", from {wrong.owner or 'the model itself'} or before" if wrong else ""
    print(f"with these weights the port does NOT give the source's outputs{place}. To find the module: {check}")
    return 1
