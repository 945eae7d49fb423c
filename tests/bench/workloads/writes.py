"""The kinds of write that the headline leaves out, on GPS fixes."""

from collections.abc import Iterator
from functools import partial
from random import Random

from harness.client import Client, entity_path

from .. import wire
from ..contender import Contender, LazuliteContender
from ..figure import Figure
from ..rows import convoy_fix
from ..runs import Send
from ..tracks import Tracks
from ..writing import check_count, count_rows, fix_inserts, inserting, time_writes
from ..wrk import Load, Outcome
from . import Workload

DEVICES_CHANGED = 20
ANY_VERSION = {"If-Match": "*"}


def insert_in_memory(contender: Contender) -> Iterator[Figure]:
    return time_writes(contender, inserting(fix_inserts), contender.in_memory_option, connections=1)


def insert_lazily(contender: Contender) -> Iterator[Figure]:
    """Azurite's default is lazier still."""
    options = ["--sync", "lazy"] if isinstance(contender, LazuliteContender) else []
    return time_writes(contender, inserting(fix_inserts), *options, connections=1)


def change_each_row(method: str, client: Client, table: str, send: Send) -> Outcome:
    """Fills the table, then sends `method` to its rows in random order, once to each at most."""
    tracks = Tracks(table, DEVICES_CHANGED, convoy_fix)
    tracks.fill(client, range(tracks.devices))
    rows = tracks.entities()
    Random(0).shuffle(rows)
    requests = []
    for row in rows:
        change = {"Revision": 2} | (row if method == "PUT" else {})
        requests.append(wire.request(
            client, method, entity_path(table, row["PartitionKey"], row["RowKey"]),
            b"" if method == "DELETE" else wire.json_body(change),
            {} if method == "PUT" else ANY_VERSION))
    outcome = send(Load(client.endpoint, requests, limit=len(rows)))
    if method == "DELETE":
        check_count(len(rows) - count_rows(client, table), outcome)
    else:
        check_count(count_rows(client, table, filter="Revision eq 2 and Speed gt 0.0"), outcome)
    return outcome


def change(method: str, contender: Contender) -> Iterator[Figure]:
    return time_writes(contender, partial(change_each_row, method), connections=32)


WORKLOADS = [
    Workload("Insert, 1 connection, in memory", insert_in_memory, goal=4),
    Workload("Insert, 1 connection, --sync lazy", insert_lazily),
    Workload("Merge, 32 connections", partial(change, "PATCH")),
    Workload("Upsert, 32 connections", partial(change, "PUT")),
    Workload("Delete, 32 connections", partial(change, "DELETE")),
]
