"""Run by path in a target's interpreter: imports a framework once, then runs each script in a fork of itself.

Each line of standard input is `[script, log]` in JSON. The answers are the fork's process id and then its exit status.
"""

import contextlib
import importlib
import json
import os
import resource
import runpy
import select
import signal
import sys
import traceback


def _run(script: str, log: str) -> None:
    status = 1
    try:
        os.setpgid(0, 0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        descriptor = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        os.dup2(descriptor, 1)
        os.dup2(descriptor, 2)
        sys.argv = [script]
        runpy.run_path(script, run_name="__main__")
        status = 0
    except SystemExit as request:
        status = request.code if isinstance(request.code, int) else int(request.code is not None)
        if isinstance(request.code, str):
            print(request.code)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def _wait(child: int) -> int:
    """The child's status. If whoever asked goes away meanwhile, the child is ended."""
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        if select.select([sys.stdin], [], [], 0.01)[0]:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(ended[1])


def main(module: str) -> None:
    sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(os.path.realpath(__file__))]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Frameworks write to standard output.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    print(json.dumps(str(getattr(importlib.import_module(module), "__version__", ""))), file=answers)
    for line in sys.stdin:
        sys.stdout.flush()
        if not (child := os.fork()):
            answers.close()
            _run(*json.loads(line))
        with contextlib.suppress(BrokenPipeError):
            print(child, file=answers)
        status = _wait(child)
        with contextlib.suppress(BrokenPipeError):
            print(status, file=answers)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
