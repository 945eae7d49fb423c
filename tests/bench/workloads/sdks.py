"""A typical test suite through Microsoft's SDKs, which themselves take most of the time."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..contender import Contender
from ..figure import Figure
from . import Workload

SUITES = Path(__file__).parents[1] / "suites"
CASES = 50  # Each makes 22 requests, on a table of its own.


def run_suite(interpreter: str, program: str, contender: Contender) -> Iterator[Figure]:
    """On a server that has just started, as in CI."""
    with contender.start() as server:
        command = [interpreter, str(SUITES / program), server.connection_string, str(CASES)]
        yield Figure(float(subprocess.check_output(command)), "ms")


WORKLOADS = [
    Workload(f"Suite of {CASES} tests, JS SDK", partial(run_suite, "node", "typical.mjs"),
             runs_once=True),
    Workload(f"Suite of {CASES} tests, Python SDK",
             partial(run_suite, sys.executable, "typical.py"), runs_once=True),
]
