"""Small pieces of English."""

from __future__ import annotations

from collections.abc import Sequence

from exactreg.document import Inline, Line

_MOST_LISTED = 12


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(items: Sequence[Inline], word: str = "and") -> Line:
    """a, b and c; a long list ends with how many more there are."""
    if len(items) > _MOST_LISTED:
        items = [*items[: _MOST_LISTED - 2], f"{len(items) - _MOST_LISTED + 2:,} more"]
    parts: list[Inline] = []
    for index, item in enumerate(items):
        parts += [item] if not index else [f" {word} " if index == len(items) - 1 else ", ", item]
    return tuple(parts)


def listing(items: Sequence[object], word: str = "and") -> str:
    return "".join(map(str, joined([str(item) for item in items], word)))


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """Row 3, or Rows 3 and 4."""
    return f"{noun}{'s' if len(numbers) > 1 else ''} {listing(numbers)}"


def agreeing(count: int, singular: str, plural: str) -> str:
    return singular if count == 1 else plural
