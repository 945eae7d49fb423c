"""Times things that happen once: a call, and a server's start."""

import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from harness.account import DEVELOPMENT
from harness.client import Client
from harness.service import Service, environment

from .machine import on_server_core

LISTENING = re.compile(r"successfully (?:listening at http://|started on )(\S+)")


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def start_milliseconds(stopped: Service, directory: Path, path: str) -> float:
    """Runs the command of `stopped` again, in `directory`, until it has answered a GET of `path`.

    The harness polls for a server to listen, which is too coarse here; this waits on a pipe.
    """
    with on_server_core():
        start = time.perf_counter()
        process = subprocess.Popen(stopped.process.args, cwd=directory, env=environment(None),
                                   stdout=subprocess.PIPE, text=True)
    with process:
        try:
            address = next(filter(None, map(LISTENING.search, process.stdout or [])))[1]
            with Client(f"http://{address}/{DEVELOPMENT.name}") as client:
                client.call("GET", path).expect(200)
                return (time.perf_counter() - start) * 1000
        finally:
            process.send_signal(stopped.stop_signal)
            process.communicate()
