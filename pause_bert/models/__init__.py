"""What travels to the Hub with a checkpoint.

These files import each other only as `from .sibling import name`, and nothing else of pause-bert. This file stays
empty, so that `words`, `tags` and the other modules that need no torch can be imported without it.
"""
