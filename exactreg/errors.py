"""The errors that users see. Each message names the place, the cause and the remedy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class Error(Exception):
    """Anything that exactreg refuses to do."""


class InputError(Error, ValueError):
    """The input cannot be read, or describes no problem."""


class LimitError(InputError):
    """The input is beyond a stated limit."""


class UndecidedError(Error):
    """The answer depends on a question that the solver cannot settle, and it will not guess."""


class OutputError(Error):
    """The output cannot be produced or written."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of the message of any error raised inside."""
    try:
        yield
    except Error as error:
        raise type(error)(f"{place}: {error}") from None


def quote(text: str, longest: int = 60) -> str:
    """Users' text for a message: short, and with nothing that a terminal would act on."""
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text[:longest])
    return f"'{shown}{'...' if len(text) > longest else ''}'"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else all of them."""
    import difflib

    known = list(choices)
    nearest = difflib.get_close_matches(word.lower(), known, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(known)}."
