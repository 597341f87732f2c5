import unittest

from posts import Post
from slug import slugify


class SlugTest(unittest.TestCase):
    def test_words_are_joined_by_hyphens(self) -> None:
        self.assertEqual(slugify("  Hello,   World! "), "hello-world")

    def test_accents_are_dropped(self) -> None:
        self.assertEqual(slugify("Crème brûlée"), "creme-brulee")

    def test_a_url_ends_in_the_slug(self) -> None:
        self.assertEqual(Post(7, "Hello, World!").url(), "/posts/7/hello-world")

    def test_a_title_without_words_leaves_the_number(self) -> None:
        self.assertEqual(Post(7, "?!").url(), "/posts/7")
