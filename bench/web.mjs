// Times the board of the workspace that the environment names, and prints milliseconds as JSON.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { launchBrowser } from "../web/tests/browser.mjs";

const samples = 9;
const gridctl = async (...args) => (await promisify(execFile)("gridctl", args)).stdout;

/** The time of day once the frame after `isSo` holds has been painted. */
async function whenPainted(page, isSo, argument) {
  await page.waitForFunction(isSo, argument);
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(Date.now())))),
  );
}

async function timeDrawing(page, url) {
  await page.goto("about:blank");
  const start = Date.now();
  await page.goto(url, { waitUntil: "commit" });
  return (await whenPainted(page, () => document.querySelector("[data-card]") !== null)) - start;
}

async function timeChange(page, sample) {
  const card = await page
    .locator("[data-stage=inbox][data-card]")
    .first()
    .getAttribute("data-card");
  const title = `Changed, take ${sample}`;
  const start = Date.now();
  const [painted] = await Promise.all([
    whenPainted(page, (text) => document.body.textContent.includes(text), title),
    gridctl("card", "edit", card, "--title", title),
  ]);
  return painted - start;
}

/** To a point in the later half of the log, where the board is large. */
async function timeStep(page, sample) {
  const start = await page.getByRole("slider").evaluate(
    async (slider, share) => {
      const now = Date.now();
      slider.value = String(Math.round(slider.max * share));
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise(requestAnimationFrame);
      return now;
    },
    0.99 - (0.5 * sample) / samples,
  );
  return (await whenPainted(page, () => !document.querySelector(".board[aria-busy=true]"))) - start;
}

async function repeat(measure) {
  const times = [];
  for (let sample = 0; sample < samples; ++sample) times.push(await measure(sample));
  return times;
}

const url = (await gridctl("board", "--no-open")).trim();
const browser = await launchBrowser();
try {
  const viewport = { width: 1600, height: 1000 };
  const page = await browser.newPage({ viewport, bypassCSP: true }); // Waiting needs eval.
  const drawn = await repeat(() => timeDrawing(page, url));
  const change = await repeat((sample) => timeChange(page, sample));
  await page.getByRole("button", { name: "Time travel" }).click();
  const step = await repeat((sample) => timeStep(page, sample));
  console.log(JSON.stringify({ drawn, change, step }));
} finally {
  await browser.close();
}
