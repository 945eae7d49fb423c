"""What a lookup through an index costs, and what an index costs the writes to its table."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from random import Random

from harness.client import BATCH_SIZE_MAX, Client, Entity

from .. import wire
from ..contender import Contender
from ..figure import SHARE_OF_RATE, Figure
from ..indexing import (LOOKUP_CONNECTIONS, POINT_QUERIES, build_index, is_indexed,
                        repeat_until_indexed, warm_lookups)
from ..reading import Read, query_path
from ..rows import UNIQUE, convoy_fix, position, unique_text
from ..runs import Send, timed_runs
from ..tracks import Tracks
from ..writing import check_count, count_rows, fix_batches, fix_inserts
from ..wrk import Load, Outcome
from . import Workload

URL_START = ("https://telemetry.example.com/api/v2/tenants/7f3c2a9e-5b1d-4c68-9e07-d2a41b8f6c35"
             "/regions/china-east-2/fleets/long-haul-refrigerated/vehicles/trackers/firmware-4.18"
             "/uploads/2024/05/01/positions?format=json&message=")
FIRST_TIMED_PASS = 1_000_000  # Far enough on that a load's unique texts are not the table's.


def upload(device: str, second: int) -> Entity:
    return position(device, second) | {"Url": URL_START + unique_text(device, second)}


UPLOADS = Tracks("uploads", devices=100, row=upload)
CONVOY = Tracks("convoy", devices=300, row=convoy_fix)


def cost_in_point_queries(make: Callable[[Random], Read], contender: Contender) -> Iterator[Figure]:
    with contender.start() as server, server.client() as client:
        UPLOADS.create(client)
        repeat_until_indexed(client, make)
        contender.wait_until_idle()
        points, lookups = warm_lookups(client, UPLOADS.point_query), warm_lookups(client, make)
        while True:
            point, lookup = points.time(contender.seconds), lookups.time(contender.seconds)
            yield replace(lookup, value=point.value / lookup.value, unit=POINT_QUERIES,
                          connections=LOOKUP_CONNECTIONS)


def share_with_index(make_load: Callable[[Client, str], Load], contender: Contender,
                     rows_each: int = 1, connections: int | None = None) -> Iterator[Figure]:
    def trial(send: Send, *, with_index: bool) -> Outcome:
        """On a new server, so that every load meets a table of the same size."""
        with contender.start() as server, server.client() as client:
            CONVOY.create(client)
            if with_index:
                build_index(client, CONVOY.table, UNIQUE)
            load = replace(make_load(client, CONVOY.table), first_pass=FIRST_TIMED_PASS)
            outcome = send(load)
            check_count(count_rows(client, CONVOY.table) - CONVOY.rows, outcome, rows_each)
            if with_index:
                check_first_row_is_indexed(client, FIRST_TIMED_PASS * len(load.requests) * rows_each)
            return outcome

    plain, indexed = (timed_runs(contender, partial(trial, with_index=with_index), connections)
                      for with_index in (False, True))
    for without, rate in zip(plain, indexed):
        yield replace(rate, value=100 * rate.value / without.value, unit=SHARE_OF_RATE)


def check_first_row_is_indexed(client: Client, number: int) -> None:
    read = Read(query_path(CONVOY.table, f"{UNIQUE} eq '{wire.scattered_text(number)}'"), [])
    assert is_indexed(client, read), "the index was not kept up"
    assert len(client.call("GET", read.path).json()["value"]) == 1, "the index lacks a new row"


LOOKUP_GOAL, WRITE_GOAL = Figure(2, POINT_QUERIES), Figure(67, SHARE_OF_RATE)

WORKLOADS = [
    Workload(name, measure, goal, has_azurite_peer=False) for name, measure, goal in [
        ("Equality on a long URL, one match",
         partial(cost_in_point_queries, partial(UPLOADS.one_match, name="Url")), LOOKUP_GOAL),
        ("Equality on a long URL, no match",
         partial(cost_in_point_queries, partial(UPLOADS.no_match, name="Url")), LOOKUP_GOAL),
        ("Insert, 32 connections, with an index against without",
         partial(share_with_index, fix_inserts, connections=32), WRITE_GOAL),
        ("Batch of 100, with an index against without",
         partial(share_with_index, fix_batches, rows_each=BATCH_SIZE_MAX), WRITE_GOAL)]
]
