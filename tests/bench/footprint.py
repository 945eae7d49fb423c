"""What a server costs to start and to keep."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .contender import Contender
from .figure import Figure
from .machine import anonymous_mebibytes
from .timing import start_milliseconds

STARTS = 3


def start_empty(contender: Contender) -> Iterator[Figure]:
    with contender.start() as server, tempfile.TemporaryDirectory() as parent:
        server.stop()
        while True:
            directories = [Path(tempfile.mkdtemp(dir=parent)) for _ in range(STARTS)]
            yield Figure(median(start_milliseconds(server, directory, "/Tables")
                                for directory in directories), "ms")


def memory(contender: Contender) -> Iterator[Figure]:
    yield Figure(anonymous_mebibytes(contender.loaded().pid), "MiB")
