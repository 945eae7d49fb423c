"""Query shapes, partitions, cost and `lazulite report`, and how the explorer's files are served."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from harness.account import DEVELOPMENT, Account
from harness.client import Client, entity_path
from harness.server import run

PLANS = ["point", "row-range", "partition-scan", "table-scan"]


@pytest.fixture
def tracks(client):
    """30 rows in partition a and 10 in b, and nothing counted yet."""
    client.create_table("tracks")
    client.insert_all("tracks", [{"PartitionKey": "a" if n < 30 else "b", "RowKey": f"{n:02}", "N": n}
                                 for n in range(40)])
    client.call("DELETE", "/$lazulite/insights").expect(204)
    return "tracks"


def insight(client, path):
    return client.call("GET", f"/$lazulite/{path}").expect(200).json()


def report(server, *args):
    return run("report", "--connection-string", server.connection_string, *args)


def test_queries_that_differ_in_literals_are_one_shape(client, tracks):
    for speed in (5, 37):
        client.query(tracks, filter=f"N gt {speed}")
    client.query("TRACKS", filter="38 lt N")
    client.query(tracks, filter="PartitionKey eq 'b' and RowKey ge '38'")
    client.call("GET", entity_path(tracks, "a", "01")).expect(200)
    client.call("GET", entity_path(tracks, "a", "secret")).expect(404)

    seen = insight(client, "queries")
    fields = ("plan", "shape", "count", "rowsRead", "rowsReturned")
    assert [tuple(query[name] for name in fields) for query in seen["queries"]] == [
        ("table-scan", "N gt ?", 3, 120, 37),
        ("row-range", "PartitionKey eq ? and RowKey ge ?", 1, 2, 2),
        ("point", "(PartitionKey=?,RowKey=?)", 2, 1, 1)]
    assert seen["plans"] == dict(zip(PLANS, [2, 1, 0, 3]))
    assert [bool(query["advice"]) for query in seen["queries"]] == [True, False, False]
    assert all(0 <= query["meanMs"] <= query["maxMs"] for query in seen["queries"])


@pytest.mark.parametrize("condition, ours, azures", [
    ("PartitionKey eq 'a' and (RowKey eq '01' or RowKey eq '07')", 2, 30),
    ("PartitionKey eq 'b' or PartitionKey eq 'c'", 10, 40),
    ("PartitionKey eq 'a' and RowKey lt '05' and (N eq 1 or RowKey eq '02')", 5, 5), ("N eq 1", 40, 40)])
def test_the_rows_that_azure_would_read_are_told_beside_ours(client, tracks, condition, ours, azures):
    [page] = client.pages(tracks, filter=condition)
    assert [int(page.headers[f"x-lazulite-{whose}rows-read"]) for whose in ("", "azure-")] == [ours, azures]


def test_a_flood_of_shapes_is_bounded_and_hides_no_scan(client, tracks):
    client.query(tracks, filter="N eq 1")
    for number in range(1200):
        client.query(tracks, filter=f"PartitionKey eq 'a' and RowKey eq '1' and P{number} eq 1")
    seen = insight(client, "queries")
    assert len(seen["queries"]) == 500
    assert seen["queries"][0]["shape"] == "N eq ?"
    assert (seen["plans"]["point"], seen["unlisted"]) == (1200, 701)


def test_no_request_is_lost_between_threads(start_server):
    server = start_server("--in-memory", "--threads", 4)

    def work(number):
        with server.client() as client:
            table = client.create_table()
            for row in range(100):
                client.call("PUT", entity_path(table, "p", str(row)), {"N": number}).expect(204)
                client.call("GET", entity_path(table, "p", str(row))).expect(200)
                if row % 20 == 0:
                    insight(client, "queries")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    with server.client() as client:
        seconds = insight(client, "requests")["seconds"]
    assert [sum(second[name] for second in seconds) for name in ("point", "write", "other")] == [
        600, 600, 6]


def test_an_onlooker_is_not_counted(client, tracks):
    client.call("GET", "/tracks()", headers={"x-lazulite-onlooker": "true"}).expect(200)
    assert insight(client, "queries")["queries"] == []
    assert insight(client, "requests")["seconds"] == []


def test_accounts_are_counted_apart_and_need_full_access(start_server):
    accounts = [Account(name, DEVELOPMENT.key) for name in ("first", "second")]
    server = start_server("--in-memory", *(f"--account={each.name}:{each.key}" for each in accounts))
    with server.client(accounts[0]) as first, server.client(accounts[1]) as second:
        first.query(first.create_table("logs"))
        assert [insight(each, "queries")["plans"]["table-scan"] for each in (first, second)] == [1, 0]
    with server.client(accounts[0], sas=accounts[0].table_sas("logs")) as narrow:
        for path in ("queries", "requests", "tables", "cost"):
            narrow.call("GET", f"/$lazulite/{path}").expect(403)


def test_a_scan_in_a_deleted_fork_still_fails_the_report(server, client, tracks):
    name = client.call("POST", "/$lazulite/forks").expect(201).json()["account"]
    client.call("GET", entity_path(tracks, "a", "01")).expect(200)
    with server.client(Account(name, DEVELOPMENT.key)) as fork:
        fork.query(tracks, filter="N eq 1")
        assert insight(fork, "queries")["plans"] == dict(zip(PLANS, [0, 0, 0, 1]))
    client.call("DELETE", f"/$lazulite/forks/{name}").expect(204)
    assert report(server, "--fail-on", "table-scan").returncode == 1
    assert insight(client, "cost")["observedTransactions"] == 1


def test_a_request_that_a_fault_failed_is_seen_but_not_billed(client, tracks):
    client.call("POST", "/$lazulite/faults", {"action": "busy"}).expect(201)
    client.call("GET", "/tracks()").expect(503)
    [second] = insight(client, "requests")["seconds"]
    assert (second["table-scan"], second["failed"]) == (1, 1)
    assert insight(client, "cost")["observedTransactions"] == 0


def test_tables_have_azures_billed_sizes_and_their_heat(client, tracks):
    client.query(tracks, filter="PartitionKey eq 'a' and N eq 3")
    client.insert_all(tracks, [{"PartitionKey": "c", "RowKey": f"{n:02}", "N": n} for n in range(50)])
    client.create_table("empty")
    row_bytes = 4 + 2 * len("a00") + 8 + 2 * len("N") + 4

    empty, table = insight(client, "tables")["tables"]
    assert (empty["rows"], empty["largest"], empty["hottest"]) == (0, [], [])
    assert (table["rows"], table["partitions"]) == (90, 3)
    assert table["billedBytes"] == 12 + 2 * len(tracks) + 90 * row_bytes
    assert table["largest"] == [{"partitionKey": key, "rows": rows, "billedBytes": rows * row_bytes}
                                for key, rows in [("c", 50), ("a", 30), ("b", 10)]]
    assert [(each["partitionKey"], each["peakPerSecond"], each["shareOfTarget"])
            for each in table["hottest"]] == [("c", 50, 0.025), ("a", 30, 0.015)]
    assert insight(client, "tables?table=TRACKS")["tables"] == [table]
    client.call("GET", "/$lazulite/tables?table=absent").expect(404)


def test_the_cost_follows_from_bytes_transactions_and_prices(client, tracks):
    client.insert_all(tracks, [{"PartitionKey": "c", "RowKey": str(n)} for n in range(100)])
    client.query(tracks)
    example = insight(client, "cost")
    assert example["prices"].startswith("Example")
    assert (example["currency"], example["storagePrice"], example["transactionPrice"]) == (
        "CNY", 0.45, 0.02)
    assert example["observedTransactions"] == 2
    assert example["monthlyTransactions"] == pytest.approx(
        2 * 730 * 3600 / example["observedSeconds"], abs=1)

    own = insight(client, f"cost?storagePrice={2**30}&transactionPrice=0.5&currency=EUR"
                          "&monthlyTransactions=1e6")
    stored = insight(client, "tables")["tables"][0]["billedBytes"]
    assert (own["storageCost"], own["transactionCost"], own["monthlyCost"]) == (stored, 50, stored + 50)


@pytest.mark.parametrize("query, field", [
    ("storagePrice=1", "transactionPrice"), ("currency=EUR", "storagePrice"),
    ("storagePrice=0,45&transactionPrice=1", "storagePrice"),
    ("storagePrice=1&transactionPrice=nan", "transactionPrice"),
    ("monthlyTransactions=-1", "monthlyTransactions"), ("price=1", "price")])
def test_bad_cost_terms_are_named(client, query, field):
    assert f"'{field}'".encode() in client.call("GET", f"/$lazulite/cost?{query}").expect(400).body


def test_the_report_fails_from_the_given_class_on(server, client, tracks):
    def statuses():
        return [report(server, *args).returncode
                for args in ([], ["--fail-on", "table-scan"], ["--fail-on", "partition-scan"])]

    client.query(tracks, filter="PartitionKey eq 'a' and RowKey gt '1'")
    assert statuses() == [0, 0, 0]
    client.query(tracks, filter="PartitionKey eq 'a'")
    assert statuses() == [0, 0, 1]
    client.query(tracks, filter="PartitionKey eq 'a' or PartitionKey eq 'b'")
    assert statuses() == [0, 1, 1]
    assert "1 request scanned a table" in report(server, "--fail-on", "table-scan").stderr


def test_the_report_prints_all_three_parts_and_no_control_character(server, client, tracks):
    client.query(tracks, filter="N gt 37")
    client.query(tracks, filter="PartitionKey eq '\x1b[2J'")
    client.insert_all(tracks, [{"PartitionKey": "沪A·123", "RowKey": ""}])
    text = report(server, "--storage-price", 0, "--transaction-price", 2, "--currency", "EUR",
                  "--monthly-transactions", 15000).stdout
    for part in ("tracks: N gt ?", "Only the keys are indexed", "tracks: rows 41, partitions 3",
                 "'a': rows 30", "'沪A·123'", "EUR 3.00"):
        assert part in text
    assert "\x1b" not in text


def test_the_explorer_is_linked_and_served_without_credentials(server):
    server.wait_for_output(f"Explorer: {server.url}/_explorer/\n")
    with Client(server.url, None) as browser:
        for path in ("/", "/_explorer"):
            reply = browser.call("GET", path, headers={"Accept": "text/html"}).expect(302)
            assert reply.headers["Location"] == "/_explorer/"
        browser.call("GET", "/").expect(400)

        page = browser.call("GET", "/_explorer/").expect(200)
        assert "default-src 'none'; script-src 'self'" in page.headers["Content-Security-Policy"]
        assert page.headers["X-Content-Type-Options"] == "nosniff"
        script = browser.call("GET", "/_explorer/main.js").expect(200)
        assert script.headers.get_content_type() == "text/javascript"
        browser.call("GET", "/_explorer/" + quote("../explorer.cpp")).expect(404)
        browser.call("POST", "/_explorer/").expect(405)
