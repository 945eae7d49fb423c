"""The rows of the comparison. Every module in this folder is a group, with a list `WORKLOADS`:

    def create_table(contender: Contender) -> Iterator[Figure]:
        with contender.start() as server, server.client() as client:
            while True:
                yield Figure(milliseconds(client.create_table), "ms")

    WORKLOADS = [Workload("Create a table", create_table, goal=5)]
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..contender import Contender
from ..figure import Figure


@dataclass(frozen=True)
class Workload:
    name: str
    # A generator, for each server, of one figure for each run. Raises if a reply is wrong.
    measure: Callable[[Contender], Iterator[Figure]]
    # How many times better than Azurite Lazulite should be, or a figure that it should reach.
    goal: float | Figure = 1
    # Takes seconds, and measures what the library underneath does with nothing on top.
    floor: Callable[[int], Figure] | None = None
    # False for what Azurite has no counterpart of.
    has_azurite_peer: bool = True
    # True for what takes too long to repeat, or would not change.
    runs_once: bool = False
