"""Which core runs what, and what a process takes from the machine."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, CLIENT_CORE = CORES[0], CORES[-1]


def keep_to_client_core() -> None:
    os.sched_setaffinity(0, {CLIENT_CORE})


@contextmanager
def on_server_core() -> Iterator[None]:
    """Processes that start inside inherit the servers' core, and stay there."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        keep_to_client_core()


def anonymous_mebibytes(pid: int) -> float:
    return _kibibytes(Path(f"/proc/{pid}/status"), "RssAnon") / 1024


def bytes_on_disk(directory: Path) -> int:
    return sum(file.stat().st_blocks * 512 for file in directory.rglob("*"))


def describe() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = _kibibytes(Path("/proc/meminfo"), "MemTotal") / 2**20
    return (f"{model[1] if model else os.uname().machine}, {len(CORES)} cores, {memory:.0f} GiB. "
            f"Servers on core {SERVER_CORE}, load on core {CLIENT_CORE}.")


def _kibibytes(file: Path, field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+) kB", file.read_text())[0])
