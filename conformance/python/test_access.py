import os
import time
from datetime import datetime, timedelta, timezone
from types import SimpleNamespace

import pytest
from azure.core.credentials import AccessToken, AzureNamedKeyCredential, AzureSasCredential
from azure.data.tables import (
    AccountSasPermissions, ResourceTypes, TableAccessPolicy, TableClient, TableServiceClient,
    generate_account_sas, generate_table_sas)

from support import ACCOUNT_KEY, ENDPOINT, fresh_name, insert_all, refused, row, row_keys

TOMORROW = datetime.now(timezone.utc).replace(microsecond=0) + timedelta(days=1)


def with_table_sas(table, **grant):
    sas = generate_table_sas(ACCOUNT_KEY, table.table_name, **grant)
    return TableClient(ENDPOINT, table.table_name, credential=AzureSasCredential(sas))


def test_a_wrong_key_is_refused(table):
    """Reported."""
    wrong_key = AzureNamedKeyCredential(ACCOUNT_KEY.named_key.name, "d3Jvbmc=")
    with refused(403, "AuthenticationFailed"):
        TableClient(ENDPOINT, table.table_name, credential=wrong_key).create_entity(row("r"))


def test_an_upsert_needs_both_add_and_update(table):
    """Reference: Create a service SAS."""
    for permission in ("a", "u"):
        with refused(403, "AuthorizationPermissionMismatch"):
            with_table_sas(table, permission=permission, expiry=TOMORROW).upsert_entity(row("r"))
    with_table_sas(table, permission="au", expiry=TOMORROW).upsert_entity(row("r"))
    assert row_keys(table.list_entities()) == ["r"]


def test_a_key_range_bounds_queries_and_writes(table):
    """SDK."""
    insert_all(table, [row(key) for key in "abcd"])
    client = with_table_sas(table, permission="ra", expiry=TOMORROW,
                            start_pk="p", start_rk="b", end_pk="p", end_rk="c")
    assert row_keys(client.list_entities()) == ["b", "c"]
    with refused(403, "AuthorizationFailure"):
        client.create_entity(row("e"))


def test_removing_a_stored_policy_revokes_its_sas(table):
    """Reference: Define a stored access policy."""
    table.set_table_access_policy({"writers": TableAccessPolicy(permission="a", expiry=TOMORROW)})
    policy = table.get_table_access_policy()["writers"]
    assert (policy.permission, policy.expiry) == ("a", TOMORROW)
    client = with_table_sas(table, policy_id="writers")
    client.create_entity(row("before"))
    table.set_table_access_policy({})
    with refused(403, "AuthenticationFailed"):
        client.create_entity(row("after"))


def test_an_account_sas_lists_tables_but_cannot_delete_them(table):
    """Reference: Create an account SAS."""
    sas = generate_account_sas(ACCOUNT_KEY, ResourceTypes.from_string("sco"),
                               AccountSasPermissions(list=True), TOMORROW)
    service = TableServiceClient(ENDPOINT, credential=AzureSasCredential(sas))
    assert table.table_name in [found.name for found in service.list_tables()]
    with refused(403, "AuthorizationPermissionMismatch"):
        service.delete_table(table.table_name)


@pytest.mark.skipif("TABLE_HTTPS_ENDPOINT" not in os.environ, reason="needs an HTTPS endpoint")
def test_a_bearer_token_works_over_https():
    """Reference: Authorize with Microsoft Entra ID."""
    token = AccessToken(os.environ["TABLE_BEARER_TOKEN"], int(time.time()) + 3600)
    identity = SimpleNamespace(get_token=lambda *scopes, **options: token)
    with TableServiceClient(os.environ["TABLE_HTTPS_ENDPOINT"], credential=identity) as service:
        table = service.create_table(fresh_name())
        insert_all(table, [row("r")])
        assert row_keys(table.list_entities()) == ["r"]
        table.delete_table()
