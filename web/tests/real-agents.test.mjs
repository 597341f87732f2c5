// What is set on the page reaches the real agents and the sandbox. It runs with no network but
// loopback, through tests/real_agents/isolate.sh, and the model is a script.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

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
  suite,
  visit,
} from "./scenario.mjs";
import { Workspace, eventually } from "./workspace.mjs";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "start this through isolate.sh");
assert.ok(process.env.AGENT_BIN, "AGENT_BIN must name the folder that holds the agent CLIs");

const modelServer = fileURLToPath(
  new URL("../../tests/real_agents/model_server.py", import.meta.url),
);
const modelPort = 8099; // The network is this test's own, so any port is free.
const model = `http://127.0.0.1:${modelPort}`;

const codexSettings = `model_provider = "mock"
[analytics]
enabled = false
[features]
plugins = false
[model_providers.mock]
name = "mock"
base_url = "${model}/v1"
env_key = "CODEX_API_KEY"
`;

const agents = {
  claude: {
    pin: "claude-haiku-4-5",
    look: (path) => ({ tool: "Read", input: { file_path: path } }),
    picture: /"type": ?"image"/,
  },
  codex: {
    pin: "gpt-5.1-codex-mini",
    look: (path) => ({ tool: "view_image", input: { path } }),
    picture: /data:image\/png;base64/,
  },
};

function openWorkspace() {
  return new Workspace(
    {},
    {
      PATH: process.env.AGENT_BIN,
      ANTHROPIC_BASE_URL: model,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CODEX_API_KEY: "dummy",
    },
  );
}

/** Gives the bodies of the requests that the executor has sent once `work` is done. */
async function withModel(turns, work) {
  const log = join(grid.home, "requests.jsonl");
  const rules = grid.write(
    "rules.json",
    JSON.stringify([{ match: "^Grid role: executor", turns }]),
  );
  grid.write("requests.jsonl", "");
  const server = spawn("python3", [modelServer, rules, "--log", log, "--port", String(modelPort)]);
  try {
    await once(server.stdout, "data");
    await work();
  } finally {
    server.kill();
    await once(server, "exit");
  }
  const requests = grid.read("requests.jsonl").trim().split("\n").map(JSON.parse);
  return requests
    .filter(({ prompts }) => prompts[0]?.startsWith("Grid role: executor"))
    .map(({ body }) => body);
}

async function addAccount(name, kind) {
  await visit("settings/accounts");
  await field("Name of the new account").fill(name);
  await page.getByRole("combobox", { name: "Kind" }).selectOption(kind);
  await button("Add account").click();
  await page.getByRole("row", { name: `${name} ${kind}` }).waitFor();
}

function scenarios() {
  for (const [kind, { pin, look, picture }] of Object.entries(agents)) {
    scenario(`an account, a pin and a screenshot reach ${kind}`, async () => {
      grid.write(".codex/config.toml", codexSettings);
      await addAccount(`my-${kind}`, kind);
      const buffer = Buffer.from(
        await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 80 } }),
      );
      await button("New card").click();
      await field("Title").fill(`Show it to ${kind}`);
      await pick("Type", /^Agent/);
      await page.getByLabel("Doing model").fill(pin);
      await page.getByText("Overrides").click();
      await page.getByRole("combobox", { name: "Account" }).selectOption(`my-${kind}`);
      await page
        .locator("input[type=file]")
        .setInputFiles({ name: "shot.png", mimeType: "image/png", buffer });
      await pick("Start", "Later");
      await button("File card").click();
      await button("Open").click();

      const { id, attachments } = grid
        .json("card", "list")
        .find(({ title }) => title.endsWith(kind));
      const question = "```grid\nask: {class: architectural, question: Is this the header}\n```";
      const bodies = await withModel([look(attachments[0]), { text: question }], async () => {
        await button("Start").click();
        await see("Is this the header", region("Question"));
      });
      assert.ok(bodies[0].includes(attachments[0]));
      assert.deepEqual([...new Set(bodies.map((body) => JSON.parse(body).model))], [pin]);
      assert.doesNotMatch(bodies[0], picture);
      assert.match(bodies.at(-1), picture);
      const started = JSON.parse(grid.ctl("log", String(id), "--type=run.started", "--json"));
      assert.equal(started.data.account, `my-${kind}`);
    });
  }

  scenario("starts a mission with an agent that only the project's PATH has", async () => {
    await visit();
    await button("New mission").click();
    await field("Goal").fill("Fix a typo in the README");
    await page.getByText("Overrides").click();
    await page.getByRole("combobox", { name: "Account" }).selectOption("my-claude");
    const question = "```grid\nask: {class: architectural, question: Which typo}\n```";
    await withModel([{ text: question }], async () => {
      await button("Start mission").click();
      await see("Which typo", region("Question"));
    });
  });

  scenario("allows a host that the sandbox has refused", async () => {
    let visits = 0;
    const database = createServer((_, response) => response.end(String(++visits)));
    await once(database.listen(8000, "127.0.0.1"), "listening");
    const report = "## Summary\nAdded it.";
    try {
      grid.ctl(
        "config",
        "set",
        "test_command",
        "test ! -e cart.py || curl -sSf http://localhost:8000/",
      );
      await withModel([{ shell: "echo 'A = 1' >cart.py" }, { text: report }], async () => {
        await visit(`card/${grid.file("Add a cart", "--type=agent", "--account=my-claude")}`);
        await button("Start").click();
        await see("use “Allow localhost:8000”", region("Your turn"));
        await button("Allow localhost:8000").click();
        await assertAccessible();
        await agree("Yes, allow it");
        await see("Allowed from the next retry");
        assert.equal(visits, 0);
        await button("Retry").click();
        await eventually(() => visits > 0);
        await button("Stop").click();
      });
    } finally {
      database.close();
    }
  });
}

suite("the page and the real agents", scenarios, openWorkspace);
