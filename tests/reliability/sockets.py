"""Clients that frame their own bytes, and what they cost the server."""

import http.client
import re
import socket
from pathlib import Path

from harness.client import Reply
from harness.service import PATIENCE_SECONDS

from .support import MIB, SANITIZED


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), PATIENCE_SECONDS)


def read_reply(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return Reply(reply.status, reply.headers, reply.read())


def exchange(server, request):
    """Sends all of the request before it reads, as most clients do. A reset would raise."""
    with connect(server) as connection:
        connection.sendall(request)
        return read_reply(connection)


def assert_peak_memory_below(server, mebibytes):
    """Sanitizers multiply memory, so under them a test shows only that the server stays sound."""
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) / 1024
    print(f"peak memory {peak:.0f} MiB")
    assert SANITIZED or peak < mebibytes


def unsent_mebibytes(server):
    """What the kernel holds for the server's clients, which is in no process's memory."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return sum(int(row[4].partition(":")[0], 16) for row in rows
               if row[1].endswith(f":{server.port:04X}")) / MIB
