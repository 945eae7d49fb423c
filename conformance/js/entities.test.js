import assert from "node:assert/strict";
import { refused, row, rowKeys, tableTest } from "./support.js";

const numbered = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`c${n}`, value]));

// Recorded: Int64, DateTime, Guid and Binary come back annotated, with nothing lost.
tableTest("all eight types come back exactly", async (table) => {
  const values = {
    text: "naïve \"世界\" 🌍\n",
    flag: true,
    int32: -2147483648,
    double: 0.1 + 0.2,
    int64: 9223372036854775807n,
    binary: Buffer.from([0, 1, 254, 255]),
    guid: { type: "Guid", value: "c9da6455-213d-42c9-9a79-3e9149a57833" },
    date: new Date("2024-02-29T23:59:59.123Z"),
  };
  await table.createEntity(row("r", values));
  const { etag, timestamp, ...stored } = await table.getEntity("p", "r");
  delete stored["odata.metadata"];
  assert.deepEqual(stored, row("r", values));
  assert.equal(etag, `W/"datetime'${encodeURIComponent(timestamp)}'"`);
});

// Reference: DateTime has 100 ns ticks.
tableTest("a date keeps seven fraction digits", async (table) => {
  const date = { type: "DateTime", value: "1601-01-01T00:00:00.0000001Z" };
  await table.createEntity(row("r", { date }));
  assert.deepEqual((await table.getEntity("p", "r", { disableTypeConversion: true })).date, date);
});

// Recorded.
tableTest("a second insert is 409, and a missing entity 404", async (table) => {
  await table.createEntity(row("r"));
  await refused(table.createEntity(row("r")), 409, "EntityAlreadyExists");
  await refused(table.getEntity("p", "other"), 404, "ResourceNotFound");
  await refused(table.updateEntity(row("other"), "Merge"), 404, "ResourceNotFound");
  await refused(table.deleteEntity("p", "other"), 404, "ResourceNotFound");
});

for (const [mode, kept] of [["Merge", 1], ["Replace", undefined]]) {
  // Reference: Insert Or Merge Entity, Insert Or Replace Entity.
  tableTest(`an upsert by ${mode} creates, then changes`, async (table) => {
    await table.upsertEntity(row("r", { a: 1, b: 1 }), mode);
    await table.upsertEntity(row("r", { b: "two" }), mode);
    const { a, b } = await table.getEntity("p", "r");
    assert.deepEqual([a, b], [kept, "two"]);
  });

  // Recorded.
  tableTest(`a stale ETag stops a ${mode} and a delete`, async (table) => {
    const first = await table.createEntity(row("r", { n: 1 }));
    const second = await table.updateEntity(row("r", { n: 2 }), mode, { etag: first.etag });
    await refused(table.updateEntity(row("r", { n: 3 }), mode, { etag: first.etag }), 412, "UpdateConditionNotSatisfied");
    await refused(table.deleteEntity("p", "r", { etag: first.etag }), 412, "UpdateConditionNotSatisfied");
    assert.equal((await table.getEntity("p", "r")).n, 2);
    await table.deleteEntity("p", "r", { etag: second.etag });
    assert.deepEqual(await rowKeys(table), []);
  });
}

// Reference: optimistic concurrency.
tableTest("of racing writers with one ETag, one wins", async (table) => {
  const { etag } = await table.createEntity(row("r"));
  const writes = Array.from({ length: 10 }, (_, n) => table.updateEntity(row("r", { n }), "Replace", { etag }));
  const statuses = (await Promise.allSettled(writes)).map((write) => write.reason?.statusCode ?? 204);
  assert.deepEqual(statuses.sort(), [204, ...Array(9).fill(412)]);
});

// Recorded (empty, quotes, percent signs) and reference (1,024 characters).
tableTest("odd and long keys address their own entity", async (table) => {
  // Replies repeat the escaped keys in headers, of which Node.js reads only 16 KiB.
  const longKeys = ["k".repeat(1024), "語".repeat(300)];
  for (const key of ["", " ", "o'clock", "%27", "a+b&c=d", "',RowKey='", "(日本語)", "🌍", ...longKeys]) {
    await table.createEntity({ partitionKey: key, rowKey: key, key });
    assert.equal((await table.getEntity(key, key)).key, key);
    await table.deleteEntity(key, key);
  }
});

// Reference (the limits), SDK and reported (the codes).
tableTest("each limit admits its last value and refuses the next", async (table) => {
  const limits = [
    ["PropertyValueTooLarge", 32768, (n) => ({ text: "x".repeat(n) })],
    ["PropertyValueTooLarge", 65536, (n) => ({ binary: Buffer.alloc(n) })],
    ["PropertyValueTooLarge", 1024, (n) => ({ rowKey: "k".repeat(n) })],
    ["PropertyNameTooLong", 255, (n) => ({ ["n".repeat(n)]: 1 })],
    ["TooManyProperties", 252, (n) => numbered(n, 1)],
    ["EntityTooLarge", 15, (n) => numbered(n, Buffer.alloc(65536))],
  ];
  for (const [index, [code, limit, properties]] of limits.entries()) {
    await table.createEntity(row(`fits${index}`, properties(limit)));
    await refused(table.createEntity(row(`over${index}`, properties(limit + 1))), 400, code);
  }
  assert.equal((await rowKeys(table)).length, limits.length);
});

// Reported.
tableTest("a forbidden key character or property name stores nothing", async (table) => {
  await refused(table.createEntity(row("a/b")), 400, "OutOfRangeInput");
  await refused(table.createEntity(row("r", { "has space": 1 })), 400, "PropertyNameInvalid");
  assert.deepEqual(await rowKeys(table), []);
});
