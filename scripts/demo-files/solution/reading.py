"""How long a text takes to read."""

import math

WORDS_A_MINUTE = 200


def minutes_to_read(text: str) -> int:
    return max(1, math.ceil(len(text.split()) / WORDS_A_MINUTE))
