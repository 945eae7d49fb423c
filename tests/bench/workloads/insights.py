"""What it costs to count requests for the insights."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from ..contender import Contender
from ..figure import Figure
from ..machine import cpu_nanoseconds
from ..reading import POINTS, Reads
from ..tracks import FIXES
from . import Workload

PAIRS = 3
LOAD_SECONDS = 0.5


def counted_against_uncounted(contender: Contender) -> Iterator[Figure]:
    """The server's CPU time for a counted point read, as a share of an onlooker's.

    The two loads differ in one header's value and take turns, so that a machine's drift meets both.
    """
    tracks = replace(FIXES, devices=20)
    with contender.start() as server, server.client() as client:
        tracks.create(client)

        def reads(onlooker: str) -> Reads:
            headers = {"x-lazulite-onlooker": onlooker}
            return Reads(client, lambda random: replace(tracks.point(random), headers=headers),
                         POINTS, 32)

        def cost(each: Reads) -> float:
            before = cpu_nanoseconds(server.pid)
            replies = each.load.run(LOAD_SECONDS).replies
            return (cpu_nanoseconds(server.pid) - before) / replies

        counted, uncounted = reads("nope"), reads("true")
        while True:
            shares = [cost(counted) / cost(uncounted) for _ in range(PAIRS)]
            yield Figure(100 * median(shares), "%", connections=32)


WORKLOADS = [Workload("Point read, CPU time with insights against without",
                      counted_against_uncounted, goal=Figure(103, "%"),
                      has_azurite_peer=False)]
