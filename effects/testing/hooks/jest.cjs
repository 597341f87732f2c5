// The hook for jest, around the function that takes its options and returns its results.
"use strict";

const { Report, attempt, isInTest, outcomeOf, selection } = require("./report.cjs");

function narrow(options) {
  options.filter = require.resolve("./jest_filter.cjs");
  options.testNamePattern = selection().pattern() ?? options.testNamePattern;
  options.passWithNoTests = true;
  options.coverageThreshold = JSON.stringify({ global: {} });
}

function outcomeOfTest(test) {
  if (test.status === "passed") return test.invocations > 1 ? "flaky" : "passed";
  if (test.status !== "failed") return "skipped";
  const errors = [...(test.failureDetails ?? []), { message: test.failureMessages[0] }];
  return errors.some((error) => outcomeOf(error) === "failed") ? "failed" : "crashed";
}

function addFile(report, { testFilePath: file, testExecError, failureMessage, testResults }) {
  if (testExecError) report.add(file, [], "crashed", failureMessage);
  for (const test of testResults) {
    const titles = [...test.ancestorTitles, test.title];
    report.add(file, titles, outcomeOfTest(test), test.failureMessages[0]);
  }
}

async function runReporting(runCLI, options, ...rest) {
  const questions = ["listTests", "showConfig", "clearCache", "init"];
  if (isInTest() || questions.some((name) => options[name])) return runCLI(options, ...rest);
  const report = new Report("jest");
  options.bail = 0;
  if (selection().isNarrow) attempt(() => narrow(options));
  const returned = await runCLI(options, ...rest);
  report.endWith(() => returned.results.testResults.forEach((file) => addFile(report, file)));
  return returned;
}

/** Its exports cannot be changed, so they are copied. */
exports.hook = (core) => ({
  ...core,
  __esModule: core.__esModule,
  runCLI: (...parameters) => runReporting(core.runCLI, ...parameters),
});
