"""An index agrees with its rows after a kill, and in a backup."""

import itertools
import random
import time
from contextlib import suppress
from http.client import HTTPException
from urllib.parse import quote

import pytest

from harness.control import control, listed
from harness.server import run
from harness.service import wait_until

from .support import assert_sound, row, scale, together

KEYS = 6000


def is_ready(client):
    return {index["state"] for index in listed(client, "indexes")} == {"ready"}


def test_kills_during_writes_builds_and_merges_leave_indexes_whole(folder, start_server):
    choices = random.Random(1)
    rounds = itertools.count()
    acknowledged = {}

    def write():
        with suppress(OSError, HTTPException), server.client() as client:
            for number in rounds:
                tag = f"{'long ' * 30}{choices.random()}"
                client.insert_all("log", [row(key, f"p{number}", Tag=tag, Text=f"{key}" * 60) for key in range(100)])
                acknowledged[tag] = f"p{number}"

    def kill_soon():
        time.sleep(choices.uniform(0.05, 0.5))
        with server.client() as client:
            control(client, "DELETE", "indexes/log/Text")
            control(client, "POST", "indexes/log/Text").expect(202)
        time.sleep(choices.uniform(0, 0.02))
        server.kill()

    server = start_server("--data", folder, "--quiet")
    with server.client() as client:
        client.insert_all(client.create_table("log"), [row(key, Text=f"{key}" * 60) for key in range(KEYS)])
        control(client, "POST", "indexes/log/Tag").expect(202)
    for _ in range(scale(5, 100)):
        together(write, kill_soon)
        assert_sound(folder)
        server = start_server("--data", folder, "--quiet")
        with server.client() as client:
            wait_until(lambda: is_ready(client))
            for tag, partition_key in list(acknowledged.items())[-20:]:
                found = client.call("GET", "/log()?$filter=" + quote(f"Tag eq '{tag}'")).expect(200)
                assert found.headers["x-lazulite-index"] == "Tag"
                assert [each["PartitionKey"] for each in found.json()["value"]] == [partition_key] * 100


@pytest.mark.parametrize("command", ["backup", "salvage"])
def test_a_copy_of_the_folder_has_the_index(filled_folder, tmp_path, start_server, command):
    with start_server("--data", filled_folder).client() as client:
        control(client, "POST", "indexes/kept/Text").expect(202)
        wait_until(lambda: is_ready(client))
        client.insert_all("kept", [row("late", Text="value 7")])
    assert run(command, "--data", filled_folder, tmp_path / "copy").returncode == 0
    assert_sound(tmp_path / "copy")
    with start_server("--data", tmp_path / "copy").client() as client:
        wait_until(lambda: is_ready(client))
        found = client.call("GET", "/kept()?$filter=Text%20eq%20'value%207'").expect(200)
    assert (found.headers["x-lazulite-rows-read"], len(found.json()["value"])) == ("2", 2)
