import assert from "node:assert/strict";
import { fixes, pageTest } from "./support.js";

pageTest("a browser at / lands on the first table, with typed columns", async ({ page, url, app, rows, see }) => {
  app.load("tracks", fixes(3));
  await page.goto(url);
  await see("3 rows · 1 partition");
  await see("1–3 of 3");
  assert.match(page.url(), /\/_explorer\/#.*table=tracks/);
  const headings = await page.locator("thead th").allTextContents();
  assert.deepEqual(headings, ["", "PartitionKeyString", "RowKeyString", "SpeedInt32", "TimestampDateTime"]);
  assert.deepEqual((await rows.nth(2).locator("td").allTextContents()).slice(0, 3), ["van-0", "00002", "2"]);
});

pageTest("pages turn both ways, and only one is in the document", async ({ page, app, open, press, rows, see }) => {
  app.load("tracks", fixes(2100));
  await open({ table: "tracks" });
  await see("1–100");
  await page.getByLabel("Rows per page").selectOption("1000");
  await see("1–1,000");
  await press("Next page");
  await see("1,001–2,000");
  await page.keyboard.press("]");
  await see("2,001–2,100 of 2,100");
  assert.equal(await rows.count(), 100);
  assert.ok(await page.getByLabel("Next page").isDisabled());
  await press("Previous page");
  await see("1,001–2,000");
  assert.match(await rows.first().textContent(), /van-101000/);
});

pageTest("a filter shows its plan, and Back undoes it", async ({ page, app, open, filter, see }) => {
  app.load("tracks", fixes(2000));
  await open({ table: "tracks" });
  const plan = page.locator(".plan");
  for (const [text, badge, figures] of [
    ["PartitionKey eq 'van-1' and RowKey eq '01001'", "point", "1 row read · 1 returned"],
    ["PartitionKey eq 'van-1' and RowKey ge '01990'", "row-range", "10 rows read · 10 returned"],
    ["PartitionKey eq 'van-1' and Speed gt 1997", "partition-scan", "1,000 rows read · 2 returned"],
    ["Speed lt 0", "table-scan", "2,000 rows read · 0 returned"],
  ]) {
    await filter(text);
    await see(figures, plan);
    assert.equal(await plan.locator(".badge").textContent(), badge);
  }
  await see("No rows match");
  await page.goBack();
  await see("1–2 of 2");
  assert.match(await page.getByLabel("Filter").inputValue(), /Speed gt 1997/);
});

pageTest("a mistake in a filter is marked where it is", async ({ page, app, open, filter, see }) => {
  app.load("tracks", fixes(1));
  await open({ table: "tracks" });
  await filter("Name eq '😀é' Ünd Speed gt 1");
  await see("found 'Ünd'");
  assert.equal(await page.locator("mark").textContent(), "Ünd");
  await filter("Speed gt");
  await see("found the end");
  assert.equal(await page.locator("mark:last-child").count(), 1);
});

pageTest("the keyboard alone filters and opens a row", async ({ page, app, open, see, dialog }) => {
  app.load("tracks", fixes(9));
  await open({ table: "tracks" });
  await see("1–9 of 9");
  await page.keyboard.press("/");
  await page.keyboard.type("Speed ge 5\n");
  await see("1–4 of 4");
  for (const key of ["Tab", "Tab", "Tab", "Tab", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  assert.equal(await dialog.getByLabel("RowKey").inputValue(), "00006");
  await page.keyboard.press("Escape");
  await page.locator("tbody tr:nth-child(2):focus").waitFor();
});

pageTest("a missing table and a stopped server are explained", async ({ app, open, press, see, stop }) => {
  app.load("tracks", fixes(1));
  await open({ table: "absent" });
  await see("there is no table 'absent'");
  await stop();
  await press("Try again");
  await see("The server does not answer");
});

pageTest("hostile strings stay text in every view", async ({ page, app, open, press, rows, see, dialog }) => {
  const markup = `<img src=x onerror=alert(1)>'"&amp;%27)`;
  const script = "</td></textarea><script>alert(2)</script>";
  app.load("hostile", [{ PartitionKey: markup, RowKey: "..", Text: script }]);
  const injected = page.locator("main img, dialog img, body script");
  await open({ view: "insights" });
  await page.getByRole("link", { name: markup }).first().click();
  await see("partition-scan");
  assert.deepEqual((await rows.locator("td").allTextContents()).slice(0, 3), [markup, "..", script]);
  await rows.click();
  assert.equal(await dialog.getByLabel("Value of Text").inputValue(), script);
  await press("Delete");
  await see(markup, dialog);
  assert.equal(await injected.count(), 0);
  await press("Delete", dialog);
  await see("No rows match");

  await open({ table: "hostile", filter: `A eq 1 '${script}'` });
  await see(script, page.getByRole("alert"));
  assert.equal(await injected.count(), 0);
});
