// The hook for mocha. It takes one reporter only, so this listens to the runner beside it.
"use strict";

const { Report, attempt, isInTest, outcomeOf, selection } = require("./report.cjs");

const hooked = new WeakSet();
const reports = new WeakMap(); // For each Mocha, a Report, or null within a test.
const unloadedTitle = "loads ";

function reportOf(mocha) {
  if (reports.has(mocha)) return reports.get(mocha);
  reports.set(mocha, isInTest() ? null : new Report("mocha"));
  if (reports.get(mocha)) attempt(() => configure(mocha));
  return reports.get(mocha);
}

function configure(mocha) {
  mocha.bail(false);
  mocha.options.bail = false;
  if (!selection().isNarrow) return;
  mocha.options.failZero = false;
  const pattern = selection().pattern();
  if (pattern && !mocha.options.grep) mocha.grep(new RegExp(`^${unloadedTitle}/|${pattern}`));
}

/** A file that declares no test may set something up for the others, like those of --file. */
function isWanted(file) {
  const read = () => require("node:fs").readFileSync(file, "utf8");
  const declaresTests = () => /\b(describe|it|suite|test)\b[.\w]*\s*\(/.test(attempt(read) ?? "");
  return selection().wantsFile(file) || !declaresTests();
}

/** mocha gives up at the first file that throws. Here that file becomes a test that fails. */
async function loadEach(Mocha, mocha, load) {
  const files = mocha.files.filter(isWanted);
  for (const file of files) {
    mocha.files = [file];
    try {
      await load();
    } catch (error) {
      const test = new Mocha.Test(unloadedTitle + file, () => Promise.reject(error));
      mocha.suite.addTest(Object.assign(test, { file, standsForFile: true }));
    }
  }
  mocha.files = files;
}

function addFailure(report, runnable, error) {
  const file = runnable.file ?? runnable.parent?.file ?? "mocha";
  if (runnable.type === "test" && !runnable.standsForFile) {
    return report.add(file, runnable.titlePath(), outcomeOf(error), error);
  }
  report.add(file, [], "crashed", error);
  if (runnable.type !== "hook") return;
  runnable.parent.eachTest?.((test) => {
    if (!test.state && !test.isPending()) report.add(test.file, test.titlePath(), "crashed", error);
  });
}

function listen(runner, report) {
  const on = (type, listener) => runner.on(type, (...data) => attempt(() => listener(...data)));
  on("pass", (test) => {
    report.add(test.file, test.titlePath(), test.currentRetry() > 0 ? "flaky" : "passed");
  });
  on("pending", (test) => report.add(test.file, test.titlePath(), "skipped"));
  on("fail", (runnable, error) => addFailure(report, runnable, error));
  on("end", () => report.endWith(() => {}));
}

exports.hook = (Mocha) => {
  const { loadFilesAsync, run } = Mocha.prototype;
  if (!loadFilesAsync || hooked.has(Mocha)) return;
  hooked.add(Mocha);

  Mocha.prototype.loadFilesAsync = function (...parameters) {
    const load = () => loadFilesAsync.apply(this, parameters);
    return reportOf(this) ? loadEach(Mocha, this, load) : load();
  };
  Mocha.prototype.run = function (...parameters) {
    const report = reportOf(this);
    if (report) this.files = this.files.filter(isWanted);
    const runner = run.apply(this, parameters);
    if (report) attempt(() => listen(runner, report));
    return runner;
  };
};
