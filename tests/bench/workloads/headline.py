"""The figures that sum Lazulite up: reads of 100,000 GPS fixes, durable inserts, and footprint."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from harness.client import BATCH_SIZE_MAX

from .. import floors, footprint
from ..contender import Contender, LazuliteContender
from ..figure import Figure
from ..indexing import repeat_until_indexed
from ..reading import POINTS, Read
from ..runs import read_fixes
from ..tracks import FIXES
from ..writing import fix_batches, fix_inserts, inserting, time_writes
from . import Workload


def repeated_filter(make: Callable[[Random], Read], contender: Contender) -> Iterator[Figure]:
    if isinstance(contender, LazuliteContender):
        with contender.loaded().client() as client:
            repeat_until_indexed(client, make)
    yield from read_fixes(make, contender, count=POINTS)


read_points = partial(read_fixes, FIXES.point, count=POINTS)
insert = partial(time_writes, writes=inserting(fix_inserts))

WORKLOADS = [
    Workload("Point read, 1 connection", partial(read_points, connections=1), goal=6,
             floor=partial(floors.beast, connections=1)),
    Workload("Point read, 32 connections", partial(read_points, connections=32), goal=35,
             floor=partial(floors.beast, connections=32)),
    Workload("RowKey range of 100 rows", partial(read_fixes, FIXES.row_range), goal=150),
    Workload("Partition scan, 1% match", partial(read_fixes, FIXES.partition_scan), goal=150),
    Workload("Partition scan, 1% match, no index",
             partial(read_fixes, FIXES.partition_scan, with_indexes=False), goal=150),
    Workload("Filter on a property, repeated: range, no match",
             partial(repeated_filter, FIXES.table_scan), goal=200),
    Workload("Filter on a property, repeated: equality, one match",
             partial(repeated_filter, FIXES.one_match), goal=200),
    Workload("Filter on a property, no index",
             partial(read_fixes, FIXES.table_scan, with_indexes=False), goal=5,
             floor=floors.lmdb_scans),
    Workload("Page of 1,000 rows", partial(read_fixes, FIXES.page), goal=50),
    Workload("Insert, 1 connection", partial(insert, connections=1), goal=1.5,
             floor=floors.log_syncs),
    Workload("Insert, 32 connections, 64 partitions", partial(insert, connections=32), goal=20),
    Workload("Batch of 100", partial(time_writes, writes=inserting(fix_batches, BATCH_SIZE_MAX)),
             goal=15),
    Workload("Start to first reply", footprint.start_empty, goal=100),
    Workload("Anonymous memory, loaded", footprint.memory, goal=20, runs_once=True),
]
