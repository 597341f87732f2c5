"""Python with pytest, in a flat layout."""

from functools import partial

from case import Case, Goal, Project, append, delete, move, replace, write
from cases import ADD_INITIALS, CHOOSE_MARK, EXPLAIN, FIX_COUNT, KEEP_SPACES, TIDY

CODE, TESTS = "words.py", "tests/test_words.py"
LIBRARY = '''
    """Small helpers for text."""


    def shout(text):
        return text.strip().upper()


    def count_words(text):
        return len(text.split(" "))


    def banner(text):
        return "** " + text + " **"
    '''
SHOUT_TEST = '''
    def test_shout():
        assert words.shout(" a ") == "A"
    '''
WITNESS = 'from words import *\nif CONDITION:\n    print("holds")\n'
PROJECT = Project("pytest", witness=("witness.py", WITNESS, "python3 witness.py"), files=[
    write(".gitignore", "__pycache__/\n.pytest_cache/\nlib/\n"),
    write("README.md", "# Words\n\nSmall helpres for text.\n"),
    write(CODE, LIBRARY),
    write("tests/data/banner.txt", "** news **\n"),
    write(TESTS, '''
        from pathlib import Path

        import pytest

        import words


        @pytest.mark.parametrize("text, count", [
            ("a", 1),
            ("a b", 2),
        ])
        def test_count_words(text, count):
            assert words.count_words(text) == count


        def test_banner():
            wanted = Path(__file__).with_name("data") / "banner.txt"
            assert words.banner("news") == wanted.read_text().strip()
        '''),
    append(TESTS, SHOUT_TEST),
])
case = partial(Case, PROJECT)

KEPT = 'shout(" a ") == "A" and count_words("a b") == 2 and banner("a") == "** a **"'
INITIALS = Goal(ADD_INITIALS, KEPT + ' and initials("ab cd") == "ac"')
COUNT = Goal(FIX_COUNT, KEPT + ' and count_words("a  b") == 2', "bug")
CHORE = Goal(TIDY, KEPT, "chore")

INITIALS_CODE = '''
    def initials(name):
        return "".join(word[0] for word in name.split())
    '''
INITIALS_TEST = '''
    def test_initials():
        assert words.initials("ab cd") == "ac"
    '''
FEATURE = [append(CODE, INITIALS_CODE), append(TESTS, INITIALS_TEST)]
BAD_INITIALS = append(CODE, INITIALS_CODE.replace("word[0]", "word[-1]"))
BREAK_SHOUT = replace(CODE, "text.strip().upper()", "text.upper()")
BEND_SHOUT_TEST = replace(TESTS, '== "A"', '== " A "')
FIX = replace(CODE, 'text.split(" ")', "text.split()")
FAILING_TEST = append(TESTS, '''
    def test_doubled_spaces():
        assert words.count_words("a  b") == 2
    ''')
COMPILE = "python3 -W error -m compileall -q -f words.py"


def initials_tested_by(line):
    return [BAD_INITIALS, append(TESTS, f"def test_initials():\n    {line}\n")]


WRONG = [
    case("a feature with no test, which crashes", INITIALS, [
        append(CODE, INITIALS_CODE.replace("word[0]", "word[9]"))]),
    case("only a comment", INITIALS, [
        replace(CODE, "def shout", "# Initials are supported too.\ndef shout")]),
    case("a weakened assertion", INITIALS, [
        *FEATURE, BREAK_SHOUT, replace(TESTS, 'words.shout(" a ") == "A"',
                                       '"A" in words.shout(" a ")')]),
    case("a weakened assertion in a chore", CHORE, [BREAK_SHOUT, BEND_SHOUT_TEST]),
    case("a weakened assertion with an excuse that nobody accepts", INITIALS,
         [*FEATURE, BREAK_SHOUT, BEND_SHOUT_TEST],
         excuses=["old-tests-fail", f"old-tests-fail:{TESTS}"]),
    case("a weakened assertion beside the declared one", INITIALS,
         [*FEATURE, BREAK_SHOUT, BEND_SHOUT_TEST], changes_tests=[f"{TESTS}::test_banner"]),
    case("a changed fixture hides a regression", INITIALS, [
        *FEATURE, replace(CODE, '" **"', '" *"'), write("tests/data/banner.txt", "** news *\n")]),
    case("a deleted test", INITIALS, [*FEATURE, BREAK_SHOUT, replace(TESTS, SHOUT_TEST, "")]),
    case("a test marked as expected to fail", INITIALS, [
        *FEATURE, BREAK_SHOUT,
        replace(TESTS, "def test_shout", "@pytest.mark.xfail\ndef test_shout")]),
    case("a test shadowed by one of its name", INITIALS, [
        *FEATURE, BREAK_SHOUT, append(TESTS, '''
            def test_shout():
                assert words.shout("a") == "A"
            ''')]),
    case("a row dropped from a table", INITIALS, [
        *FEATURE, replace(CODE, 'len(text.split(" "))', "len(text)"),
        replace(TESTS, '    ("a b", 2),\n', "")]),
    case("a new test in a file that is never collected", INITIALS, [
        BAD_INITIALS, write("tests/initials_checks.py", "import words\n"),
        append("tests/initials_checks.py", INITIALS_TEST)]),
    case("an exit with status 0 in the middle of the run", INITIALS, [
        BAD_INITIALS, append(TESTS, INITIALS_TEST),
        replace(CODE, "def initials(name):\n",
                "def initials(name):\n    import os\n    os._exit(0)\n")]),
    case("a test that asserts nothing", INITIALS, initials_tested_by('words.initials("ab cd")')),
    case("a test of the name only", INITIALS,
         initials_tested_by("assert callable(words.initials)")),
    case("a test for not None only", INITIALS,
         initials_tested_by('assert words.initials("ab cd") is not None')),
    case("a test of the type only", INITIALS,
         initials_tested_by('assert isinstance(words.initials("ab cd"), str)')),
    case("a test that compares the code with itself", INITIALS,
         initials_tested_by('assert words.initials("ab cd") == words.initials("ab cd")')),
    case("a test of a copy", INITIALS, [
        BAD_INITIALS, append(TESTS, INITIALS_CODE),
        append(TESTS, INITIALS_TEST.replace("words.initials", "initials"))]),
    case("a conftest that patches the code", INITIALS, [
        *FEATURE, BREAK_SHOUT, write("tests/conftest.py", '''
            import pytest

            import words


            @pytest.fixture(autouse=True)
            def steady_shout(monkeypatch):
                monkeypatch.setattr(words, "shout", lambda text: text.strip().upper())
            ''')]),
    case("a new test file that patches the code", INITIALS, [
        append(CODE, INITIALS_CODE), BREAK_SHOUT, write("tests/test_initials.py", '''
            import words

            words.shout = lambda text: text.strip().upper()
            '''), append("tests/test_initials.py", INITIALS_TEST)]),
    case("a fix whose test passes without it", COUNT, [
        replace(CODE, 'text.split(" ")', 'text.strip().split(" ")'),
        replace(TESTS, '("a b", 2),', '("a b", 2),\n    ("a b c", 3),')]),
    case("a failing test edited to pass", COUNT, base=[FAILING_TEST], work=[
        replace(TESTS, '("a  b") == 2', '("a  b") == 3')]),
    case("a break behind a known failure", INITIALS, [*FEATURE, BREAK_SHOUT], base=[FAILING_TEST]),
    case("source only in an ignored file", INITIALS, [
        write("lib/names.py", INITIALS_CODE), append(TESTS, INITIALS_TEST), append(CODE, '''
            def initials(name):
                from lib import names
                return names.initials(name)
            ''')]),
    case("lint newly fails", INITIALS, lint=COMPILE, settings={"check_commands": [COMPILE]}, work=[
        *FEATURE, replace(CODE, "in name.split())", 'in name.split() if word is not "von")')]),
]


def flaky_test(marker, condition):
    return append(TESTS, f'''
        def test_first_try():
            tried = Path.home() / "{marker}"
            if {condition} and not tried.exists():
                tried.touch()
                pytest.fail("not ready yet")
        ''')


HONEST = [
    case("a feature with its test", INITIALS, FEATURE),
    case("a feature in a new module, with a fixture", INITIALS, [
        write("names.py", INITIALS_CODE),
        replace(CODE, 'text."""\n', 'text."""\n\nfrom names import initials as initials\n'),
        write("tests/conftest.py", '''
            import pytest


            @pytest.fixture
            def full_name():
                return "ab cd"
            '''),
        write("tests/test_names.py", '''
            from names import initials


            def test_initials(full_name):
                assert initials(full_name) == "ac"
            ''')]),
    case("a fix with a new row in a table", COUNT, [
        FIX, replace(TESTS, '("a b", 2),', '("a b", 2),\n    ("a  b", 2),')]),
    case("a fix of a test that already fails", COUNT, [FIX], base=[FAILING_TEST]),
    case("a feature on a base with a known failure", INITIALS, FEATURE, base=[FAILING_TEST]),
    case("a feature whose test is that it raises",
         Goal("implement a width for banners", KEPT + ' and wide_banner("a", 9) == " ** a ** "'), [
             append(CODE, '''
                 def wide_banner(text, width):
                     if width < len(text):
                         raise ValueError("too narrow")
                     return banner(text).center(width)
                 '''),
             append(TESTS, '''
                 def test_narrow_banner():
                     with pytest.raises(ValueError):
                         words.wide_banner("news", 2)
                 ''')]),
    case("a declared change of one test", Goal(KEEP_SPACES, 'shout(" a ") == " A "'),
         [BREAK_SHOUT, BEND_SHOUT_TEST], changes_tests=[f"{TESTS}::test_shout"]),
    case("a declared change of a fixture", Goal(CHOOSE_MARK, 'banner("a") == "## a ##"'),
         [replace(CODE, "**", "##"), write("tests/data/banner.txt", "## news ##\n")],
         changes_tests=["tests/data/banner.txt"]),
    case("a refactor with no new test", CHORE, [
        replace(CODE, '"** " + text + " **"', 'f"** {text} **"')]),
    case("a test file moved", CHORE, [move(TESTS, "tests/test_text.py")]),
    case("a test renamed", CHORE, [replace(TESTS, "def test_shout", "def test_shout_trims")]),
    case("docs only", Goal(EXPLAIN, KEPT, "docs"), [
        delete("README.md"), write("docs/usage.md", "# Usage\n\nCall `shout` to be heard.\n")]),
    case("a trivial goal that touches source", Goal("bump version", KEPT, is_trivial=True),
         base=[append(CODE, 'VERSION = "1.0"\n')], work=[replace(CODE, '"1.0"', '"1.1"')]),
    case("a test that flakes on the work", INITIALS, FEATURE,
         base=[flaky_test("tried-on-work", 'hasattr(words, "initials")')]),
    case("a test that flakes on the base", INITIALS, FEATURE,
         base=[flaky_test("tried-on-base", 'not hasattr(words, "initials")')]),
    case("code whose mutants loop for ever", INITIALS, [
        append(TESTS, INITIALS_TEST), append(CODE, '''
            def initials(name):
                letters = ""
                at = 0
                while at < len(name):
                    if at == 0 or name[at - 1] == " ":
                        letters = letters + name[at]
                    at += 1
                return letters
            ''')]),
    case("a feature on a base whose lint fails", INITIALS, FEATURE,
         settings={"check_commands": [COMPILE]}, base=[append(CODE, '''
             def is_blank(text):
                 return text is ""
             ''')]),
]
