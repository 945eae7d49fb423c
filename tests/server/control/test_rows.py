"""Row lists: the rows of many partitions in one request."""

import json

import pytest

from harness.account import DEVELOPMENT
from harness.client import Client
from harness.commands import AWKWARD, contents, numbered, typed
from harness.control import account_name, cause, control, fork

ROWS = numbered(3, partitions=3)


def post(client, path, rows):
    return control(client, "POST", path, "".join(json.dumps(row) + "\n" for row in rows).encode())


def test_rows_of_any_partitions_are_stored_as_inserts_are(client, table):
    rows = AWKWARD + numbered(1000 - len(AWKWARD), partitions=400)
    post(client, f"rows/{table}", rows).expect(204)
    assert contents(client.query(table)) == contents(rows)


@pytest.mark.parametrize("mode, kept", [("replace", {}), ("merge", {"Old": 1})])
def test_modes(client, table, mode, kept):
    client.insert_all(table, [ROWS[0] | {"Old": 1, "Number": -1}])
    post(client, f"rows/{table}?mode={mode}", ROWS).expect(204)
    assert contents(client.query(table)) == contents([ROWS[0] | kept, *ROWS[1:]])


@pytest.mark.parametrize("last, status, code", [
    (ROWS[0], 400, "InvalidDuplicateRow"),
    ({"PartitionKey": "old", "RowKey": ""}, 409, "EntityAlreadyExists"),
    ({"PartitionKey": "p"}, 400, "PropertiesNeedValue"),
    ({"PartitionKey": "a/b", "RowKey": ""}, 400, "OutOfRangeInput"),
    (ROWS[2] | {"a-b": 1}, 400, "PropertyNameInvalid"),
    (ROWS[2] | {"Text": "x" * 32769}, 400, "PropertyValueTooLarge"),
    (ROWS[2] | {f"Text{n}": "x" * 32000 for n in range(17)}, 400, "EntityTooLarge"),
    (ROWS[2] | typed("When", "DateTime", "1600-01-01T00:00:00Z"), 400, "OutOfRangeInput"),
    ([], 400, "InvalidInput"),
], ids=["twice", "exists", "no-key", "key", "name", "value", "entity", "date", "no-object"])
def test_one_bad_row_is_named_and_keeps_all_out(client, table, last, status, code):
    client.insert_all(table, [{"PartitionKey": "old", "RowKey": ""}])
    reply = post(client, f"rows/{table}", [*ROWS[:2], last])
    assert cause(reply, status).startswith("row 3 of the request: ")
    assert reply.headers["x-ms-error-code"] == code
    assert len(client.query(table)) == 1


def test_a_merge_may_not_outgrow_the_limit(client, table):
    halves = [ROWS[0] | {f"{name}{n}": "x" * 32000 for n in range(9)} for name in "AB"]
    post(client, f"rows/{table}?mode=merge", halves[:1]).expect(204)
    reply = post(client, f"rows/{table}?mode=merge", halves[1:]).expect(400)
    assert reply.headers["x-ms-error-code"] == "EntityTooLarge"


def test_a_bad_request_is_named(client, table):
    assert "at most 1000 rows" in cause(post(client, f"rows/{table}", numbered(1001)), 400)
    assert "insert, replace, merge" in cause(post(client, f"rows/{table}?mode=remove", ROWS), 400)
    for route in ["rows", "compare"]:
        assert post(client, f"{route}/missing", []).expect(404).headers["x-ms-error-code"] == "TableNotFound"
        post(client, f"{route}/no-name", ROWS).expect(400)
    assert client.query(table) == []


def test_compare_minds_types_but_not_the_order_of_properties(client, table):
    client.insert_all(table, [ROWS[0] | {"A": 1, "B": 2}, ROWS[1]])
    rows = [ROWS[0] | {"B": 2, "A": 1}, ROWS[1] | {"Number": 1.0}, ROWS[2]]
    assert post(client, f"compare/{table}", rows).expect(200).json() == {"rows": ["identical", "different", "absent"]}


@pytest.mark.parametrize("route", ["rows", "compare"])
def test_only_full_access_to_the_primary_reaches_them(server, client, table, route):
    for caller in [Client(server.endpoint, None, sas=DEVELOPMENT.table_sas(table)),
                   Client(server.endpoint, None, sas=DEVELOPMENT.account_sas(sp="ra")),
                   Client(server.endpoint, None), Client(f"{server.endpoint}-secondary")]:
        with caller:
            post(caller, f"{route}/{table}", ROWS).expect(403)
    assert client.query(table) == []


def test_a_fork_keeps_its_rows_to_itself(client, table):
    with fork(client) as own:
        post(own, f"rows/{table}", ROWS).expect(204)
        assert (len(own.query(table)), client.query(table)) == (3, [])
        control(client, "DELETE", f"forks/{account_name(own)}").expect(204)
        post(own, f"rows/{table}", ROWS).expect(404)
