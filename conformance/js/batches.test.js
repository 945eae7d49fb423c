import assert from "node:assert/strict";
import { collect, insertAll, refused, row, rowKeys, tableTest } from "./support.js";

// Recorded: each write but a delete answers with the entity's ETag.
tableTest("one transaction holds every kind of write", async (table) => {
  await insertAll(table, ["delete", "merge", "replace"].map((key) => row(key, { old: 1 })));
  const { subResponses } = await table.submitTransaction([
    ["create", row("create", { fresh: 1 })],
    ["update", row("merge", { fresh: 2 }), "Merge"],
    ["update", row("replace", { fresh: 3 }), "Replace"],
    ["upsert", row("upsert", { fresh: 4 })],
    ["delete", row("delete")],
  ]);
  const entities = await collect(table.listEntities());
  assert.deepEqual(
    entities.map(({ rowKey, old, fresh }) => [rowKey, old, fresh]),
    [["create", undefined, 1], ["merge", 1, 2], ["replace", undefined, 3], ["upsert", undefined, 4]],
  );
  assert.deepEqual(subResponses.map(({ etag }) => etag), [...entities.map(({ etag }) => etag), undefined]);
});

// Recorded: the error has the operation's own status, and its text starts with the index.
tableTest("a failed transaction changes nothing and names the operation", async (table) => {
  await insertAll(table, [row("kept"), row("taken")]);
  const transaction = table.submitTransaction([["create", row("new")], ["delete", row("kept")], ["create", row("taken")]]);
  await assert.rejects(transaction, { statusCode: 409, code: "EntityAlreadyExists", message: /^2:/ });
  assert.deepEqual(await rowKeys(table), ["kept", "taken"]);
});

// Recorded (a row twice) and reported (101 operations).
tableTest("a transaction has at most 100 rows, each once", async (table) => {
  const tooMany = Array.from({ length: 101 }, (_, n) => ["create", row(`${n}`)]);
  await refused(table.submitTransaction(tooMany), 400, "InvalidInput");
  await refused(table.submitTransaction([["upsert", row("r")], ["upsert", row("r")]]), 400, "InvalidDuplicateRow");
  assert.deepEqual(await rowKeys(table), []);
});
