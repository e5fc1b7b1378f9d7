"""Find where in a JSON result a reader fails, by reading it again through containers that note each step.

So readers need not carry a path around, and a sound file pays nothing for it.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any


def failing_path(read: Callable[[Any], object], content: Any) -> str:
    """The path, such as `results.items[3]`, of the last object or list item that `read(content)` reaches."""
    trail = [""]
    with suppress(Exception):
        read(_traced(content, "", trail))
    return trail[0].removeprefix(".")


def _traced(value: Any, path: str, trail: list[str]) -> Any:
    if isinstance(value, dict):
        return _Object(value, path, trail)
    return _List(value, path, trail) if isinstance(value, list) else value


class _Object(dict[str, Any]):
    def __init__(self, value: dict[str, Any], path: str, trail: list[str]) -> None:
        super().__init__(value)
        self._path, self._trail = path, trail

    def __getitem__(self, key: str) -> Any:
        self._trail[0] = self._path
        return _traced(super().__getitem__(key), f"{self._path}.{key}", self._trail)

    def get(self, key: str, default: Any = None) -> Any:
        self._trail[0] = self._path
        return self[key] if key in self else default

    def items(self) -> Any:
        return ((key, self[key]) for key in self)


class _List(list[Any]):
    def __init__(self, value: list[Any], path: str, trail: list[str]) -> None:
        super().__init__(value)
        self._path, self._trail = path, trail

    def __getitem__(self, index: Any) -> Any:
        path = self._trail[0] = self._path if isinstance(index, slice) else f"{self._path}[{index}]"
        return _traced(super().__getitem__(index), path, self._trail)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))
