"""What an index on a scattered, unique text costs and gives, at one size of `scale`."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from threading import Event
from uuid import uuid4

from harness.client import NO_CONTENT, Client
from harness.service import Service

from .figure import Figure, Measures, number, with_latency
from .indexing import (BUILD_SECONDS_MAX, POINT_QUERIES, build_index, drop_index, is_indexed,
                       warm_lookups)
from .machine import wait_until_idle
from .rows import UNIQUE
from .timing import milliseconds
from .tracks import Tracks

PAUSE_SECONDS = 0.002  # Between a bystander's requests, so that they leave the core to the build.
BYSTANDER_POINTS = 200
LOOKUP_ROUNDS = 5


def build_and_query(server: Service, tracks: Tracks, seconds: int) -> Measures:
    with _bystanders(server, tracks) as calm:
        time.sleep(seconds)
    with server.client() as client:
        with _bystanders(server, tracks) as busy:
            start = time.perf_counter()
            index = build_index(client, tracks.table, UNIQUE)
            taken = time.perf_counter() - start
        yield "Building an index", Figure(taken, "s")
        yield "Index for each row", Figure(index["bytes"] / tracks.rows, "bytes")
        for name in calm:
            yield f"{name} before the build", _spread(calm[name])
            yield f"{name} during the build", _spread(busy[name])
        wait_until_idle(server.pid, BUILD_SECONDS_MAX)
        yield from _lookups(client, tracks, seconds)


def remove(server: Service, tracks: Tracks) -> None:
    with server.client() as client:
        drop_index(client, tracks.table, UNIQUE)
    wait_until_idle(server.pid, BUILD_SECONDS_MAX)


def _lookups(client: Client, tracks: Tracks, seconds: int) -> Measures:
    """The median of loads that take turns, so that a slow spell flatters no ratio."""
    kinds = {"one match": tracks.one_match, "no match": tracks.no_match}
    for name, make in kinds.items():
        assert is_indexed(client, make(Random(0))), f"no index serves an equality with {name}"
    loads = [warm_lookups(client, make) for make in (tracks.point_query, *kinds.values())]
    rounds = [[load.time(seconds) for load in loads] for _ in range(LOOKUP_ROUNDS)]
    points, *rates = (sorted(runs, key=lambda run: run.value)[len(runs) // 2] for runs in zip(*rounds))
    yield "Point query, 32 connections", with_latency(points)
    for name, rate in zip(kinds, rates):
        yield f"Equality with {name}, 32 connections", with_latency(rate)
        yield f"Cost of an equality with {name}", Figure(points.value / rate.value, POINT_QUERIES)


@contextmanager
def _bystanders(server: Service, tracks: Tracks) -> Iterator[dict[str, list[float]]]:
    """One client reads cached rows, and one inserts into the table. Gives their milliseconds.

    Not with wrk, which can neither be paced nor sign requests for as long as a build may last.
    """
    random, done = Random(0), Event()
    paths = [tracks.point(random).path for _ in range(BYSTANDER_POINTS)]
    with server.client() as client:
        for path in paths:
            client.call("GET", path).expect(200)

    def read(client: Client) -> None:
        client.call("GET", random.choice(paths)).expect(200)

    def insert(client: Client) -> None:
        row = {"PartitionKey": "bystander", "RowKey": str(time.time_ns()), UNIQUE: uuid4().hex}
        client.call("POST", f"/{tracks.table}", row, NO_CONTENT).expect(204)

    def repeat(action: Callable[[Client], None]) -> list[float]:
        with server.client() as client:
            times = [milliseconds(lambda: action(client))]
            while not done.wait(PAUSE_SECONDS):
                times.append(milliseconds(lambda: action(client)))
        return times

    results: dict[str, list[float]] = {}
    with ThreadPoolExecutor() as pool:
        running = {"Point reads": pool.submit(repeat, read), "Inserts": pool.submit(repeat, insert)}
        try:
            yield results
        finally:
            done.set()
    results.update({name: future.result() for name, future in running.items()})


def _spread(times: list[float]) -> str:
    ranked = sorted(times)
    p50, p99 = (number(ranked[int(len(ranked) * share)]) for share in (0.5, 0.99))
    return f"p99 {p99} ms (p50 {p50} ms, longest {number(ranked[-1])} ms, of {len(ranked):,})"
