// Takes the pictures in docs/.
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { launchBrowser } from "../browser.mjs";
import { Workspace } from "../workspace.mjs";
import { playScene } from "./scene.mjs";

/** For the busy agents to say a line each. */
const pauseMs = 2000;

async function take(page, address, name, height) {
  await page.setViewportSize({ width: 1520, height });
  await page.goto(address);
  await sleep(pauseMs);
  await page.screenshot({ path: fileURLToPath(new URL(`../../../docs/${name}`, import.meta.url)) });
}

const grid = new Workspace({ max_agents: 8 });
const browser = await launchBrowser();
try {
  const { reviewed } = await playScene(grid);
  const page = await browser.newPage({ reducedMotion: "reduce" });
  const { href } = grid.board();
  await take(page, href, "board.png", 480);
  await take(page, `${href}#/card/${reviewed}/review`, "review.png", 1320);
} finally {
  await browser.close();
  grid.close();
}
