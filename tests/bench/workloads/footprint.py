"""What a server costs to start and to keep."""

import tempfile
from pathlib import Path
from statistics import median

from ..contender import Contender
from ..figure import Figure
from ..machine import anonymous_mebibytes
from ..timing import start_milliseconds
from . import Workload

STARTS = 5


def start_empty(contender: Contender) -> Figure:
    with contender.start() as server:
        server.stop()
        with tempfile.TemporaryDirectory() as parent:
            directories = [Path(tempfile.mkdtemp(dir=parent)) for _ in range(STARTS)]
            return Figure(median(start_milliseconds(server, directory, "/Tables")
                                 for directory in directories), "ms")


def memory(contender: Contender) -> Figure:
    return Figure(anonymous_mebibytes(contender.loaded().pid), "MiB")


WORKLOADS = [
    Workload("Start to first reply", start_empty, goal=50),
    Workload("Anonymous memory, loaded", memory, goal=20),
]
