"""Indexes as users meet them: headers, insights, the control API and `lazulite index`."""

from urllib.parse import quote

import pytest

from harness.account import DEVELOPMENT
from harness.client import Client, entity_path
from harness.commands import command, error_of, output_of
from harness.control import account_name, add_fault, cause, control, fork, listed
from harness.service import wait_until

ROWS = 4000


def request_row(number):
    return {"PartitionKey": f"p{number // 1000}", "RowKey": f"{number:04}", "Id": f"r{number * 7919 % 10007}",
            "Status": 500 if number % 100 == 0 else 200, "路径": f"/{number}"}


def fill_log(client):
    client.insert_all(client.create_table("log"), map(request_row, range(ROWS)))
    return "log"


@pytest.fixture
def log(client):
    return fill_log(client)


def ask(client, condition, more=""):
    return client.call("GET", f"/log()?$filter={quote(condition)}{more}").expect(200)


def index_of(client, condition):
    return ask(client, condition).headers.get("x-lazulite-index")


def add(server, name):
    assert output_of(command(server, "index", "add", "log", name)) == ""


def test_a_repeated_scan_gets_an_index_and_is_still_told_as_azures_scan(server, client, log):
    scanned = ask(client, "Id eq 'r7919'")
    assert "x-lazulite-index" not in scanned.headers
    wait_until(lambda: index_of(client, "Id eq 'r7919'") == "Id")
    control(client, "DELETE", "insights").expect(204)

    served = ask(client, "Id eq 'r7919'")
    assert served.body == scanned.body
    assert [served.headers[f"x-lazulite-{name}"] for name in ("plan", "rows-read", "azure-rows-read")] == [
        "table-scan", "1", str(ROWS)]
    [shape] = listed(client, "queries")
    assert (shape["indexes"], shape["rowsRead"], shape["azureRowsRead"]) == (["Id"], 1, ROWS)
    [index] = listed(client, "indexes")
    assert index.pop("bytes") > 0
    assert index == {"table": "log", "property": "Id", "automatic": True, "state": "ready"}

    report = command(server, "report", "--fail-on", "table-scan")
    assert report.returncode == 1 and "4,000" in report.stdout and "an index of Id" in report.stdout
    add_fault(client, "deny-scans")
    assert client.call("GET", "/log()?$filter=Id%20eq%20'r1'").error_code == "TableScanDenied"


def test_a_partition_heats_as_on_azure(server, client, log):
    add(server, "Id")
    control(client, "DELETE", "insights").expect(204)
    assert index_of(client, "PartitionKey eq 'p1' and Id eq 'none'") == "Id"
    [table] = listed(client, "tables")
    assert table["hottest"][0]["peakPerSecond"] == 1000


def test_the_option_leaves_only_the_indexes_that_are_asked_for(start_server):
    server = start_server("--in-memory", "--no-auto-indexes")
    with server.client() as client:
        fill_log(client)
        for _ in range(20):
            ask(client, "Id eq 'r1'")
        add(server, "Status")  # The same thread would have begun with the other.
        assert [index["property"] for index in listed(client, "indexes")] == ["Status"]


def test_a_write_shows_through_an_index_at_once(server, client, log):
    add(server, "Id")
    path = entity_path(log, "p2", "2000")
    for number in range(20):
        client.call("MERGE", path, {"Id": f"new{number}"}).expect(204)
        found = ask(client, f"Id eq 'new{number}' or Id eq 'new{number - 1}'")
        assert found.headers["x-lazulite-rows-read"] == "1"
        assert [row["Id"] for row in found.json()["value"]] == [f"new{number}"]
    client.call("DELETE", path, headers={"If-Match": "*"}).expect(204)
    assert client.query(log, filter="Id eq 'new19'") == []


def test_pages_and_the_range_of_a_sas_are_a_scans(server, client, log):
    sas = DEVELOPMENT.table_sas(log, spk="p1", srk="1250", epk="p2", erk="2500")
    add(server, "Status")
    with Client(server.endpoint, None, sas=sas) as limited:
        indexed = [[page.json()["value"] for page in each.pages(log, filter="Status eq 500", top=7)]
                   for each in (client, limited)]
        assert index_of(limited, "Status eq 500") == "Status"
    assert [[row["RowKey"] for page in pages for row in page] for pages in indexed] == [
        [f"{number:04}" for number in numbers] for numbers in (range(0, ROWS, 100), range(1300, 2501, 100))]
    assert [len(page) for page in indexed[1]] == [7, 6]


def test_a_mistyped_literal_is_warned_of_as_by_a_scan(server, client, log):
    client.call("MERGE", entity_path(log, "p3", "3333"), {"Status": "gone"}).expect(204)
    conditions = ["Status eq '500'", "Status eq 404", "Status eq 404 and Id eq 'none'"]
    scanned = [ask(client, each).headers.get("x-lazulite-warning") for each in conditions]
    assert [bool(warning) for warning in scanned] == [True, True, False]
    add(server, "Status")
    served = [ask(client, each).headers for each in conditions]
    assert [headers.get("x-lazulite-warning") for headers in served] == scanned
    assert all(int(headers["x-lazulite-rows-read"]) <= 1 for headers in served)


def test_an_index_that_was_asked_for_follows_forks_and_resets(server, client, log):
    add(server, "Id")
    control(client, "POST", "snapshots/saved").expect(201)
    with fork(client) as forked:
        forked.insert_all(log, [request_row(ROWS) | {"Id": "mine"}])
        assert index_of(forked, "Id eq 'mine'") == "Id"
        assert [len(each.query(log, filter="Id eq 'mine'")) for each in (forked, client)] == [1, 0]
        output_of(command(server, "index", "drop", "log", "Id"))
        assert index_of(forked, "Id eq 'mine'") == "Id"
        control(client, "DELETE", f"forks/{account_name(forked)}").expect(204)
    output_of(command(server, "index", "drop", "log", "Id"))
    assert listed(client, "indexes") == []
    control(client, "POST", "reset?to=saved").expect(204)
    wait_until(lambda: [(index["automatic"], index["state"]) for index in listed(client, "indexes")] == [
        (False, "ready")])


def test_the_command_lists_adds_and_drops(server, client, log):
    client.create_table("other")
    for name in ("路径", "RowKey", "RowKey"):
        add(server, name)
    assert index_of(client, "路径 eq '/5' or RowKey eq '0006'") == f"{quote('路径')}, RowKey"
    lines = [line.split() for line in output_of(command(server, "index")).splitlines()]
    assert [line[:3] + line[-1:] for line in lines] == [
        ["TABLE", "KIND", "STATE", "PROPERTY"], ["log", "added", "ready", "RowKey"], ["log", "added", "ready", "路径"]]
    assert output_of(command(server, "index", "list", "other")).count("\n") == 1
    output_of(command(server, "index", "drop", "LOG", "RowKey"))
    assert "no index of 'RowKey'" in error_of(command(server, "index", "drop", "log", "RowKey"))


@pytest.mark.parametrize("arguments, status, problem", [
    (["add", "missing", "Id"], 1, "missing"), (["list", "missing"], 1, "missing"),
    (["add", "log", "PartitionKey"], 1, "needs no index"), (["add", "log", "a b"], 1, "a b"),
    (["add", "log"], 2, "needs a table and a property"), (["log"], 2, "list"),
    (["list", "log", "Id"], 2, "no property"), (["drop", "log", ""], 2, "property")])
def test_the_command_names_what_is_wrong(server, client, arguments, status, problem):
    client.create_table("log")
    refused = command(server, "index", *arguments)
    assert refused.returncode == status and problem in refused.stderr


def test_the_routes_need_a_whole_name_and_full_access(server, client, table):
    assert "TABLE/PROPERTY" in cause(control(client, "POST", f"indexes/{table}"), 400)
    with Client(server.endpoint, None, sas=DEVELOPMENT.table_sas(table)) as limited:
        control(limited, "POST", f"indexes/{table}/Id").expect(403)
