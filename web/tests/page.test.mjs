// The page in Chromium, against a real daemon.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";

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
  pointAt,
  region,
  scenario,
  see,
  sheet,
  suite,
  tile,
  url,
  visit,
} from "./scenario.mjs";
import { eventually } from "./workspace.mjs";

function pythonTest(name, code) {
  return `import unittest\n\n\nclass Test(unittest.TestCase):\n    def test_${name}(self):\n        ${code}\n`;
}

/** Files and closes a card, and begins to capture its twin. */
async function captureTwin(title, ...flags) {
  const ref = grid.file(title, ...flags);
  grid.ctl("card", "move", ref, "closed");
  await visit();
  await button("New card").click();
  await field("Title").fill(title);
  return ref;
}

function movesOf(ref) {
  const lines = grid.ctl("log", ref, "--type=card.moved", "--json").trim().split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line).data.to);
}

suite("the board's page", () => {
  scenario("captures a card, whose draft survives a reload", async () => {
    await visit();
    await see("The board is empty");
    await assertAccessible();
    await page.keyboard.press("n");
    await field("Title").fill("Add a wish list");
    await field("Description").fill("Half a thou");
    await page.reload();
    await button("New card").click();
    assert.equal(await field("Description").inputValue(), "Half a thou");
    await pick("Difficulty", /^Easy/);
    await pick("Start", "Later");
    await assertAccessible();
    await button("File card").click();

    await see("Add a wish list", region("Inbox"));
    const card = grid.card("1");
    assert.deepEqual([card.difficulty, card.body.trim()], ["easy", "Half a thou"]);
  });

  scenario("reopens a closed twin, which gets the files of the draft and no guess", async () => {
    const ref = await captureTwin("Print the packing slip right away");
    await button("File and start").waitFor();
    await page.locator("input[type=file]").setInputFiles(grid.write("slip.txt", "A sample"));
    await button(`Reopen #${ref} instead`).click();
    await see("slip.txt", sheet(ref));
    assert.equal(grid.card(ref).stage, "inbox");
  });

  scenario("reopens a twin with what was picked, on top of its own options", async () => {
    const own = ["--type=bug", "--delivery=branch", "--pin=doing=opus:max"];
    const ref = await captureTwin("Weigh the parcel", ...own);
    const before = grid.card(ref).overrides;
    await pick("Difficulty", /^Easy/);
    await pick("Start", "Now");
    await button(`Reopen #${ref} instead`).click();
    await sheet(ref).waitFor();
    const { stage, type, difficulty, overrides } = grid.card(ref);
    assert.deepEqual([stage, type, difficulty], ["prepare", "bug", "easy"]);
    assert.deepEqual([overrides, overrides.pins.length], [before, 1]);
  });

  scenario("reopens a twin behind its blockers, where it waits", async () => {
    const blockers = [grid.file("Order paper"), grid.file("Tidy src/label.py")];
    const ref = await captureTwin("Print a barcode in src/label.py", "--blocked-by", blockers[0]);
    await page.getByRole("checkbox", { name: `Wait for #${blockers[1]}` }).check();
    await pick("Start", "Now");
    await button(`Reopen #${ref} instead`).click();
    await sheet(ref).waitFor();
    await see(/^Blocked by/, region("Agent feed"));
    const card = grid.card(ref);
    assert.deepEqual([card.stage, card.blocked_by.map(String)], ["prepare", blockers]);
  });

  scenario("starts a card whose type has no Prepare", async () => {
    const ref = grid.file("Sweep the logs", "--type=agent");
    await visit(`card/${ref}`);
    await button("Start").click();
    await eventually(() => grid.card(ref).stage === "closed");
    assert.equal(movesOf(ref)[0], "doing");
  });

  scenario("takes an idea only in Inbox", async () => {
    const ref = grid.file("Sell vouchers", "--idea");
    await visit();
    await page.getByRole("button", { name: /^Backlog/ }).click();
    await holdOver(ref, "Inbox");
    await pointAt("Prepare");
    await page.locator("[aria-label=Inbox][data-over=false]").waitFor();
    assert.equal(await region("Prepare").getAttribute("data-over"), "false");
    await page.mouse.up();

    await holdOver(ref, "Inbox");
    assert.ok(grid.card(ref).idea);
    await page.mouse.up();
    await tile(ref, region("Inbox")).waitFor();
  });

  scenario("refuses a drag with its reason, takes another, and has a plan approved", async () => {
    const ref = grid.file("Sort by price");
    await visit();
    await holdOver(ref, "Doing");
    await see("“Plan”, “Tasks”", region("Doing"));
    await page.mouse.up();
    await see("“Plan”, “Tasks”", page.getByRole("alert"));
    assert.equal(grid.card(ref).stage, "inbox");

    await holdOver(ref, "Prepare");
    await page.mouse.up();
    grid.waitAt(ref, "plan");
    await tile(ref, region("Prepare")).waitFor();
    await page.keyboard.press("w");
    await see("Sort by price", page.getByRole("complementary", { name: "Needs you" }));
    await assertAccessible();
    await tile(ref).getByRole("link").click();
    await see("Add a module.", sheet(ref));
    await assertAccessible();
    await button("Approve").click();
    await eventually(() => grid.card(ref).stage === "review");
  });

  scenario("answers a question", async () => {
    const question =
      "{class: architectural, question: Which store, options: [SQLite, Files], default: Files}";
    grid.script("planner", `block 'ask: ${question}'`, "plan");
    const ref = grid.file("Keep orders", "--stage=prepare");
    await visit(`card/${ref}`);
    await button("Files default").waitFor();
    await assertAccessible();
    await button("SQLite").click();
    await button("Approve").waitFor();
    assert.match(grid.card(ref).body, /Which store[^]*SQLite/);
  });

  scenario("sends a comment on a line to the agent, though the page was reloaded", async () => {
    const ref = fileForReview("Add a coupon");
    await visit(`card/${ref}/review`);
    await page.getByRole("button", { name: /^Comment on .*\.py.*2$/ }).click();
    await field("Comment").fill("Name this number");
    await assertAccessible();
    await page.reload();
    await button("Add comment").click();
    await button("Request changes").click();
    await see("Comments to send");
    await button("Send back").click();
    await eventually(() => grid.hasPrompted("Name this number"));
    assert.ok(grid.hasPrompted(`card${ref}.py:2`));
  });

  scenario("leads the review with the evidence, and shows an agent's words as text", async () => {
    grid.ctl("config", "set", "proof", "required");
    grid.ctl("config", "set", "test_command", "python3 -B -m unittest");
    try {
      grid.write("shop/test_fax.py", pythonTest("fax", "self.assertEqual(1, 1)"));
      grid.write("shop/test_shop.py", pythonTest("shop", "self.assertEqual(2, 2)"));
      grid.run("git", "add", "--all");
      grid.run("git", "commit", "--quiet", "--message=Test the shop");
      grid.write(
        "tax.py",
        "def tax(price):\n    if price > 1000:\n        return 7\n    return price // 10\n",
      );
      grid.write(
        "test_tax.py",
        pythonTest("tax", "from tax import tax; self.assertEqual(tax(50), 5)"),
      );
      const excuse = 'excuses: {tests-missing: "<b>No</b> more faxes"}';
      grid.script("executor", `cp "$T"/*tax.py .; rm -f test_fax.py; review '${excuse}'`);
      grid.script(
        "verifier",
        "echo '## Verification'; block 'verdict: pass' 'accept: tests-missing:test_fax.py'",
      );
      await visit(`card/${fileForReview("Add the tax")}/review`);
    } finally {
      grid.ctl("config", "set", "proof", "off");
      grid.ctl("config", "set", "test_command", "true");
    }
    const listed = (name) => region("Evidence").getByRole("list", { name, exact: true });
    await see(/^1 new test fails without this change/, region("Evidence"));
    await see("test_tax", listed("Tests that prove the change"));
    await see(/^tax\.py:[23]$/, listed("Mutants that the proving tests missed"));
    await see("Lint, since", listed("Not shown"));
    await see("Excused by the verifier", region("Evidence"));
    await see("<b>No</b> more faxes", region("Evidence"));
    await see("No test noticed: ", region("Changes"));
    await assertAccessible();
  });

  scenario("sends work back for a finding alone, and not for a blank note", async () => {
    grid.script(
      "reviewer",
      "echo '## Findings'; block 'findings: [{severity: minor, title: Leak}]'",
    );
    const ref = fileForReview("Cache the prices", "--difficulty=hard");
    await visit(`card/${ref}/review`);
    await button("Request changes").click();
    await field("Note").fill(" ");
    await button("Send back").click();
    await see(/empty/, page.getByRole("alert"));
    await field("Note").clear();
    await page.keyboard.press("Escape");

    await pick("Finding 1", "Fix");
    await button("Request changes").click();
    await button("Send back").click();
    await eventually(() => grid.hasPrompted("Fix the findings."));
    assert.match(grid.card(ref).body, /- \[.\] .*Leak/);
  });

  scenario("decides findings, and shows the mission and its history", async () => {
    const findings = "[{severity: critical, title: Overflow}, {severity: minor, title: Odd name}]";
    grid.script("reviewer", `echo '## Findings'; block 'findings: ${findings}'`);
    const ref = fileForReview("Round the total", "--difficulty=hard");
    await visit(`card/${ref}/review`);
    await see("1 finding to fix");
    assert.equal(await button("Approve").count(), 0);
    await assertAccessible();
    await pick("Finding 1", "Later");
    await button("Approve").click();
    await agree("Yes, approve");
    await eventually(() => grid.card(ref).resolution === "done");
    const followUp = grid.json("card", "list").find(({ follows }) => String(follows) === ref);
    const { body } = grid.card(String(followUp.id));
    assert.deepEqual([body.includes("Overflow"), body.includes("Odd name")], [true, false]);

    await page.getByRole("link", { name: "Mission" }).click();
    await see(/executor/i, sheet(ref));
    await assertAccessible();
    await page.getByRole("link", { name: "History" }).click();
    await see(/Work approved at/, sheet(ref));
    await assertAccessible();
  });

  scenario("ticks a guided step", async () => {
    const steps = "- [ ] (you) Buy it\\n- [ ] (you) Visit it";
    grid.script("planner", `printf '## Goal\\nA domain.\\n\\n## Steps\\n${steps}\\n'`);
    const ref = grid.file(
      "Get a domain",
      "--type=guided",
      "--stage=prepare",
      "--skip-plan-approval",
    );
    await visit(`card/${ref}`);
    await see("step 1 of 2");
    await page.getByRole("checkbox", { name: "Buy it" }).click();
    await see("step 2 of 2");
    assert.equal(grid.card(ref).tasks_done, 1);
  });

  scenario("counts tasks as the daemon does: an empty box, but no nested one", async () => {
    const body = "## Tasks\n- [ ] Cut\n  - [ ] Measure\n- [ ]\n- [ ] Glue\n- [ ] Paint\n";
    const ref = grid.file("Build a shelf", "--body", body);
    const box = (name, state) => page.getByRole("checkbox", { name, ...state });
    await visit(`card/${ref}`);
    assert.ok(await box("Measure").isDisabled());
    await box("Glue").click();
    await box("Glue", { checked: true }).waitFor();
    assert.deepEqual(grid.card(ref).body.match(/\[x\].*/g), ["[x] Glue"]);
  });

  scenario("keeps a hidden mission off the board, and follows it at its address", async () => {
    await visit();
    await region("Inbox").waitFor();
    await page.keyboard.press("w");
    const goal = "Add a loyalty page";
    const { id } = grid.json("run", goal, "--kanban=off", "--mode=hands-on", "--detach");
    grid.waitAt(String(id), "directive");
    await tile(grid.file("Filed after it")).waitFor();
    await page.getByRole("complementary", { name: "Needs you" }).waitFor();
    assert.equal(await page.getByText(goal).count(), 0);
    const counted = () => grid.json("status").waiting.length;
    await eventually(async () => (await page.title()) === `(${counted()}) Grid`);

    await visit(`card/${id}`);
    await button("Approve").click();
    await see("Add a module.", sheet(id));
  });

  scenario("deletes a masterplan on the second press", async () => {
    const ref = grid.file("Migrate", "--type=master");
    const first = grid.file("Copy the data", "--parent", ref);
    grid.file("Drop the table", "--parent", ref, "--blocked-by", first);
    await visit(`card/${ref}/mission`);
    await see("Drop the table", sheet(ref));
    await assertAccessible();
    await page.keyboard.press("1");
    await button("Delete").click();
    assert.equal(grid.card(ref).deleted, false);
    await button("Delete it and 2 subcards?").click();
    await tile(ref).waitFor({ state: "detached" });
    assert.ok(!grid.json("card", "list").some(({ id }) => [ref, first].includes(String(id))));
  });

  scenario("rewinds the board, read-only, and downloads the audit", async () => {
    const ref = grid.file("The old name");
    const { seq } = grid.json("server", "status");
    grid.ctl("card", "edit", ref, "--title", "The new name");
    await visit();
    await see("The new name");
    await button("Time travel").click();
    await page.getByRole("slider").fill(String(seq));
    await see("The old name", tile(ref));
    assert.ok(await button("New card").isDisabled());
    await assertAccessible();
    await page.waitForURL(new RegExp(`at=${seq}$`));
    await page.reload();
    await see("The old name", tile(ref));

    await button("Audit").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button("Download").click(),
    ]);
    assert.match(fs.readFileSync(await download.path(), "utf8"), /<html/);
    await button("Back to now").click();
    await see("The new name", tile(ref));
  });

  scenario("shows and downloads the attachment of that moment", async () => {
    const ref = grid.file("Draw the logo");
    const attach = (width) => {
      const picture = Buffer.from("R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw==", "base64");
      picture.writeUInt16LE(width, 6);
      grid.ctl("card", "edit", ref, "--attach", grid.write("logo.gif", picture));
      return picture;
    };
    const lastSeq = () => String(grid.json("server", "status").seq);
    const [without, first, withFirst] = [lastSeq(), attach(2), lastSeq()];
    attach(3);
    const seeWidth = (width) =>
      page.waitForFunction((it) => document.querySelector("img")?.naturalWidth === it, width);
    await visit(`card/${ref}`);
    await seeWidth(3);
    await page.evaluate((seq) => (window.location.hash += `?at=${seq}`), withFirst);
    await seeWidth(2);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button("logo.gif").click(),
    ]);
    assert.deepEqual(fs.readFileSync(await download.path()), first);

    await page.evaluate((to) => (window.location.hash = to), `/card/${ref}?at=${without}`);
    await button("logo.gif").waitFor({ state: "detached" });
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  scenario("moves a card by Shift and an arrow in the order that it walks", async () => {
    const walks = { "after-verify": ["verify", "deliver", "closed"], never: ["verify", "closed"] };
    await visit();
    for (const [when, rest] of Object.entries(walks)) {
      grid.ctl("config", "set", "deliver_at", when);
      const ref = grid.file(`Deliver ${when}`, "--stage=prepare", "--skip-plan-approval");
      grid.ctl("config", "set", "deliver_at", "after-review");
      grid.waitAt(ref, "review");
      await tile(ref, region("Review")).getByRole("link").press("Shift+ArrowRight");
      if (when !== "never") await agree("Yes, approve");
      await tile(ref, region("Closed")).waitFor();
      assert.deepEqual(movesOf(ref), ["prepare", "doing", "review", ...rest]);
    }
  });

  scenario("finds, opens and moves a card by keyboard, in a narrow window", async () => {
    const ref = grid.file("Polish the quincunx");
    await page.setViewportSize({ width: 420, height: 800 });
    await visit();
    await region("Inbox").waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("quincunx");
    await eventually(async () => (await page.locator("[data-card]").count()) === 1);
    await page.keyboard.press("Escape");
    await page.keyboard.press("ArrowDown");
    await tile(ref).locator(":focus").waitFor();
    await page.keyboard.press("Enter");
    await see("This card has only its title.", sheet(ref));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 420);
    await assertAccessible();
    await page.keyboard.press("m");
    await page.locator(".moves :focus").waitFor();
    await assertAccessible();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await eventually(() => grid.card(ref).stage === "prepare");
  });

  scenario("shows the settings", async () => {
    const tabs = {
      "card-types": "guided",
      models: "Very hard",
      accounts: "script",
      sections: "Risks",
    };
    await visit();
    await button("Settings").click();
    for (const [tab, word] of Object.entries(tabs)) {
      await page.locator(`a[href="#/settings/${tab}"]`).click();
      await see(word, page.getByRole("main"));
      await assertAccessible();
    }
  });

  scenario("takes the usual efforts from the catalog", async () => {
    await page.route("**/api/catalog*", async (route) => {
      const json = await (await route.fetch()).json();
      json.result.efforts.find(({ difficulty }) => difficulty === "easy").effort = "max";
      await route.fulfill({ json });
    });
    await visit("settings/models");
    await page.getByRole("row", { name: /^Easy.* max$/ }).waitFor();
    await button("New card").click();
    await page.getByRole("radio", { name: /^Easy.*max effort/ }).waitFor();
  });

  scenario("lives through a restart of the daemon", async () => {
    await visit();
    await region("Inbox").waitFor();
    await grid.killDaemon();
    await see("Reconnecting");
    const ref = grid.file("Filed in the meantime");
    await tile(ref).waitFor();
    await page.getByText("Reconnecting").waitFor({ state: "hidden" });
    grid.ctl("card", "move", ref, "closed");
    await tile(ref, region("Closed")).waitFor();
  });

  scenario("shows nothing without the token", async () => {
    grid.file("A secret plan");
    for (const query of ["", "?token=wrong"]) {
      await page.goto(`${url.origin}/${query}`);
      await see("This board needs its key");
      assert.ok(!(await page.content()).includes("A secret plan"));
    }
    await assertAccessible();
  });

  scenario("keeps markup, script links and SVG inert", async () => {
    const title = "<b id=injected>Cart</b>";
    const script = "window.injected=1";
    const body = `[Press](javascript:${script}) <img id=injected src=x onerror=${script}>
      \n![Spy](${url.origin}/spy.png) [Manual](${url.origin}/manual)`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg"><script>${script}</script></svg>`;
    const ref = grid.file(title, "--body", body, "--attach", grid.write("logo.svg", svg));
    await visit(`card/${ref}`);
    await see(title, sheet(ref));
    await page.getByRole("link", { name: "Manual" }).waitFor();
    await see("Press", sheet(ref));
    const active = "#injected, a[href^='javascript' i], img, object, embed, iframe";
    assert.equal(await page.locator(active).count(), 0);

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button("logo.svg").click(),
    ]);
    assert.equal(fs.readFileSync(await download.path(), "utf8"), svg);
    assert.equal(await page.evaluate(() => window.injected), undefined);
  });
});
