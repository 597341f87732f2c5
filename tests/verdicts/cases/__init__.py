"""The same small library in each language, with its WRONG and its HONEST changes.

`shout` trims and capitalizes, `count_words` miscounts doubled spaces, and `banner` is tested
against a file. Most goals ask for `initials`, or for the count to be fixed.
"""

ADD_INITIALS = "implement initials for names"
FIX_COUNT = "fix the word count for doubled spaces"
KEEP_SPACES = "implement shouting that keeps its spaces"
CHOOSE_MARK = "implement a choice of marks for the banner"
TIDY = "implement a tidier layout of the code"
EXPLAIN = "create a usage guide"
