// Times the board of the workspace that the environment names, or with a card's number as its
// argument that card's review, and prints milliseconds as JSON.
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

async function timeDrawing(page, url, isDrawn) {
  await page.goto("about:blank");
  const start = Date.now();
  await page.goto(url, { waitUntil: "commit" });
  return (await whenPainted(page, isDrawn)) - start;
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

async function timeBoard(page, url) {
  const hasCards = () => document.querySelector("[data-card]") !== null;
  const drawn = await repeat(() => timeDrawing(page, url, hasCards));
  const change = await repeat((sample) => timeChange(page, sample));
  await page.getByRole("button", { name: "Time travel" }).click();
  const step = await repeat((sample) => timeStep(page, sample));
  return { drawn, change, step };
}

/** To a file in the later half of the diff, whose lines have not been drawn yet. */
async function timeJump(page, sample) {
  const { start, path } = await page.evaluate(
    (share) => {
      const files = document.querySelectorAll(".file-list button");
      const file = files[Math.floor(files.length * share)];
      const now = Date.now();
      file.click();
      return { start: now, path: file.title };
    },
    0.99 - (0.5 * sample) / samples,
  );
  const hasLines = (name) => document.querySelector(`.file[aria-label="${name}"] .line`) !== null;
  return (await whenPainted(page, hasLines, path)) - start;
}

async function timeReview(page, url) {
  const isWhole = () =>
    [".test-search", ".file-list", ".line", ".sheet-foot"].every((part) =>
      document.querySelector(part),
    );
  const drawn = await repeat(() => timeDrawing(page, url, isWhole));
  const jump = await repeat((sample) => timeJump(page, sample));
  const files = await page.locator(".file").count();
  const tests = await page
    .getByRole("searchbox", { name: "Find a test" })
    .getAttribute("placeholder");
  return { drawn, jump, files, tests: Number(tests.replace(/\D/g, "")) };
}

const card = process.argv[2];
const url = (await gridctl("board", "--no-open")).trim();
const browser = await launchBrowser();
try {
  const viewport = { width: 1600, height: 1000 };
  const page = await browser.newPage({ viewport, bypassCSP: true }); // Waiting needs eval.
  const times = await (card
    ? timeReview(page, `${url}#/card/${card}/review`)
    : timeBoard(page, url));
  console.log(JSON.stringify(times));
} finally {
  await browser.close();
}
