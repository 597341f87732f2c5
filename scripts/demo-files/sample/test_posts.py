import unittest

from posts import Post


class PostTest(unittest.TestCase):
    def test_the_url_holds_the_number(self) -> None:
        self.assertTrue(Post(7, "Hello").url().startswith("/posts/7"))

    def test_the_teaser_is_the_first_paragraph(self) -> None:
        self.assertEqual(Post(7, "Hello", "One.\n\nTwo.").teaser(), "One.")
