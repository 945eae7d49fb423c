"""The two servers under test, behind one interface."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from harness.azurite import Azurite
from harness.server import Server
from harness.service import Service

from .machine import on_server_core
from .tracks import FIXES


class Contender(ABC):
    name: str
    in_memory_option: str
    warm_up_seconds = 0
    settle_seconds = 0

    def __init__(self, seconds: int) -> None:
        self.seconds = seconds  # How long a timed load runs.
        self._loaded: Service | None = None

    @abstractmethod
    def _launch(self, *options: object) -> Service: ...

    def start(self, *options: object) -> Service:
        """An empty server on the servers' core, on disk by default. Use it in a `with`."""
        with on_server_core():
            return self._launch(*options)

    def loaded(self) -> Service:
        """A server that holds `FIXES`. Workloads share it, so only read from it."""
        if not self._loaded:
            self._loaded = self.start()
            with self._loaded.client() as client:
                FIXES.create(client)
            time.sleep(self.settle_seconds)
        return self._loaded

    @contextmanager
    def loaded_for_writing(self) -> Iterator[Service]:
        """As `loaded`, but no later workload sees this server."""
        try:
            yield self.loaded()
        finally:
            self.close()

    def rounds(self) -> list[int]:
        """The seconds of each run of a load. The last counts, and any before it is a warm-up."""
        return [seconds for seconds in (self.warm_up_seconds, self.seconds) if seconds]

    def close(self) -> None:
        if self._loaded:
            self._loaded.close()
            self._loaded = None


class LazuliteContender(Contender):
    name = "Lazulite"
    in_memory_option = "--in-memory"

    def _launch(self, *options: object) -> Service:
        return Server("--quiet", *options)


class AzuriteContender(Contender):
    name = "Azurite"
    in_memory_option = "--inMemoryPersistence"
    warm_up_seconds = 1  # For its just-in-time compiler.
    settle_seconds = 7  # It saves all its data within 5 s of a write, and serves nobody meanwhile.

    def _launch(self, *options: object) -> Service:
        return Azurite(*options)
