"""Loads of reads whose right answers are known."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from statistics import mean
from urllib.parse import quote

from harness.client import Client, Entity, Reply

from . import wire
from .figure import Figure
from .wrk import Load, Outcome

POINTS = 20_000  # How many different requests a load of point reads has,
QUERIES = 1000  # and a load of queries.
SAMPLES = 5


@dataclass(frozen=True)
class Read:
    path: str
    rows: Iterable[Entity]  # May be lazy: only those of the samples are looked at, once.
    headers: Mapping[str, str] = field(default_factory=dict)


def query_path(table: str, condition: str) -> str:
    return f"/{table}()?$filter={quote(condition)}"


class Reads:
    """`count` reads from `make`, the same for every server. The first few are checked in full."""

    def __init__(self, client: Client, make: Callable[[Random], Read], count: int,
                 connections: int = 1) -> None:
        random = Random(0)
        reads = [make(random) for _ in range(count)]
        self._body_bytes = mean(len(_checked_reply(client, read).body) for read in reads[:SAMPLES])
        requests = [wire.request(client, "GET", read.path, headers=read.headers) for read in reads]
        self.load = Load(client.endpoint, requests, connections)

    def time(self, seconds: float) -> Figure:
        return self.checked(self.load.run(seconds)).rate()

    def checked(self, outcome: Outcome) -> Outcome:
        """Under load only statuses and sizes are known."""
        size = outcome.reply_bytes / outcome.replies
        assert size > 0.95 * self._body_bytes, (
            f"replies under load have {size:.0f} bytes, and the right ones {self._body_bytes:.0f}")
        return outcome


def values(entity: Entity) -> Entity:
    """Without what a server adds, and without annotations."""
    return {name: value for name, value in entity.items()
            if "odata." not in name and name != "Timestamp"}


def _checked_reply(client: Client, read: Read) -> Reply:
    reply = client.call("GET", read.path, headers=read.headers).expect(200)
    document = reply.json()
    rows = [values(row) for row in document.get("value", [document])]
    assert rows == [values(row) for row in read.rows], f"wrong rows for {read.path:.200}: {rows!s:.400}"
    return reply
