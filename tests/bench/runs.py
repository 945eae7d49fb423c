"""The runs of a load on one server: warm, and with the number of connections that suits it best."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from .contender import Contender
from .figure import Figure
from .reading import QUERIES, Read, Reads
from .wrk import Load, NoReplies, Outcome

CANDIDATE_CONNECTIONS = (1, 2, 8, 32)
WARM_UP_CONNECTIONS = 2

Send = Callable[[Load], Outcome]  # Chooses the connections and the seconds.
Trial = Callable[[Send], Outcome]  # Prepares a load, sends it, and checks what it did.


def timed_runs(contender: Contender, trial: Trial, connections: int | None = None) -> Iterator[Figure]:
    """Without `connections`, a probe chooses them."""
    trial(_sender(contender, connections or WARM_UP_CONNECTIONS, contender.warm_up_seconds))
    chosen = connections or max(CANDIDATE_CONNECTIONS, key=lambda each: _probe(contender, trial, each))
    while True:
        yield replace(trial(_sender(contender, chosen, contender.seconds)).rate(), connections=chosen)


def time_reads(contender: Contender, reads: Reads, connections: int | None = None) -> Iterator[Figure]:
    return timed_runs(contender, lambda send: reads.checked(send(reads.load)), connections)


def read_fixes(make: Callable[[Random], Read], contender: Contender, *, count: int = QUERIES,
               connections: int | None = None, sas: str | None = None,
               with_indexes: bool = True) -> Iterator[Figure]:
    with contender.loaded(with_indexes=with_indexes).client(sas=sas) as client:
        reads = Reads(client, make, count)
    yield from time_reads(contender, reads, connections)


def _probe(contender: Contender, trial: Trial, connections: int) -> float:
    try:
        return trial(_sender(contender, connections, contender.probe_seconds)).rate().value
    except NoReplies:
        return 0


def _sender(contender: Contender, connections: int, seconds: float) -> Send:
    def send(load: Load) -> Outcome:
        contender.wait_until_idle()
        try:
            return replace(load, connections=connections).run(seconds)
        finally:
            contender.wait_until_idle()  # Or rows would be counted while the last are written.

    return send
