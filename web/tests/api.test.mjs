// The routes and guards of docs/http.md, against a daemon of these tests' own.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, before, describe, it } from "node:test";

import { Workspace, eventually } from "./workspace.mjs";

let grid;
let url;

/** A header that is null is left out. */
async function open(path, { method = "GET", headers = {}, body } = {}) {
  const all = { Authorization: `Bearer ${url.searchParams.get("token")}`, ...headers };
  const request = http.request(url.origin + path, {
    method,
    agent: false,
    headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)),
  });
  request.end(body);
  const [response] = await once(request, "response");
  return response;
}

async function call(path, options) {
  const response = await open(path, options);
  const { statusCode: status, headers } = response;
  const body = await text(response);
  const json = headers["content-type"] === "application/json" ? JSON.parse(body) : {};
  return { status, headers, body, ...json };
}

function post(name, fields, headers) {
  const body = typeof fields === "string" ? fields : JSON.stringify(fields);
  return call(`/api/${name}`, { method: "POST", body, headers });
}

async function fileCard(fields, query = "") {
  const reply = await post(`new-card?project=shop${query}`, fields);
  assert.equal(reply.status, 200, reply.body);
  return reply.result;
}

function assertFails(reply, status, code) {
  assert.deepEqual([reply.status, reply.error?.code], [status, code], reply.body);
}

/** Collects a stream's messages until the test ends. */
async function follow(test, query, headers) {
  const response = await open(`/api/events${query}`, { headers });
  assert.equal(response.headers["content-type"], "text/event-stream");
  test.after(() => response.destroy());
  let received = "";
  response.setEncoding("utf8").on("data", (chunk) => (received += chunk));
  return (kind) =>
    received
      .split("\n\n")
      .slice(0, -1)
      .filter((message) => message.startsWith(`event: ${kind}\n`))
      .map((message) => JSON.parse(message.split("\ndata: ")[1]));
}

async function occupyPort(port) {
  const server = net.createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}

describe("the board's server", () => {
  before(() => {
    grid = new Workspace();
    assert.ok(!fs.existsSync(join(grid.folder, "daemon/board")));
    url = grid.board();
  });
  after(() => grid.close());

  it("gives the page to anyone, and data only for the token", async () => {
    assert.equal(url.hostname, "127.0.0.1");
    const page = await call("/", { headers: { Authorization: null } });
    assert.equal(page.status, 200);
    assert.match(page.headers["content-security-policy"], /^default-src 'self';.*ancestors 'none'/);
    assert.equal(page.headers["x-content-type-options"], "nosniff");
    assert.equal(page.headers["referrer-policy"], "no-referrer");

    for (const Authorization of [null, "Bearer ", `Bearer ${"0".repeat(64)}`]) {
      for (const path of ["board", "events", "audit", "attachments/1/a", `board${url.search}`]) {
        assertFails(await call(`/api/${path}`, { headers: { Authorization } }), 401, "no_token");
      }
      assertFails(await post("list", {}, { Authorization }), 401, "no_token");
    }
  });

  it("refuses a foreign Host or Origin, even with the token", async () => {
    for (const Host of ["shop.example", `shop.example:${url.port}`, "127.0.0.1"]) {
      assertFails(await call("/", { headers: { Host } }), 403, "foreign_host");
      assertFails(await post("list", {}, { Host }), 403, "foreign_host");
    }
    for (const Origin of ["https://shop.example", "null", "http://127.0.0.1:1"]) {
      assertFails(await post("list", {}, { Origin }), 403, "foreign_origin");
    }
    assert.equal((await post("list", {}, { Origin: url.origin })).status, 200);
  });

  it("keeps the token from agents, other users and the browser's command line", async () => {
    const token = url.searchParams.get("token");
    grid.script("planner", 'gridctl board --no-open --json >"$T/asked" 2>&1; plan');
    grid.waitAt(grid.file("Ask for the token", "--stage=prepare"), "plan");
    grid.forgetScripts();
    assert.ok(JSON.parse(grid.read("asked")).error.code);
    assert.ok(!grid.read("asked").includes(token));

    grid.write("bin/xdg-open", '#!/bin/sh\necho "$@" >"$HOME/opened"\n', 0o755);
    assert.equal(grid.ctl("board").trim(), url.href);
    await eventually(() => grid.read("opened").endsWith("\n"));
    const signpost = grid.read("opened").trim();
    assert.ok(!signpost.includes(token));
    assert.ok(fs.readFileSync(signpost, "utf8").includes(url.href));
    for (const file of [signpost, join(grid.folder, "daemon/board")]) {
      assert.equal(fs.statSync(file).mode & 0o777, 0o600);
    }
  });

  it("takes a command once, as a person's from the web", async () => {
    const id = `&id=${randomBytes(16).toString("hex")}`;
    const changes = { difficulty: "very-hard", skip_plan_approval: true, account: null };
    const card = await fileCard({ title: "Café ☕", changes }, id);
    assert.deepEqual([card.title, card.difficulty], ["Café ☕", "very-hard"]);
    assert.equal(card.overrides.skip_plan_approval, true);
    assert.equal((await fileCard({ title: "Café ☕", changes }, id)).id, card.id);

    const ref = String(card.id);
    const [{ actor, time }] = (await post("log", { ref, wait_seconds: 0.5 })).result;
    assert.deepEqual([actor.kind, actor.name, actor.door], ["person", "Ada Tester", "web"]);
    assert.notDeepEqual((await post("log", { ref, since: time })).result, []);
    const anHourLater = time.replace("Z", "-01:00");
    assert.deepEqual((await post("log", { ref, since: anHourLater })).result, []);
  });

  it("says what is wrong with a request", async () => {
    const cases = [
      ["new-crad", {}, 404, "unknown_request", /new-card/],
      ["show", "{", 400, "bad_json", /not JSON/],
      ["show", "[]", 400, "bad_field", /an object/],
      ["show", { rev: "1" }, 400, "unknown_field", /ref/],
      ["show", { ref: 1 }, 400, "bad_field", /`ref` must be a string/],
      ["show", { ref: "999" }, 404, "unknown_card", /999/],
      ["show?at=soon", { ref: "1" }, 400, "bad_query", /`at`/],
      ["show?id=12", { ref: "1" }, 400, "bad_query", /`id`/],
      ["show?projcet=shop", { ref: "1" }, 400, "bad_query", /project/],
      ["tick", { task: -1 }, 400, "bad_field", /whole number/],
      ["tick", { task: 2 ** 32 }, 400, "bad_field", /whole number/],
      ["move", { to: "dooing" }, 400, "unknown_value", /doing/],
      ["move?at=1", { ref: "1", to: "closed" }, 400, "needs_the_present", /past/],
      ["log", { since: "2026-02-30T00:00:00Z" }, 400, "bad_field", /a time/],
      ["new-card", { attachments: [{ content: "*" }] }, 400, "bad_field", /\[0\]\.content/],
      ["show", "[".repeat(100_000), 413, "too_large", /too deeply/],
      ["show", `[${"0,".repeat(100_000)}0]`, 413, "too_large", /too many/],
      ["backup", { folder: join(grid.home, "copy") }, 403, "not_on_the_web", /gridctl/],
      ["run", { flags: { output_dir: grid.home } }, 403, "not_on_the_web", /gridctl/],
      ["retry?checkpoint=last", { ref: "1" }, 400, "bad_query", /`checkpoint`/],
      ["raise-limit", { ref: "1", limit_usd: 5 }, 409, "no_limit", /holds card 1 up/],
      ["server-stop", {}, 403, "not_on_the_web", /gridctl/],
    ];
    for (const [name, fields, status, code, words] of cases) {
      const reply = await post(name, fields);
      assertFails(reply, status, code);
      assert.match(reply.body, words);
    }
    assertFails(await post("list", "", { "Content-Length": 2 ** 30 }), 413, "too_large");
    assertFails(await post("list", "{}", { "Transfer-Encoding": "chunked" }), 411, "no_length");
    assertFails(await call("/api/list"), 405, "bad_method");
    assertFails(await call("/api/list", { method: "DELETE" }), 405, "bad_method");
    assertFails(await call("/config.json"), 404, "not_found");
    assertFails(await call("/api/events?after=999999"), 400, "bad_moment");
  });

  it("says which moves would be refused, and what there is to choose from", async () => {
    const ref = grid.file("Look into search", "--type=research");
    const { seq } = grid.json("server", "status");
    const { moves, walk } = (await post("moves", { ref })).result;
    assert.deepEqual(walk, ["inbox", "prepare", "doing", "review", "closed"]);
    const refusal = (stage) => moves.find((move) => move.to === stage).refusal;
    assert.equal(refusal("prepare"), null);
    assert.equal(grid.json("server", "status").seq, seq);
    assertFails(await post("move", { ref, to: "deliver" }), 409, refusal("deliver").code);

    const { projects, types, accounts, efforts } = (await post("catalog", "")).result;
    assert.deepEqual([projects[0].name, accounts[0].name], ["shop", "script"]);
    const [planning] = types.find((type) => type.name === "guided").sections;
    assert.deepEqual(planning.sections, ["## Goal", "## Steps"]);
    assert.deepEqual(efforts.map(({ difficulty, effort }) => `${difficulty} ${effort}`).sort(), [
      "easy low",
      "hard high",
      "normal medium",
      "very-hard xhigh",
    ]);
  });

  it("starts a card in the first stage of its type, and only from Inbox", async () => {
    const ref = grid.file("Add tax", "--type=feature");
    assert.equal((await post("start", { ref })).result.stage, "prepare");
    assertFails(await post("start", { ref }), 409, "not_in_inbox");
    grid.waitAt(ref, "plan");
  });

  it("shows the board at any point, without blank fields or deleted cards", async () => {
    const idea = await fileCard({ title: "Gift cards", is_idea: true });
    const doomed = await fileCard({ title: "A slip" });
    const then = await call("/api/board");
    grid.ctl("card", "delete", String(doomed.id), "--yes");
    const shown = (board, card) => board.cards.find(({ id }) => id === card.id);

    const now = await call("/api/board");
    assert.equal(shown(now, doomed), undefined);
    const isBlank = (value) => !value || value.length === 0;
    const filled = Object.entries(idea).filter(([, value]) => !isBlank(value));
    assert.deepEqual(shown(now, idea), Object.fromEntries(filled));
    assert.equal((await call(`/api/board?at=${then.seq}`)).body, then.body);
    assert.deepEqual((await call("/api/board?at=0")).cards, []);
    assertFails(await call(`/api/board?at=${now.seq + 1000}`), 400, "bad_moment");
  });

  it("streams changes with the cards that they touch, and resumes", async (test) => {
    const master = grid.file("Migrate", "--type=master");
    const part = grid.file("Move the data", "--parent", master);
    const blocked = grid.file("Drop the old table", "--blocked-by", part);
    const { seq } = await call("/api/board");
    const live = await follow(test, "");
    grid.ctl("card", "move", part, "closed");
    const resumed = await follow(test, "?after=0", { "Last-Event-ID": seq });

    for (const messages of [live, resumed]) {
      await eventually(() => messages("change").length > 0);
      const [{ cards, events }] = messages("change");
      assert.deepEqual(
        cards.map((card) => String(card.id)),
        [master, part, blocked],
      );
      assert.equal(events[0].seq, seq + 1);
      assert.match(events[0].sentence.text, /^Closed as /);
    }
  });

  it("streams what an agent is doing", async (test) => {
    const messages = await follow(test, "");
    grid.script("planner", "echo READING_THE_CART >&2; hold; plan");
    const ref = grid.file("Fix the cart", "--stage=prepare");
    const isIt = (line) => String(line.card) === ref && line.text.includes("READING_THE_CART");
    await eventually(() => messages("activity").flat().some(isIt));
    grid.write("go", "");
    grid.waitAt(ref, "plan");
    grid.forgetScripts();
  });

  it("never serves an attachment as active content", async () => {
    const content = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";
    const names = ["a b.svg", "page.html", "shot.PNG"];
    const attachments = names.map((name) => ({ name, content: btoa(content) }));
    const { id } = await fileCard({ title: "With files", attachments });
    for (const name of names) {
      const { body, headers } = await call(`/api/attachments/${id}/${encodeURIComponent(name)}`);
      const isPicture = name === "shot.PNG";
      assert.equal(body, content);
      assert.equal(headers["content-type"], isPicture ? "image/png" : "application/octet-stream");
      assert.equal(/^attachment;/.test(headers["content-disposition"]), !isPicture);
      assert.match(headers["content-security-policy"], /default-src 'none';.*sandbox/);
    }
    assertFails(await call(`/api/attachments/${id}/..%2F..%2Fconfig.json`), 404, "not_found");
  });

  it("takes an attachment of the largest size, and none larger", async () => {
    const largest = "x".repeat(25 * 2 ** 20);
    const carrying = (bytes) => ({
      title: "A large file",
      attachments: [{ name: "dump", content: Buffer.from(bytes).toString("base64") }],
    });
    const { id } = await fileCard(carrying(largest));
    assert.ok((await call(`/api/attachments/${id}/dump`)).body === largest);
    assertFails(await post("new-card?project=shop", carrying(`${largest}x`)), 413, "too_large");
  });

  it("downloads an audit export that verifies", async () => {
    const { body, headers } = await call("/api/audit?format=jsonl");
    assert.match(headers["content-disposition"], /grid-audit\.jsonl/);
    grid.ctl("audit", "verify", grid.write("audit.jsonl", body));
    assertFails(await call("/api/audit?format=html&ref=999"), 404, "unknown_card");
  });

  it("hangs up on too many connections, and serves again afterwards", async () => {
    let dropped = 0;
    const sockets = Array.from({ length: 70 }, () => net.connect(url.port, url.hostname));
    for (const socket of sockets) socket.on("data", () => {}).on("close", () => ++dropped);
    await eventually(() => dropped >= 6);
    assert.ok(dropped < sockets.length);
    for (const socket of sockets) socket.destroy();
    await eventually(() => call("/api/board").catch(() => false));
  });

  it("keeps its address over a restart, unless the port has been taken", async () => {
    await grid.killDaemon();
    grid.ctl("server", "start");
    assert.equal((await call("/api/board")).status, 200);
    assert.equal(grid.board().href, url.href);

    grid.ctl("server", "stop");
    const old = url;
    const squatter = await occupyPort(Number(old.port));
    try {
      url = grid.board();
      assert.notEqual(url.search, old.search);
      const refused = grid.attempt("gridctl", "board", "--no-open", "--port", old.port);
      assert.match(refused.stderr, /cannot listen on port/);
      assert.equal((await call("/api/board")).status, 200);
    } finally {
      await once(squatter.close(), "close");
    }
    url = grid.board("--port", old.port);
    assert.equal(url.port, old.port);
    assert.equal((await call("/api/board")).status, 200);
  });
});
