"""Reads of 100,000 GPS fixes, with the options and transports that the headline leaves out."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from harness.account import DEVELOPMENT
from harness.certificate import make_certificate

from ..contender import Contender
from ..figure import Figure
from ..reading import POINTS, Read, Reads
from ..runs import read_fixes, time_reads
from ..tracks import FIXES
from . import Workload

SELECTED = ("RowKey", "Latitude", "Longitude")


def read_points_over_https(contender: Contender) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as directory:
        certificate, key = make_certificate(Path(directory))
        with (contender.start("--cert", certificate, "--key", key) as server,
              server.client(ca_file=str(certificate)) as client):
            tracks = replace(FIXES, devices=10)  # Few enough that Azurite saves them in no time.
            client.insert_all(client.create_table(tracks.table), tracks.entities())
            yield from time_reads(contender, Reads(client, tracks.point, POINTS))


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
    Workload("100 rows with $select", partial(read_fixes, projected_range)),
    Workload("100 rows with full metadata", partial(read_fixes, range_with_full_metadata)),
    Workload("Filter of 100 OR-ed keys", partial(read_fixes, FIXES.listed_keys)),
    Workload("Point read with a SAS", partial(read_fixes, FIXES.point, count=POINTS,
                                              sas=DEVELOPMENT.table_sas(FIXES.table))),
    Workload("Point read over HTTPS", read_points_over_https),
    Workload("Point read, a connection each", partial(read_fixes, point_then_close, count=POINTS)),
]
