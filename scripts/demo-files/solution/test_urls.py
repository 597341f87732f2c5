import unittest

from posts import Post


class UrlTest(unittest.TestCase):
    def test_a_url_ends_in_the_slug(self) -> None:
        self.assertEqual(Post(7, "Hello, World!").url(), "/posts/7/hello-world")

    def test_a_title_without_words_leaves_the_number(self) -> None:
        self.assertEqual(Post(7, "?!").url(), "/posts/7")
