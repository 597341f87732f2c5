// A workspace on a busy day, played by the scripted agent. The code of one card is really checked.
import { eventually } from "../workspace.mjs";

const cart = (body) => `TAX_RATE = 0.19


def total(prices: list[int], coupon: int = 0) -> int:
    """In cents, with tax."""
${body}
`;

const before = cart("    return round(sum(prices) * (1 + TAX_RATE)) - coupon");
const first = cart(`    net = sum(prices) - coupon
    return round(net * (1 + TAX_RATE))`);
const second = cart(`    net = max(sum(prices) - coupon, 0)
    if coupon > 50_000:
        raise ValueError("no coupon is worth that much")
    return round(net * (1 + TAX_RATE))`);

function testsOf(name, checks) {
  const methods = Object.entries(checks).map(
    ([what, check]) => `    def test_${what}(self):\n        self.assertEqual(${check})\n`,
  );
  const head = `import unittest\n\nfrom cart import total\n\n\nclass ${name}(unittest.TestCase):\n`;
  return head + methods.join("\n");
}

function writeCode(grid) {
  const sizes = Array.from({ length: 42 }, (_, n) => [
    `${n}_items`,
    `total([100] * ${n}), ${119 * n}`,
  ]);
  const untaxed = { coupon_is_not_taxed: "total([1000], coupon=500), 595" };
  const neverNegative = { total_is_never_negative: "total([300], coupon=500), 0" };
  grid.write("shop/cart.py", before);
  grid.write("shop/test_cart.py", testsOf("Totals", Object.fromEntries(sizes)));
  grid.write("first/cart.py", first);
  grid.write("first/test_coupons.py", testsOf("Coupons", untaxed));
  grid.write("second/cart.py", second);
  grid.write("second/test_coupons.py", testsOf("Coupons", { ...untaxed, ...neverNegative }));
  grid.run("git", "add", "--all");
  grid.run("git", "commit", "--quiet", "--message=Add the cart");
}

const cost = '"cost_usd: 0.$((GRID_RUN * 37 % 80 + 15))"';
const busy = (line) => `for _ in $(seq 900); do echo '${line}' >&2; sleep 1; done`;
const tick = (task) => `gridctl card tick "$GRID_CARD" ${task} >/dev/null`;
const part = (key, title, after = "") =>
  `{key: ${key}, title: ${title}, blocked_by: [${after}], files: [${key}.py]}`;
const parts = [
  part("intents", "Create payment intents"),
  part("hooks", "Handle payment webhooks"),
  part("form", "Confirm payments in the form", "intents"),
  part("old", "Remove the charges API", "form, hooks"),
];
const question =
  "{class: architectural, question: When is a cart abandoned?, options: [After a day, After a week]}";
const reply = "- remark-1: The net amount now stops at zero, and a test covers it.";
const summary = "Coupons now lower the net amount, so no tax is charged on them.";
const report = `printf '## Review\\n### Summary\\n${summary}\\n### Changes\\ncart.py\\n### How to verify\\nRun the tests.\\n### Risks\\nNone.\\n'`;

function writeScripts(grid) {
  const byTitle = (cases, otherwise) =>
    `case $GRID_TITLE in\n${Object.entries(cases)
      .map(([word, code]) => `*${word}*) ${code} ;;\n`)
      .join("")}*) ${otherwise} ;;\nesac`;
  const planners = {
    abandoned: `block 'ask: ${question}' ${cost}`,
    checkout: `plan 'subcards: [${parts.join(", ")}]' ${cost}`,
    CSV: busy("Reading src/orders/export.ts"),
  };
  const executors = {
    coupons: `cp "$T"/first/* .; ${tick(1)}; ${tick(2)}; ${report}; block ${cost}`,
    currency: `${tick(1)}; ${busy("Editing src/refunds/currency.ts")}`,
    form: busy("Running npm test"),
    intents: `echo 'INTENTS = 1' >intents.py; review ${cost}`,
    webhooks: `echo 'HOOKS = 1' >hooks.py; review ${cost}`,
  };
  grid.script("planner", byTitle(planners, `plan ${cost}`));
  grid.script(
    "executor",
    byTitle(executors, `work; ${tick(1)}; ${tick(2)}; review ${cost}`),
    `cp "$T"/second/* .; printf '## Replies\\n${reply}\\n\\n'; ${report}; block ${cost}`,
  );
  const pass = `echo '## Verification'; block 'verdict: pass' ${cost}`;
  grid.script("verifier", byTitle({ receipt: busy("Sending a test order") }, pass));
}

function reviewTwice(grid) {
  grid.ctl("config", "set", "proof", "required");
  grid.ctl("config", "set", "test_command", "python3 -B -m unittest");
  const ref = grid.file("Apply coupons before tax", "--stage=prepare", "--skip-plan-approval");
  grid.waitAt(ref, "review");
  const remark = "remark-1 on cart.py:6\n> net = sum(prices) - coupon\n\n";
  grid.ctl("request-changes", ref, "-m", `${remark}A large coupon makes this negative.`);
  grid.waitAt(ref, "review");
  grid.ctl("config", "set", "proof", "off");
  grid.ctl("config", "set", "test_command", "true");
  return ref;
}

async function fileTheRest(grid, reviewed) {
  const begin = (title, ...flags) => grid.file(title, "--stage=prepare", ...flags);
  const unattended = ["--skip-plan-approval", "--skip-human-review"];
  grid.ctl("wait", begin("Show stock levels on product pages", ...unattended));
  grid.ctl("wait", begin("Rate-limit the login endpoint", ...unattended));
  grid.ctl("wait", begin("Fix the basket badge counting twice", "--type=bug", ...unattended));
  grid.waitAt(begin("Paginate the orders endpoint", "--skip-plan-approval"), "review");
  grid.waitAt(begin("Let customers save several addresses"), "plan");
  grid.waitAt(begin("Expire abandoned carts"), "decision");
  const receipt = begin("Send a receipt after each order", ...unattended);
  const master = begin("Move checkout to payment intents", "--type=master", ...unattended);
  begin("Fix the wrong currency on refunds", "--type=bug", ...unattended);
  begin("Export orders as CSV");
  grid.file("Gift cards at checkout", "--blocked-by", reviewed);
  grid.file("Dark mode for the storefront");
  grid.file("Why is the catalogue query slow?", "--type=research");
  grid.file("Update dependencies", "--type=agent", "--cadence=week");
  grid.file("Sell subscriptions", "--idea");
  await eventually(() => grid.card(receipt).stage === "verify");
  await eventually(() => grid.card(master).open_subcards === 2 && grid.card(master).running);
  return master;
}

/** Gives the card that is in its second review, and the masterplan. */
export async function playScene(grid) {
  writeCode(grid);
  writeScripts(grid);
  const reviewed = reviewTwice(grid);
  return { reviewed, master: await fileTheRest(grid, reviewed) };
}
