import pytest
from azure.core import MatchConditions
from azure.data.tables import RequestTooLargeError, TableTransactionError, UpdateMode

from support import insert_all, row, row_keys


def test_one_transaction_holds_every_kind_of_write(table):
    """Recorded."""
    insert_all(table, [row(key, old=1) for key in ("delete", "merge", "replace")])
    results = table.submit_transaction([
        ("create", row("create", new=1)),
        ("update", row("merge", new=2), {"mode": UpdateMode.MERGE}),
        ("update", row("replace", new=3), {"mode": UpdateMode.REPLACE}),
        ("upsert", row("upsert", new=4)),
        ("delete", row("delete")),
    ])
    stored = list(table.list_entities())
    assert stored == [row("create", new=1), row("merge", old=1, new=2), row("replace", new=3),
                      row("upsert", new=4)]
    assert [result["etag"] for result in results[:4]] == [e.metadata["etag"] for e in stored]


def test_a_stale_etag_rolls_the_transaction_back(table):
    """Recorded: the error's text starts with the index of the operation."""
    stale = {"etag": table.create_entity(row("r"))["etag"],
             "match_condition": MatchConditions.IfNotModified}
    table.update_entity(row("r", n=1))
    with pytest.raises(TableTransactionError) as raised:
        table.submit_transaction([("create", row("new")), ("update", row("r", n=2), stale)])
    assert (raised.value.index, raised.value.error_code) == (1, "UpdateConditionNotSatisfied")
    assert list(table.list_entities()) == [row("r", n=1)]


def test_a_transaction_over_4_mib_is_refused(table):
    """SDK."""
    with pytest.raises(RequestTooLargeError):
        insert_all(table, [row(str(n), binary=bytes(40_000)) for n in range(100)])
    assert row_keys(table.list_entities()) == []
