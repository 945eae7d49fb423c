import assert from "node:assert/strict";
import { test } from "node:test";
import { odata, TableClient } from "@azure/data-tables";
import { accountKey, collect, endpoint, freshName, options, refused, row, rowKeys, service, tableTest } from "./support.js";

// Recorded: tables list in name order, and a range of names is how to ask for a prefix.
test("tables are created, listed in pages and deleted", async () => {
  const prefix = freshName();
  const names = ["a", "b", "c"].map((suffix) => prefix + suffix);
  const queryOptions = { filter: odata`TableName ge ${prefix} and TableName lt ${`${prefix}{`}` };
  for (const name of [...names].reverse()) await service.createTable(name);

  const pages = await collect(service.listTables({ queryOptions }).byPage({ maxPageSize: 2 }));
  assert.deepEqual(pages.map((page) => page.map((table) => table.name)), [names.slice(0, 2), names.slice(2)]);

  for (const name of names) await service.deleteTable(name);
  assert.deepEqual(await collect(service.listTables({ queryOptions })), []);
});

// SDK: createTable swallows the 409 only when its code is TableAlreadyExists.
tableTest("creating a table again keeps its rows", async (table) => {
  await table.createEntity(row("r"));
  await table.createTable();
  assert.deepEqual(await rowKeys(table), ["r"]);
});

// Reference: table names are case-insensitive.
tableTest("a table is found under any letter case", async (table) => {
  await new TableClient(endpoint, table.tableName.toUpperCase(), accountKey, options).createEntity(row("r"));
  assert.deepEqual(await rowKeys(table), ["r"]);
});

// Recorded (characters) and reported (length).
test("each kind of bad table name has its own error", async () => {
  await refused(service.createTable("has-dash"), 400, "InvalidResourceName");
  await refused(service.createTable("ab"), 400, "OutOfRangeInput");
});

// Reported.
test("a write to a missing table is TableNotFound", async () => {
  const missing = new TableClient(endpoint, freshName(), accountKey, options);
  await refused(missing.createEntity(row("r")), 404, "TableNotFound");
});
