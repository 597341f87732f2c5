// One invocation's report, as formats/hook_lines.cpp reads it, and the tests that it is to run.
"use strict";

// By name, so that a test that mocks these does not reach the report.
const { openSync, readFileSync, realpathSync, writeSync } = require("node:fs");
const path = require("node:path");
const { stringify } = JSON;

const folder = path.dirname(__dirname);
const shims = path.join(folder, "shims");
const messageCharacters = 2000;

/** What `action` returns, or undefined if it throws. */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const realPaths = new Map();

function realPath(file) {
  if (!realPaths.has(file)) realPaths.set(file, attempt(() => realpathSync(file)) ?? file);
  return realPaths.get(file);
}

function mainScript() {
  const script = process.argv[1] ?? "";
  return realPath(attempt(() => require.resolve(script)) ?? script);
}

/** Whether another runner is at work, here or in a process above. */
function isInTest() {
  return "GRID_IN_TEST" in process.env;
}

function outcomeOf(error) {
  const isAssertion =
    error?.code === "ERR_ASSERTION" ||
    error?.matcherResult !== undefined ||
    /Assertion/.test(error?.name) ||
    /^(Error: )?((expect|assert)[(.]|Snapshot .* mismatched)/.test(plain(error?.message));
  return isAssertion ? "failed" : "crashed";
}

function plain(text) {
  return require("node:util").stripVTControlCharacters(String(text));
}

function describe(error) {
  return attempt(() => String(error?.stack || error?.message || (error ?? ""))) ?? "";
}

/** JSON would keep half a surrogate pair as an escape, which no reader of UTF-8 takes. */
function wellFormed(_key, value) {
  return typeof value === "string" ? Buffer.from(value).toString() : value;
}

class Report {
  constructor(runner, file) {
    const name = `lines.${process.pid}-${process.hrtime.bigint()}`;
    this.descriptor = attempt(() => openSync(path.join(folder, "reports", name), "a"));
    this.hasFailure = false;
    process.env.GRID_IN_TEST = "1";
    process.env.PATH &&= process.env.PATH.replaceAll(shims + path.delimiter, "");
    this.write({ start: runner, file });
  }

  write(fields) {
    attempt(() => writeSync(this.descriptor, `${stringify(fields, wellFormed)}\n`));
  }

  /** `titles` are those of its groups, then its own. With none, it is about the file. */
  add(file, titles, outcome, error) {
    const name = titles.join("::");
    if (outcome === "skipped" && !selection().wants(file, name)) return;
    this.hasFailure ||= outcome === "failed" || outcome === "crashed";
    const message = describe(error).slice(0, messageCharacters);
    this.write({ suite: realPath(file), case: name, outcome, message });
  }

  /** Should `read` fail, the report stays without an end. */
  endWith(read) {
    attempt(() => {
      read();
      this.write({ end: "" });
    });
    delete process.env.GRID_IN_TEST;
  }
}

class Selection {
  constructor() {
    const file = path.join(folder, "selection", "tests.json");
    const files = Object.entries(attempt(() => JSON.parse(readFileSync(file, "utf8"))) ?? {});
    this.tests = new Map(files.map(([name, tests]) => [name, new Set(tests)]));
    this.isNarrow = this.tests.size > 0;
  }

  wantsFile(file) {
    return !this.isNarrow || this.tests.has(realPath(file));
  }

  wants(file, name) {
    const tests = this.tests.get(realPath(file));
    return !this.isNarrow || tests?.size === 0 || tests?.has(name) === true;
  }

  /** For names whose titles are joined by spaces. Undefined if all of some file is wanted. */
  pattern() {
    const lists = [...this.tests.values()];
    if (lists.some((tests) => tests.size === 0)) return undefined;
    const quote = (name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const names = lists.flatMap((tests) => [...tests].map(quote));
    return `^ ?(?:${names.join("|").replaceAll("::", "(?: | > |::)")})$`;
  }
}

let theSelection;

function selection() {
  return (theSelection ??= new Selection());
}

module.exports = { Report, attempt, folder, isInTest, mainScript, outcomeOf, selection, shims };
