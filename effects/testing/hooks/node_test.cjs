// The hook for node:test. A reporter would clash with the user's flags, and would not see a file
// end early. So each process that runs tests listens to its own, which are async resources.
"use strict";

const { AsyncResource } = require("node:async_hooks");
const { basename } = require("node:path");
const { Report, attempt, isInTest, mainScript, outcomeOf, selection } = require("./report.cjs");

const kindOf = (resource) => resource?.constructor?.name;
// Only with --test-isolation=none does the process with this flag run tests itself.
const runsManyFiles = process.execArgv.includes("--test");

class Session {
  constructor() {
    this.file = mainScript();
    this.report = new Report("node:test", runsManyFiles ? undefined : this.file);
    this.open = []; // The test or group at each depth.
    this.isComplete = false;
    process.on("beforeExit", () => (this.isComplete = true));
    process.on("uncaughtExceptionMonitor", (error) => (this.uncaught = error));
    process.on("exit", (status) => this.end(status));
  }

  listen(stream) {
    this.stream = stream;
    const on = (type, listener) => stream.on(type, (data) => attempt(() => listener(data)));
    on("test:start", ({ nesting, name }) => this.open.splice(nesting, Infinity, { name }));
    on("test:pass", (data) => this.add(data));
    on("test:fail", (data) => this.add(data));
    on("test:plan", ({ nesting }) => (this.isComplete ||= nesting === 0));
  }

  fileOf(place) {
    return runsManyFiles ? place.file : this.file;
  }

  add(data) {
    const parents = this.open.slice(0, data.nesting);
    const { error, type } = data.details;
    const cause = error?.cause ?? error;
    const isForSubtests = error?.failureType === "subtestsFailed";
    const isSkipped = [data.skip, data.todo].some((mark) => mark !== undefined && mark !== false);

    let outcome = error ? outcomeOf(cause) : "passed";
    if (isForSubtests && this.open[data.nesting].hasNoticed) outcome = "failed";
    if (isSkipped) outcome = "skipped";
    if (outcome === "failed") for (const parent of parents) parent.hasNoticed = true;

    if (type !== "suite") {
      const titles = [...parents.map(({ name }) => name), data.name];
      this.report.add(this.fileOf(data), titles, outcome, cause);
    } else if (error && !isForSubtests && !isSkipped) {
      this.report.add(this.fileOf(data), [], "crashed", cause);
    }
  }

  /** Subtests run with their test: they may build on each other. */
  wants(test) {
    const titles = [];
    for (let one = test; one.parent; one = one.parent) titles.unshift(one.name);
    const name = titles.join("::");
    const file = this.fileOf(test.loc ?? {});
    const isSubtest = test.parent.parent && kindOf(test.parent) === "Test";
    if (isSubtest || selection().wants(file, name)) return true;
    return [...(selection().tests.get(file) ?? [])].some((one) => one.startsWith(`${name}::`));
  }

  end(status) {
    if (!this.isComplete && !this.uncaught) return;
    this.report.endWith(() => {
      const hasFailed = status !== 0 || process.exitCode || !this.isComplete;
      const isPlainScript = !this.stream && (!hasFailed || outcomeOf(this.uncaught) === "failed");
      if (isPlainScript) {
        // With no tests in it, the file is the test.
        const outcome = hasFailed ? "failed" : "passed";
        this.report.add(this.file, [basename(this.file)], outcome, this.uncaught);
      } else if (hasFailed && !this.report.hasFailure) {
        this.report.add(this.file, [], "crashed", this.uncaught);
      }
    });
  }
}

let session;

/** Whether this resource is a test that is to be left out. */
function meet(resource) {
  const isTest = kindOf(resource) === "Test";
  if (!(isTest || kindOf(resource) === "Suite") || !resource.reporter || !resource.parent) {
    return false;
  }
  if (!session && isInTest()) return false;
  session ??= new Session();
  if (!session.stream) session.listen(resource.reporter);
  if (!isTest || resource.hasMetGrid || !selection().isNarrow) return false;
  resource.hasMetGrid = true;
  if (session.wants(resource)) return false;
  resource.skip();
  return true;
}

exports.hook = () => {
  if (process.env.NODE_TEST_CONTEXT) {
    if (!selection().wantsFile(mainScript())) process.exit(0);
    session = new Session();
  }
  const run = AsyncResource.prototype.runInAsyncScope;
  AsyncResource.prototype.runInAsyncScope = function (...parameters) {
    return attempt(() => meet(this)) ? undefined : run.apply(this, parameters);
  };
};
