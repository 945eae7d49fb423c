import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { promisify } from "node:util";
import azure from "azure-storage";

const { TABLE_CONNECTION_STRING, TABLE_ENDPOINT, TABLE_ACCOUNT } = process.env;
const { entityGenerator: edm } = azure.TableUtilities;

/** The same service, with promises in place of callbacks. */
const promised = (service) => new Proxy({}, { get: (_, method) => promisify(service[method]).bind(service) });

const tableService = azure.createTableService(TABLE_CONNECTION_STRING);
const service = promised(tableService);
const row = (key, properties) => ({ PartitionKey: edm.String("p"), RowKey: edm.String(key), ...properties });
const rowKeys = ({ entries }) => entries.map((entity) => entity.RowKey._);

function tableTest(name, body) {
  test(name, async () => {
    const table = `t${randomUUID().replaceAll("-", "")}`;
    await service.createTable(table);
    try {
      await body(table);
    } finally {
      await service.deleteTable(table);
    }
  });
}

function insertAll(table, entities) {
  const batch = new azure.TableBatch();
  for (const entity of entities) batch.insertEntity(entity);
  return service.executeBatch(table, batch);
}

// Recorded: legacy clients test for a table with GET /Tables('name').
tableTest("a table is found, and listed by prefix", async (table) => {
  assert.equal((await service.doesTableExist(table)).exists, true);
  assert.equal((await service.doesTableExist(`${table}x`)).exists, false);
  assert.deepEqual((await service.listTablesSegmentedWithPrefix(table, null)).entries, [table]);
  await assert.rejects(service.createTable(table), { statusCode: 409, code: "TableAlreadyExists" });
});

// Recorded.
tableTest("all eight types come back at both metadata levels that name types", async (table) => {
  const values = {
    text: edm.String("naïve 🌍"),
    flag: edm.Boolean(true),
    int32: edm.Int32(-7),
    double: edm.Double(2.5),
    int64: edm.Int64("9223372036854775807"),
    binary: edm.Binary(Buffer.from([0, 255])),
    guid: edm.Guid("c9da6455-213d-42c9-9a79-3e9149a57833"),
    date: edm.DateTime(new Date("2024-02-29T23:59:59.123Z")),
  };
  await service.insertEntity(table, row("o'clock é", values));
  const { MINIMAL_METADATA, FULL_METADATA } = azure.TableUtilities.PayloadFormat;
  for (const payloadFormat of [MINIMAL_METADATA, FULL_METADATA]) {
    const stored = await service.retrieveEntity(table, "p", "o'clock é", { payloadFormat });
    for (const [name, value] of Object.entries(values)) assert.deepEqual(stored[name]._, value._, name);
  }
});

// Recorded: this client merges with the MERGE verb.
tableTest("a merge keeps other properties, and makes the old ETag stale", async (table) => {
  const inserted = await service.insertEntity(table, row("r", { a: 1 }));
  await service.mergeEntity(table, row("r", { b: 2, ...inserted }));
  await assert.rejects(service.replaceEntity(table, row("r", inserted)), { statusCode: 412 });
  const { a, b } = await service.retrieveEntity(table, "p", "r");
  assert.deepEqual([a._, b._], [1, 2]);
});

// Reference: Query timeout and pagination.
tableTest("a filtered query continues from its token", async (table) => {
  await insertAll(table, [1, 2, 3, 4].map((n) => row(`${n}`, { n })));
  const query = new azure.TableQuery().where("n gt ?", 1).top(2);
  const first = await service.queryEntities(table, query, null);
  const second = await service.queryEntities(table, query, first.continuationToken);
  assert.deepEqual([rowKeys(first), rowKeys(second), second.continuationToken], [["2", "3"], ["4"], null]);
});

// Recorded: this client frames batches with bare line feeds.
tableTest("a failed batch is rolled back", async (table) => {
  await insertAll(table, [row("taken")]);
  await assert.rejects(insertAll(table, [row("new"), row("taken")]), { code: "EntityAlreadyExists", message: /^1:/ });
  assert.deepEqual(rowKeys(await service.queryEntities(table, null, null)), ["taken"]);
});

// Recorded: a batch may be one GET in place of a changeset.
tableTest("a batch retrieves one entity", async (table) => {
  await service.insertEntity(table, row("r", { n: 7 }));
  const batch = new azure.TableBatch();
  batch.retrieveEntity("p", "r");
  const [{ entity }] = await service.executeBatch(table, batch);
  assert.equal(entity.n._, 7);
});

// Reference: Create a service SAS.
tableTest("a SAS for reading cannot write", async (table) => {
  await service.insertEntity(table, row("r"));
  const AccessPolicy = { Permissions: "r", Expiry: azure.date.hoursFromNow(1) };
  const sas = tableService.generateSharedAccessSignature(table, { AccessPolicy });
  const reader = promised(azure.createTableServiceWithSas(TABLE_ENDPOINT, sas));
  assert.deepEqual(rowKeys(await reader.queryEntities(table, null, null)), ["r"]);
  await assert.rejects(reader.insertEntity(table, row("s")), { statusCode: 403, code: "AuthorizationPermissionMismatch" });
});

// Reported.
tableTest("a wrong key is refused", async (table) => {
  const stranger = promised(azure.createTableService(TABLE_ACCOUNT, btoa("wrong"), TABLE_ENDPOINT));
  await assert.rejects(stranger.queryEntities(table, null, null), { statusCode: 403, code: "AuthenticationFailed" });
});
