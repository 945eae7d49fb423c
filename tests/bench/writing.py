"""Loads of writes, each on an empty table, with the rows counted afterwards."""

from collections.abc import Callable, Iterator

from harness.client import BATCH_SIZE_MAX, Client, Entity

from . import wire
from .contender import Contender
from .figure import Figure
from .rows import SPEEDS, UNIQUE, fix
from .runs import Send, timed_runs
from .wrk import Load, Outcome

PARTITIONS = 64

# Takes a client and an empty table. Sends a load, and checks what it left in the table.
Writes = Callable[[Client, str, Send], Outcome]


def time_writes(contender: Contender, writes: Writes, *server_options: str,
                connections: int | None = None) -> Iterator[Figure]:
    with contender.start(*server_options) as server:
        def trial(send: Send) -> Outcome:
            with server.client() as client, contender.scratch_table(client) as table:
                return writes(client, table, send)

        yield from timed_runs(contender, trial, connections)


def count_rows(client: Client, table: str, **options: str) -> int:
    client.close()  # A server may have dropped the connection while it lay idle during a load.
    pages = client.pages(table, select="RowKey", **options)
    return sum(page.body.count(b'"RowKey":') for page in pages)


def check_tracks(client: Client, table: str, rows: int) -> None:
    """Quicker than counting: a batch is stored whole or not at all, and has each speed once."""
    batches = count_rows(client, table, filter=f"Speed eq {SPEEDS[0]}")
    assert batches * BATCH_SIZE_MAX == rows, f"{batches} batches are stored, for {rows} rows"


def check_count(counted: int, outcome: Outcome, rows_each: int = 1) -> None:
    """Every acknowledged write has its rows. Those under way at the end may have theirs."""
    least = outcome.stored * rows_each
    most = least + (outcome.sent - outcome.replies) * rows_each
    assert least <= counted <= most and counted % rows_each == 0, (
        f"{counted} rows were written, and {least} acknowledged")


def endless(entity: Entity) -> Entity:
    """The entity with a RowKey that is new, and later, on each pass of a load."""
    return entity | {"RowKey": f"{wire.PASS}-{entity['RowKey']}"}


def _endless_fix(device: int, second: int) -> Entity:
    return endless(fix(str(device), second)) | {UNIQUE: wire.SCATTERED}


def fix_inserts(client: Client, table: str, connections: int = 1) -> Load:
    rows = (_endless_fix(device, device) for device in range(PARTITIONS))
    return Load(client.endpoint, [wire.insert(client, table, row) for row in rows], connections)


def fix_batches(client: Client, table: str, connections: int = 1) -> Load:
    tracks = ([_endless_fix(device, second) for second in range(BATCH_SIZE_MAX)]
              for device in range(PARTITIONS))
    batches = [wire.insert_batch(client, table, track) for track in tracks]
    return Load(client.endpoint, batches, connections)


def inserting(make_load: Callable[[Client, str], Load], rows_each: int = 1) -> Writes:
    def writes(client: Client, table: str, send: Send) -> Outcome:
        outcome = send(make_load(client, table))
        check_count(count_rows(client, table), outcome, rows_each)
        return outcome

    return writes
