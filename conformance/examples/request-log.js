// A request log in a table: one partition for each hour, and rows in time order inside it.
//
//   node request-log.js write < requests.jsonl    a line is {"id", "time", "method", "path", "status"}
//   node request-log.js find HOUR ID              HOUR is such as 2024-05-01T09
import { createInterface } from "node:readline";
import { odata, TableClient } from "@azure/data-tables";

/** @typedef {{id: string, time: string, method: string, path: string, status: number}} Request */

const connectionString = process.env.TABLE_CONNECTION_STRING;
const table = TableClient.fromConnectionString(connectionString, "requests", { allowInsecureConnection: true });

/** @param {Request} request */
function toEntity(request) {
  const time = new Date(request.time);
  const utc = time.toISOString();
  return { ...request, time, partitionKey: utc.slice(0, 13), rowKey: `${utc}_${request.id}` };
}

async function write() {
  await table.createTable();
  /** @type {import("@azure/data-tables").TransactionAction[]} */
  let pending = [];
  for await (const line of createInterface({ input: process.stdin })) {
    if (!line.trim()) continue;
    const entity = toEntity(JSON.parse(line));
    // A transaction takes up to 100 rows of one partition.
    if (pending.length === 100 || (pending.length && pending[0][1].partitionKey !== entity.partitionKey)) {
      await table.submitTransaction(pending);
      pending = [];
    }
    pending.push(["upsert", entity]);
  }
  if (pending.length) await table.submitTransaction(pending);
}

/**
 * @param {string} hour
 * @param {string} wantedId
 */
async function find(hour, wantedId) {
  const filter = odata`PartitionKey eq ${hour} and id eq ${wantedId}`;
  for await (const { id, time, method, path, status } of table.listEntities({ queryOptions: { filter } })) {
    console.log(JSON.stringify({ id, time, method, path, status }));
  }
}

const [command, ...args] = process.argv.slice(2);
if (command === "write") {
  await write();
} else if (command === "find" && args.length === 2) {
  await find(args[0], args[1]);
} else {
  console.error("Usage: request-log.js write < requests.jsonl | request-log.js find HOUR ID");
  process.exitCode = 2;
}
