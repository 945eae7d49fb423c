"""Files in and out: Lazulite's commands on a million rows, and a script on Azurite's 100,000."""

import json
import subprocess
import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path

from harness.server import BINARY
from harness.service import Service

from ..contender import Contender, LazuliteContender
from ..figure import Figure
from ..timing import milliseconds
from ..tracks import FIXES, TRACK_ROWS, Tracks, fix
from ..writing import count_rows
from . import Workload

SCRIPT = Path(__file__).parents[1] / "suites/transfer.mjs"
MILLION_FIXES = Tracks(FIXES.table, devices=1000)


def tracks_for(contender: Contender) -> Tracks:
    return MILLION_FIXES if isinstance(contender, LazuliteContender) else FIXES


def transfer(direction: str, contender: Contender, server: Service, path: Path) -> Figure:
    """The time is that of the whole process."""
    tracks = tracks_for(contender)
    command: list[str | Path]
    if isinstance(contender, LazuliteContender):
        command = [BINARY, direction, "--connection-string", server.connection_string,
                   "--table", tracks.table, *(["--output"] if direction == "export" else []), path]
    else:
        command = ["node", SCRIPT, direction, server.connection_string, tracks.table, path]
    taken = milliseconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
    return Figure(tracks.rows / taken * 1000, "rows/s")


def import_file(contender: Contender, *, interleaved: bool) -> Figure:
    tracks = tracks_for(contender)
    devices, seconds = range(tracks.devices), range(TRACK_ROWS)
    order = (pair[::-1] for pair in product(seconds, devices)) if interleaved else product(devices, seconds)
    lines = [json.dumps(fix("@@", second)) + "\n" for second in seconds]
    with tempfile.TemporaryDirectory() as folder, contender.start() as server:
        path = Path(folder, "fixes.jsonl")
        with path.open("w") as file:
            file.writelines(lines[second].replace("@@", f"{device:04}") for device, second in order)
        rate = transfer("import", contender, server, path)
        with server.client() as client:
            # A batch is stored whole or not at all, and has one row with this speed.
            batches = count_rows(client, tracks.table, filter="Speed eq 0.5")
        assert batches * 100 == tracks.rows, f"{batches} batches are stored, for {tracks.rows} rows"
        return rate


def export_file(contender: Contender) -> Figure:
    tracks = tracks_for(contender)
    with tempfile.TemporaryDirectory() as folder, contender.start() as server:
        with server.client() as client:
            tracks.create(client)
        time.sleep(contender.settle_seconds)
        path = Path(folder, "fixes.jsonl")
        rate = transfer("export", contender, server, path)
        with path.open() as file:
            lines = sum(1 for _ in file)
        assert lines == tracks.rows, f"{lines} of {tracks.rows} rows were exported"
        return rate


WORKLOADS = [
    Workload("Import a file, partition by partition", partial(import_file, interleaved=False), goal=10),
    Workload("Import a file, partitions interleaved", partial(import_file, interleaved=True), goal=10),
    Workload("Export to a file", export_file, goal=10),
]
