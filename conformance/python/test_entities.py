import math
import uuid
from datetime import datetime, timezone

import pytest
from azure.core import MatchConditions
from azure.data.tables import EdmType, EntityProperty, UpdateMode

from support import insert_all, refused, row, row_keys

EVERY_TYPE = {
    "text": "naïve \"世界\" 🌍 o'clock",
    "flag": True,
    "int32": 2**31 - 1,
    "double": 3.0,
    "int64": EntityProperty(-2**63 + 1, EdmType.INT64),
    "binary": bytes(range(256)),
    "guid": uuid.UUID("c9da6455-213d-42c9-9a79-3e9149a57833"),
    "date": datetime(9999, 12, 31, 23, 59, 59, 999999, timezone.utc),
}


def test_all_eight_types_come_back_exactly(table):
    """Recorded: a whole Double is written 3.0, so that it stays a Double."""
    table.create_entity(row("r", **EVERY_TYPE))
    stored = table.get_entity("p", "r")
    assert stored == row("r", **EVERY_TYPE)
    assert isinstance(stored["double"], float)


@pytest.mark.parametrize("value", [math.inf, -math.inf, math.nan, 5e-324, 1.7976931348623157e308])
def test_extreme_doubles_come_back(table, value):
    """Recorded."""
    table.create_entity(row("r", value=value))
    assert repr(table.get_entity("p", "r")["value"]) == repr(value)


@pytest.mark.parametrize("name", [name for name in EVERY_TYPE if name != "int64"])
def test_a_filter_parameter_of_each_type_finds_its_row(table, name):
    """Recorded: the literal forms of each type."""
    insert_all(table, [row("with", **EVERY_TYPE), row("without")])
    found = table.query_entities(f"{name} eq @value", parameters={"value": EVERY_TYPE[name]})
    assert row_keys(found) == ["with"]


@pytest.mark.parametrize("mode, expected", [(UpdateMode.MERGE, row("r", a=1, b="two")),
                                            (UpdateMode.REPLACE, row("r", b="two"))])
def test_an_upsert_creates_and_then_changes(table, mode, expected):
    """Reference: a null is a property not sent, so only a replace removes one."""
    table.upsert_entity(row("r", a=1, b=1), mode)
    table.upsert_entity(row("r", a=None, b="two"), mode)
    assert table.get_entity("p", "r") == expected


def test_an_etag_is_good_for_one_write(table):
    """Recorded."""
    unchanged = {"etag": table.create_entity(row("r"))["etag"],
                 "match_condition": MatchConditions.IfNotModified}
    updated = table.update_entity(row("r", n=1), **unchanged)
    with refused(412, "UpdateConditionNotSatisfied"):
        table.update_entity(row("r", n=2), **unchanged)
    with refused(412, "UpdateConditionNotSatisfied"):
        table.delete_entity("p", "r", **unchanged)
    assert table.get_entity("p", "r").metadata["etag"] == updated["etag"]


@pytest.mark.parametrize("key", ["", "o'clock", "100%", "%27", "a b+c", "ключ🌍", "k" * 1024],
                         ids=lambda key: key[:8])
def test_an_odd_key_addresses_its_entity(table, key):
    """Recorded (empty, quotes, percent signs) and reference (1,024 characters)."""
    entity = {"PartitionKey": key, "RowKey": key, "n": 1}
    table.create_entity(entity)
    table.update_entity(entity | {"n": 2})
    assert table.get_entity(key, key)["n"] == 2


@pytest.mark.parametrize("entity, code", [
    (row("taken"), "EntityAlreadyExists"),
    (row("r", text="x" * 32769), "PropertyValueTooLarge"),
    (row("r", binary=bytes(1024 * 1024 + 1)), "EntityTooLarge"),
    (row("r", **{"n" * 256: 1}), "PropertyNameTooLong"),
    (row("r", date=datetime(1600, 12, 31, tzinfo=timezone.utc)), "OutOfRangeInput"),
])
def test_a_refused_insert_stores_nothing(table, entity, code):
    """SDK and reported."""
    table.create_entity(row("taken"))
    with refused(409 if code == "EntityAlreadyExists" else 400, code):
        table.create_entity(entity)
    assert row_keys(table.list_entities()) == ["taken"]


def test_a_filtered_projection_pages_past_1000_rows(table):
    """Reference: Query timeout and pagination."""
    insert_all(table, [row(f"{n:04}", n=n, other="x") for n in range(1200)])
    pages = [list(page) for page in table.query_entities("n ge 100", select=["n"]).by_page()]
    assert [len(page) for page in pages] == [1000, 100]
    assert sum(pages, []) == [{"n": n} for n in range(100, 1200)]


def test_paging_crosses_empty_keys(table):
    """SDK: an empty continuation header ends the query, so an empty key needs a token too."""
    keys = [("", ""), ("", "a"), ("a", ""), ("b", "")]
    for n, (partition_key, row_key) in enumerate(keys):
        table.create_entity({"PartitionKey": partition_key, "RowKey": row_key, "n": n})
    assert [entity["n"] for entity in table.list_entities(results_per_page=1)] == [0, 1, 2, 3]
