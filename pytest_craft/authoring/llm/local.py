"""A model served by `transformers serve` on loopback, for as long as a block runs."""

from __future__ import annotations

import contextlib
import http.client
import importlib.util
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence

from pytest_craft.errors import RunnerError, UsageError

HOST = "127.0.0.1"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
#: The first start downloads the weights.
_START_SECONDS = 1800
_STOP_SECONDS = 10
_LOG_TAIL = 1500


def command(model: str, dtype: str) -> list[str]:
    if importlib.util.find_spec("transformers") is None:
        raise UsageError('serving a model needs `pip install torch "transformers[serving]>=5.5"`')
    return [sys.executable, "-m", "transformers.cli.transformers", "serve", model, "--dtype", dtype]


def _is_ready(port: int) -> bool:
    with contextlib.closing(http.client.HTTPConnection(HOST, port, timeout=5)) as connection:
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False


@contextlib.contextmanager
def serving(server: Sequence[str], threads: int | None = None) -> Iterator[str]:
    """Starts a server that takes --host and --port, and gives its URL. It is ended however the block ends."""
    with socket.socket() as finder:
        finder.bind((HOST, 0))
        port = finder.getsockname()[1]
    env = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
    env |= {"OMP_NUM_THREADS": str(threads), "MKL_NUM_THREADS": str(threads)} if threads else {}
    with tempfile.TemporaryFile() as log:
        arguments = [*server, "--host", HOST, "--port", str(port)]
        process = subprocess.Popen(
            arguments, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=env, start_new_session=True
        )
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _is_ready(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RunnerError(f"the server did not start:\n{log.read()[-_LOG_TAIL:].decode(errors='replace')}")
                time.sleep(0.2)
            yield f"http://{HOST}:{port}/v1"
        finally:
            for number in (signal.SIGTERM, signal.SIGKILL):
                with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(process.pid, number)
                    process.wait(_STOP_SECONDS)
