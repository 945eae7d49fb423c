"""Sends prepared requests with wrk, and fails on any refusal or broken connection."""

import math
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .figure import Figure
from .wire import PASS, SCATTERED

SCRIPT = Path(__file__).with_name("replay.lua")
REPLY_SECONDS_MAX = 30
# For a load that its `limit` or its caller ends. A signature is good for 15 minutes.
UNTIL_DONE = 600


class NoReplies(AssertionError):
    """A load ended before its first reply."""


@dataclass(frozen=True)
class Outcome:
    replies: int
    sent: int  # Some were still under way at the end, and may have been applied.
    stored: int  # Writes and batches that were acknowledged.
    reply_bytes: int
    seconds: float
    p50_ms: float
    p99_ms: float
    max_ms: float

    def rate(self) -> Figure:
        return Figure(self.replies / self.seconds, "/s", self.p50_ms, self.p99_ms)


@dataclass(frozen=True)
class Load:
    """`requests` go to `url` in order, again and again, until the time or the `limit` is up."""

    url: str
    requests: Sequence[bytes]
    connections: int = 1
    limit: int | None = None
    first_pass: int = 0

    def run(self, seconds: float) -> Outcome:
        with self._started(math.ceil(seconds)) as process:
            if seconds % 1:  # wrk takes only whole seconds.
                try:
                    process.wait(seconds)
                except subprocess.TimeoutExpired:
                    process.send_signal(signal.SIGINT)
            return _outcome(process)

    @contextmanager
    def in_background(self) -> Iterator[None]:
        with self._started(UNTIL_DONE) as process:
            yield
            process.send_signal(signal.SIGINT)
            _outcome(process)

    @contextmanager
    def _started(self, seconds: int) -> Iterator[subprocess.Popen[str]]:
        tally = self.limit or not all(request.startswith(b"GET ") for request in self.requests)
        with tempfile.NamedTemporaryFile() as file:
            for request in self.requests:
                file.write(b"%d\n%b\n%b\n%b" % (len(request), _offsets(PASS, request),
                                                _offsets(SCATTERED, request), request))
            file.flush()
            command = ["wrk", "--threads", 1, "--connections", self.connections,
                       "--duration", seconds, "--timeout", REPLY_SECONDS_MAX, "--script", SCRIPT,
                       self.url, "--", file.name, len(PASS), self.first_pass, self.limit or "none",
                       "tally" if tally else "count"]
            with subprocess.Popen([str(word) for word in command], text=True,
                                  stdout=subprocess.PIPE) as process:
                try:
                    if not process.stdout or process.stdout.readline() != "ready\n":
                        raise RuntimeError(f"wrk did not start on {self.url}")
                    yield process
                finally:
                    process.kill()


def _offsets(blank: str, request: bytes) -> bytes:
    return b" ".join(b"%d" % match.start() for match in re.finditer(blank.encode(), request))


def _outcome(process: subprocess.Popen[str]) -> Outcome:
    *counts, refusal = process.communicate()[0].partition("outcome\t")[2].split("\t", 10)
    if not counts:
        raise RuntimeError(f"wrk ended with status {process.returncode} and no figures")
    replies, sent, stored, size, duration, p50, p99, slowest, refused, broken = map(float, counts)
    if refused or broken or refusal.strip():
        raise AssertionError(f"{replies:.0f} replies, {refused:.0f} of them errors, "
                             f"{broken:.0f} broken connections. {refusal.strip()}")
    if not replies:
        raise NoReplies(f"no reply in {duration / 1e6:.1f} s")
    return Outcome(int(replies), int(sent), int(stored), int(size),
                   duration / 1e6, p50 / 1e3, p99 / 1e3, slowest / 1e3)
