"""Times Lazulite beside Azurite, or by itself: `scale` as it fills, and `cold` beyond its
memory. Prints Markdown."""

import argparse
import re
import signal
import sys
import tempfile
from itertools import pairwise

from harness.service import ROOT

from . import cold, compare, machine, scale


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("mode", nargs="?", choices=["scale", "cold"])
    parser.add_argument("--seconds", type=int, default=2, metavar="N",
                        help="how long each load runs (default: %(default)s)")
    comparison = parser.add_argument_group("beside Azurite")
    comparison.add_argument("--only", default="", metavar="PATTERN",
                            help="the workloads whose names match this regular expression, "
                                 f"or whose group does: {', '.join(compare.groups())}")
    comparison.add_argument("--runs", type=int, default=3, metavar="N",
                            help="report the median of this many runs (default: %(default)s)")
    comparison.add_argument("--no-azurite", action="store_true")
    comparison.add_argument("--no-floors", action="store_true",
                            help="leave out bare Beast and bare LMDB")
    parser.add_argument_group("scale").add_argument(
        "--rows", type=millions, default="1,10,120", metavar="LIST",
        help="table sizes, in millions (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if any(larger < 2 * smaller for smaller, larger in pairwise(arguments.rows)):
        parser.error("each of --rows must be at least twice the one before")
    if arguments.rows[0] < scale.ROWS_MIN:
        parser.error(f"--rows must be at least {scale.ROWS_MIN / 1e6}")
    try:
        arguments.workloads = compare.select(re.compile(arguments.only, re.IGNORECASE))
    except re.error as error:
        parser.error(f"--only: {error}")
    if not arguments.workloads:
        parser.error(f"no workload's name matches {arguments.only!r}")
    return arguments


def millions(text: str) -> list[int]:
    return sorted({int(round(float(size) * 1e6, -3)) for size in text.split(",")})


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as after Ctrl-C.
    machine.keep_to_client_core()
    # Not in /tmp, which may be memory, where a sync costs nothing.
    (ROOT / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bench-", dir=ROOT / "build") as scratch:
        tempfile.tempdir = scratch
        print(f"{machine.describe()} Each load runs for {arguments.seconds} s.\n", flush=True)
        if arguments.mode == "scale":
            scale.run(arguments.rows, arguments.seconds)
            return 0
        if arguments.mode == "cold":
            cold.run(arguments.seconds)
            return 0
        return compare.run(arguments.workloads, arguments.seconds, arguments.runs,
                           with_azurite=not arguments.no_azurite,
                           with_floors=not arguments.no_floors)


sys.exit(main())
