// What an application's tests ask of a table, through the JS SDK. typical.py is its twin.
// Takes a connection string and a number of test cases, and prints the milliseconds that they took.

import assert from "node:assert/strict";
import { TableClient } from "@azure/data-tables";

const [connectionString, cases] = process.argv.slice(2);

const rowKey = (number) => String(number).padStart(4, "0");

const order = (customer, number) => ({
  partitionKey: customer,
  rowKey: rowKey(number),
  Total: number + 0.5,
  Paid: number % 2 === 0,
  Note: `order ${number}`,
});

async function count(table, filter) {
  const rows = [];
  for await (const row of table.listEntities({ queryOptions: { filter } })) rows.push(row);
  return rows.length;
}

async function runCase(name) {
  const table = TableClient.fromConnectionString(connectionString, name, {
    allowInsecureConnection: true,
  });
  await table.createTable();
  await table.submitTransaction(
    Array.from({ length: 50 }, (_, number) => ["create", order("seeded", number)]),
  );
  for (let number = 0; number < 5; number++) {
    await table.createEntity(order("new", number));
    await table.updateEntity({ partitionKey: "new", rowKey: rowKey(number), Note: "sent" }, "Merge");
    const found = await table.getEntity("new", rowKey(number));
    assert.deepEqual([found.Note, found.Total], ["sent", number + 0.5]);
  }
  await assert.rejects(table.createEntity(order("new", 0)), { statusCode: 409 });
  await table.deleteEntity("new", rowKey(0));
  assert.equal(await count(table, "PartitionKey eq 'seeded' and Paid eq true"), 25);
  assert.equal(await count(table), 54);
  await table.deleteTable();
}

const start = performance.now();
for (let number = 0; number < Number(cases); number++) await runCase(`orders${number}`);
console.log(performance.now() - start);
