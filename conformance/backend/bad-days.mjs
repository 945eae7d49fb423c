// The JavaScript SDK under faults. test_testing_guide.py runs this beside the guide's fork.mjs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TableClient } from "@azure/data-tables";
import { fork } from "./fork.mjs";

const order = (rowKey) => ({ partitionKey: "ada", rowKey });

async function ordersIn(t) {
  const { connectionString, control } = await fork(t);
  const orders = TableClient.fromConnectionString(connectionString, "orders", {
    allowInsecureConnection: true,
    retryOptions: { retryDelayInMs: 1, maxRetryDelayInMs: 2 },
  });
  await orders.createTable();
  return { orders, control };
}

async function rowKeys(entities) {
  const keys = [];
  for await (const entity of entities) keys.push(entity.rowKey);
  return keys;
}

test("a retry succeeds", async (t) => {
  const { orders, control } = await ordersIn(t);
  await control("POST", "faults", { action: "busy", times: 2 });
  await control("POST", "faults", { action: "drop-before", times: 1 });
  await orders.createEntity(order("1"));
  assert.deepEqual(await rowKeys(orders.listEntities()), ["1"]);
  assert.deepEqual((await control("GET", "faults")).faults.map((rule) => rule.hits), [2, 1]);
});

for (const rule of [{ action: "drop-after" }, { action: "timeout", applied: true }]) {
  test(`a retry meets its own write after ${rule.action}`, async (t) => {
    const { orders, control } = await ordersIn(t);
    await control("POST", "faults", { ...rule, times: 1 });
    await assert.rejects(orders.createEntity(order("1")), { statusCode: 409 });
    assert.deepEqual(await rowKeys(orders.listEntities()), ["1"]);
  });
}

test("short pages expose code that reads only the first page", async (t) => {
  const { orders, control } = await ordersIn(t);
  const firstPage = async () => rowKeys((await orders.listEntities().byPage().next()).value);
  const keys = [..."0123456789"];
  await orders.submitTransaction(keys.map((key) => ["create", order(key)]));
  assert.deepEqual(await firstPage(), keys);

  await control("POST", "faults", { action: "short-pages" });
  assert.deepEqual(await firstPage(), []);
  assert.deepEqual(await rowKeys(orders.listEntities()), keys);
});
