import os
import uuid
from datetime import datetime, timedelta, timezone

import pytest
from azure.common import AzureHttpError
from azure.cosmosdb.table import EdmType, EntityProperty, TableBatch, TablePayloadFormat, TableService
from azure.cosmosdb.table.common.models import AccessPolicy

CONNECTION_STRING = os.environ["TABLE_CONNECTION_STRING"]


def connect(connection_string):
    service = TableService(connection_string=connection_string)
    service.retry = lambda context: None  # Retries would hide a 500.
    return service


service = connect(CONNECTION_STRING)


@pytest.fixture
def table():
    name = f"t{uuid.uuid4().hex}"
    service.create_table(name, fail_on_exist=True)
    yield name
    service.delete_table(name, fail_not_exist=True)


def row(row_key, **properties):
    return {"PartitionKey": "p", "RowKey": row_key, **properties}


def insert_in_one_batch(table, row_keys):
    batch = TableBatch()
    for key in row_keys:
        batch.insert_entity(row(key))
    return service.commit_batch(table, batch)


def test_a_table_exists_once(table):
    """Recorded: legacy clients test for a table with GET /Tables('name')."""
    assert service.exists(table)
    assert not service.exists(f"{table}x")
    assert not service.create_table(table)


@pytest.mark.parametrize("level", [TablePayloadFormat.JSON_MINIMAL_METADATA,
                                   TablePayloadFormat.JSON_FULL_METADATA])
def test_all_eight_types_come_back(table, level):
    """Recorded."""
    plain = {"text": "naïve 🌍", "flag": False, "double": 3.0, "int64": 2**62,
             "date": datetime(2024, 2, 29, 23, 59, 59, tzinfo=timezone.utc)}
    typed = {"int32": EntityProperty(EdmType.INT32, 7),
             "binary": EntityProperty(EdmType.BINARY, b"\x00\xff"),
             "guid": EntityProperty(EdmType.GUID, "c9da6455-213d-42c9-9a79-3e9149a57833")}
    service.insert_entity(table, row("r", **plain, **typed))
    stored = service.get_entity(table, "p", "r", accept=level)
    assert {name: stored[name] for name in plain} == plain
    assert isinstance(stored.double, float)
    for name, sent in typed.items():
        assert getattr(stored[name], "value", stored[name]) == sent.value


def test_an_etag_rebuilt_from_the_timestamp_matches(table):
    """SDK: without metadata, this client makes the ETag out of Timestamp."""
    service.insert_entity(table, row("r", a="kept"))
    etag = service.get_entity(table, "p", "r", accept=TablePayloadFormat.JSON_NO_METADATA).etag
    service.merge_entity(table, row("r", b="added"), if_match=etag)
    with pytest.raises(AzureHttpError, match="UpdateConditionNotSatisfied"):
        service.update_entity(table, row("r"), if_match=etag)
    stored = service.get_entity(table, "p", "r")
    assert (stored.a, stored.b) == ("kept", "added")


def test_a_query_pages_past_1000_rows(table):
    """Reference: Query timeout and pagination."""
    keys = [f"{n:04}" for n in range(1100)]
    for start in range(0, len(keys), 100):
        insert_in_one_batch(table, keys[start:start + 100])
    assert [e.RowKey for e in service.query_entities(table, "RowKey ge '0050'")] == keys[50:]


def test_a_failed_batch_is_rolled_back(table):
    """Recorded: this client's batches have bare line feeds and relative URLs."""
    etags = insert_in_one_batch(table, ["taken"])
    with pytest.raises(AzureHttpError, match="1:The specified entity already exists"):
        insert_in_one_batch(table, ["new", "taken"])
    assert [entity.etag for entity in service.query_entities(table)] == etags


def test_a_sas_takes_its_rights_from_a_stored_policy(table):
    """Recorded."""
    service.insert_entity(table, row("r"))
    tomorrow = datetime.now(timezone.utc) + timedelta(days=1)
    service.set_table_acl(table, {"readers": AccessPolicy("r", tomorrow)})
    assert service.get_table_acl(table)["readers"].permission == "r"
    sas = service.generate_table_shared_access_signature(table, id="readers")
    reader = connect(f"TableEndpoint={os.environ['TABLE_ENDPOINT']};SharedAccessSignature={sas}")
    assert reader.get_entity(table, "p", "r").RowKey == "r"
    with pytest.raises(AzureHttpError, match="AuthorizationPermissionMismatch"):
        reader.delete_entity(table, "p", "r")


def test_a_wrong_key_is_refused(table):
    """Reported."""
    stranger = connect(CONNECTION_STRING.replace(os.environ["TABLE_KEY"], "d3Jvbmc="))
    with pytest.raises(AzureHttpError, match="AuthenticationFailed"):
        stranger.insert_entity(table, row("r"))
