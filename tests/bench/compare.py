"""Runs workloads against both servers, and prints a row for each as it ends."""

import importlib
import pkgutil
import re
from contextlib import closing

from . import workloads
from .contender import AzuriteContender, Contender, LazuliteContender
from .figure import Figure, number, print_heading, print_row
from .workloads import Workload

LEADING_MODULES = ["reads", "writes", "footprint"]  # The others follow by name.


def select(pattern: re.Pattern[str]) -> list[Workload]:
    names = [module.name for module in pkgutil.iter_modules(workloads.__path__)]
    modules = [importlib.import_module(f".{name}", workloads.__name__)
               for name in dict.fromkeys(LEADING_MODULES + names)]
    return [each for module in modules for each in module.WORKLOADS if pattern.search(each.name)]


def run(selected: list[Workload], seconds: int, *, with_azurite: bool, with_floors: bool) -> int:
    """Returns the exit status: 1 if Lazulite failed a workload. A missed goal is only marked."""
    failures: list[tuple[Contender, str]] = []

    def attempt(workload: Workload, contender: Contender) -> Figure | None:
        try:
            return workload.measure(contender)
        except Exception as error:  # One failure must not cost the rest of a long run.
            failures.append((contender, f"{workload.name}: {error!r:.600}"))
            return None

    print_heading(["Workload", "Lazulite", "p50 ms", "p99 ms", "Azurite", "p50 ms", "p99 ms",
                   "Ratio", "Goal", "Floor (reached)"])
    with (closing(LazuliteContender(seconds)) as lazulite,
          closing(AzuriteContender(seconds)) as azurite):
        for workload in selected:
            ours = attempt(workload, lazulite)
            is_compared = with_azurite and workload.has_azurite_peer
            theirs = attempt(workload, azurite) if is_compared else None
            floor = workload.floor(seconds) if with_floors and workload.floor else None
            print_row([workload.name, *_cells(ours),
                       *(_cells(theirs) if is_compared else ["", "", ""]),
                       *_verdict(ours, theirs, workload.goal),
                       f"{floor} ({ours.times_better_than(floor):.0%})" if ours and floor else ""])
    for contender, failure in failures:
        print(f"\n{contender.name} failed {failure}")
    return int(any(contender is lazulite for contender, _ in failures))


def _cells(figure: Figure | None) -> list[str]:
    if not figure:
        return ["failed", "", ""]
    latencies = (figure.p50_ms, figure.p99_ms)
    return [str(figure), *("" if latency is None else number(latency) for latency in latencies)]


def _verdict(ours: Figure | None, theirs: Figure | None, goal: float | Figure) -> list[str]:
    ratio = ours.times_better_than(theirs) if ours and theirs else None
    if isinstance(goal, Figure):
        wanted, missed = str(goal), ours and ours.times_better_than(goal) < 1
    else:
        wanted, missed = f"{goal:g}x", ratio and ratio < goal
    return [f"{number(ratio)}x" if ratio else "", f"{wanted} **missed**" if missed else wanted]
