"""Many tables, as suites that make one for each test leave behind."""

from collections.abc import Iterator
from functools import cache

from harness.client import NO_CONTENT

from .. import wire
from ..contender import Contender
from ..figure import Figure
from ..timing import milliseconds
from ..wrk import UNTIL_DONE, Load
from . import Workload

TABLES = 10_000
CONNECTIONS = 8


@cache
def life_cycle(contender: Contender) -> dict[str, Figure]:
    names = [f"suite{wire.pass_text(number)}" for number in range(TABLES)]
    with contender.start() as server, server.client() as client:
        body = wire.json_body({"TableName": f"suite{wire.PASS}"})
        create = wire.request(client, "POST", "/Tables", body, NO_CONTENT)
        created = Load(server.url, [create], CONNECTIONS, TABLES).run(UNTIL_DONE)

        listing = Figure(milliseconds(lambda: list(client.pages("Tables"))), "ms")
        assert [table["TableName"] for table in client.query("Tables")] == names, "wrong listing"
        client.close()

        drops = [wire.request(client, "DELETE", f"/Tables('{name}')") for name in names]
        dropped = Load(server.url, drops, CONNECTIONS, TABLES).run(UNTIL_DONE)
        assert not client.query("Tables"), "tables outlived their drop"
    return {"create": created.rate(), "list": listing, "drop": dropped.rate()}


def step(name: str, suffix: str = "") -> Workload:
    def measure(contender: Contender) -> Iterator[Figure]:
        yield life_cycle(contender)[name]

    return Workload(f"{TABLES:,} tables, {name}{suffix}", measure, runs_once=True)


WORKLOADS = [step("create", f", {CONNECTIONS} connections"), step("list"),
             step("drop", f", {CONNECTIONS} connections")]
