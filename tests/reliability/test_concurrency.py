"""Clients that race each other. `./dev soak` runs these under ThreadSanitizer too."""

import random
import threading
from collections import Counter
from functools import partial

import pytest

from harness.client import Operation, entity_path

from .support import assert_sound, row, scale, together


@pytest.fixture
def server(folder, start_server):
    server = start_server("--data", folder, "--threads", 4)
    yield server
    assert_sound(folder)


def race(server, leader, *followers):
    """Repeats each follower, at least once, for as long as the leader runs."""
    done = threading.Event()

    def lead():
        try:
            with server.client() as client:
                leader(client)
        finally:
            done.set()

    def follow(step):
        with server.client() as client:
            step(client)
            while not done.is_set():
                step(client)

    together(lead, *(partial(follow, step) for step in followers))


def test_32_clients_raising_counters_lose_no_update(server, client, table):
    raises = scale(4, 100)
    client.insert_all(table, [row(counter, Count=0) for counter in range(4)])

    def raise_counter(counter):
        path, etags = entity_path(table, "p", str(counter)), []
        with server.client() as own:
            while len(etags) < raises:
                seen = own.call("GET", path).expect(200)
                reply = own.call("MERGE", path, {"Count": seen.json()["Count"] + 1},
                                 {"If-Match": seen.headers["ETag"]})
                if reply.status != 412:
                    etags.append(reply.expect(204).headers["ETag"])
        return etags

    etags = sum(together(*(partial(raise_counter, index % 4) for index in range(32))), [])
    assert [entity["Count"] for entity in client.query(table)] == [8 * raises] * 4
    assert len(set(etags)) == 32 * raises


def test_readers_never_see_half_a_batch(server, table):
    def rewrite(client):
        for generation in range(scale(30, 1000)):
            client.batch(Operation("PUT", entity_path(table, "p", str(key)), {"Number": generation})
                         for key in range(100)).parts()[-1].expect(204)

    def read(client):
        generations = Counter(entity["Number"] for entity in client.query(table))
        assert list(generations.values()) in ([], [100])

    race(server, rewrite, read, read, read)


def test_paging_under_writes_returns_each_untouched_row_once(server, client, table):
    def key(number):
        return f"{number // 100:02}", "k" * (number % 3 * 400) + f"{number:04}"

    untouched = sorted(key(number) for number in range(0, 600, 2))
    client.insert_all(table, [row(row_key, partition, Untouched=True) for partition, row_key in untouched])
    choices = random.Random(1)

    def churn(client):
        path = entity_path(table, *key(choices.randrange(1, 600, 2)))
        if client.call("DELETE", path, None, {"If-Match": "*"}).status == 404:
            client.call("PUT", path, {}).expect(204)

    def page(client):
        for _ in range(scale(3, 60)):
            entities = client.query(table, top=choices.randint(3, 20))
            keys = [(entity["PartitionKey"], entity["RowKey"]) for entity in entities]
            assert keys == sorted(set(keys))
            assert [key for key, entity in zip(keys, entities) if "Untouched" in entity] == untouched

    race(server, page, churn, churn, churn)


def test_creating_and_dropping_a_table_races_safely_with_writes(server):
    """The fixture's check finds any row that a drop has orphaned."""
    acknowledged = []

    def create_and_drop(client):
        for _ in range(scale(40, 1000)):
            before = set(acknowledged)
            client.create_table("contested")
            client.insert_all("contested", [row(key, "own") for key in range(70)])
            assert not before & {entity["odata.etag"] for entity in client.query("contested")}
            client.call("DELETE", "/Tables('contested')").expect(204)

    def write(client):
        reply = client.call("PUT", entity_path("contested", "p", str(len(acknowledged))), {})
        if reply.status == 204:
            acknowledged.append(reply.headers["ETag"])
        else:
            assert reply.expect(404).error_code == "TableNotFound"

    race(server, create_and_drop, write, write, write)


def test_one_of_many_rivals_creates_a_table(server):
    def create():
        with server.client() as client:
            return [client.call("POST", "/Tables", {"TableName": f"table{index}"}).status
                    for index in range(scale(10, 300))]

    for statuses in zip(*together(*[create] * 8)):
        assert sorted(statuses) == [201] + [409] * 7
