"""Which core runs what, and what a process takes from the machine."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, CLIENT_CORE = CORES[0], CORES[-1]
IDLE_WINDOW_SECONDS = 0.05
IDLE_SHARE_MAX = 0.05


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


def cpu_nanoseconds(pid: int) -> int:
    total = 0
    for task in Path(f"/proc/{pid}/task").glob("*/schedstat"):
        with suppress(FileNotFoundError, ProcessLookupError):  # The thread has just ended.
            total += int(task.read_text().split()[0])
    return total


def wait_until_idle(pid: int, seconds_max: float = 60) -> None:
    """Outlasts what a server does after a load: queued requests, saving, collecting garbage."""
    deadline = time.monotonic() + seconds_max
    while time.monotonic() < deadline:
        before = cpu_nanoseconds(pid)
        time.sleep(IDLE_WINDOW_SECONDS)
        if cpu_nanoseconds(pid) - before < IDLE_SHARE_MAX * IDLE_WINDOW_SECONDS * 1e9:
            return
    raise TimeoutError(f"the server is still busy after {seconds_max} s")


def anonymous_mebibytes(pid: int) -> float:
    return _kibibytes(Path(f"/proc/{pid}/status"), "RssAnon") / 1024


def bytes_on_disk(directory: Path) -> int:
    return sum(file.stat().st_blocks * 512 for file in directory.rglob("*"))


def bytes_read(pid: int) -> int:
    return int(re.findall(r"^read_bytes: (\d+)", Path(f"/proc/{pid}/io").read_text(), re.MULTILINE)[0])


@contextmanager
def memory_limit(size: int) -> Iterator[Callable[[int], object]]:
    """Gives a function that confines a process, page cache included. It needs root."""
    root = Path("/sys/fs/cgroup")
    own = re.search(r":memory:/(.*)", Path("/proc/self/cgroup").read_text())  # in cgroup v1 alone
    parent, setting = (root / "memory" / own[1], "memory.limit_in_bytes") if own else (root, "memory.max")
    (group := parent / f"lazulite-bench-{os.getpid()}").mkdir()
    try:
        (group / setting).write_text(str(size))
        yield lambda pid: (group / "cgroup.procs").write_text(str(pid))
    finally:
        group.rmdir()


def describe() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = _kibibytes(Path("/proc/meminfo"), "MemTotal") / 2**20
    return (f"{model[1] if model else os.uname().machine}, {len(CORES)} cores, {memory:.0f} GiB. "
            f"Servers on core {SERVER_CORE}, load on core {CLIENT_CORE}.")


def _kibibytes(file: Path, field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+) kB", file.read_text())[0])
