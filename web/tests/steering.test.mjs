// What would otherwise need a terminal.
import assert from "node:assert/strict";
import fs from "node:fs";

import {
  agree,
  assertAccessible,
  button,
  field,
  fileForReview,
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

const number = (name) => page.getByRole("spinbutton", { name });
const choose = (name, label) => page.getByRole("combobox", { name }).selectOption({ label });
const isOnMain = (file) => grid.run("git", "ls-tree", "--name-only", "main").includes(file);
const isDone = (ref) => eventually(() => grid.card(ref).resolution === "done");

async function raiseTo(dollars) {
  await button("Raise the limit").click();
  await number("New limit").fill(dollars);
  await agree("Raise and go on");
}

suite("steering from the page", () => {
  scenario("starts a mission once its route is shown, with its mode and limits", async () => {
    await visit();
    await button("New mission").click();
    assert.ok(await button("Start mission").isDisabled());
    await field("Goal").fill("Fix a typo in the README");
    await see("Simple route");
    await field("Goal").fill("Add a wish list");
    await see("Flow route");
    await pick("Mode", /^Hands-on/);
    await number("Budget").fill("7.5");
    await number("Competing attempts").fill("2");
    await assertAccessible();
    assert.deepEqual(titled("Add a wish list"), []);
    await button("Start mission").click();

    await region("Directive to approve").waitFor();
    const [{ mission, overrides }] = titled("Add a wish list");
    assert.deepEqual(
      [mission.mode, mission.policy.budget, overrides.attempts],
      ["hands-on", 7.5, 2],
    );

    await button("New mission").click();
    await field("Goal").fill("Add a wish list");
    await button("Resume it").waitFor();
  });

  scenario("starts a mission on the runner that is picked", async () => {
    grid.ctl("config", "set", "runners.box.kind", "container");
    await visit();
    await button("New mission").click();
    await field("Goal").fill("Fix a typo in the footer");
    await page.getByText("Overrides").click();
    await choose("Runner", "box");
    await see("Simple route");
    await button("Start mission").click();

    await see("the runner box has no image");
    assert.equal(titled("Fix a typo in the footer")[0].overrides.runner, "box");
  });

  scenario("stops a mission while its tests run, and resumes it in another mode", async () => {
    const wait = `test ! -e slow || test -e '${grid.home}/go-on' || sleep 600`;
    grid.ctl("config", "set", "test_command", wait);
    grid.script("executor", "work; touch slow; review");
    const ref = String(grid.json("run", "Add a gift note", "--as-is", "--detach").id);
    await visit(`card/${ref}`);
    await see("Checking the work", region("Agent feed"));
    await button("Stop").click();
    await region("Stopped").waitFor();
    grid.write("go-on", "");
    grid.ctl("config", "set", "test_command", "true");

    await button("Resume").click();
    await pick("Mode", /^Guided/);
    await assertAccessible();
    await agree("Resume");
    await region("Work to review").waitFor();
    assert.equal(grid.card(ref).mission.mode, "guided");
  });

  scenario("raises a mission's limit, and refuses one that would not help", async () => {
    grid.script("planner", "plan 'cost_usd: 3'");
    const ref = String(
      grid.json("run", "Add a size chart", "--as-is", "--budget=2", "--detach").id,
    );
    await visit(`card/${ref}`);
    await see("Raise it with “Raise the limit”", region("Budget reached"));
    await raiseTo("2.5");
    await see("more than $3.00", page.getByRole("alert"));
    await assertAccessible();
    await number("New limit").fill("10");
    await agree("Raise and go on");
    await isDone(ref);
    assert.equal(grid.card(ref).mission.policy.budget, 10);
  });

  scenario("raises a card's limit for that card alone, and the project's for all", async () => {
    const valueOf = (key) => grid.json("config", "list").find((one) => one.key === key).value;
    grid.script("planner", "plan 'cost_usd: 3'");
    for (const [key, after] of [
      ["budget_limit", 2],
      ["project_budget_limit", 50],
    ]) {
      grid.ctl("config", "set", key, "2");
      const ref = grid.file(`Pass the ${key}`, "--stage=prepare", "--skip-plan-approval");
      await visit(`card/${ref}`);
      await raiseTo("50");
      await region("Work to review").waitFor();
      assert.equal(Number(valueOf(key)), after);
      grid.ctl("config", "set", key, "null");
    }
  });

  scenario("lands a branch, and reverts it once", async () => {
    const ref = fileForReview("Add a basket", "--delivery=branch");
    grid.ctl("approve", ref);
    await visit(`card/${ref}`);
    await button("Land").click();
    await see("merged into main");
    assert.ok(!isOnMain(`card${ref}.py`));
    await agree("Merge");
    await button("Revert").waitFor();
    await isDone(ref);
    assert.ok(isOnMain(`card${ref}.py`));

    grid.script("verifier", "hold; verdict pass");
    await button("Revert").click();
    await agree("Yes, revert");
    await see("Revert: Add a basket", page.getByRole("heading"));
    assert.match(grid.attempt("gridctl", "revert", ref).stderr, /reverts card \d+ already/);
    grid.write("go", "");
    await eventually(() => !isOnMain(`card${ref}.py`));
  });

  scenario("offers what a failure takes, and rechecks work that was mended by hand", async () => {
    grid.ctl("config", "set", "test_command", "test ! -e broken");
    grid.script("executor", "work; touch broken; review");
    const ref = grid.file("Add a refund", "--stage=prepare", "--skip-plan-approval");
    await visit(`card/${ref}`);
    await region("Failed").waitFor();
    assert.deepEqual(
      (await region("Failed").getByRole("button").allInnerTexts()).map((text) => text.trim()),
      [
        "Retry",
        "Recheck",
        "Override and approve",
        "Request changes",
        "Back to Inbox",
        "Reject card",
      ],
    );
    await assertAccessible();
    fs.rmSync(`${grid.card(ref).worktree}/broken`);
    await button("Recheck").click();
    await region("Work to review").waitFor();
  });

  scenario("holds no list of answers of its own", async () => {
    const ref = fileForReview("Add a banner");
    await page.route("**/api/show*", async (route) => {
      const json = await (await route.fetch()).json();
      json.result.checkpoints[0].answers = [{ verb: "retry" }];
      await route.fulfill({ json });
    });
    await visit(`card/${ref}`);
    await button("Retry").waitFor();
    assert.equal(await region("Work to review").getByRole("button").count(), 1);
  });

  scenario("creates, changes, fires and ends a schedule", async () => {
    await visit();
    await button("New card").click();
    await field("Title").fill("Sweep the logs");
    await pick("Type", /^Agent/);
    await page.getByText("Blockers and schedule").click();
    await choose("Repeat", "Every Monday");
    await field("Time of day").fill("06:30");
    await assertAccessible();
    await button("File schedule").click();
    await button("Open").click();
    await see("Every Monday at 06:30", region("Details"));
    const ref = String(titled("Sweep the logs")[0].id);

    await button("Change the schedule").click();
    await choose("Repeat", "By a cron expression");
    await field("Cron expression").fill("0 0 30 2 *");
    await agree("Save");
    await see("would never fire", page.getByRole("alert"));
    await field("Cron expression").fill("0 0 1 7 *");
    await agree("Save");
    await see("Cron 0 0 1 7 *", region("Details"));

    await button("Change the schedule").click();
    grid.ctl("card", "edit", ref, "--trigger-stage=deliver");
    await field("Cron expression").fill("0 0 2 7 *");
    await agree("Save");
    await see("Cron 0 0 2 7 *, and when a card enters Deliver", region("Details"));
    grid.ctl("card", "edit", ref, "--trigger=none");

    await button("Fire now").dblclick();
    await see("Fired as");
    assert.equal(grid.card(ref).fires.run_count, 1);

    await button("Change the schedule").click();
    await choose("Repeat", "Never");
    await agree("Save");
    await button("Add a schedule").waitFor();
    assert.equal(grid.card(ref).fires, null);
  });

  scenario("queues a card behind those of its blockers that are open", async () => {
    const [done, open] = [fileForReview("Add a price"), fileForReview("Add a currency")];
    grid.ctl("approve", done);
    await isDone(done);
    await visit();
    await button("New card").click();
    await field("Title").fill("Add a total");
    await page.getByText("Blockers and schedule").click();
    await field("Wait for these cards").fill(`#${done}, ${open}`);
    await button("File card").click();
    await button("Open").click();
    await button(`Queue behind #${open}`).click();
    const ref = String(titled("Add a total")[0].id);
    await page.getByRole("button", { name: "Move from Prepare" }).waitFor();
    await page.keyboard.press("Escape");
    await see(new RegExp(`^Blocked by #${open}$`), tile(ref, region("Prepare")));

    grid.ctl("approve", open);
    await see("Plan to approve", tile(ref));
  });

  scenario("forks a hidden mission, and downloads its audit with content", async () => {
    const ref = String(grid.json("run", "Add a badge", "--as-is", "--kanban=off").id);
    await visit(`card/${ref}?at=${grid.json("server", "status").seq}`);
    await button("Audit").click();
    await page.getByRole("checkbox", { name: /^Include prompts/ }).check();
    const [download] = await Promise.all([page.waitForEvent("download"), agree("Download")]);
    assert.match(fs.readFileSync(await download.path(), "utf8"), /Grid role: executor/);

    await button("Fork from here").click();
    await agree("Fork");
    await sheet(Number(ref) + 1).waitFor();
  });
});
