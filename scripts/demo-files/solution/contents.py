"""The blog's table of contents."""

from posts import Post
from reading import minutes_to_read


def table_of_contents(posts: list[Post]) -> str:
    """A Markdown list, the newest post first."""
    newest_first = sorted(posts, key=lambda post: post.number, reverse=True)
    return "".join(f"- [{post.title}]({post.url()}), {minutes_to_read(post.body)} min\n"
                   for post in newest_first)
