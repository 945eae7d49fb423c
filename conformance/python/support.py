import os
import uuid
from contextlib import contextmanager

import pytest
from azure.core.credentials import AzureNamedKeyCredential
from azure.core.exceptions import HttpResponseError

ENDPOINT = os.environ["TABLE_ENDPOINT"]
ACCOUNT_KEY = AzureNamedKeyCredential(os.environ["TABLE_ACCOUNT"], os.environ["TABLE_KEY"])


def fresh_name():
    return f"t{uuid.uuid4().hex}"


def row(row_key, **properties):
    return {"PartitionKey": "p", "RowKey": row_key, **properties}


def row_keys(entities):
    return [entity["RowKey"] for entity in entities]


def insert_all(table, entities):
    for start in range(0, len(entities), 100):
        table.submit_transaction([("create", entity) for entity in entities[start:start + 100]])


@contextmanager
def refused(status, code):
    with pytest.raises(HttpResponseError) as raised:
        yield raised
    assert raised.value.status_code == status
    assert code in raised.value.response.text()
