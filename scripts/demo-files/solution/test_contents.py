import unittest

from contents import table_of_contents
from posts import Post


class ContentsTest(unittest.TestCase):
    def test_the_newest_post_comes_first(self) -> None:
        self.assertEqual(table_of_contents([Post(1, "Old"), Post(2, "New")]),
                         "- [New](/posts/2/new), 1 min\n- [Old](/posts/1/old), 1 min\n")
