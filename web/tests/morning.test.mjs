// The morning view and a mission's figures in Chromium, against a real daemon.
import assert from "node:assert/strict";

import {
  assertAccessible,
  button,
  grid,
  page,
  pick,
  region,
  scenario,
  see,
  suite,
  visit,
} from "./scenario.mjs";
import { eventually } from "./workspace.mjs";

const phone = { width: 390, height: 800 };
const item = (ref) => page.getByRole("listitem", { name: `Card ${ref}`, exact: true });
const figure = (name) => page.getByRole("group", { name, exact: true });
const unattended = ["--stage=prepare", "--skip-plan-approval", "--skip-human-review"];

async function assertFits(locator) {
  assert.ok(await locator.evaluate((box) => box.scrollWidth <= box.clientWidth));
}

function finish(title, ...flags) {
  const ref = grid.file(title, ...unattended, ...flags);
  grid.ctl("wait", ref);
  return ref;
}

suite("the morning view and the Mission tab", () => {
  scenario("answers what waits in place, and charts what was spent, on a phone", async () => {
    grid.script("planner", "plan 'cost_usd: 0.25'");
    grid.script("executor", "work; review 'cost_usd: 1'");
    grid.script("verifier", "echo '## Verification'; block 'verdict: pass' 'cost_usd: 0'");
    const done = finish("Add a footer");
    const onBranch = finish("Add a header", "--delivery=branch");
    const planned = grid.file("Add a sidebar", "--stage=prepare");
    grid.waitAt(planned, "plan");
    const question = "{class: architectural, question: Which store, options: [SQLite, Files]}";
    grid.script("planner", `block 'ask: ${question}' 'cost_usd: 0.25'`, "plan 'cost_usd: 0'");
    const asking = grid.file("Keep orders", "--stage=prepare");
    grid.waitAt(asking, "decision");

    await page.setViewportSize(phone);
    await visit();
    await button("Morning").click();
    await see("$3.00", figure("Spent"));
    await see("Add a footer", region("Done"));
    await see("In all: $3.00 in 8 runs", region("Spending"));
    await pick("Spending", "By day");
    await eventually(async () => (await region("Spending").getByRole("img").count()) === 14);
    await region("Spending")
      .getByRole("img", { name: /: \$[123]/ })
      .first()
      .waitFor();
    await item(planned).getByText("Read the plan").click();
    await see("Add a module.", item(planned));
    await assertFits(page.locator(".morning"));
    await assertFits(page.locator("html"));
    await assertAccessible();

    await item(asking)
      .getByRole("button", { name: /^Files/ })
      .click();
    await see("Plan to approve", item(asking));
    await item(planned).getByRole("button", { name: "Approve" }).click();
    await see("Work to review", item(planned));
    await region("Ready to land").getByRole("button", { name: "Land" }).click();
    assert.equal(grid.read(`shop/card${onBranch}.py`), "");
    await button("Merge").click();
    await eventually(() => grid.read(`shop/card${onBranch}.py`) !== "");

    await page.reload();
    await item(done).waitFor();
    await button("Mark as read").click();
    await item(done).waitFor({ state: "detached" });
    await item(planned).waitFor();
    await pick("Period", "24 hours");
    await item(done).waitFor();
  });

  scenario("does not take a failed load for a quiet night", async () => {
    const error = { code: "broken", message: "the disk has gone", hint: "" };
    await page.route("**/api/digest*", (route) => route.fulfill({ status: 500, json: { error } }));
    await visit("morning");
    await see("The disk has gone");
    assert.equal(await page.getByText("Nothing waits").count(), 0);
  });

  scenario("shows a hidden mission's waves and true figures, then and now", async () => {
    const part = (key, after = "") =>
      `{key: ${key}, title: Part ${key}, blocked_by: [${after}], files: [${key}.py]}`;
    grid.script("planner", `plan 'subcards: [${part("a")}, ${part("b", "a")}, ${part("c", "a")}]'`);
    grid.script("executor", "block 'ask: {class: external, question: Which key, options: [A, B]}'");
    const flags = ["--kanban=off", "--route=pipeline", "--as-is", "--detach"];
    const ref = String(grid.json("run", "Rebuild the checkout", ...flags).id);
    await eventually(() => grid.card(ref).waiting?.subject === "question");
    grid.ctl("reject", String(grid.card(ref).subcards[2]));
    const { seq } = grid.json("server", "status");
    const node = (key) => region("Waves").getByRole("link", { name: `Part ${key}` });
    await visit(`card/${ref}/mission`);
    await see("Not begun", node("b"));
    await see("Rejected", node("c"));
    assert.equal(await node("c").locator(".stage-closed").count(), 0);
    assert.equal(await figure("Progress").locator("strong").innerText(), "15%");
    await assertAccessible();

    grid.ctl("reject", ref);
    await see("Rejected", figure("Status"));
    assert.equal(await figure("Progress").locator("strong").innerText(), "15%");
    await visit(`card/${ref}/mission?at=${seq}`);
    await see("Checkpoint", figure("Status"));
    await see("Not begun", node("b"));
  });

  scenario("follows a live run to its failure, on a phone", async () => {
    grid.script("planner", "echo 'Reading the cart'; hold; echo 'Out of ideas' >&2; exit 3");
    const ref = grid.file("Tidy the cart", "--stage=prepare");
    await page.setViewportSize(phone);
    await visit(`card/${ref}/mission`);
    const run = page.getByRole("button", { name: /^Planner, [2-9]\.\ds so far/ });
    assert.ok((await run.boundingBox()).height >= 32);
    await run.click();
    const dialog = page.getByRole("dialog", { name: /^Run/ });
    await see("Reading the cart", dialog);
    assert.ok((await dialog.getByText(/^Planner on/).boundingBox()).width > 250);
    await assertAccessible();

    grid.write("go", "");
    await see("Failed", dialog);
    await see("Out of ideas", dialog);
  });
});
