"""`az storage table` and `az storage entity`. Each call takes seconds, so the tests are few."""

import json
import os
import subprocess
import uuid
from importlib.metadata import version

import pytest

CONNECTION_STRING = os.environ["TABLE_CONNECTION_STRING"]


@pytest.fixture(scope="module")
def az(tmp_path_factory):
    """Runs `az storage ...` with settings of its own, which keep it from calling Microsoft."""
    settings = tmp_path_factory.mktemp("az")
    (settings / "config").write_text("[core]\ncollect_telemetry = no\nsurvey_message = no\n")
    current = dict.fromkeys(("local", "pypi"), version("azure-cli-core"))
    (settings / "versionCheck.json").write_text(json.dumps({
        "versions": {"core": current, "azure-cli": current},
        "update_time": "2999-01-01 00:00:00.000000"}))

    def run(*args, connection_string=CONNECTION_STRING):
        done = subprocess.run(
            ["az", "storage", *args, "--connection-string", connection_string, "--output", "json"],
            env=os.environ | {"AZURE_CONFIG_DIR": str(settings)}, capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        return json.loads(done.stdout or "null")

    return run


@pytest.fixture(scope="module")
def table(az):
    name = f"t{uuid.uuid4().hex}"
    assert az("table", "create", "--name", name) == {"created": True}
    yield name
    assert az("table", "delete", "--name", name) == {"deleted": True}


def test_a_table_is_listed(az, table):
    """Reference: Query Tables."""
    assert {"name": table} in az("table", "list")


def test_an_entity_is_inserted_merged_and_deleted(az, table):
    """Reference: Merge Entity, and If-Match on Delete Entity."""
    write = ("-t", table, "--entity", "PartitionKey=life", "RowKey=r")
    address = ("-t", table, "--partition-key", "life", "--row-key", "r")
    inserted = az("entity", "insert", *write, "Age=30", "Age@odata.type=Edm.Int32")
    az("entity", "merge", *write, "City=Zürich")
    stored = az("entity", "show", *address)
    assert (stored["Age"], stored["City"]) == (30, "Zürich")
    with pytest.raises(RuntimeError, match="UpdateConditionNotSatisfied"):
        az("entity", "delete", *address, "--if-match", inserted["etag"])
    az("entity", "delete", *address, "--if-match", stored["etag"])


def test_a_query_continues_from_its_marker(az, table):
    """Reference: Query timeout and pagination."""
    for key in "ab":
        az("entity", "insert", "-t", table, "--entity", "PartitionKey=pages", f"RowKey={key}")
    query = ("entity", "query", "-t", table, "--filter", "PartitionKey eq 'pages'",
             "--num-results", "1")
    first = az(*query)
    second = az(*query, "--marker", *(f"{k}={v}" for k, v in first["nextMarker"].items()))
    assert [entity["RowKey"] for entity in first["items"] + second["items"]] == ["a", "b"]


def test_a_sas_takes_its_rights_from_a_stored_policy(az, table):
    """Reference: Define a stored access policy."""
    az("table", "policy", "create", "-t", table, "--name", "readers", "--permissions", "r",
       "--expiry", "2099-01-01T00:00Z")
    sas = az("table", "generate-sas", "--name", table, "--policy-name", "readers")
    reader = f"TableEndpoint={os.environ['TABLE_ENDPOINT']};SharedAccessSignature={sas}"
    found = az("entity", "query", "-t", table, "--filter", "RowKey eq 'none'",
               connection_string=reader)
    assert found["items"] == []
    with pytest.raises(RuntimeError, match="permission"):
        az("entity", "insert", "-t", table, "--entity", "PartitionKey=sas", "RowKey=r",
           connection_string=reader)
