"""Loads of writes, each on an empty server and table, with the rows counted afterwards."""

from collections.abc import Callable

from harness.client import BATCH_SIZE_MAX, Client, Entity

from . import wire
from .contender import Contender
from .figure import Figure
from .tracks import fix
from .wrk import Load, Outcome

PARTITIONS = 64

# Takes a client, an empty table and seconds. Runs a load, and checks what it left in the table.
Writes = Callable[[Client, str, int], Outcome]


def time_writes(contender: Contender, writes: Writes, *server_options: str) -> Figure:
    with contender.start(*server_options) as server:
        for seconds in contender.rounds():
            with server.client() as client:
                table = client.create_table()
                outcome = writes(client, table, seconds)
                client.call("DELETE", f"/Tables('{table}')").expect(204)
    return outcome.rate()


def count_rows(client: Client, table: str, **options: str) -> int:
    client.close()  # A server may have dropped the connection while it lay idle during a load.
    pages = client.pages(table, select="RowKey", **options)
    return sum(page.body.count(b'"RowKey":') for page in pages)


def check_count(counted: int, outcome: Outcome, rows_each: int = 1) -> None:
    """Every acknowledged write has its rows. Those under way at the end may have theirs."""
    least = outcome.stored * rows_each
    most = least + (outcome.sent - outcome.replies) * rows_each
    assert least <= counted <= most and counted % rows_each == 0, (
        f"{counted} rows were written, and {least} acknowledged")


def endless(entity: Entity) -> Entity:
    """The entity with a RowKey that is new, and later, on each pass of a load."""
    return entity | {"RowKey": f"{wire.PASS}-{entity['RowKey']}"}


def fix_inserts(client: Client, table: str, connections: int) -> Load:
    rows = (endless(fix(str(device), device)) for device in range(PARTITIONS))
    return Load(client.endpoint, [wire.insert(client, table, row) for row in rows], connections)


def fix_batches(client: Client, table: str, connections: int) -> Load:
    tracks = ([endless(fix(str(device), second)) for second in range(BATCH_SIZE_MAX)]
              for device in range(PARTITIONS))
    batches = [wire.insert_batch(client, table, track) for track in tracks]
    return Load(client.endpoint, batches, connections)


def inserting(make_load: Callable[[Client, str], Load], rows_each: int = 1) -> Writes:
    def writes(client: Client, table: str, seconds: int) -> Outcome:
        outcome = make_load(client, table).run(seconds)
        check_count(count_rows(client, table), outcome, rows_each)
        return outcome

    return writes
