"""What a workload measures, and how it is printed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

SHARE_OF_RATE = "% of the rate"

Measures = Iterator[tuple[str, object]]  # The names and cells of a table's rows.


@dataclass(frozen=True)
class Figure:
    """More is better if `unit` is a rate (it ends in "/s") or a share of one, and else less is."""

    value: float
    unit: str
    p50_ms: float | None = None
    p99_ms: float | None = None
    connections: int | None = None

    def __str__(self) -> str:
        return f"{number(self.value)}{'' if self.unit.startswith(('/', '%')) else ' '}{self.unit}"

    def times_better_than(self, other: "Figure") -> float:
        ratio = self.value / other.value
        return ratio if self.unit.endswith(("/s", SHARE_OF_RATE)) else 1 / ratio


def median_figure(figures: Iterable[Figure]) -> Figure:
    """That of one run, with its own latencies. Of two in the middle, the lower."""
    ranked = sorted(figures, key=lambda figure: figure.value)
    return ranked[(len(ranked) - 1) // 2]


def with_latency(rate: Figure) -> str:
    return f"{rate} (p50 {number(rate.p50_ms or 0)} ms, p99 {number(rate.p99_ms or 0)} ms)"


def number(value: float) -> str:
    """Three significant digits, which is more than two runs agree on."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def print_heading(titles: list[str]) -> None:
    print_row(titles)
    print_row(["---"] + ["---:"] * (len(titles) - 1))


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
