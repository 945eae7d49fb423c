"""Whenever the server dies, what it acknowledged is there, and the rest is whole or absent."""

import itertools
import random
import signal
import time
from contextlib import suppress
from functools import partial

import pytest

from harness.control import control
from harness.server import Server

from .support import assert_sound, heavy_row, row, scale, together, under_strace
from .writers import make_writers


def killed_at(call, count, tmp_path):
    """Arguments for a server that dies when one of its threads makes that call that often."""
    return under_strace(tmp_path / "trace", f"--trace={call}", f"--inject={call}:signal=KILL:when={count}")


def write_until_the_end(server, writers, end):
    def end_surely():
        try:
            end()
        finally:
            server.kill()

    together(end_surely, *(partial(writer.write_until_cut_off, server) for writer in writers))


def verify(server, writers):
    with server.client() as client:
        return sum(writer.verify(client) for writer in writers)


@pytest.mark.parametrize("stop_signal, status, rounds", [
    (signal.SIGKILL, -signal.SIGKILL, scale(8, 200)), (signal.SIGTERM, 0, scale(2, 20))])
def test_a_signal_at_a_random_moment_loses_nothing(folder, start_server, stop_signal, status, rounds):
    moments = random.Random(1)
    writers = make_writers(seed=1)
    unanswered = 0

    def stop_soon():
        time.sleep(moments.uniform(0.02, 0.4))
        assert server.stop(stop_signal) == status

    server = start_server("--data", folder, "--quiet")
    for _ in range(rounds):
        write_until_the_end(server, writers, stop_soon)
        assert_sound(folder)
        server = start_server("--data", folder, "--quiet")
        unanswered += verify(server, writers)

    acknowledged = sum(writer.requests for writer in writers)
    print(f"{rounds} x {stop_signal.name}: {acknowledged} requests acknowledged and kept, "
          f"{unanswered} more stored whole without a reply")
    assert acknowledged > 0
    assert stop_signal == signal.SIGKILL or unanswered == 0


@pytest.mark.parametrize("call", ["pwrite64", "fdatasync"])
def test_a_kill_inside_a_commit_loses_nothing(folder, tmp_path, start_server, call):
    """Random moments seldom fall between the writes of one commit, so these are aimed there."""
    writers = make_writers(seed=2)
    for count in range(20, scale(23, 60)):
        server = start_server("--data", folder, **killed_at(call, count, tmp_path))
        write_until_the_end(server, writers, partial(server.process.wait, 120))
        assert server.process.returncode == -signal.SIGKILL
        assert_sound(folder)
        server = start_server("--data", folder)
        verify(server, writers)
        assert server.stop() == 0


@pytest.mark.parametrize("call", ["pwrite64", "fdatasync", "fsync"])
def test_a_kill_during_the_first_start_leaves_a_usable_folder(tmp_path, start_server, call):
    for count in itertools.count(1):
        folder = tmp_path / str(count)
        try:
            Server("--data", folder, **killed_at(call, count, tmp_path)).close()
        except RuntimeError:
            with start_server("--data", folder).client() as client:
                client.insert_all(client.create_table(), [row(1)])
        else:
            break
    assert count > 1


def test_a_kill_during_a_reset_leaves_it_whole_or_absent(folder, tmp_path, start_server):
    """The snapshot is copied in several commits, and each round is killed one commit later."""
    server = start_server("--data", folder)
    with server.client() as client:
        client.insert_all(client.create_table("saved"), [heavy_row(key, 4) for key in range(20)])
        client.insert_all("saved", [heavy_row(f"more {key}", 8) for key in range(15)])
        saved = client.query("saved", select="RowKey")
        control(client, "POST", "snapshots/base").expect(201)
        client.call("DELETE", "/Tables('saved')").expect(204)
        client.create_table("later")

    for count in itertools.count(1):
        assert server.stop() == 0
        with (suppress(OSError, RuntimeError),
              Server("--data", folder, **killed_at("fdatasync", count, tmp_path)) as doomed):
            control(doomed.client(), "POST", "reset?to=base").expect(204)
        assert_sound(folder)
        server = start_server("--data", folder)
        with server.client() as client:
            if client.query("Tables") != [{"TableName": "later"}]:
                assert client.query("Tables") == [{"TableName": "saved"}]
                assert client.query("saved", select="RowKey") == saved
                break
    assert count > 2
