"""What a workload measures, and how it is printed."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """More is better if `unit` is a rate (it ends in "/s"), and less is better otherwise."""

    value: float
    unit: str
    p50_ms: float | None = None
    p99_ms: float | None = None

    def __str__(self) -> str:
        return f"{number(self.value)}{'' if self.unit.startswith('/') else ' '}{self.unit}"

    def times_better_than(self, other: "Figure") -> float:
        ratio = self.value / other.value
        return ratio if self.unit.endswith("/s") else 1 / ratio


def number(value: float) -> str:
    """Three significant digits, which is more than two runs agree on."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def print_heading(titles: list[str]) -> None:
    print_row(titles)
    print_row(["---"] + ["---:"] * (len(titles) - 1))


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
