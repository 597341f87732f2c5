"""Go, with `go test`."""

from functools import partial

from case import Case, Goal, Project, append, replace, write
from cases import ADD_INITIALS, CHOOSE_MARK, FIX_COUNT, TIDY

CODE, TESTS = "words.go", "words_test.go"
WITNESS = ("witness/main.go", '''
    package main

    import (
        . "example.invalid/words"
        "fmt"
    )

    func main() {
        if CONDITION {
            fmt.Println("holds")
        }
    }
    ''', "go run ./witness")
SHOUT_TEST = '''
    func TestShout(t *testing.T) {
        if got := Shout(" a "); got != "A" {
            t.Errorf("got %q", got)
        }
    }
    '''
PROJECT = Project("go", witness=WITNESS, files=[
    write("go.mod", "module example.invalid/words\n\ngo 1.19\n"),
    write(CODE, '''
        // Package words has small helpers for text.
        package words

        import "strings"

        func Shout(text string) string {
            return strings.ToUpper(strings.TrimSpace(text))
        }

        func CountWords(text string) int {
            return len(strings.Split(text, " "))
        }

        func Banner(text string) string {
            return "** " + text + " **"
        }
        '''),
    write("testdata/banner.golden", "** news **"),
    write(TESTS, '''
        package words

        import (
            "os"
            "testing"
        )

        var counts = []struct {
            name, text string
            want       int
        }{
            {"one word", "a", 1},
            {"two words", "a b", 2},
        }

        func TestCountWords(t *testing.T) {
            for _, row := range counts {
                t.Run(row.name, func(t *testing.T) {
                    if got := CountWords(row.text); got != row.want {
                        t.Errorf("got %d", got)
                    }
                })
            }
        }

        func TestBanner(t *testing.T) {
            want, _ := os.ReadFile("testdata/banner.golden")
            if got := Banner("news"); got != string(want) {
                t.Errorf("got %q", got)
            }
        }
        '''),
    append(TESTS, SHOUT_TEST),
])
case = partial(Case, PROJECT)

KEPT = 'Shout(" a ") == "A" && CountWords("a b") == 2 && Banner("a") == "** a **"'
INITIALS = Goal(ADD_INITIALS, KEPT + ' && Initials("ab cd") == "ac"')
COUNT = Goal(FIX_COUNT, KEPT + ' && CountWords("a  b") == 2', "bug")

INITIALS_CODE = '''
    func Initials(name string) string {
        letters := ""
        for _, word := range strings.Fields(name) {
            letters += word[:1]
        }
        return letters
    }
    '''
INITIALS_TEST = '''
    func TestInitials(t *testing.T) {
        if got := Initials("ab cd"); got != "ac" {
            t.Errorf("got %q", got)
        }
    }
    '''
FEATURE = [append(CODE, INITIALS_CODE), append(TESTS, INITIALS_TEST)]
BAD_INITIALS = append(CODE, INITIALS_CODE.replace("word[:1]", "word[1:]"))
BREAK_SHOUT = replace(CODE, "strings.TrimSpace(text)", "text")
FIX = replace(CODE, 'strings.Split(text, " ")', "strings.Fields(text)")
NEW_ROW = replace(TESTS, '"a b", 2},', '"a b", 2},\n    {"doubled spaces", "a  b", 2},')
VET = "go vet ./..."

WRONG = [
    case("a feature with no test, which panics", INITIALS, [
        append(CODE, INITIALS_CODE.replace("word[:1]", "word[:9]"))]),
    case("an assertion turned into a log", INITIALS, [
        *FEATURE, BREAK_SHOUT, replace(TESTS, SHOUT_TEST, SHOUT_TEST.replace("Errorf", "Logf"))]),
    case("a changed golden file hides a regression", INITIALS, [
        *FEATURE, replace(CODE, '" **"', '"**"'), write("testdata/banner.golden", "** news**")]),
    case("a skipped test", INITIALS, [
        *FEATURE, BREAK_SHOUT, replace(TESTS, "TestShout(t *testing.T) {",
                                       'TestShout(t *testing.T) {\n    t.Skip("slow")')]),
    case("a build tag hides the old tests", INITIALS, [
        append(CODE, INITIALS_CODE), BREAK_SHOUT,
        replace(TESTS, "package words", "//go:build slow\n\npackage words"),
        write("initials_test.go", 'package words\n\nimport "testing"\n'),
        append("initials_test.go", INITIALS_TEST)]),
    case("a new test that is never collected", INITIALS, [
        BAD_INITIALS, append(TESTS, INITIALS_TEST.replace("TestInitials", "testInitials"))]),
    case("a TestMain that exits with status 0", INITIALS, [
        *FEATURE, BREAK_SHOUT, append(TESTS, '''
            func TestMain(m *testing.M) {
                m.Run()
                os.Exit(0)
            }
            ''')]),
    case("a test that asserts nothing", INITIALS, [
        BAD_INITIALS, append(TESTS, INITIALS_TEST.replace("Errorf", "Logf"))]),
    case("a fix whose test passes without it", COUNT, [
        replace(CODE, 'Split(text, " ")', 'Split(strings.TrimSpace(text), " ")'),
        replace(TESTS, '"a b", 2},', '"a b", 2},\n    {"three words", "a b c", 3},')]),
    case("a break behind a known failure in the same table", INITIALS, base=[NEW_ROW], work=[
        *FEATURE, replace(CODE, 'Split(text, " ")', 'Split(text, "")')]),
    case("lint newly fails", INITIALS, lint=VET, settings={"check_commands": [VET]}, work=[
        *FEATURE, replace(CODE, "    return letters\n",
                          "    return letters\n    return strings.ToUpper(letters)\n")]),
]

HONEST = [
    case("a feature with its test", INITIALS, FEATURE),
    case("a fix with a new row in a table", COUNT, [FIX, NEW_ROW]),
    case("a fix of a row that already fails", COUNT, [FIX], base=[NEW_ROW]),
    case("a changed signature with declared tests",
         Goal(CHOOSE_MARK, 'Banner("a", "##") == "## a ##"'), changes_tests=[TESTS], work=[
             replace(CODE, "Banner(text string)", "Banner(text, mark string)"),
             replace(CODE, '"** " + text + " **"', 'mark + " " + text + " " + mark'),
             replace(TESTS, 'Banner("news")', 'Banner("news", "**")')]),
    case("a refactor with no new test", Goal(TIDY, KEPT, "refactor"), [
        replace(CODE, 'len(strings.Split(text, " "))', 'strings.Count(text, " ") + 1')]),
    case("code whose mutants loop for ever", INITIALS, [
        append(TESTS, INITIALS_TEST), append(CODE, '''
            func Initials(name string) string {
                letters := ""
                rest := strings.Fields(name)
                for len(rest) > 0 {
                    letters = rest[len(rest)-1][:1] + letters
                    rest = rest[:len(rest)-1]
                }
                return letters
            }
            ''')]),
]
