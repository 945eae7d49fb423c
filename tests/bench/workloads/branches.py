"""What a test pays for a known state. Azurite has no fork or reset, so it is seeded again."""

from collections.abc import Callable, Iterator
from statistics import median

from harness.client import Client
from harness.control import account_name, control, fork

from ..contender import Contender, LazuliteContender
from ..figure import Figure
from ..rows import position
from ..timing import milliseconds
from ..tracks import Tracks
from ..writing import count_rows
from . import Workload

SEED = Tracks("seeded", devices=10)
ROUNDS = 3


def seed_again(client: Client) -> float:
    """Only the inserts are timed, and their requests are prepared beforehand."""
    client.close()
    client.call("DELETE", f"/Tables('{SEED.table}')").expect(204)
    client.create_table(SEED.table)
    return SEED.fill(client, range(SEED.devices)) * 1000


def fork_seed(client: Client) -> float:
    made: list[Client] = []
    taken = milliseconds(lambda: made.append(fork(client)))
    with made[0] as forked:
        assert count_rows(forked, SEED.table) == SEED.rows, "the fork lacks rows"
        control(client, "DELETE", f"forks/{account_name(forked)}").expect(204)
    return taken


def reset_to_seed(client: Client) -> float:
    control(client, "POST", "snapshots/seed").expect(201)
    client.insert_all(SEED.table, [position("stray", 0)])
    return milliseconds(lambda: control(client, "POST", "reset?to=seed").expect(204))


def known_state(name: str, ours: Callable[[Client], float]) -> Workload:
    def measure(contender: Contender) -> Iterator[Figure]:
        step = ours if isinstance(contender, LazuliteContender) else seed_again
        with contender.start() as server, server.client() as client:
            SEED.create(client)
            while True:
                taken = median(step(client) for _ in range(ROUNDS))
                assert count_rows(client, SEED.table) == SEED.rows, "wrong rows afterwards"
                yield Figure(taken, "ms")

    return Workload(f"{name} of {SEED.rows:,} rows, against seeding again", measure, goal=20)


WORKLOADS = [
    known_state("Fork", fork_seed),
    known_state("Reset", reset_to_seed),
]
