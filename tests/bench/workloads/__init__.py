"""The rows of the comparison. Every module in this folder adds its list `WORKLOADS`, such as:

    def create_table(contender: Contender) -> Figure:
        with contender.start() as server, server.client() as client:
            return Figure(milliseconds(client.create_table), "ms")

    WORKLOADS = [Workload("Create a table", create_table, goal=5)]
"""

from collections.abc import Callable
from dataclasses import dataclass

from ..contender import Contender
from ..figure import Figure


@dataclass(frozen=True)
class Workload:
    name: str
    # Called once for each server. Raises if a reply is wrong.
    measure: Callable[[Contender], Figure]
    # How many times better than Azurite Lazulite should be, or a figure that it should reach.
    goal: float | Figure = 1
    # Takes seconds, and measures what the library underneath does with nothing on top.
    floor: Callable[[int], Figure] | None = None
    # False for what Azurite has no counterpart of.
    has_azurite_peer: bool = True
