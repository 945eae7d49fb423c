"""How long a lone client's point reads take while another client keeps the server busy."""

from dataclasses import replace

from harness.client import Client

from ..contender import Contender
from ..figure import Figure
from ..reading import POINTS, QUERIES, Reads
from ..tracks import FIXES
from ..writing import fix_batches
from ..wrk import Load
from . import Workload


def p99_beside(other: Load, client: Client, contender: Contender) -> Figure:
    points = Reads(client, FIXES.point, POINTS, connections=1)
    with other.in_background():
        figure = points.time([contender.seconds])
    return replace(figure, value=figure.p99_ms, unit="ms")


def during_table_scans(contender: Contender) -> Figure:
    with contender.loaded().client() as client:
        scans = Reads(client, FIXES.table_scan, QUERIES, connections=1)
        return p99_beside(scans.load, client, contender)


def during_bulk_write(contender: Contender) -> Figure:
    with contender.loaded_for_writing() as server, server.client() as client:
        batches = fix_batches(client, client.create_table(), connections=4)
        return p99_beside(batches, client, contender)


WORKLOADS = [
    Workload("Point read p99 during table scans", during_table_scans),
    Workload("Point read p99 during a bulk write", during_bulk_write),
]
