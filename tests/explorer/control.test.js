import assert from "node:assert/strict";
import { fixes, pageTest } from "./support.js";

pageTest(
  "insights show the application's requests, and not the page's",
  async ({ page, app, open, press, see, dialog }) => {
    app.load("tracks", fixes(30));
    await open({ table: "tracks", filter: "Speed eq 3" });
    await see("1–1 of 1");
    await page.getByRole("link", { name: "Insights" }).click();
    await see("No queries yet");

    await app.get("tracks()?$filter=Speed gt 27");
    const shape = page.getByRole("row", { name: "Speed gt ?" });
    assert.match(await shape.textContent(), /^table-scantracksSpeed gt \?Only the keys are indexed.*\.1302\d/);
    await page.locator(".chart rect.table-scan").waitFor();
    await see("30/s · 2%");

    await press("Set prices");
    await dialog.getByLabel("Price of a GB-month").fill("0");
    await press("Apply");
    await see("'transactionPrice' is missing");
    await dialog.getByLabel("Price of 10,000 transactions").fill("0.5");
    await dialog.getByLabel("Currency").fill("EUR");
    await dialog.getByLabel("Transactions in a month").fill("1000000");
    await press("Apply");
    await see("50.00EUR a month");

    await press("Clear the counts");
    await see("No queries yet");
  },
);

pageTest("a snapshot brings back an emptied account", async ({ page, app, open, press, see, dialog }) => {
  app.load("tracks", fixes(3));
  const link = page.getByRole("link", { name: "tracks" });
  await open({ view: "snapshots" });
  await press("Save a snapshot");
  await dialog.getByLabel("Name").fill("full");
  await press("Save", dialog);
  await link.waitFor();
  await press("Empty the account");
  await press("Empty", dialog);
  await link.waitFor({ state: "detached" });
  await press("Restore");
  await press("Restore", dialog);
  await link.waitFor();
  assert.equal((await app.get("tracks()")).value.length, 3);
  await press("Delete full");
  await press("Delete", dialog);
  await see("No snapshots");
});

pageTest("a fork is browsed and changed by itself", async ({ page, app, open, press, see, dialog }) => {
  app.load("tracks", fixes(3));
  await open();
  await press("New fork");
  await press("Fork", dialog);
  await page.waitForURL(/fork=.*table=tracks/);
  await press("Drop the table");
  await press("Drop", dialog);
  await see("No tables yet");
  assert.equal((await app.get("tracks()")).value.length, 3);

  const [{ account }] = (await app.get("$lazulite/forks")).forks;
  await open({ view: "snapshots" });
  await press(`Delete ${account}`);
  await press("Delete", dialog);
  await see("No forks");
});

pageTest("a fault rule meets the application, and spares the page", async ({ page, app, open, press, see, dialog }) => {
  app.load("tracks", fixes(3));
  await open({ view: "faults" });
  await press("Add a rule");
  await dialog.getByLabel("Action").selectOption("timeout");
  await dialog.getByLabel("Table", { exact: true }).fill("tracks");
  await dialog.getByLabel("Probability").fill("2");
  await press("Add", dialog);
  await see("'probability'", dialog);
  await dialog.getByLabel("Probability").fill("");
  await press("Add", dialog);
  await see("table tracks");

  await open({ table: "tracks" });
  await see("1–3 of 3");
  assert.equal((await app.call("GET", "tracks()")).status, 500);
  await open({ view: "faults" });
  await page.getByRole("cell", { name: "1", exact: true }).waitFor();
  await press("Remove rule 1");
  await see("No faults are set");
  assert.equal((await app.call("GET", "tracks()")).status, 200);
});
