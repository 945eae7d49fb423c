"""Files in and out: Lazulite's commands on a million rows, and a script on fewer for Azurite."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from harness.server import BINARY
from harness.service import Service

from .. import wire
from ..contender import Contender, LazuliteContender
from ..figure import Figure
from ..rows import TRACK_ROWS, convoy_fix
from ..timing import milliseconds
from ..tracks import FIXES, Tracks
from ..writing import check_tracks
from . import Workload

SCRIPT = Path(__file__).parents[1] / "suites/transfer.mjs"
TABLE = FIXES.table
AZURITE_LONE_ROWS = 10_000  # It takes a request for each.


def tracks_for(contender: Contender) -> Tracks:
    devices = 1000 if isinstance(contender, LazuliteContender) else FIXES.devices
    return Tracks(TABLE, devices, convoy_fix)


def transfer(direction: str, contender: Contender, server: Service, path: Path, rows: int) -> Figure:
    """The time is that of the whole process."""
    command: list[str | Path]
    if isinstance(contender, LazuliteContender):
        command = [BINARY, direction, "--connection-string", server.connection_string,
                   "--table", TABLE, *(["--output"] if direction == "export" else []), path]
    else:
        command = ["node", SCRIPT, direction, server.connection_string, TABLE, path]
    taken = milliseconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
    return Figure(rows / taken * 1000, "rows/s")


def import_rows(contender: Contender, order: Iterable[tuple[int, int]], rows: int) -> Figure:
    """`order` has the device and the second of each line."""
    lines = [wire.json_body(convoy_fix(wire.PASS, second)).decode() + "\n"
             for second in range(TRACK_ROWS)]
    with tempfile.TemporaryDirectory() as folder, contender.start() as server:
        path = Path(folder, "fixes.jsonl")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(lines[second].replace(wire.PASS, wire.pass_text(device))
                            .replace(wire.SCATTERED, wire.scattered_text(number))
                            for number, (device, second) in enumerate(order))
        rate = transfer("import", contender, server, path, rows)
        with server.client() as client:
            check_tracks(client, TABLE, rows)
        return rate


def import_tracks(contender: Contender, *, interleaved: bool) -> Iterator[Figure]:
    tracks = tracks_for(contender)
    devices, seconds = range(tracks.devices), range(TRACK_ROWS)
    order = (((device, second) for second, device in product(seconds, devices)) if interleaved
             else product(devices, seconds))
    yield import_rows(contender, order, tracks.rows)


def import_lone_rows(contender: Contender) -> Iterator[Figure]:
    rows = tracks_for(contender).rows if isinstance(contender, LazuliteContender) else AZURITE_LONE_ROWS
    yield import_rows(contender, ((device, device % TRACK_ROWS) for device in range(rows)), rows)


def export_file(contender: Contender) -> Iterator[Figure]:
    tracks = tracks_for(contender)
    with tempfile.TemporaryDirectory() as folder, contender.start() as server:
        with server.client() as client:
            tracks.create(client)
        contender.wait_until_saved()
        path = Path(folder, "fixes.jsonl")
        rate = transfer("export", contender, server, path, tracks.rows)
        with path.open("rb") as file:
            lines = sum(1 for _ in file)
        assert lines == tracks.rows, f"{lines} of {tracks.rows} rows were exported"
    yield rate


transfer_workload = partial(Workload, goal=10, runs_once=True)

WORKLOADS = [
    transfer_workload("Import a file, partition by partition", partial(import_tracks, interleaved=False)),
    transfer_workload("Import a file, partitions interleaved", partial(import_tracks, interleaved=True)),
    transfer_workload("Import a file, partitions of one row", import_lone_rows),
    transfer_workload("Export to a file", export_file),
]
