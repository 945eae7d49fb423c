"""How long a lone client's point reads take while another client keeps the server busy."""

from collections.abc import Iterator
from dataclasses import replace

from ..contender import Contender
from ..figure import Figure
from ..reading import POINTS, QUERIES, Reads
from ..tracks import FIXES
from ..writing import fix_batches
from ..wrk import Load
from . import Workload


def p99_beside(other: Load, points: Reads, contender: Contender) -> Figure:
    contender.wait_until_idle()
    with other.in_background():
        figure = points.time(contender.seconds)
    return replace(figure, value=figure.p99_ms or 0, unit="ms", connections=1)


def during_table_scans(contender: Contender) -> Iterator[Figure]:
    with contender.loaded(with_indexes=False).client() as client:
        scans, points = Reads(client, FIXES.table_scan, QUERIES), Reads(client, FIXES.point, POINTS)
    points.time(contender.warm_up_seconds)
    while True:
        yield p99_beside(scans.load, points, contender)


def during_bulk_write(contender: Contender) -> Iterator[Figure]:
    with contender.loaded_for_writing() as server, server.client() as client:
        points = Reads(client, FIXES.point, POINTS)
        points.time(contender.warm_up_seconds)
        while True:
            with contender.scratch_table(client) as table:
                figure = p99_beside(fix_batches(client, table, connections=4), points, contender)
            yield figure


WORKLOADS = [
    Workload("Point read p99 during table scans", during_table_scans),
    Workload("Point read p99 during a bulk write", during_bulk_write),
]
