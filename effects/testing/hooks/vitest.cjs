// The hook for vitest, which adds to its command line. vitest_reporter.mjs does the rest.
"use strict";

const { selection } = require("./report.cjs");

const runsNoTests = /^(list|bench|init|complete|-v|--version|-h|--help|--merge-?[rR]eports)$/;

function has(words, ...flags) {
  return words.some((word) => flags.includes(word.split("=")[0]));
}

function narrowing(words) {
  const added = [...selection().tests.keys()];
  if (!has(words, "--passWithNoTests", "--pass-with-no-tests")) {
    added.push("--passWithNoTests=true");
  }
  const pattern = selection().pattern();
  if (pattern && !has(words, "-t", "--testNamePattern", "--test-name-pattern")) {
    added.push(`--testNamePattern=${pattern}`);
  }
  return added;
}

exports.hook = () => {
  const words = process.argv.slice(2);
  if (words.some((word) => runsNoTests.test(word))) return;
  // A reporter on the command line puts out those of the configuration.
  exports.hidesReporters = !has(words, "--reporter");
  const added = [`--reporter=${require.resolve("./vitest_reporter.mjs")}`];
  if (exports.hidesReporters) added.unshift("--reporter=default");
  if (selection().isNarrow) added.push(...narrowing(words));
  process.argv.splice(words.includes("--") ? 2 + words.indexOf("--") : Infinity, 0, ...added);
  globalThis[Symbol.for("grid.vitest")] = { ...require("./report.cjs"), ...exports };
};
