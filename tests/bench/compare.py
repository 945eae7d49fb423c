"""Runs workloads against both servers, and prints a row for each as it ends."""

import importlib
import pkgutil
import re
from contextlib import ExitStack, closing

from . import workloads
from .contender import AzuriteContender, Contender, LazuliteContender
from .figure import Figure, median_figure, number, print_heading, print_row
from .workloads import Workload

LEADING_GROUPS = ["headline", "reads", "indexes", "writes"]  # The others follow by name.
SERVER_COLUMNS = ["Connections", "p50 ms", "p99 ms"]


def groups() -> list[str]:
    names = [module.name for module in pkgutil.iter_modules(workloads.__path__)]
    return list(dict.fromkeys(LEADING_GROUPS + names))


def select(pattern: re.Pattern[str]) -> list[Workload]:
    return [each for group in groups()
            for each in importlib.import_module(f".{group}", workloads.__name__).WORKLOADS
            if pattern.fullmatch(group) or pattern.search(each.name)]


def run(selected: list[Workload], seconds: int, runs: int, *, with_azurite: bool,
        with_floors: bool) -> int:
    """Returns the exit status: 1 if Lazulite failed a workload. A missed goal is only marked."""
    failures: list[tuple[Contender, str]] = []
    print(f"Each figure is the median of {runs} runs, unless it says otherwise.\n")
    print_heading(["Workload", "Lazulite", *SERVER_COLUMNS, "Azurite", *SERVER_COLUMNS,
                   "Ratio", "Goal", "Floor (reached)"])
    with (closing(LazuliteContender(seconds)) as lazulite,
          closing(AzuriteContender(seconds)) as azurite):
        for workload in selected:
            is_compared = with_azurite and workload.has_azurite_peer
            medians, errors = take_turns(workload, [lazulite, azurite] if is_compared else [lazulite],
                                         1 if workload.runs_once else runs)
            failures += [(contender, f"{workload.name}: {error!r:.600}")
                         for contender, error in errors.items()]
            ours, theirs = medians.get(lazulite), medians.get(azurite)
            floor = workload.floor(seconds) if with_floors and workload.floor else None
            print_row([workload.name + (" (one run)" if workload.runs_once else ""), *_cells(ours),
                       *(_cells(theirs) if is_compared else ["", "", "", ""]),
                       *_verdict(ours, theirs, workload.goal),
                       f"{floor} ({ours.times_better_than(floor):.0%})" if ours and floor else ""])
    for contender, failure in failures:
        print(f"\n{contender.name} failed {failure}")
    return int(any(contender is lazulite for contender, _ in failures))


def take_turns(workload: Workload, contenders: list[Contender],
               runs: int) -> tuple[dict[Contender, Figure], dict[Contender, Exception]]:
    """Alternates, so that a machine's drift meets all. Gives each one's median, or its error."""
    figures: dict[Contender, list[Figure]] = {contender: [] for contender in contenders}
    errors: dict[Contender, Exception] = {}
    with ExitStack() as stack:
        series = {contender: stack.enter_context(contender.working_on(workload.measure))
                  for contender in contenders}
        for contender in contenders * runs:
            if contender in errors:
                continue
            try:
                with contender.turn():
                    figures[contender].append(next(series[contender]))
            except Exception as error:  # One failure must not cost the rest of a long run.
                errors[contender] = error
    return {each: median_figure(figures[each]) for each in contenders if each not in errors}, errors


def _cells(figure: Figure | None) -> list[str]:
    if not figure:
        return ["failed", "", "", ""]
    details = (figure.connections, figure.p50_ms, figure.p99_ms)
    return [str(figure), *("" if detail is None else number(detail) for detail in details)]


def _verdict(ours: Figure | None, theirs: Figure | None, goal: float | Figure) -> list[str]:
    ratio = ours.times_better_than(theirs) if ours and theirs else None
    if isinstance(goal, Figure):
        wanted, missed = str(goal), ours and ours.times_better_than(goal) < 1
    else:
        wanted, missed = f"{goal:g}x", ratio and ratio < goal
    return [f"{number(ratio)}x" if ratio else "", f"{wanted} **missed**" if missed else wanted]
