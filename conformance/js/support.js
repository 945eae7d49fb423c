import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { AzureNamedKeyCredential, TableClient, TableServiceClient } from "@azure/data-tables";

const { TABLE_CONNECTION_STRING, TABLE_ACCOUNT, TABLE_KEY } = process.env;

export const endpoint = process.env.TABLE_ENDPOINT;
export const accountKey = new AzureNamedKeyCredential(TABLE_ACCOUNT, TABLE_KEY);
// No retries: they would hide a 500.
export const options = { allowInsecureConnection: true, retryOptions: { maxRetries: 0 } };
export const service = TableServiceClient.fromConnectionString(TABLE_CONNECTION_STRING, options);

export const freshName = () => `t${randomUUID().replaceAll("-", "")}`;
export const row = (rowKey, properties) => ({ partitionKey: "p", rowKey, ...properties });

/** A test whose body gets the client of a new, empty table. */
export function tableTest(name, body) {
  test(name, async () => {
    const table = TableClient.fromConnectionString(TABLE_CONNECTION_STRING, freshName(), options);
    await table.createTable();
    try {
      await body(table);
    } finally {
      await table.deleteTable();
    }
  });
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

export async function rowKeys(table, filter) {
  const entities = await collect(table.listEntities({ queryOptions: { filter } }));
  return entities.map((entity) => entity.rowKey);
}

export async function insertAll(table, entities) {
  for (let start = 0; start < entities.length; start += 100) {
    await table.submitTransaction(entities.slice(start, start + 100).map((entity) => ["create", entity]));
  }
}

export function refused(call, status, code) {
  return assert.rejects(call, (error) => {
    const actualCode = error.code ?? error.details?.odataError?.code;
    assert.deepEqual([error.statusCode, actualCode], [status, code]);
    return true;
  });
}
