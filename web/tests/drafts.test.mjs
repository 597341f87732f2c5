// No typed text is lost, and nothing is done twice.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";

import {
  agree,
  assertAccessible,
  button,
  field,
  grid,
  page,
  pick,
  region,
  scenario,
  see,
  sheet,
  suite,
  tile,
  titled,
  visit,
} from "./scenario.mjs";
import { eventually } from "./workspace.mjs";

async function capture(title) {
  await button("New card").click();
  await field("Title").fill(title);
}

/** The daemon gets such requests at once, and the page their replies when the result is called. */
async function holdReplies(name) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/api/${name}*`, async (route) => {
    const response = await route.fetch();
    await released;
    await route.fulfill({ response });
  });
  return release;
}

suite("drafts and requests", () => {
  scenario(
    "merges an edit with the plan that came meanwhile, and saves it before approving",
    async () => {
      const ref = grid.file("Sort by price", "--body=Cheapest first.");
      await visit(`card/${ref}`);
      await button("Edit").click();
      await field("Text").fill("Dearest first.");
      grid.ctl("card", "start", ref);
      await button("Approve").click();
      await region("Work to review").waitFor();
      assert.match(grid.card(ref).body, /^Dearest first\.\n\n## Plan\nAdd a module/);
      assert.ok(grid.hasPrompted("Dearest first."));
    },
  );

  scenario("refuses an edit of the same lines, and then replaces only those", async () => {
    const ref = grid.file("Ship fast", "--body=One\n\nTwo\n");
    await visit(`card/${ref}`);
    await button("Edit").click();
    await field("Title").fill("Ship by air");
    grid.ctl("card", "edit", ref, "--title=Ship by sea", "--body=Eins\n\nZwei\n");
    await button("Save").click();
    await see("title of card", page.getByRole("alert"));
    await field("Text").fill("Uno\n\nTwo\n");
    await button("Start").click();
    await see("lines that you edited", page.getByRole("alert"));
    await assertAccessible();
    assert.deepEqual([grid.card(ref).title, grid.card(ref).stage], ["Ship by sea", "inbox"]);

    await button("Keep my lines").click();
    await button("Edit").waitFor();
    assert.deepEqual([grid.card(ref).title, grid.card(ref).body], ["Ship by air", "Uno\n\nZwei\n"]);
  });

  scenario("ticks a task only by its box, and unticks it", async () => {
    const ref = grid.file("Build a shelf", "--body=## Tasks\n- [ ] Cut\n- [ ] Glue\n");
    const box = (name, checked) => page.getByRole("checkbox", { name, checked });
    await visit(`card/${ref}`);
    await page.getByText("Cut", { exact: true }).click();
    await box("Glue", false).click();
    await box("Glue", true).waitFor();
    assert.equal(grid.card(ref).tasks_done, 1);
    await box("Glue", true).click();
    await eventually(() => grid.card(ref).tasks_done === 0);
  });

  scenario("keeps a draft, and an answer, to its own question", async () => {
    const asks = (question) => `block 'ask: {class: architectural, question: ${question}}'`;
    grid.script("planner", asks("Which store"), asks("Which font"), asks("Which colour"));
    const ref = grid.file("Keep orders", "--stage=prepare");
    await visit(`card/${ref}`);
    await field("Your answer").fill("SQLite");
    grid.ctl("answer", ref, "Files");
    await see("Which font", region("Question"));
    assert.equal(await field("Your answer").inputValue(), "");

    // As a tab that has fallen behind would, it sends its answer after another's.
    await page.route("**/api/answer*", async (route) => {
      grid.ctl("answer", ref, "Serif");
      grid.waitAt(ref, "decision");
      await route.continue();
    });
    await field("Your answer").fill("Sans");
    await button("Answer").click();
    await see("no longer waits for that answer", page.getByRole("alert"));
    assert.match(grid.card(ref).waiting.message, /Which colour/);
  });

  scenario("sends what is typed along with the option that is picked", async () => {
    const question = "{class: architectural, question: Which unit, options: [Cents, Dollars]}";
    grid.script("planner", `block 'ask: ${question}'`, "plan");
    const ref = grid.file("Round prices", "--stage=prepare");
    await visit(`card/${ref}`);
    await field("Your answer").fill("but round them down");
    await button("Dollars").click();

    await region("Plan to approve").waitFor();
    assert.match(grid.ctl("log", ref, "--json"), /Dollars\\n\\nbut round them down/);
  });

  scenario("files one card though the reply was lost, also from another tab", async () => {
    await page.route("**/api/new-card*", async (route) => {
      await route.fetch();
      await route.abort();
    });
    await visit();
    await capture("Add a coupon");
    await button("File card").click();
    await see("does not answer", page.getByRole("alert"));

    const other = await page.context().newPage();
    await other.goto(page.url());
    await other.getByRole("button", { name: "New card" }).click();
    await other.getByRole("button", { name: "File card" }).click();
    await see("Filed #", other);
    assert.equal(titled("Add a coupon").length, 1);
  });

  scenario("keeps a second card that is begun while the first reply is slow", async () => {
    const release = await holdReplies("new-card");
    await visit();
    await capture("Add a logo");
    await button("File card").click();
    await eventually(() => titled("Add a logo").length === 1);
    await page.keyboard.press("Escape");
    await capture("Add a footer");
    release();
    await see("Filed #");
    assert.equal(await field("Title").inputValue(), "Add a footer");

    await page.keyboard.press("Escape");
    await page.keyboard.press("i");
    await page.getByRole("dialog", { name: "New idea" }).waitFor();
    assert.equal(await field("Title").inputValue(), "");
  });

  scenario("does one thing for a double click", async () => {
    const ref = grid.file("Sell vouchers", "--idea");
    await visit(`card/${ref}`);
    await button("Promote").click();
    await button("Start").hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await field("Message to the agent").fill("After the click");
    await button("Send").click();
    await see("After the click", page.getByRole("log"));
    assert.equal(grid.card(ref).stage, "inbox");
  });

  scenario("reopens a twin with the new text, or else not at all", async () => {
    const ref = grid.file("Print the packing slip");
    grid.ctl("card", "move", ref, "closed");
    await visit();
    await capture("Print the packing slip");
    await field("Description").fill("This time in landscape");
    const tooLong = { name: "x".repeat(201), mimeType: "text/plain", buffer: Buffer.from("x") };
    await page.locator("input[type=file]").setInputFiles(tooLong);
    await button(`Reopen #${ref} instead`).click();
    await see("cannot name an attachment", page.getByRole("alert"));
    assert.equal(grid.card(ref).stage, "closed");

    await page.getByRole("button", { name: /^Remove x/ }).click();
    await pick("Start", "Now");
    await button(`Reopen #${ref} instead`).click();
    await region("Plan to approve").waitFor();
    assert.ok(grid.hasPrompted("This time in landscape"));
  });

  scenario(
    "files in the project that the whole title names, however soon Enter comes",
    async () => {
      grid.run("git", "clone", "--quiet", ".", "../warehouse");
      grid.run("sh", "-c", "cd ../warehouse && gridctl init --test true");
      await visit();
      await capture("Count the boxes in warehouse");
      await page.keyboard.press("Enter");
      await see("in warehouse", page.getByRole("status"));
      const cards = grid.json("card", "list", "--project=warehouse");
      assert.deepEqual(
        cards.map(({ title }) => title),
        ["Count the boxes in warehouse"],
      );
    },
  );

  scenario("says when pins are cleared, and files none for a skipped stage", async () => {
    await visit();
    await capture("Rotate the keys");
    await page.getByLabel("Prepare model").fill("opus");
    await page.getByLabel("Doing model").fill("haiku");
    await pick("Difficulty", /^Easy/);
    await button("Keep them").click();
    await pick("Type", /^Agent/);
    await button("File card").click();
    await button("Open").click();
    const [{ difficulty, overrides }] = titled("Rotate the keys");
    assert.deepEqual([difficulty, overrides.pins.map(({ model }) => model)], ["easy", ["haiku"]]);

    await page.getByRole("combobox", { name: "Difficulty" }).selectOption("hard");
    await agree("Clear them");
    await eventually(() => titled("Rotate the keys")[0].overrides === null);
  });

  scenario("keeps the text that is pasted with a picture", async () => {
    await visit();
    await capture("Fix the header");
    const isInserted = await field("Description").evaluate((area) => {
      const clipboardData = new window.DataTransfer();
      clipboardData.setData("text/plain", "See this");
      clipboardData.items.add(new window.File(["x"], "shot.txt"));
      const options = { clipboardData, bubbles: true, cancelable: true };
      return area.dispatchEvent(new window.ClipboardEvent("paste", options));
    });
    await see("shot.txt");
    assert.ok(isInserted);
  });

  scenario("searches from an open card, over a reload, and among ideas", async () => {
    const ref = grid.file("Mend the refund rounding");
    const idea = grid.file("Explain refund rounding", "--idea");
    const search = page.getByRole("searchbox");
    await visit(`card/${ref}`);
    await sheet(ref).waitFor();
    await search.pressSequentially("refund rounding", { delay: 30 });
    assert.equal(await search.inputValue(), "refund rounding");
    await page.reload();
    await tile(idea).waitFor();
    assert.equal(await page.locator("[data-card]").count(), 2);

    await capture("Paint the door");
    await button("File card").click();
    await see("Paint the door", region("Inbox"));
  });
});
