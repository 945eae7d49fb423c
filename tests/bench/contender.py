"""The two servers under test, behind one interface. They share a core, and take turns on it."""

import os
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager

from harness.azurite import Azurite
from harness.client import Client
from harness.server import Server
from harness.service import Service

from .figure import Figure
from .machine import on_server_core, wait_until_idle
from .tracks import FIXES

NO_AUTO_INDEXES = "--no-auto-indexes"


class Contender(ABC):
    name: str
    in_memory_option: str
    no_index_options: tuple[str, ...] = ()
    warm_up_seconds: float
    probe_seconds: float  # How long each number of connections is tried.
    save_interval_seconds: float = 0  # If it saves all its data every so often.

    def __init__(self, seconds: int) -> None:
        self.seconds = seconds  # How long a timed load runs.
        self._loaded: dict[tuple[str, ...], Service] = {}  # By their options.
        self._in_use: set[Service] = set()  # By the present workload. Any others stay suspended.

    @abstractmethod
    def _launch(self, *options: object) -> Service: ...

    def start(self, *options: object) -> Service:
        """An empty server on the servers' core, on disk by default. Use it in a `with`."""
        with on_server_core():
            server = self._launch(*options)
        self._in_use.add(server)
        return server

    def loaded(self, *, with_indexes: bool = True) -> Service:
        """A server that holds `FIXES`. Workloads share it, so only read from it."""
        options = () if with_indexes else self.no_index_options
        if server := self._loaded.get(options):
            self._in_use.add(server)
            server.process.send_signal(signal.SIGCONT)
            return server
        server = self.start(*options)
        try:
            with server.client() as client:
                FIXES.create(client)
            self.wait_until_saved()
        except BaseException:
            server.close()
            raise
        self._loaded[options] = server
        return server

    @contextmanager
    def loaded_for_writing(self) -> Iterator[Service]:
        """As `loaded`, but no later workload sees this server."""
        with self.loaded() as server:
            del self._loaded[()]
            yield server

    @contextmanager
    def scratch_table(self, client: Client) -> Iterator[str]:
        """An empty table for one load. It is dropped only where it would slow the next load:
        elsewhere, the pages that it freed would flatter that load."""
        client.close()
        table = client.create_table()
        try:
            yield table
        finally:
            if self.save_interval_seconds:
                client.close()
                client.call("DELETE", f"/Tables('{table}')").expect(204)

    @contextmanager
    def working_on(self, measure: Callable[["Contender"], Iterator[Figure]]) -> Iterator[Iterator[Figure]]:
        """Gives a workload's figures, each of which is to be taken in a `turn`."""
        figures = measure(self)
        try:
            yield figures
        finally:
            if isinstance(figures, Generator):
                figures.close()
            self._in_use.clear()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Between turns the servers are suspended, so that nothing they do delays the rival."""
        os.sync()  # Nor may what the rival left to be written.
        self._signal(signal.SIGCONT)
        try:
            self.wait_until_idle()
            yield
        finally:
            self._signal(signal.SIGSTOP)

    def wait_until_idle(self) -> None:
        for server in self._running():
            wait_until_idle(server.pid)

    def wait_until_saved(self) -> None:
        time.sleep(self.save_interval_seconds)
        self.wait_until_idle()

    def close(self) -> None:
        while self._loaded:
            self._loaded.popitem()[1].close()

    def _running(self) -> list[Service]:
        return [server for server in self._in_use if server.process.poll() is None]

    def _signal(self, number: int) -> None:
        for server in self._running():
            server.process.send_signal(number)


class LazuliteContender(Contender):
    name = "Lazulite"
    in_memory_option = "--in-memory"
    no_index_options = (NO_AUTO_INDEXES,)
    warm_up_seconds = 0.25
    probe_seconds = 0.25

    def _launch(self, *options: object) -> Service:
        return Server("--quiet", *options)


class AzuriteContender(Contender):
    name = "Azurite"
    in_memory_option = "--inMemoryPersistence"
    warm_up_seconds = 2  # For its just-in-time compiler.
    probe_seconds = 0.75  # Some of its replies take tens of milliseconds.
    save_interval_seconds = 5  # It serves nobody meanwhile.

    def _launch(self, *options: object) -> Service:
        return Azurite(*options)
