import fs from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

/** The `chromium` on the PATH. */
export function launchBrowser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = candidates.find((path) => fs.existsSync(path));
  if (!executablePath) throw new Error("there is no chromium; run scripts/install-deps test");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
