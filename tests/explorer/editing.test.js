import assert from "node:assert/strict";
import { FRAGILE_ROW, pageTest } from "./support.js";

const ADDRESS = "notes(PartitionKey='p',RowKey='r')";
const NOTE = { PartitionKey: "p", RowKey: "r", Note: "old" };

pageTest("a table is created, given a typed entity, and dropped", async ({ page, app, open, press, see, dialog }) => {
  await open();
  await press("Create a table");
  await dialog.getByLabel("Name").fill("notes");
  await press("Create", dialog);
  await press("Add the first entity");
  await dialog.getByLabel("PartitionKey").fill("p");
  await dialog.getByLabel("RowKey").fill("r");
  await press("Add a property");
  await page.keyboard.type("Count");
  await dialog.getByLabel("Type").selectOption("Int32");
  await dialog.getByLabel("Value of Count").fill("9007199254740993");
  await press("Save");
  await see("Count: '9007199254740993' is not a valid Edm.Int32");
  await dialog.getByLabel("Type").selectOption("Int64");
  await press("Save");
  await see("1–1 of 1");
  assert.equal(
    app.dump("notes"),
    '{"PartitionKey":"p","RowKey":"r","Count@odata.type":"Edm.Int64","Count":"9007199254740993"}',
  );

  await press("Drop the table");
  await press("Cancel");
  assert.equal((await app.get("Tables")).value.length, 1);
  await press("Drop the table");
  await press("Drop", dialog);
  await see("No tables yet");
});

pageTest("an edit changes nothing but what was typed", async ({ app, open, press, rows, see, dialog }) => {
  app.load("notes", [FRAGILE_ROW]);
  const before = app.dump("notes");
  await open({ table: "notes" });
  await rows.click();
  await dialog.getByLabel("Value of Note").fill("new");
  await press("Save");
  await see("Entity saved");
  const members = (json) => json.slice(1, -1).split(",").sort();
  assert.deepEqual(members(app.dump("notes")), members(before.replace('"old"', '"new"')));
});

pageTest(
  "a new entity leaves out empty suggestions, and replaces no other",
  async ({ app, open, press, see, dialog }) => {
    app.load("notes", [NOTE]);
    await open({ table: "notes" });
    await see("1–1 of 1");
    await press("Add entity");
    await dialog.getByLabel("PartitionKey").fill("p");
    await dialog.getByLabel("RowKey").fill("r");
    await press("Save");
    await see("exists already");
    await dialog.getByLabel("RowKey").fill("s");
    await press("Save");
    await see("1–2 of 2");
    assert.equal(app.dump("notes"), `${JSON.stringify(NOTE)}\n{"PartitionKey":"p","RowKey":"s"}`);
  },
);

pageTest("a conflict saves nothing until the user has chosen", async ({ app, open, press, rows, see, dialog }) => {
  app.load("notes", [NOTE]);
  await open({ table: "notes" });
  await rows.click();
  const value = dialog.getByLabel("Value of Note");
  const collide = async (theirs) => {
    await value.fill("mine");
    await app.call("PUT", ADDRESS, { Note: theirs });
    await press("Save");
    await see(`Note is now ${theirs} (String)`);
    assert.equal((await app.get(ADDRESS)).Note, theirs);
  };
  await collide("first");
  await press("Load their version");
  assert.equal(await value.inputValue(), "first");

  await collide("second");
  await app.call("PUT", ADDRESS, { Note: "third" });
  await press("Overwrite with mine");
  await see("Note is now third (String)");
  await press("Overwrite with mine");
  await see("Entity saved");
  assert.equal((await app.get(ADDRESS)).Note, "mine");
});

pageTest("a delete spares an entity that has changed", async ({ app, open, press, rows, see, dialog }) => {
  app.load("notes", [NOTE]);
  await open({ table: "notes" });
  await rows.click();
  await app.call("PUT", ADDRESS, { Note: "theirs" });
  await press("Delete");
  await press("Delete", dialog);
  await see("so it was kept");
  assert.equal((await app.get(ADDRESS)).Note, "theirs");
});
