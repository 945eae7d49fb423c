"""lazulite import."""

import json
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from harness.commands import (AWKWARD, command, contents, error_of, fill, numbered, output_of, stored,
                          table_names, typed, write_lines)

from harness.account import DEVELOPMENT
from harness.control import add_fault
from harness.server import run

BOLT = {"PartitionKey": "bolt", "RowKey": "m8"}


def import_with(sas, server, *args):
    return run("import", *args, "--connection-string", f"TableEndpoint={server.endpoint};SharedAccessSignature={sas}")


@pytest.mark.parametrize("name, prefix", [("Parts.csv", ""), ("Parts.typed.csv", "Edm.")])
def test_storage_explorer_csv_goes_to_the_table_that_the_file_names(server, tmp_path, name, prefix):
    (tmp_path / name).write_text("PartitionKey,RowKey,Timestamp,Stock,Stock@type,Photo,Photo@type,Zip\n"
                                 f"bolt,m8,2023-02-14T18:04:21.2458108Z,40,{prefix}Int32,,,01234\n")
    assert output_of(command(server, "import", tmp_path / name)) == "Parts: imported 1 row\n"
    assert stored(server, "Parts") == contents([BOLT | {"Stock": 40, "Zip": "01234"}])


def test_an_ordinary_csv_takes_its_keys_and_types_from_options(server):
    result = command(server, "import", "--format", "CSV", "--table", "orders", "--type", "day=datetime",
                     "--type", "Net Total=Double", "--partition-key", "customer", "--row-key", "id",
                     "--date-order", "dmy", "--decimal", "comma", "-",
                     input="Customer;ID;day;Net Total\nann;007;03/04/2021;1.234\n")
    assert (result.returncode, result.stderr) == (0, "Note: 'Net Total' is stored as Net_Total.\n")
    assert stored(server, "orders") == contents([
        {"PartitionKey": "ann", "RowKey": "007", "Net_Total": 1234.0,
         **typed("day", "DateTime", "2021-04-03T00:00:00Z")}])


def test_a_saved_reply_and_an_array_load_as_json_lines_do(server, client, tmp_path):
    fill(server, "source", AWKWARD)
    (tmp_path / "reply.json").write_bytes(client.call("GET", "/source()").body)
    (tmp_path / "array.json").write_text(json.dumps(AWKWARD, indent=2))
    write_lines(tmp_path / "lines.jsonl", AWKWARD)
    output_of(command(server, "import", tmp_path))
    for table in ["reply", "array", "lines"]:
        assert stored(server, table) == contents(AWKWARD)


def test_interleaved_partitions_travel_in_full_batches(server, tmp_path):
    rows = numbered(3000, partitions=30)
    fill(server, "mixed", [])
    output_of(import_with(DEVELOPMENT.table_sas("mixed"), server, write_lines(tmp_path / "mixed.jsonl", rows)))
    assert stored(server, "mixed") == contents(rows)
    server.wait_for_output(r"(?s)(\$batch.*?){30}")
    assert server.output.count("$batch") == 30


def test_large_rows_keep_within_the_size_of_a_batch(server, tmp_path):
    rows = [row | {"Text": "é" * 32768} for row in numbered(40)]
    output_of(command(server, "import", write_lines(tmp_path / "large.jsonl", rows)))
    assert stored(server, "large") == contents(rows)


@pytest.mark.parametrize("policy, properties, summary", [
    ("skip", {"Old": 1, "Number": -1}, "249 rows (1 already there)"),
    ("replace", {"Number": 120}, "250 rows"),
    ("merge", {"Old": 1, "Number": 120}, "250 rows")])
@pytest.mark.parametrize("sas", [DEVELOPMENT.account_sas(), DEVELOPMENT.table_sas("rows")], ids=["row-lists", "batches"])
def test_on_conflict(server, tmp_path, sas, policy, properties, summary):
    rows = numbered(250)
    fill(server, "rows", [rows[120] | {"Old": 1, "Number": -1}])
    result = import_with(sas, server, write_lines(tmp_path / "rows.jsonl", rows), "--on-conflict", policy)
    assert output_of(result) == f"rows: imported {summary}\n"
    rows[120] |= properties
    assert stored(server, "rows") == contents(rows)


@pytest.mark.parametrize("sas, written", [(DEVELOPMENT.account_sas(), 500), (DEVELOPMENT.table_sas("rows"), 600)],
                         ids=["row-lists", "batches"])
def test_a_conflict_stops_the_run_which_says_what_it_wrote(server, tmp_path, sas, written):
    rows = numbered(650)
    old = rows[620] | {"Number": -1}
    fill(server, "rows", [old])
    message = error_of(import_with(sas, server, write_lines(tmp_path / "rows.jsonl", rows)))
    assert "RowKey '0000620' already exists" in message
    assert message.endswith(
        f"Wrote {written} rows: in key order, all up to (PartitionKey 'p0000', RowKey '0000{written - 1}')\n")
    assert stored(server, "rows") == contents([*rows[:written], old])


@pytest.mark.parametrize("sas, has_fault, batches", [
    (DEVELOPMENT.account_sas(), False, 0),
    (DEVELOPMENT.account_sas(), True, 300),
    (DEVELOPMENT.account_sas(sp="a"), False, 300),
    (DEVELOPMENT.table_sas("rows"), False, 300),
], ids=["full", "fault-rule", "add-only", "table"])
def test_small_partitions_share_requests_where_they_may(server, client, tmp_path, sas, has_fault, batches):
    rows = numbered(300, partitions=300)
    fill(server, "rows", [])
    if has_fault:
        add_fault(client, "short-pages")
    output_of(import_with(sas, server, write_lines(tmp_path / "rows.jsonl", rows)))
    assert stored(server, "rows") == contents(rows)
    server.stop()
    assert server.output.count("/$batch") == batches


def test_a_row_list_whose_reply_is_lost_meets_no_conflict_with_itself(server, tmp_path):
    rows = numbered(200, partitions=200)
    lost = []

    class Relay(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
                connection.request(self.command, self.path, body, dict(self.headers))
                reply = connection.getresponse()
                if "mode=insert" in self.path and not lost:
                    lost.append(reply.status)
                    return
                self.send_response(reply.status)
                self.end_headers()
                self.wfile.write(reply.read())

        do_GET = do_POST = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        Thread(target=relay.serve_forever, daemon=True).start()
        result = run("import", write_lines(tmp_path / "rows.jsonl", rows), "--connection-string",
                     server.connection_string.replace(f":{server.port}", f":{relay.server_port}"))
        relay.shutdown()
    assert (output_of(result), lost) == ("rows: imported 200 rows\n", [204])
    assert stored(server, "rows") == contents(rows)


def test_nothing_is_written_unless_every_file_is_sound(server, tmp_path):
    good = write_lines(tmp_path / "good.jsonl", numbered(500))
    (bad := tmp_path / "bad.csv").write_text("PartitionKey,RowKey,On,On@type\na,1,03/04/2021,DateTime\n")
    assert f"{bad}, line 2, column 3 (On): '03/04/2021' is ambiguous" in error_of(
        command(server, "import", good, bad))
    assert table_names(server) == []


def test_a_key_twice_is_found_across_files(server, tmp_path):
    first = write_lines(tmp_path / "first.jsonl", numbered(3))
    second = write_lines(tmp_path / "second.jsonl", numbered(5)[:1:-1])
    message = error_of(command(server, "import", first, second, "--table", "both"))
    assert f"{second}, line 3" in message
    assert f"RowKey '0000002' appears twice; the first is on line 3 of {first}" in message
    assert table_names(server) == []


@pytest.mark.parametrize("args, cause", [
    (["missing.csv"], "cannot open missing.csv: No such file"),
    (["my-parts.csv"], "'my-parts' cannot name a table"),
    (["parts.xlsx"], "--format"),
    (["--format", "csv"], "give --table"),
    (["parts.csv", "--type", "Stok=Int32"], "--type names 'Stok', which is no column"),
    (["parts.csv", "--type", "Stock=Money"], "'Money' is not a type"),
    (["parts.csv", "--type", "Stock"], "COLUMN=TYPE")])
def test_mistakes_on_the_command_line_are_named(server, tmp_path, args, cause):
    for name in ["parts.csv", "my-parts.csv", "parts.xlsx"]:
        (tmp_path / name).write_text("PartitionKey,RowKey,Stock\nbolt,m8,40\n")
    assert cause in error_of(command(server, "import", *args, cwd=tmp_path, input=""))
    assert table_names(server) == []


def test_a_table_sas_is_enough_for_a_table_that_exists(server, table, tmp_path):
    output_of(import_with(DEVELOPMENT.table_sas(table, sp="a"), server, write_lines(tmp_path / f"{table}.jsonl", [BOLT])))
    assert stored(server, table) == contents([BOLT])


@pytest.mark.posix
def test_no_room_to_sort_in_is_named(server, tmp_path):
    path = write_lines(tmp_path / "rows.jsonl", numbered(30_000))
    assert "TMPDIR" in error_of(command(server, "import", path, env={"TMPDIR": str(tmp_path / "missing")}))
    assert table_names(server) == []
