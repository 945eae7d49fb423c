"""What it costs to count requests for the insights."""

from dataclasses import replace
from pathlib import Path
from statistics import median

from ..contender import Contender
from ..figure import Figure
from ..reading import POINTS, Reads
from ..tracks import FIXES
from . import Workload

PAIRS_PER_SECOND = 3


def cpu_nanoseconds(pid: int) -> int:
    tasks = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks)


def counted_against_uncounted(contender: Contender) -> Figure:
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
            replies = each.load.run(1).replies
            return (cpu_nanoseconds(server.pid) - before) / replies

        counted, uncounted = reads("nope"), reads("true")
        shares = [cost(counted) / cost(uncounted)
                  for _ in range(PAIRS_PER_SECOND * contender.seconds)]
    return Figure(100 * median(shares), "%")


WORKLOADS = [Workload("Point read, CPU time with insights against without",
                      counted_against_uncounted, goal=Figure(103, "%"),
                      has_azurite_peer=False)]
