"""Entities of other shapes: log rows at twice Azure's published targets, large values, long keys."""

import base64
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from harness.client import Client, Entity, entity_path

from .. import wire
from ..contender import Contender
from ..figure import Figure
from ..reading import POINTS, Read, Reads
from ..rows import fix
from ..runs import Send, time_reads
from ..writing import PARTITIONS, check_count, count_rows, endless, inserting, time_writes
from ..wrk import UNTIL_DONE, Load, Outcome
from . import Workload

# Azurite saves all its data as one string, which cannot pass 512 MiB.
BYTES_INSERTED_MAX = 256 << 20
LOG_ROWS_READ = 2000
LONG_KEY = 500  # Azurite takes 512 characters. Two such keys are twice what fits an LMDB key.

Shape = Callable[[int], Entity]


def log_row(number: int, partitions: int = PARTITIONS) -> Entity:
    """1 KiB as JSON."""
    row = {"PartitionKey": f"web-{number % partitions:02}", "RowKey": f"{number:08}",
           "Method": "GET", "Path": f"/orders/{number}/items", "Status": 200,
           "Milliseconds": number % 250 + 0.25, "Client": f"10.0.{number % 256}.17", "Message": ""}
    padding = 1024 - len(wire.json_body(row))
    return row | {"Message": ("served from the cache; " * 50)[:padding]}


def large_entity(number: int, values: int) -> Entity:
    """`values` binary properties of 64 KiB. Fifteen is the most that Azure's 1 MiB holds."""
    entity = {"PartitionKey": "files", "RowKey": f"{number:08}"}
    for index in range(values):
        content = base64.b64encode(Random(number + index).randbytes(64 << 10)).decode()
        entity |= {f"Part{index}@odata.type": "Edm.Binary", f"Part{index}": content}
    return entity


def long_keyed(number: int) -> Entity:
    """Keys that differ only at their ends, as paths do."""
    return fix("", number) | {"PartitionKey": str(number % PARTITIONS).rjust(LONG_KEY, "p"),
                              "RowKey": str(number).rjust(LONG_KEY, "r")}


def insert(shape: Shape, contender: Contender, count: int = PARTITIONS) -> Iterator[Figure]:
    rows = [endless(shape(number)) for number in range(count)]

    def make_load(client: Client, table: str) -> Load:
        requests = [wire.insert(client, table, row) for row in rows]
        return Load(client.endpoint, requests, limit=BYTES_INSERTED_MAX // len(requests[0]))

    return time_writes(contender, inserting(make_load))


def point_reads(client: Client, table: str, rows: list[Entity]) -> Reads:
    def point(random: Random) -> Read:
        row = random.choice(rows)
        return Read(entity_path(table, row["PartitionKey"], row["RowKey"]), [row])

    return Reads(client, point, min(POINTS, 4 * len(rows)))


def read(shape: Shape, count: int, contender: Contender) -> Iterator[Figure]:
    with contender.start() as server, server.client() as client:
        table, rows = client.create_table(), [shape(number) for number in range(count)]
        store(client, table, rows)
        client.close()
        yield from time_reads(contender, point_reads(client, table, rows))


def store(client: Client, table: str, rows: list[Entity]) -> None:
    """One by one, because a batch holds only a few large entities."""
    inserts = [wire.insert(client, table, row) for row in rows]
    Load(client.endpoint, inserts, 8, limit=len(rows)).run(UNTIL_DONE)


def nine_reads_to_a_write(client: Client, table: str, send: Send) -> Outcome:
    rows = [log_row(number) for number in range(LOG_ROWS_READ)]
    client.insert_all(table, rows)
    requests = list(point_reads(client, table, rows).load.requests)
    for index in range(0, len(requests), 10):
        requests[index] = wire.insert(client, table, endless(log_row(index // 10)))
    outcome = send(Load(client.endpoint, requests))
    check_count(count_rows(client, table) - len(rows), outcome)
    return outcome


ENTITY_64_KIB = partial(large_entity, values=1)
ENTITY_1_MIB = partial(large_entity, values=15)

WORKLOADS = [
    Workload("1 KiB rows, nine reads to a write",
             partial(time_writes, writes=nine_reads_to_a_write), goal=Figure(40_000, "/s")),
    Workload("1 KiB rows, insert into one partition",
             partial(insert, partial(log_row, partitions=1)), goal=Figure(4000, "/s")),
    Workload("1 KiB rows, insert", partial(insert, log_row)),
    Workload("1 KiB rows, read", partial(read, log_row, 2000)),
    Workload("64 KiB entities, insert", partial(insert, ENTITY_64_KIB, count=8)),
    Workload("64 KiB entities, read", partial(read, ENTITY_64_KIB, 200)),
    Workload("1 MiB entities, insert", partial(insert, ENTITY_1_MIB, count=8)),
    Workload("1 MiB entities, read", partial(read, ENTITY_1_MIB, 20)),
    Workload("Long keys, insert", partial(insert, long_keyed)),
    Workload("Long keys, read", partial(read, long_keyed, 2000)),
]
