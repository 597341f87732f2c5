"""Titles as parts of URLs."""

import re
import unicodedata


def slugify(title: str) -> str:
    """The words of `title` in lower case and without accents, joined by hyphens."""
    letters = unicodedata.normalize("NFKD", title.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "-".join(re.findall(r"[^\W_]+", plain))
