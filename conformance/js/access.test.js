import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AzureNamedKeyCredential, AzureSASCredential, generateAccountSas, generateTableSas, TableClient,
} from "@azure/data-tables";
import { accountKey, endpoint, freshName, insertAll, options, refused, row, rowKeys, tableTest } from "./support.js";

const inHours = (hours) => new Date(Math.floor(Date.now() / 1000 + hours * 3600) * 1000);
const withSas = (name, sas) => new TableClient(endpoint, name, new AzureSASCredential(sas), options);
const withTableSas = ({ tableName }, grant) => withSas(tableName, generateTableSas(tableName, accountKey, grant));

// Reported.
tableTest("a wrong key is refused", async (table) => {
  const wrongKey = new AzureNamedKeyCredential(accountKey.name, btoa("wrong"));
  await refused(rowKeys(new TableClient(endpoint, table.tableName, wrongKey, options)), 403, "AuthenticationFailed");
});

// Reference: Create a service SAS.
tableTest("a table SAS allows its permissions and no more", async (table) => {
  const client = withTableSas(table, { permissions: { query: true, add: true } });
  await client.createEntity(row("r"));
  await refused(client.deleteEntity("p", "r"), 403, "AuthorizationPermissionMismatch");
  assert.deepEqual(await rowKeys(client), ["r"]);
});

// Reported.
tableTest("an expired SAS is refused", async (table) => {
  const client = withTableSas(table, { permissions: { query: true }, expiresOn: inHours(-1) });
  await refused(rowKeys(client), 403, "AuthenticationFailed");
});

// SDK: outside the range a query omits rows, a read is 404 and a write is 403.
tableTest("a key range hides and protects the other rows", async (table) => {
  await insertAll(table, ["a", "b", "c", "d"].map((key) => row(key)));
  const client = withTableSas(table, {
    permissions: { query: true, delete: true },
    startPartitionKey: "p", startRowKey: "b", endPartitionKey: "p", endRowKey: "c",
  });
  assert.deepEqual(await rowKeys(client), ["b", "c"]);
  await refused(client.getEntity("p", "a"), 404, "ResourceNotFound");
  await refused(client.deleteEntity("p", "d"), 403, "AuthorizationFailure");
});

// Reference: Create an account SAS.
tableTest("an account SAS reaches only its resource types", async ({ tableName }) => {
  const permissions = { query: true, add: true };
  const entities = withSas(tableName, generateAccountSas(accountKey, { permissions, resourceTypes: "o" }));
  await entities.submitTransaction([["create", row("r")]]);
  assert.deepEqual(await rowKeys(entities), ["r"]);
  const serviceOnly = withSas(tableName, generateAccountSas(accountKey, { permissions, resourceTypes: "s" }));
  await refused(rowKeys(serviceOnly), 403, "AuthorizationResourceTypeMismatch");
});

// Recorded.
tableTest("access policies are stored", async (table) => {
  const policies = [{ id: "readers", accessPolicy: { start: inHours(-1), expiry: inHours(1), permission: "r" } }];
  await table.setAccessPolicy(policies);
  assert.deepEqual(await table.getAccessPolicy(), policies);
});

// Reference: Authorize with Microsoft Entra ID.
const { TABLE_HTTPS_ENDPOINT, TABLE_BEARER_TOKEN } = process.env;
test("a bearer token works over HTTPS", { skip: !TABLE_HTTPS_ENDPOINT }, async () => {
  const identity = { getToken: async () => ({ token: TABLE_BEARER_TOKEN, expiresOnTimestamp: inHours(1).getTime() }) };
  const table = new TableClient(TABLE_HTTPS_ENDPOINT, freshName(), identity);
  await table.createTable();
  await table.submitTransaction([["create", row("r")]]);
  assert.deepEqual(await rowKeys(table), ["r"]);
  await table.deleteTable();
});
