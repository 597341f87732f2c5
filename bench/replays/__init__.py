"""The parts of commits.py, which replays a repository's commits through Grid."""
