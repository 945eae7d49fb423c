import assert from "node:assert/strict";
import { odata } from "@azure/data-tables";
import { collect, insertAll, refused, row, rowKeys, tableTest } from "./support.js";

// Recorded (literals, precedence) and reported (an absent property matches no comparison).
tableTest("filters pick the right rows", async (table) => {
  await insertAll(table, [
    row("a", { name: "O'Neil", age: 25, big: 5000000000n, score: 1.5, active: true, seen: new Date("2024-01-01") }),
    row("b", { name: "Smith", age: 35, big: 7n, score: 2.5, active: false, seen: new Date("2024-06-01") }),
    row("c"),
  ]);
  const cases = [
    [odata`name eq ${"O'Neil"}`, "a"],
    [odata`seen ge ${new Date("2024-03-01")}`, "b"],
    ["age gt 25", "b"],
    ["big gt 4294967296L", "a"],
    ["score le 1.5", "a"],
    ["active eq false", "b"],
    ["age ne 25", "b"],
    ["not (age eq 25)", "bc"],
    ["RowKey eq 'c' or age eq 25 and active eq true", "ac"],
    ["PartitionKey eq 'p' and RowKey gt 'a' and RowKey le 'c'", "bc"],
  ];
  for (const [filter, expected] of cases) assert.equal((await rowKeys(table, filter)).join(""), expected, filter);
});

// Recorded.
tableTest("a filter with a syntax error is InvalidInput", async (table) => {
  await refused(rowKeys(table, "aaa bbb ccc"), 400, "InvalidInput");
});

// Recorded: keys are not added to a projection, and a missing property is null.
tableTest("select returns only what was asked for", async (table) => {
  const { etag } = await table.createEntity(row("r", { a: 1, b: 2 }));
  const entities = await collect(table.listEntities({ queryOptions: { select: ["a", "missing"] } }));
  assert.deepEqual(entities, [{ etag, a: 1, missing: null }]);
});

// Reference (1,000 rows a page) and recorded (ordinal order: "10" before "2").
tableTest("a long result comes in pages of 1,000, in key order", async (table) => {
  const keys = Array.from({ length: 2100 }, (_, n) => `${n}`);
  await insertAll(table, keys.map((key) => row(key)));
  const pages = await collect(table.listEntities().byPage());
  assert.deepEqual(pages.map((page) => page.length), [1000, 1000, 100]);
  assert.deepEqual(pages.flat().map((entity) => entity.rowKey), keys.sort());
});

// Recorded: a token names the first row of the next page.
tableTest("a saved token resumes after its row is deleted", async (table) => {
  await insertAll(table, ["é1", "é2", "é3"].map((key) => row(key)));
  const { continuationToken } = (await table.listEntities().byPage({ maxPageSize: 1 }).next()).value;
  await table.deleteEntity("p", "é2");
  const rest = await collect(table.listEntities().byPage({ continuationToken }));
  assert.deepEqual(rest.flat().map((entity) => entity.rowKey), ["é3"]);
});
