"""`pytest-craft port`: write a model as a script for another framework, and run it against the source's outputs."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

from pytest_craft.commands.trace import add_model_arguments, settings, source_of
from pytest_craft.engine.options import Options
from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.process import target_env
from pytest_craft.runner.target import Target, parse_target, require_installed
from pytest_craft.tracing.port import Port
from pytest_craft.tracing.tracer import MIN_SECONDS, is_file, trace_for_any_size

_LAST_WORDS = 1500


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument("--to", required=True, metavar="TARGET", help="the framework of the script, as in tf")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.py", help="default: FUNCTION_TARGET.py")
    parser.add_argument("--force", action="store_true", help="overwrite the script and its .npz file")
    parser.add_argument(
        "--no-check", action="store_true", help="do not run the script; the target need not be installed"
    )


def _paths(args: argparse.Namespace, target: Target) -> tuple[Path, Path]:
    name = Path(args.model).stem if is_file(args.model) else args.model.rpartition(":")[2]
    script = args.output or Path(re.sub(r"\W", "_", f"{name}_{target.name}") + ".py")
    if script.suffix != ".py":
        raise UsageError(f"the name of a script ends in .py, and {script} does not")
    if script.stem in (*target.spec.packages, "numpy"):
        raise UsageError(f"a script named {script.name} would import itself in place of {script.stem}")
    for path in (script, script.with_suffix(".npz")):
        if path.exists() and not (args.force and path.is_file()):
            raise UsageError(f"{path} exists already. Choose a new name with -o{', or pass --force' * path.is_file()}")
    return script, script.with_suffix(".npz")


def _check(script: Path, target: Target, options: Options) -> tuple[bool, str]:
    """Whether the script, run by itself, matches the source; and what it said."""
    env = dict(os.environ) | target_env(target)
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), *options.runner_options().paths]))
    with tempfile.TemporaryDirectory() as folder:  # Frameworks drop files into their working folder.
        command = [target.python, str(script.resolve())]
        try:
            run = subprocess.run(command, capture_output=True, env=env, cwd=folder, timeout=MIN_SECONDS)
        except subprocess.TimeoutExpired:
            return False, f"the script gave no result in {MIN_SECONDS:g} s"
    verdicts = [line for line in run.stdout.decode(errors="replace").splitlines() if " the source: " in line]
    last_words = run.stderr.decode(errors="replace").strip()[-_LAST_WORDS:]
    said = "\n".join(verdicts) or f"the script ended with status {run.returncode}:\n{last_words}"
    return bool(verdicts) and not run.returncode, said


def run(args: argparse.Namespace) -> int:
    options, operators = settings(args)
    target = parse_target(args.to, options.named_targets)
    if target.compiles or target.recording:
        raise UsageError(f"a script runs eagerly in a framework or on one of its devices, not in {target.name}")
    if not args.no_check:
        require_installed(target)
    script, weights = _paths(args, target)
    with Pool(options.runner_options()) as pool:
        trace, sizing = trace_for_any_size(pool, source_of(args, options), args.model, operators)
    port = Port(trace, operators, target, sizing)
    try:
        for path, content in ((weights, port.weights()), (script, port.script(weights.name))):
            write_atomically(path, content)
    except OSError as error:
        raise UsageError(f"cannot write {script} and {weights}: {error.strerror}") from None
    print(*port.notes, f"wrote {script} and {weights}", sep="\n", flush=True)
    if args.no_check:
        print("the script was not run")
        return 0
    source = port.trace.framework
    del port, trace, sizing  # The script loads the weights again.
    matches, said = _check(script, target, options)
    print(said)
    if not matches:
        print(f"to find the first call at fault: pytest --craft-pair={source}:{target.name} --craft-model={args.model}")
    return int(not matches)
