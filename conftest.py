"""Fixtures for every Python test."""

from contextlib import ExitStack, contextmanager

import pytest

from harness.server import Server


@contextmanager
def checked_server(*args, **options):
    """A server that must end cleanly, unless the test ends it: that is where sanitizers report."""
    with Server(*args, **options) as server:
        yield server
        if server.process.returncode is None:
            assert server.stop() == 0, server.output[-8000:]


@pytest.fixture
def start_server():
    """Starts servers with the arguments of `Server`, and stops them after the test."""
    with ExitStack() as servers:
        yield lambda *args, **options: servers.enter_context(checked_server(*args, **options))


@pytest.fixture
def server(start_server):
    """An empty in-memory server of the test's own."""
    return start_server("--in-memory")


@pytest.fixture
def client(server):
    with server.client() as client:
        yield client


@pytest.fixture
def table(client):
    """The name of a new, empty table."""
    return client.create_table()
