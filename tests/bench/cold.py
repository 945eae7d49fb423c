"""A table of request logs that is several times the memory that the server may use."""

import tempfile
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from harness.client import Client, Entity

from .contender import NO_AUTO_INDEXES, LazuliteContender
from .figure import Figure, Measures, number, print_heading, print_row, with_latency
from .machine import bytes_on_disk, bytes_read, memory_limit
from .reading import Reads
from .rows import NO_MATCH, position
from .tracks import Tracks
from .wrk import Load, Outcome

MEMORY_MEBIBYTES = 256
POINTS = 20_000
RANGES = 2000


def log_entry(device: str, second: int) -> Entity:
    """About 1,000 bytes."""
    return position(device, second) | {"Request": f"GET /orders/{second:06} " * 48}


LOGS = Tracks("logs", devices=1500, row=log_entry)


def run(seconds: int) -> None:
    print_heading([f"{LOGS.rows:,} rows of 1,000 bytes in {MEMORY_MEBIBYTES} MiB of memory", "Lazulite"])
    with (tempfile.TemporaryDirectory() as data, memory_limit(MEMORY_MEBIBYTES << 20) as confine,
          LazuliteContender(seconds).start("--data", data, NO_AUTO_INDEXES) as server,
          server.client() as client):
        confine(server.pid)
        for row in _measure(client, server.pid, Path(data), seconds):
            print_row(row)


def _measure(client: Client, pid: int, data: Path, seconds: int) -> Measures:
    client.create_table(LOGS.table)
    yield "Ingest", Figure(LOGS.rows / LOGS.fill(client, range(LOGS.devices)), "rows/s")
    yield "Disk for each row", Figure(bytes_on_disk(data) / LOGS.rows, "bytes")

    start = perf_counter()
    client.close()
    assert client.query(LOGS.table, filter=NO_MATCH) == [], "a row matched a filter that none can"
    yield "Table scan, no match", Figure(LOGS.rows / (perf_counter() - start), "rows/s")

    def once_each(load: Load) -> Outcome:
        return replace(load, limit=len(load.requests)).run(seconds)

    points = Reads(client, LOGS.point, 5 * POINTS, connections=1).load
    before = bytes_read(pid)
    outcome = once_each(replace(points, requests=points.requests[:POINTS]))
    yield "Point read, 1 connection", with_latency(outcome.rate())
    yield "Read from the disk for each", f"{number((bytes_read(pid) - before) / outcome.replies / 1024)} KiB"
    crowd = replace(points, requests=points.requests[POINTS:], connections=32)
    yield "Point read, 32 connections", with_latency(once_each(crowd).rate())
    ranges = Reads(client, LOGS.row_range, RANGES, connections=8).load
    yield "RowKey range of 100 rows, 8 connections", with_latency(once_each(ranges).rate())

    cached = Reads(client, replace(LOGS, devices=1).point, 100, connections=1)
    cached.time(1)
    yield "Cached point read, alone", with_latency(cached.time(seconds))
    with replace(crowd, connections=2).in_background():
        yield "Cached point read, beside 2 clients' cold ones", with_latency(cached.time(seconds))
