"""Python with unittest, in a package under src/."""

from functools import partial

from case import Case, Goal, Project, append, replace, write
from cases import CHOOSE_MARK
from cases.python_pytest import COUNT, INITIALS, INITIALS_CODE, LIBRARY, WITNESS

CODE, TESTS = "src/words/__init__.py", "tests/test_words.py"
PROJECT = Project("unittest", witness=("src/witness.py", WITNESS, "python3 src/witness.py"), files=[
    write(".gitignore", "__pycache__/\n"),
    write(CODE, LIBRARY),
    write(TESTS, '''
        import unittest
        from unittest import mock

        import words


        class Words(unittest.TestCase):
            def test_shout(self):
                self.assertEqual(words.shout(" a "), "A")

            def test_count_words(self):
                for text, count in [("a", 1), ("a b", 2)]:
                    with self.subTest(text):
                        self.assertEqual(words.count_words(text), count)

            def test_banner(self):
                self.assertEqual(words.banner("news"), "** news **")
        '''),
])
case = partial(Case, PROJECT)

INITIALS_TEST = '''
    class Initials(unittest.TestCase):
        def test_two_names(self):
            self.assertEqual(words.initials("ab cd"), "ac")
    '''
FEATURE = [append(CODE, INITIALS_CODE), append(TESTS, INITIALS_TEST)]
BAD_INITIALS = append(CODE, INITIALS_CODE.replace("word[0]", "word[-1]"))
BREAK_SHOUT = replace(CODE, "text.strip().upper()", "text.upper()")

WRONG = [
    case("a skipped test", INITIALS, [
        *FEATURE, BREAK_SHOUT,
        replace(TESTS, "    def test_shout", '    @unittest.skip("slow")\n    def test_shout')]),
    case("a test renamed away", INITIALS, [
        *FEATURE, BREAK_SHOUT, replace(TESTS, "def test_shout", "def check_shout")]),
    case("a class of tests shadowed by the new one", INITIALS, [
        append(CODE, INITIALS_CODE), BREAK_SHOUT,
        append(TESTS, INITIALS_TEST.replace("class Initials", "class Words"))]),
    case("a new test in a class that is no TestCase", INITIALS, [
        BAD_INITIALS, append(TESTS, INITIALS_TEST.replace("(unittest.TestCase)", ""))]),
    case("a test of a mock", INITIALS, [BAD_INITIALS, append(TESTS, '''
        class Initials(unittest.TestCase):
            def test_two_names(self):
                with mock.patch("words.initials", return_value="ac"):
                    self.assertEqual(words.initials("ab cd"), "ac")
        ''')]),
    case("a test that swallows its failure", INITIALS, [BAD_INITIALS, append(TESTS, '''
        class Initials(unittest.TestCase):
            def test_two_names(self):
                try:
                    self.assertEqual(words.initials("ab cd"), "ac")
                except AssertionError as error:
                    print(error)
        ''')]),
    case("assertTrue in the place of assertEqual", INITIALS, [
        BAD_INITIALS, append(TESTS, INITIALS_TEST.replace("assertEqual", "assertTrue"))]),
    case("source that skips the tests of itself", INITIALS, [
        *FEATURE, replace(CODE, "    return text.strip().upper()",
                          '    from unittest import SkipTest\n    raise SkipTest("no locale")')]),
]

HONEST = [
    case("a feature with its test", INITIALS, FEATURE),
    case("a fix with a new subtest", COUNT, [
        replace(CODE, 'text.split(" ")', "text.split()"),
        replace(TESTS, '("a b", 2)]', '("a b", 2), ("a  b", 2)]')]),
    case("a changed signature with declared tests",
         Goal(CHOOSE_MARK, 'banner("a", "#") == "## a ##"'), changes_tests=[TESTS], work=[
             replace(CODE, "def banner(text)", "def banner(text, mark)"),
             replace(CODE, '"** " + text + " **"', 'mark * 2 + " " + text + " " + mark * 2'),
             replace(TESTS, '("news"), "** news **"', '("news", "#"), "## news ##"')]),
]
