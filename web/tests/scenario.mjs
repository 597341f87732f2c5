// What the tests of the page share: Chromium against a real daemon, and ways to find controls.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import axe from "axe-core";

import { launchBrowser } from "./browser.mjs";
import { Workspace, patience } from "./workspace.mjs";

let browser;
export let grid;
export let url;
export let page;

/** Its scenarios share a browser, and the workspace that `open` makes. */
export function suite(name, scenarios, open = () => new Workspace()) {
  describe(name, () => {
    before(async () => {
      grid = open();
      url = grid.board();
      browser = await launchBrowser();
    });
    after(async () => {
      await browser?.close();
      grid.close();
    });
    scenarios();
  });
}

/** A test with a fresh page. It fails if that throws, breaks its policy or calls another host. */
export function scenario(name, play) {
  it(name, async () => {
    const viewport = { width: 1700, height: 1000 };
    const context = await browser.newContext({ viewport, reducedMotion: "reduce" });
    context.setDefaultTimeout(patience / 2);
    page = await context.newPage();
    const faults = [];
    const isOwn = (address) =>
      [url.origin, "blob:", "data:"].some((own) => address.startsWith(own));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Security Policy/.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
    try {
      await play();
      assert.deepEqual(faults, []);
    } finally {
      grid.forgetScripts();
      await context.close();
    }
  });
}

export const visit = (place = "") => page.goto(`${url.href}#/${place}`);
export const button = (name) => page.getByRole("button", { name, exact: true });
export const field = (name) => page.getByRole("textbox", { name, exact: true });
export const region = (name) => page.getByRole("region", { name, exact: true });
export const tile = (ref, within = page) => within.locator(`[data-card="${ref}"]`);
export const see = (text, within = page) => within.getByText(text).first().waitFor();
export const sheet = (ref) => page.getByRole("dialog", { name: `Card ${ref}` });

export function pick(group, option) {
  const options = page.getByRole("radiogroup", { name: group, exact: true });
  return options.getByRole("radio", { name: option }).click();
}

/** Nothing serious, in either theme. */
export async function assertAccessible() {
  await page.getByText("Loading…").first().waitFor({ state: "hidden" });
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const darkOnly = { runOnly: ["color-contrast"] };
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    const options = { resultTypes: ["violations"], ...(colorScheme === "dark" && darkOnly) };
    const { violations } = await page.evaluate((given) => window.axe.run(given), options);
    const found = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    assert.deepEqual(found, [], `in the ${colorScheme} theme: ${found.join("\n")}`);
  }
}

export async function pointAt(column) {
  const { x, y, width, height } = await region(column).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 6 });
}

/** Leaves the button down. */
export async function holdOver(ref, column) {
  await tile(ref).hover();
  await page.mouse.down();
  await pointAt(column);
  await page.locator(`[aria-label=${column}][data-over=true]`).waitFor();
}

export function fileForReview(title, ...flags) {
  const ref = grid.file(title, "--stage=prepare", "--skip-plan-approval", ...flags);
  grid.waitAt(ref, "review");
  return ref;
}

/** Presses a button of the dialog that is open. */
export function agree(name) {
  return page.locator("dialog").getByRole("button", { name, exact: true }).click();
}

export function titled(title) {
  return grid.json("card", "list", "--all").filter((card) => card.title === title);
}
