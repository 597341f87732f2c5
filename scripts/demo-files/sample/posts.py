"""The posts of a blog."""

from dataclasses import dataclass


@dataclass
class Post:
    number: int
    title: str
    body: str = ""

    def url(self) -> str:
        return f"/posts/{self.number}"

    def teaser(self) -> str:
        return self.body.split("\n\n")[0]
