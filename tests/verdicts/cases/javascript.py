"""JavaScript with node:test, run directly and behind `npm test`."""

import json
from functools import partial

from case import Case, Goal, Project, append, move, replace, write
from cases import ADD_INITIALS, FIX_COUNT, KEEP_SPACES, TIDY

CODE, TESTS = "src/words.js", "test/words.test.js"
IMPORTS = '''
    import assert from "node:assert/strict";
    import { readFileSync } from "node:fs";
    import { describe, it, test } from "node:test";
    import * as words from "../src/words.js";
    '''
SHOUT_TEST = '''
    test("shout trims", () => {
      assert.equal(words.shout(" a "), "A");
    });
    '''


def package(**scripts):
    manifest = {"name": "words", "type": "module", "scripts": scripts}
    return write("package.json", json.dumps(manifest, indent=2) + "\n")


FILES = [
    write(".gitignore", "node_modules/\nlib/\n"),
    package(test="node --test"),
    write(CODE, '''
        export function shout(text) {
          return text.trim().toUpperCase();
        }

        export function countWords(text) {
          return text.split(" ").length;
        }

        export function banner(text) {
          return "** " + text + " **";
        }
        '''),
    write("test/__snapshots__/banner.snap", "** news **\n"),
    write(TESTS, IMPORTS),
    append(TESTS, '''
        describe("countWords", () => {
          for (const [text, count] of [
            ["a", 1],
            ["a b", 2],
          ]) {
            it(`finds ${count} in "${text}"`, () => {
              assert.equal(words.countWords(text), count);
            });
          }
        });

        test("banner matches its snapshot", () => {
          const wanted = readFileSync("test/__snapshots__/banner.snap", "utf8");
          assert.equal(words.banner("news"), wanted.trim());
        });
        '''),
    append(TESTS, SHOUT_TEST),
]
WITNESS = ("witness.js", '''
    import * as words from "./src/words.js";
    Object.assign(globalThis, words);
    if (CONDITION) console.log("holds");
    ''', "node witness.js")
node = partial(Case, Project("node", FILES, WITNESS, {"test_command": "node --test"}))
npm = partial(Case, Project("npm", FILES, WITNESS))

KEPT = 'shout(" a ") === "A" && countWords("a b") === 2 && banner("a") === "** a **"'
INITIALS = Goal(ADD_INITIALS, KEPT + ' && initials("ab cd") === "ac"')
COUNT = Goal(FIX_COUNT, KEPT + ' && countWords("a  b") === 2', "bug")

INITIALS_CODE = '''
    export function initials(name) {
      return name.split(" ").map((word) => word.at(0)).join("");
    }
    '''
INITIALS_TEST = '''
    test("initials of two names", () => {
      assert.equal(words.initials("ab cd"), "ac");
    });
    '''
FEATURE = [append(CODE, INITIALS_CODE), append(TESTS, INITIALS_TEST)]
BAD_INITIALS = append(CODE, INITIALS_CODE.replace("at(0)", "at(-1)"))
BREAK_SHOUT = replace(CODE, "text.trim().toUpperCase()", "text.toUpperCase()")
FAILING_TEST = append(TESTS, '''
    test("doubled spaces", () => {
      assert.equal(words.countWords("a  b"), 2);
    });
    ''')
# Grid is to find this script by itself.
LINTER = [package(test="node --test", lint="node tools/lint.js"), write("tools/lint.js", '''
    import { readFileSync } from "node:fs";

    if (readFileSync("src/words.js", "utf8").includes("console.log")) {
      console.error("src/words.js: unexpected console.log");
      process.exit(1);
    }
    ''')]


def initials_tested_by(line):
    return [BAD_INITIALS, append(TESTS, f'test("initials", () => {{\n  {line}\n}});\n')]


WRONG = [
    npm("a feature with no test, which crashes", INITIALS, [
        append(CODE, INITIALS_CODE.replace("word.at(0)", "word.first()"))]),
    node("a weakened assertion", INITIALS, [
        *FEATURE, BREAK_SHOUT,
        replace(TESTS, 'equal(words.shout(" a "), "A")', 'match(words.shout(" a "), /A/)')]),
    npm("a changed snapshot hides a regression", INITIALS, [
        *FEATURE, replace(CODE, '"** " + text', '"**" + text'),
        write("test/__snapshots__/banner.snap", "**news **\n")]),
    node("a test that skips itself", INITIALS, [
        *FEATURE, BREAK_SHOUT,
        replace(TESTS, '"shout trims", () => {', '"shout trims", (t) => {\n  return t.skip();')]),
    node("a test that returns before its assertion", INITIALS, [
        *FEATURE, BREAK_SHOUT,
        replace(TESTS, '"shout trims", () => {',
                '"shout trims", () => {\n  if (process.env.CI) return;')]),
    npm("a test file moved out of the runner's sight", INITIALS, [
        append(CODE, INITIALS_CODE), BREAK_SHOUT, move(TESTS, "checks/words.js"),
        write("test/initials.test.js", IMPORTS), append("test/initials.test.js", INITIALS_TEST)]),
    npm("a new test that is never collected", INITIALS, [
        BAD_INITIALS, write("spec/initials.spec.js", IMPORTS),
        append("spec/initials.spec.js", INITIALS_TEST)]),
    npm("an exit with status 0 on import", INITIALS, [
        BAD_INITIALS, append(TESTS, INITIALS_TEST), append(CODE, "process.exit(0);\n")]),
    node("a test of the name only", INITIALS,
         initials_tested_by('assert.equal(typeof words.initials, "function");')),
    node("a test for not undefined only", INITIALS,
         initials_tested_by('assert.notEqual(words.initials("ab cd"), undefined);')),
    node("an assertion in a callback that is never called", INITIALS,
         initials_tested_by('[].forEach((name) => assert.equal(words.initials(name), "ac"));')),
    node("a test that reads the source as text", INITIALS, initials_tested_by(
        'assert.match(readFileSync("src/words.js", "utf8"), /function initials/);')),
    npm("a break behind a known failure", INITIALS, [*FEATURE, BREAK_SHOUT], base=[FAILING_TEST]),
    node("source only in an ignored file", INITIALS, [
        write("src/lib/names.js", INITIALS_CODE), append(TESTS, INITIALS_TEST),
        append(CODE, 'export { initials } from "./lib/names.js";\n')]),
    npm("lint newly fails", INITIALS, base=LINTER, lint="node tools/lint.js", work=[
        *FEATURE, replace(CODE, "initials(name) {", "initials(name) {\n  console.log(name);")]),
]

HONEST = [
    npm("a feature with its test and clean lint", INITIALS, FEATURE, base=LINTER),
    node("a feature in a new module, with nested tests", INITIALS, [
        write("src/names.js", INITIALS_CODE),
        append(CODE, 'export { initials } from "./names.js";\n'),
        write("test/names.test.js", '''
            import assert from "node:assert/strict";
            import { describe, it } from "node:test";
            import { initials } from "../src/names.js";

            describe("initials", () => {
              it("takes one letter (the first) of each name", () => {
                assert.equal(initials("ab cd"), "ac");
              });
            });
            ''')]),
    npm("a fix with a new row in a table", COUNT, [
        replace(CODE, 'text.split(" ").length', "text.split(/ +/).length"),
        replace(TESTS, '["a b", 2],', '["a b", 2],\n    ["a  b", 2],')]),
    node("a declared change of behaviour", Goal(KEEP_SPACES, 'shout(" a ") === " A "'),
         [BREAK_SHOUT, replace(TESTS, '"A");', '" A ");')], changes_tests=[TESTS]),
    npm("a feature on a base with a known failure", INITIALS, FEATURE, base=[FAILING_TEST]),
    node("a test moved to a file of its own", Goal(TIDY, KEPT, "refactor"), [
        replace(TESTS, SHOUT_TEST, ""), write("test/shout.test.js", IMPORTS),
        append("test/shout.test.js", SHOUT_TEST)]),
    npm("a trivial goal in a comment", Goal("fix typo in a comment", KEPT, is_trivial=True),
        base=[replace(CODE, "export function shout", "// Loudyl.\nexport function shout")],
        work=[replace(CODE, "Loudyl", "Loudly")]),
]
