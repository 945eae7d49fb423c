// Import and export as a user would script them on the JS SDK: full batches, several at a time.
// Takes "import" or "export", a connection string, a table, and a file of JSON Lines.

import { once } from "node:events";
import { createReadStream, createWriteStream } from "node:fs";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import { TableClient } from "@azure/data-tables";

const BATCH_ROWS = 100;
const BATCHES_AT_ONCE = 8;

const [direction, connectionString, name, path] = process.argv.slice(2);
const table = TableClient.fromConnectionString(connectionString, name, {
  allowInsecureConnection: true,
});

function entityOf(line) {
  const { PartitionKey, RowKey, ...members } = JSON.parse(line);
  const entity = { partitionKey: PartitionKey, rowKey: RowKey };
  for (const [member, value] of Object.entries(members)) {
    if (member.includes("@")) continue;
    const type = members[`${member}@odata.type`]?.slice("Edm.".length);
    entity[member] = type ? { value, type } : value;
  }
  return entity;
}

async function* batches() {
  const open = new Map();
  for await (const line of createInterface(createReadStream(path))) {
    const entity = entityOf(line);
    const batch = open.get(entity.partitionKey) ?? [];
    open.set(entity.partitionKey, batch);
    if (batch.push(["create", entity]) === BATCH_ROWS) {
      open.delete(entity.partitionKey);
      yield batch;
    }
  }
  yield* open.values();
}

async function importRows() {
  await table.createTable();
  const pending = batches();
  const submit = async () => {
    for await (const batch of pending) {
      await (batch.length > 1 ? table.submitTransaction(batch) : table.createEntity(batch[0][1]));
    }
  };
  await Promise.all(Array.from({ length: BATCHES_AT_ONCE }, submit));
}

async function exportRows() {
  const file = createWriteStream(path);
  const asText = (_, value) => (typeof value === "bigint" ? String(value) : value);
  for await (const page of table.listEntities().byPage()) {
    const lines = page.map((entity) => `${JSON.stringify(entity, asText)}\n`);
    if (!file.write(lines.join(""))) await once(file, "drain");
  }
  await finished(file.end());
}

await (direction === "import" ? importRows() : exportRows());
