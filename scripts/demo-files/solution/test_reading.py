import unittest

from reading import minutes_to_read


class ReadingTest(unittest.TestCase):
    def test_any_text_takes_a_minute(self) -> None:
        self.assertEqual(minutes_to_read(""), 1)

    def test_a_begun_minute_counts(self) -> None:
        self.assertEqual(minutes_to_read("word " * 401), 3)
