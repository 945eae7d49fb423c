"""Reads of 100,000 GPS fixes: the four query classes, and the options and transports around them."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from harness.account import DEVELOPMENT
from harness.certificate import make_certificate

from .. import floors
from ..contender import Contender
from ..figure import Figure
from ..reading import POINTS, QUERIES, Read, Reads
from ..tracks import FIXES
from . import Workload

SELECTED = ("RowKey", "Latitude", "Longitude")


def read(make: Callable[[Random], Read], contender: Contender, count: int = QUERIES,
         connections: int = 8, sas: str | None = None) -> Figure:
    with contender.loaded().client(sas=sas) as client:
        return Reads(client, make, count, connections).time(contender.rounds())


def read_points(contender: Contender, connections: int = 32, sas: str | None = None) -> Figure:
    return read(FIXES.point, contender, POINTS, connections, sas)


def read_points_over_https(contender: Contender) -> Figure:
    with tempfile.TemporaryDirectory() as directory:
        certificate, key = make_certificate(Path(directory))
        with (contender.start("--cert", certificate, "--key", key) as server,
              server.client(ca_file=str(certificate)) as client):
            tracks = replace(FIXES, devices=10)  # Few enough that Azurite saves them in no time.
            client.insert_all(client.create_table(tracks.table), tracks.entities())
            return Reads(client, tracks.point, POINTS, 32).time(contender.rounds())


def projected_range(random: Random) -> Read:
    whole = FIXES.row_range(random)
    return Read(f"{whole.path}&$select={','.join(SELECTED)}",
                ({name: row[name] for name in SELECTED} for row in whole.rows))


def range_with_full_metadata(random: Random) -> Read:
    return replace(FIXES.row_range(random),
                   headers={"Accept": "application/json;odata=fullmetadata"})


def point_then_close(random: Random) -> Read:
    return replace(FIXES.point(random), headers={"Connection": "close"})


WORKLOADS = [
    Workload("Point read, 1 connection", partial(read_points, connections=1), goal=5,
             floor=partial(floors.beast, connections=1)),
    Workload("Point read, 32 connections", read_points, goal=20,
             floor=partial(floors.beast, connections=32)),
    Workload("RowKey range of 100 rows", partial(read, FIXES.row_range), goal=150),
    Workload("Partition scan, 1% match", partial(read, FIXES.partition_scan), goal=150),
    Workload("Table scan, no match", partial(read, FIXES.table_scan), goal=4,
             floor=floors.lmdb_scans),
    Workload("Page of 1,000 rows", partial(read, FIXES.page), goal=40),
    Workload("100 rows with $select", partial(read, projected_range)),
    Workload("100 rows with full metadata", partial(read, range_with_full_metadata)),
    Workload("Filter of 100 OR-ed keys", partial(read, FIXES.listed_keys)),
    Workload("Point read with a SAS",
             partial(read_points, sas=DEVELOPMENT.table_sas(FIXES.table))),
    Workload("Point read over HTTPS", read_points_over_https),
    Workload("Point read, a connection each", partial(read, point_then_close, count=POINTS)),
]
