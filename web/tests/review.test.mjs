// The review screen in Chromium, against a real daemon.
import assert from "node:assert/strict";

import {
  assertAccessible,
  button,
  field,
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

const file = (path) => region("Changes").getByRole("group", { name: path, exact: true });
const list = (name) => page.getByRole("list", { name, exact: true });
const printed = (within = page) => within.locator("pre.output");

function start(title, ...flags) {
  return grid.file(title, "--stage=prepare", "--skip-plan-approval", ...flags);
}

async function openAt(kind, title, ...flags) {
  const ref = start(title, ...flags);
  grid.waitAt(ref, kind);
  await visit(`card/${ref}/review`);
  return ref;
}

function commit(files) {
  for (const [path, content] of Object.entries(files)) grid.write(`shop/${path}`, content);
  grid.run("git", "add", "--all");
  grid.run("git", "commit", "--quiet", "--message=Prepare");
}

async function withSettings(settings, play) {
  const usual = { proof: "off", test_command: "true", delivery: "merge" };
  for (const [key, value] of Object.entries(settings)) grid.ctl("config", "set", key, value);
  try {
    return await play();
  } finally {
    for (const key of Object.keys(settings)) grid.ctl("config", "set", key, usual[key] ?? "null");
  }
}

async function comment(place, text) {
  await button(`Comment on ${place}`).click();
  await field("Comment").fill(text);
  await button("Add comment").click();
}

/** Shell code that writes the lines to a file. */
const write = (path, ...lines) => `printf '%s\\n' '${lines.join("' '")}' >${path}`;

function unittest(imports, tests) {
  const methods = Object.entries(tests).map(
    ([name, check]) => `    def test_${name}(self):\n        self.assertEqual(${check})\n`,
  );
  return `import unittest\n${imports}\nclass Test(unittest.TestCase):\n${methods.join("")}`;
}

/** Stands in for `gh api`: one open pull request, with a failed check and a comment on a line. */
const forge = `#!/bin/sh
ada='{"login": "ada"}'
printf 'HTTP/1.1 200 OK\\r\\n\\r\\n'
case $4 in
  user) echo '{"login": "grid"}' ;;
  */permission) echo '{"permission": "write"}' ;;
  */commits/$(cat "$HOME/red")/check-runs*) echo '{"check_runs": [{"name": "lint",
    "conclusion": "failure", "output": {"summary": "rate.py:1: <b>too plain</b>"}}]}' ;;
  */pulls/1/comments\\?*) echo "[{\\"id\\": 4, \\"user\\": $ada, \\"path\\": \\"rate.py\\",
    \\"pull_request_review_id\\": 3, \\"line\\": 1, \\"body\\": \\"Why seven?\\"}]" ;;
  */reviews\\?*) echo "[{\\"id\\": 3, \\"user\\": $ada, \\"state\\": \\"COMMENTED\\"}]" ;;
  *\\?*) echo '[]' ;;
  *) echo "{\\"number\\": 1, \\"state\\": \\"open\\", \\"base\\": {\\"ref\\": \\"main\\"},
    \\"head\\": {\\"sha\\": \\"$(git -C "$HOME/origin.git" for-each-ref --format='%(objectname)' refs/heads/grid/)\\"},
    \\"html_url\\": \\"https://github.localhost/ada/shop/pull/1\\"}" ;;
esac
`;

suite("the review screen", () => {
  scenario("names each test with its output, and marks a mutant at its line", async () => {
    const old = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`old_${n}`, "1, 1"]));
    commit({
      "tax.py": "def tax(price):\n    return 0\n",
      "test_old.py": unittest("", { ...old, rotten: "'<i>stale</i>', 'fresh'" }),
    });
    grid.write(
      "new/tax.py",
      "def tax(price):\n    if price > 1000:\n        return 7\n    return price // 10\n",
    );
    grid.write("new/test_tax.py", unittest("from tax import tax", { tenth: "tax(50), 5" }));
    grid.script("executor", 'cp "$T"/new/* .; review');
    const settings = { proof: "required", test_command: "python3 -B -m unittest" };
    await withSettings(settings, () => openAt("review", "Add the tax"));

    const proving = list("Tests that prove the change");
    await proving.getByText(/test_tenth$/).click();
    await see("0 != 5", printed(proving));
    const known = list("Tests that fail on the base too");
    await known.getByText(/test_rotten$/).click();
    await see("<i>stale</i>", printed(known));
    await page.getByRole("searchbox", { name: "Find a test" }).fill("OLD_11");
    await see(/test_old_11$/, list("Other tests that pass"));
    assert.equal(await list("Other tests that pass").getByRole("listitem").count(), 1);

    await page.getByText("What Grid ran").click();
    await page.getByText("The new tests without the change").click();
    await see(/FAILED \(failures=1\)/, list("What Grid ran, with its output"));
    await list("Mutants that the proving tests missed").getByRole("button").first().click();
    await file("tax.py").locator(".line:has(:focus) + .remark").getByText("Mutant").waitFor();
    await assertAccessible();
  });

  scenario("sets a failure's output as printed, and sends comments with Retry", async () => {
    grid.script("executor", "work; touch broken; review");
    const fails = "! test -e broken || { printf 'expected  1\\n     got  2\\n'; exit 1; }";
    const ref = await withSettings({ test_command: fails }, () => openAt("failure", "Break it"));
    const output = printed(region("Evidence"));
    assert.match(await output.innerText(), /\nexpected {2}1\n {5}got {2}2$/);
    assert.match(await output.evaluate((pre) => window.getComputedStyle(pre).fontFamily), /mono/);
    await assertAccessible();

    await comment(`card${ref}.py:2`, "This is what breaks it");
    await page.getByRole("button", { name: /^Retry/ }).click();
    await region("Your unsent comments").waitFor({ state: "detached" });
    await eventually(() => grid.hasPrompted("This is what breaks it"));
    grid.ctl("reject", ref);
  });

  scenario("sets what a failed set-up printed apart from the checkpoint's words", async () => {
    const settings = { setup_command: "printf '# no  *lock*\\n  file\\n'; exit 1" };
    const ref = await withSettings(settings, () => openAt("failure", "Install it"));
    await page.getByRole("link", { name: "Card", exact: true }).click();
    assert.match(await printed(region("Failed")).innerText(), /\n# no {2}\*lock\*\n {2}file/);
    grid.ctl("reject", ref);
  });

  scenario("sends comments with the answer to a question", async () => {
    const question = "{class: architectural, question: Which store, options: [SQLite, Files]}";
    grid.script("executor", `work; block 'ask: ${question}'`, "review");
    const ref = await openAt("decision", "Keep the orders");
    await comment(`card${ref}.py:1`, "And rename this");
    await page.getByRole("link", { name: "Card", exact: true }).click();
    await page.getByRole("button", { name: /^Files/ }).click();
    await eventually(() => grid.hasPrompted("And rename this"));
  });

  scenario("words a failed verification, without its block", async () => {
    const findings = "findings: [{severity: major, title: The total is negative}]";
    grid.script("verifier", `echo '## Verification'; block 'verdict: fail' '${findings}'`);
    const ref = await openAt("review", "Add a discount");
    grid.ctl("approve", ref);
    grid.waitAt(ref, "failure");
    await page
      .locator(".checkpoint")
      .getByRole("heading", { name: /total is negative/ })
      .waitFor();
    assert.doesNotMatch(grid.card(ref).waiting.message, /```|verdict:/);
  });

  scenario("shows what changed since a review, with each comment and its answer", async () => {
    const replies = "printf '## Replies\\n- remark-1: It is <b>RATE</b> now.\\n\\n'";
    grid.script(
      "executor",
      `${write("vat.py", "def vat(net):", "    return net * 0.2")}; work; review`,
      `${write("vat.py", "RATE = 0.2", "def vat(net):", "    return net * RATE")}; ${replies}; review`,
    );
    const ref = await openAt("review", "Add VAT");
    assert.match(grid.attempt("gridctl", "card", "diff", ref, "--since-review").stderr, /nobody/);
    await comment("vat.py:2", "Name this rate");
    await comment(`card${ref}.py:1`, "Is this needed?");
    await button("Request changes").click();
    await button("Send back").click();

    const since = region("Since your last review");
    const thread = (text) => since.getByRole("listitem").filter({ hasText: text });
    await see("It is <b>RATE</b> now.", thread("Name this rate"));
    await see("return net * RATE", thread("Name this rate"));
    await see("No answer", thread("Is this needed?"));
    await see("This file has not changed.", thread("Is this needed?"));
    assert.ok(grid.hasPrompted("- remark-1: what you did"));
    grid.waitAt(ref, "review");
    await button("Approve").waitFor();
    await see("Is this needed?", file(`card${ref}.py`));
    await see("changed since your review", file("vat.py"));
    await assertAccessible();

    await button("Show only these changes").click();
    await file(`card${ref}.py`).waitFor({ state: "detached" });
    await see("Name this rate", file("vat.py"));

    commit({ "meanwhile.txt": "Someone else's work\n" });
    grid.ctl("branch", "sync", ref);
    await eventually(
      () =>
        grid.attempt("git", "cat-file", "-e", `${grid.card(ref).waiting?.commit}:meanwhile.txt`)
          .status === 0,
    );
    const changed = grid.ctl("card", "diff", ref, "--since-review").match(/^diff .*/gm);
    assert.deepEqual(changed, ["diff --git a/vat.py b/vat.py"]);
  });

  scenario("moves a comment with its line, outdates it, and ends it with the work", async () => {
    grid.script(
      "executor",
      `${write("fees.py", "FLAT = 1", "RUSH = 2")}; review`,
      `${write("fees.py", "FREE = 0", "", "FLAT = 1", "RUSH = 3")}; review`,
    );
    const ref = await openAt("review", "Add fees");
    await comment("fees.py:1", "Too low");
    await comment("fees.py:2", "Too high");
    grid.ctl("request-changes", ref, "-m", "Add a free one");
    grid.waitAt(ref, "review");

    const unsent = region("Your unsent comments");
    await unsent.getByRole("button", { name: "fees.py:3", exact: true }).waitFor();
    await see("Too low", file("fees.py").locator(".line:has([data-line='3']) + .comment"));
    await see("Too high", unsent.getByRole("listitem").filter({ hasText: "Outdated" }));
    await assertAccessible();

    await page.goto("about:blank");
    grid.ctl("card", "move", ref, "inbox");
    grid.ctl("card", "start", ref);
    grid.waitAt(ref, "review");
    await visit(`card/${ref}/review`);
    await button("Approve").waitFor();
    assert.equal(await page.getByText(/Too low|Too high/).count(), 0);
  });

  scenario("remembers a finding that was left for later, and its follow-up", async () => {
    const findings = (title) => `block 'findings: [{severity: major, title: ${title}}]'`;
    grid.script("reviewer", findings("A slow query"), findings("a slow query."));
    grid.script("executor", "work; review", "echo 'X = 1' >more.py; review");
    const ref = await openAt("review", "List the orders", "--difficulty=hard");
    await pick("Finding 1", "Later");
    await button("Request changes").click();
    await field("Note").fill("Add more");
    await button("Send back").click();

    await see("a slow query.", region("Findings"));
    await region("Findings")
      .getByRole("link", { name: /Follow-up/ })
      .waitFor();
    assert.ok(await page.getByRole("radio", { name: "Later" }).isChecked());
    grid.waitAt(ref, "review");
    grid.ctl("approve", ref, "--finding=1=later");
    assert.equal(grid.json("card", "list").filter((card) => `${card.follows}` === ref).length, 1);
  });

  scenario("shows odd files for what they are", async () => {
    commit({ "pointer.txt": "a file\n", "end.txt": "last\n", "old name.txt": "same\n" });
    const odd = [
      "printf '\\0\\1' >logo.bin",
      `echo a >'quo"te ü.txt'`,
      "ln -sf README.md pointer.txt",
      "printf last >end.txt",
      "mv 'old name.txt' 'new name.txt'",
      "seq -s, 5000 >wide.txt",
      "seq 1500 >tall.txt",
    ];
    grid.script("executor", `${odd.join("; ")}; review`);
    grid.script("reviewer", "block 'findings: [{title: Off by one, file: tall.txt, line: 1400}]'");
    await openAt("review", "Add odd files", "--difficulty=hard");
    await see("7 files", region("Changes"));
    await see("A binary file", file("logo.bin"));
    await see("now a link", file("pointer.txt"));
    await see("was old name.txt", file("new name.txt"));
    await see("No newline at the end", file("end.txt").locator(".insert"));
    await file('quo"te ü.txt').scrollIntoViewIfNeeded();
    await comment("wide.txt:1", "Wrap this");
    assert.ok((await file("wide.txt").boundingBox()).height < 300);
    await assertAccessible();

    assert.equal(await file("tall.txt").locator(".line").count(), 0);
    await button("tall.txt:1400").click();
    await page.locator("[data-line='1400']:focus").waitFor();
    await file("tall.txt").getByRole("button", { expanded: true }).click();
    await button("Request changes").click();
    await button("Send back").click();
    await eventually(() => grid.hasPrompted("Wrap this"));
    assert.ok(grid.hasPrompted("> 1,2,3,") && !grid.hasPrompted("4999,5000"));
  });

  scenario("says so when a part cannot be loaded", async () => {
    const error = { code: "broken", message: "the disk has gone", hint: "" };
    await page.route(/api\/(diff|tests|review)/, (route) =>
      route.fulfill({ status: 500, json: { error } }),
    );
    await openAt("review", "Add a banner");
    await eventually(async () => (await page.getByText("The disk has gone").count()) === 3);
    assert.equal(await page.getByText("No file has changed").count(), 0);
    assert.equal(await button("Approve").count(), 0);
  });

  scenario("puts attempts side by side, and takes the one that is chosen", async () => {
    grid.script("executor", 'echo "WAY = $GRID_CARD" >way.py; review');
    grid.script("reviewer", `echo 'It is shorter.'; block "choose: $((GRID_CARD + 2))"`);
    const ref = await openAt("review", "Find a way", "--attempts=2");
    const [first, second] = grid.card(ref).attempts;
    const attempt = (id) => page.getByRole("listitem", { name: `Attempt #${id}` });
    await see(`WAY = ${first}`, attempt(first));
    await see("Chosen", attempt(second));
    await see("It is shorter.", region("Attempts"));
    assert.equal((await attempt(first).boundingBox()).y, (await attempt(second).boundingBox()).y);
    await assertAccessible();

    await button(`Choose #${first}`).click();
    assert.equal(grid.card(ref).chosen_attempt, second);
    await button("Take its work").click();
    await see(`WAY = ${first}`, region("Changes"));
    await see("Chosen", attempt(first));
  });

  scenario("shows a pull request's failed check and its threads", async () => {
    const url = "https://github.localhost/ada/shop.git";
    grid.write("bin/gh", forge, 0o755);
    grid.run("git", "clone", "--quiet", "--bare", "--single-branch", ".", "../origin.git");
    grid.run("git", "remote", "add", "origin", url);
    grid.run("git", "config", `url.${grid.home}/origin.git.insteadOf`, url);
    grid.write(
      "shop/.git/hooks/pre-push",
      `#!/bin/sh\ntest -e "${grid.home}/red" || cut -d' ' -f2 >"${grid.home}/red"\n`,
      0o755,
    );
    const replies = "printf '## Replies\\n- line-4: The law says so.\\n\\n'";
    grid.script(
      "executor",
      "echo 'RATE = 7' >rate.py; review",
      `echo '# By law.' >>rate.py; ${replies}; review`,
    );
    const ref = await withSettings({ delivery: "pr" }, () => openAt("review", "Set the rate"));
    grid.ctl("approve", ref);

    const request = region("Pull request");
    await see("Checks fail", request);
    await see("<b>too plain</b>", printed(request));
    await see("Why seven?", request);
    await see("The law says so.", request);
    await request.getByRole("button", { name: "rate.py:1" }).waitFor();
    await assertAccessible();

    grid.waitAt(ref, "review");
    grid.ctl("approve", ref);
    await see(/^Dealt with/, request);
    await comment("rate.py:2", "Which law?");
    await button("Request changes").click();
    await button("Send back").click();
    await eventually(() => grid.hasPrompted("Which law?"));
  });
});
