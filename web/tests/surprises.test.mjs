// Whatever delivers, overrides or discards asks first, and the page says nothing that is not so.
import assert from "node:assert/strict";

import {
  agree,
  assertAccessible,
  button,
  field,
  fileForReview,
  grid,
  holdOver,
  page,
  pick,
  region,
  scenario,
  see,
  suite,
  tile,
  visit,
} from "./scenario.mjs";
import { eventually } from "./workspace.mjs";

const dialog = () => page.locator("dialog");
const row = (name) => page.getByRole("row", { name });

async function drag(ref, column) {
  await holdOver(ref, column);
  await page.mouse.up();
}

suite("no surprises", () => {
  scenario("asks before red tests are merged, and Enter does not agree", async () => {
    grid.ctl("config", "set", "test_command", "test ! -e broken");
    grid.script("executor", "work; touch broken; review");
    const ref = grid.file("Add a refund", "--stage=prepare", "--skip-plan-approval");
    await visit(`card/${ref}/review`);
    await button("Override and approve").click();
    await see(/overrides the checks.*merged into main/, dialog());
    await assertAccessible();
    await page.keyboard.press("Enter");
    await dialog().waitFor({ state: "detached" });
    assert.equal(grid.card(ref).waiting.kind, "failure");

    await button("Override and approve").click();
    await agree("Yes, override");
    await eventually(() => grid.card(ref).delivered);
    grid.ctl("config", "set", "test_command", "true");
  });

  scenario("asks before a move delivers, and holds the choices for findings", async () => {
    grid.script(
      "reviewer",
      "echo '## Findings'; block 'findings: [{severity: minor, title: Leak}]'",
    );
    const ref = fileForReview("Cache the prices", "--difficulty=hard");
    const deliver = async () => {
      await button("Move from Review").click();
      await dialog()
        .getByRole("button", { name: /^Deliver/ })
        .click();
    };
    await visit(`card/${ref}/review`);
    await pick("Finding 1", "Fix");
    await deliver();
    await agree("Yes, approve");
    await see("findings on fix", page.getByRole("alert"));

    await pick("Finding 1", "Later");
    await deliver();
    await see("merged into main", dialog());
    await see("Left for a follow-up card: 1 finding", dialog());
    assert.equal(grid.card(ref).stage, "review");
    await agree("Yes, approve");
    await eventually(() => grid.card(ref).resolution === "done");
    assert.ok(grid.json("card", "list").some(({ follows }) => String(follows) === ref));
  });

  scenario("brings a masterplan back from Closed with its subcards", async () => {
    const ref = grid.file("Migrate", "--type=master");
    grid.file("Copy the data", "--parent", ref);
    grid.ctl("card", "move", grid.file("Drop the table", "--parent", ref), "closed");
    await visit();
    await drag(ref, "Closed");
    await see("closes the card and its 1 open subcard", dialog());
    await agree("Move to Closed");
    await tile(ref, region("Closed")).waitFor();
    await drag(ref, "Inbox");
    await see("2 subcards · 1 open", tile(ref, region("Inbox")));
    await see("0/2", tile(ref));
  });

  scenario(
    "asks before reopening what is done, which is done again at the top of Closed",
    async () => {
      const ref = fileForReview("Add a receipt");
      grid.ctl("approve", ref);
      grid.ctl("wait", ref);
      grid.ctl("card", "move", grid.file("A later card"), "closed");
      await visit();
      await drag(ref, "Inbox");
      await see("The card is done", dialog());
      await agree("Move to Inbox");
      await tile(ref, region("Inbox")).waitFor();
      await drag(ref, "Closed");
      await see("Done", tile(ref, region("Closed")));
      const first = region("Closed").locator("[data-index='0'] [data-card]");
      assert.equal(await first.getAttribute("data-card"), ref);
    },
  );

  scenario("asks before a file replaces an attachment", async () => {
    const ref = grid.file("Draw the logo", "--attach", grid.write("logo.txt", "Old"));
    await visit(`card/${ref}`);
    await page.locator("input[type=file]").setInputFiles(grid.write("logo.txt", "New"));
    await see("already has logo.txt", dialog());
  });

  scenario("never reads a failed rewind as an empty board", async () => {
    const ref = grid.file("Was there");
    const { seq } = grid.json("server", "status");
    await visit("?at=999999");
    await see("There is no event 999999");
    await page.keyboard.press("w");
    await see("There is no event", page.getByRole("complementary", { name: "Needs you" }));

    await grid.killDaemon();
    await see("Reconnecting");
    await page.evaluate((to) => (window.location.hash = `/?at=${to}`), seq);
    await see("does not answer", page.locator(".board"));
    assert.equal(await page.getByText("The board was empty then").count(), 0);
    grid.ctl("server", "start");
    await tile(ref).waitFor();
  });

  scenario("refuses a name that is taken, and removes what was added", async () => {
    const add = async (noun, name) => {
      await field(`Name of the new ${noun}`).fill(name);
      await button(`Add ${noun}`).click();
    };
    await visit("settings/card-types");
    await add("type", "chore");
    await see('There is a type "chore" already', page.getByRole("alert"));
    await add("type", "spike");
    await button("Remove the type spike").click();
    await agree("Yes, remove");
    await row(/^Spike/).waitFor({ state: "detached" });

    await page.getByRole("link", { name: "Accounts" }).click();
    await add("account", "script");
    await see('There is an account "script" already', page.getByRole("alert"));
    await add("account", "extra");
    await row(/^extra claude.*No project/).waitFor();
    await row(/^script command.*shop/).waitFor();
    await assertAccessible();
    await button("Remove the account extra").click();
    await agree("Yes, remove");
    await row(/^extra/).waitFor({ state: "detached" });
  });

  scenario("shows the tier and the model that are in force, and a broken file", async () => {
    const cell = field("Model for easy cards in the budget tier");
    grid.ctl("config", "set", "model_tier", "budget");
    await visit("settings/models");
    await page.getByRole("columnheader", { name: "Budget (in use by shop)" }).waitFor();
    const usual = await cell.inputValue();
    await cell.fill("");
    await cell.press("Enter");
    await eventually(async () => (await cell.inputValue()) === usual);

    const path = ".grid/default/config.json";
    const whole = grid.read(path);
    grid.write(path, "{ broken");
    try {
      await cell.fill("tiny");
      await cell.press("Enter");
      await see("config.json", page.getByRole("alert"));
      await see("config.json", page.getByRole("main"));
    } finally {
      grid.write(path, whole);
    }
  });
});
