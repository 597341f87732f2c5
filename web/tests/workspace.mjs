// The real programs in a scratch home, with the scripted agent of tests/harness.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const source = fileURLToPath(new URL("../..", import.meta.url));
const programs = process.env.GRID_BIN ?? join(source, "build/bin");

export const patience = 60_000;

export async function eventually(isSo) {
  const deadline = Date.now() + patience;
  while (!(await isSo())) {
    assert.ok(Date.now() < deadline, `it never became so that ${isSo}`);
    await sleep(25);
  }
}

function isAlive(pid) {
  try {
    const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
    return !(status.includes("State:\tZ") && status.includes("Threads:\t1\n"));
  } catch {
    return false;
  }
}

export class Workspace {
  home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "grid-web-")));
  root = join(this.home, "shop");
  folder = join(this.home, ".grid/default");
  env = {
    HOME: this.home,
    PATH: `${join(this.home, "bin")}:${programs}:${process.env.PATH}`,
    GIT_CONFIG_NOSYSTEM: "1",
    LANG: "C.UTF-8",
  };

  /** `variables` join the environment. A PATH among them goes before the usual one. */
  constructor(settings = {}, { PATH, ...variables } = {}) {
    Object.assign(this.env, variables, PATH && { PATH: `${PATH}:${this.env.PATH}` });
    const command = [join(source, "tests/harness/agent.sh"), this.home];
    const accounts = { script: { kind: "command", command, sandbox: "off" } };
    this.write(".grid/default/config.json", JSON.stringify({ accounts, ...settings }));
    this.write(".gitconfig", "[user]\nname = Ada Tester\nemail = ada@example.com\n");
    this.write("shop/README.md", "# Shop\n");
    this.run("git", "init", "--quiet", "--initial-branch=main");
    this.run("git", "add", "--all");
    this.run("git", "commit", "--quiet", "--message=Start");
    this.ctl("init", "--test", "true");
    this.ctl("config", "set", "proof", "off"); // The scripted agent writes no tests.
  }

  /** Checks that the log is sound, and leaves nothing behind. */
  close() {
    this.write("go", "");
    try {
      this.ctl("replay", "--check");
    } finally {
      this.ctl("server", "stop", "--stop-runs");
      fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  write(path, content, mode = 0o644) {
    const file = join(this.home, path);
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, content, { mode });
    return file;
  }

  /** Empty if it is not there. */
  read(path) {
    const file = join(this.home, path);
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
  }

  attempt(program, ...args) {
    return spawnSync(program, args, { cwd: this.root, env: this.env, encoding: "utf8" });
  }

  run(...argv) {
    const done = this.attempt(...argv);
    assert.equal(done.status, 0, `${argv.join(" ")}: ${done.error ?? done.stdout + done.stderr}`);
    return done.stdout;
  }

  ctl(...args) {
    return this.run("gridctl", ...args);
  }

  json(...args) {
    return JSON.parse(this.ctl(...args, "--json"));
  }

  /** Returns the new card's number, as a reference. */
  file(title, ...flags) {
    return String(this.json("card", "new", title, ...flags).id);
  }

  card(ref) {
    return this.json("card", "show", ref);
  }

  waitAt(ref, kind) {
    const done = this.attempt("gridctl", "wait", ref, "--json", `--timeout=${patience / 1000}`);
    assert.equal(JSON.parse(done.stdout).waiting?.kind, kind, done.stdout);
  }

  /** The shell code of a role's runs on each card from now on: the first, the second, and so on. */
  script(role, ...turns) {
    turns.forEach((code, index) => this.write(`script/${role}.${index + 1}`, `${code}\n`));
  }

  forgetScripts() {
    fs.rmSync(join(this.home, "script"), { recursive: true, force: true });
  }

  hasPrompted(text) {
    const calls = join(this.home, "calls");
    const runs = fs.existsSync(calls) ? fs.readdirSync(calls).filter(Number) : [];
    return runs.some((run) => this.read(`calls/${run}/prompt`).includes(text));
  }

  board(...flags) {
    return new URL(this.json("board", "--no-open", ...flags).url);
  }

  async killDaemon() {
    const { pid } = this.json("server", "status");
    process.kill(pid, "SIGKILL");
    await eventually(() => !isAlive(pid));
  }
}
