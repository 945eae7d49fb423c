"""What Beast and LMDB do on this machine with nothing on top. Each function takes seconds."""

import subprocess
import tempfile
from random import Random

from harness.service import ROOT, Service

from .. import wire
from ..figure import Figure
from ..machine import on_server_core
from ..tracks import FIXES
from ..wrk import Load

BUILD = ROOT / "build"


def beast(seconds: int, connections: int) -> Figure:
    """Requests that are parsed and answered with a constant."""
    with on_server_core():
        server = Service([BUILD / "bare_beast"], None)
    with server:
        server.url = server.wait_for_output(r"(http://\S+)\n")[1]
        request = wire.request(server.client(), "GET", FIXES.point(Random(0)).path)
        return Load(server.url, [request], connections).run(seconds).rate()


def lmdb_scans(seconds: int) -> Figure:
    """Walks of a cursor over as many rows as `FIXES` has."""
    return _lmdb("scan", seconds)


def lmdb_commits(seconds: int) -> Figure:
    """Durable transactions of one row."""
    return _lmdb("commit", seconds)


def _lmdb(job: str, seconds: int) -> Figure:
    with tempfile.TemporaryDirectory() as directory, on_server_core():
        command = [str(BUILD / "bare_lmdb"), job, directory, str(FIXES.rows), str(seconds)]
        return Figure(float(subprocess.check_output(command)), "/s")
