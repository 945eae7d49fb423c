"""Lazulite's indexes, as the benchmark brings them about and makes sure that they are used."""

import time
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from harness.client import Client
from harness.control import control, listed
from harness.service import wait_until

from .reading import POINTS, Read, Reads
from .wrk import UNTIL_DONE

BUILD_SECONDS_MAX = 3600
POLL_SECONDS = 0.01
LOOKUP_CONNECTIONS = 32
POINT_QUERIES = "point queries"


def build_index(client: Client, table: str, name: str) -> dict[str, Any]:
    """Adds an index, and returns its description once it is ready."""
    control(client, "POST", f"indexes/{table}/{name}").expect(202)
    deadline = time.monotonic() + BUILD_SECONDS_MAX
    while time.monotonic() < deadline:
        [index] = (each for each in listed(client, "indexes")
                   if (each["table"], each["property"]) == (table, name))
        if index["state"] == "ready":
            return index
        time.sleep(POLL_SECONDS)
    raise TimeoutError(f"the index on {name} is not ready after {BUILD_SECONDS_MAX} s")


def drop_index(client: Client, table: str, name: str) -> None:
    reply = control(client, "DELETE", f"indexes/{table}/{name}")
    assert reply.status < 300, f"the index on {name} was not dropped: {reply.body!r}"


def is_indexed(client: Client, read: Read) -> bool:
    return "x-lazulite-index" in client.call("GET", read.path).expect(200).headers


def repeat_until_indexed(client: Client, make: Callable[[Random], Read]) -> None:
    random = Random(1)
    wait_until(lambda: is_indexed(client, make(random)))


def warm_lookups(client: Client, make: Callable[[Random], Read]) -> Reads:
    """Each is sent once, which brings its pages into the cache."""
    reads = Reads(client, make, POINTS, LOOKUP_CONNECTIONS)
    replace(reads.load, limit=POINTS).run(UNTIL_DONE)
    return reads
