"""Fills one table to each size in turn, and measures what should not depend on that size."""

import shutil
import sys
import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from harness.client import Client
from harness.control import account_name, control, fork

from . import scale_index
from .contender import NO_AUTO_INDEXES, LazuliteContender
from .figure import Figure, Measures, number, print_heading, print_row, with_latency
from .machine import anonymous_mebibytes, bytes_on_disk
from .reading import POINTS, QUERIES, Reads
from .rows import NO_MATCH, TRACK_ROWS, identified_position, position
from .timing import milliseconds, start_milliseconds
from .tracks import Tracks
from .wire import pass_text
from .writing import check_count, check_tracks, count_rows, fix_inserts
from .wrk import UNTIL_DONE, Outcome

ROWS_MIN = 10_000
ROWS_DROPPED_MAX = 10_000_000
ROWS_INGESTED_WITH_INDEX_MAX = 1_000_000
DISK_BYTES_PER_ROW_MAX = 280  # With the index.
DEVICES_PER_LOAD = 5000  # Each load is signed afresh, long before its signatures expire.
RESTARTS = 5
FORK_DEPTH = 3


def run(sizes: list[int], seconds: int) -> None:
    needed, free = sizes[-1] * DISK_BYTES_PER_ROW_MAX, shutil.disk_usage(tempfile.gettempdir()).free
    if needed > free:
        sys.exit(f"{sizes[-1]:,} rows need {needed / 1e9:.0f} GB of disk, "
                 f"and {free / 1e9:.0f} GB are free")
    contender = LazuliteContender(seconds)
    columns = []
    with tempfile.TemporaryDirectory() as data:
        for before, size in zip([0, *map(_size_after_indexing, sizes)], sizes):
            column = {}
            for name, value in _grow_and_measure(contender, Path(data), before, size):
                print(f"{size:,} rows: {name}: {value}", file=sys.stderr, flush=True)
                column[name] = value
            columns.append(column)
    print_heading(["Rows", *(f"{size:,}" for size in sizes)])
    for name in columns[0]:
        print_row([name, *(column[name] for column in columns)])

    size = min(sizes[-1], ROWS_DROPPED_MAX)
    print()
    print_heading([f"Dropping a table of {size:,} rows", "Lazulite"])
    for row in _drop(contender, size):
        print_row(row)


def _tracks(size: int) -> Tracks:
    return Tracks("positions", size // TRACK_ROWS, identified_position)


def _size_after_indexing(size: int) -> int:
    return size + round(min(size // 10, ROWS_INGESTED_WITH_INDEX_MAX), -3)


def _ingest(client: Client, before: int, size: int) -> Figure:
    if not before:
        client.create_table(_tracks(size).table)
    devices = range(before // TRACK_ROWS, size // TRACK_ROWS)
    seconds = sum(_tracks(size).fill(client, devices[start:start + DEVICES_PER_LOAD])
                  for start in range(0, len(devices), DEVICES_PER_LOAD))
    check_tracks(client, _tracks(size).table, size)
    return Figure((size - before) / seconds, "rows/s")


def _grow_and_measure(contender: LazuliteContender, data: Path, before: int, size: int) -> Measures:
    tracks = _tracks(size)
    options = ("--data", data, NO_AUTO_INDEXES)  # Or the scans below would soon be lookups.
    with contender.start(*options) as server, server.client() as client:
        if before:
            scale_index.remove(server, tracks)
        yield "Ingest, from the size before", _ingest(client, before, size)
        yield from _keyed_queries(client, tracks, contender.seconds)
        yield from _table_scan(client, tracks, contender.seconds)
        yield "Anonymous memory", Figure(anonymous_mebibytes(server.pid), "MiB")
        yield "Disk for each row", Figure(bytes_on_disk(data) / size, "bytes")
        yield from _branches(client, tracks, data, contender.seconds)
        client.close()
        server.stop()
        path = tracks.point(Random(0)).path
        restarts = (start_milliseconds(server, server.directory, path) for _ in range(RESTARTS))
        yield "Restart to first reply", Figure(median(restarts), "ms")
    with contender.start(*options) as server, server.client() as client:
        yield from scale_index.build_and_query(server, tracks, contender.seconds)
        yield "Ingest with the index", _ingest(client, size, _size_after_indexing(size))
        client.close()
        server.stop()


def _branches(client: Client, tracks: Tracks, data: Path, seconds: int) -> Measures:
    before = bytes_on_disk(data)
    forks, times = [client], []
    for depth in range(FORK_DEPTH):
        times.append(milliseconds(lambda: forks.append(fork(forks[-1]))))
        # Rows of its own among the others, so that no layer is empty.
        for device in range(0, tracks.devices, max(1, tracks.devices // 10)):
            forks[-1].insert_all(tracks.table, [position(pass_text(device) + "+", depth)])
    yield "Fork", Figure(median(times), "ms")
    control(client, "POST", "snapshots/base").expect(201)
    times = []
    for _ in range(RESTARTS):
        client.insert_all(tracks.table, [position("stray", 0)])
        times.append(milliseconds(lambda: control(client, "POST", "reset?to=base").expect(204)))
    yield "Reset", Figure(median(times), "ms")
    yield "Disk for those forks and resets", Figure((bytes_on_disk(data) - before) / 1024, "KiB")
    for name, value in _keyed_queries(forks[-1], tracks, seconds):
        yield f"{name}, in a fork of a fork of a fork", value
    for forked in reversed(forks[1:]):
        forked.close()
        control(client, "DELETE", f"forks/{account_name(forked)}").expect(204)
    control(client, "DELETE", "snapshots/base").expect(204)


def _keyed_queries(client: Client, tracks: Tracks, seconds: int) -> Measures:
    for name, make, count, connections in [
            ("Point read, 32 connections", tracks.point, POINTS, 32),
            ("RowKey range of 100 rows", tracks.row_range, QUERIES, 8),
            ("Partition scan, 1% match", tracks.partition_scan, QUERIES, 8)]:
        reads = Reads(client, make, count, connections)
        replace(reads.load, limit=count).run(UNTIL_DONE)  # Brings its rows into the page cache.
        yield name, with_latency(reads.time(seconds))
        client.close()


def _table_scan(client: Client, tracks: Tracks, seconds: int) -> Measures:
    times = [perf_counter()]
    for page in client.pages(tracks.table, filter=NO_MATCH):
        times.append(perf_counter())
        assert page.json()["value"] == [], "a row matched a filter that none can"
    replies = [(end - start) * 1000 for start, end in pairwise(times)]
    yield "Table scan, no match", Figure(tracks.rows / (times[-1] - times[0]), "rows/s")
    yield "Its replies", (f"{len(replies)} (p50 {number(median(replies))} ms, "
                          f"longest {number(max(replies))} ms)")
    points = Reads(client, tracks.point, POINTS, connections=1)
    with Reads(client, tracks.table_scan, QUERIES, connections=1).load.in_background():
        yield "Point read during table scans", with_latency(points.time(seconds))


def _drop(contender: LazuliteContender, size: int) -> Measures:
    """On a server of its own, so that the freed pages do not flatter or slow the sizes above."""
    table = _tracks(size).table
    seconds = max(1, size // 1_000_000)  # About as long as reclaiming the rows takes.
    with contender.start(NO_AUTO_INDEXES) as server, server.client() as client:
        _ingest(client, 0, size)
        calm, busy = client.create_table(), client.create_table()
        before = fix_inserts(client, calm, connections=1).run(contender.seconds)
        check_count(count_rows(client, calm), before)
        yield "A lone client's inserts before", _with_longest(before)
        drop = milliseconds(lambda: client.call("DELETE", f"/Tables('{table}')").expect(204))
        yield "Reply to the drop", Figure(drop, "ms")
        after = fix_inserts(client, busy, connections=1).run(seconds)
        check_count(count_rows(client, busy), after)
        client.call("GET", f"/{table}()").expect(404)
        yield f"Its inserts in the next {seconds} s", _with_longest(after)


def _with_longest(outcome: Outcome) -> str:
    return f"{with_latency(outcome.rate())}, longest {number(outcome.max_ms)} ms"
