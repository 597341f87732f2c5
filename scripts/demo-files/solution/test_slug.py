import unittest

from slug import slugify


class SlugTest(unittest.TestCase):
    def test_words_are_joined_by_hyphens(self) -> None:
        self.assertEqual(slugify("  Hello,   World! "), "hello-world")

    def test_accents_are_dropped(self) -> None:
        self.assertEqual(slugify("Crème brûlée"), "creme-brulee")
