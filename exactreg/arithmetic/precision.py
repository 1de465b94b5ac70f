"""Running a computation in the best number system that can finish it.

Exact arithmetic comes first. If its forms outgrow their size budget, the work is redone in balls, and
whenever a ball cannot settle a sign or a digit, it is redone at a higher precision. No clock is consulted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Generic, TypeVar

from flint import ctx

from exactreg.errors import UndecidedError

Result = TypeVar("Result")
Outcome = TypeVar("Outcome")

FIRST_BITS = 256
CAP_BITS = 16_384
_GROWTH = 8
# Problems with many entries get a lower cap, so that entries × bits stays below this.
_BIT_BUDGET = 40_000_000
_at_cap = ContextVar("at_cap", default=False)


class Unwieldy(Exception):
    """Exact forms would be too large to be of use."""


class Imprecise(Exception):
    """The balls are too wide to settle a question. The message, if any, tells users which."""


def at_cap() -> bool:
    """Whether a ball that still straddles zero is now taken to be zero. A rank that rests on one must be proved."""
    return _at_cap.get()


@contextmanager
def precision(bits: int, capped: bool) -> Iterator[None]:
    token, before = _at_cap.set(capped), ctx.prec
    ctx.prec = bits
    try:
        yield
    finally:
        ctx.prec = before
        _at_cap.reset(token)


class Certified(Generic[Result]):
    """A result that is rebuilt, as often as needed, until it can answer what is asked of it."""

    def __init__(self, build: Callable[[bool], Result], entries: int) -> None:
        """`build` is told whether to work exactly."""
        self._build = build
        self._cap = min(CAP_BITS, max(2 * FIRST_BITS, _BIT_BUDGET // max(entries, 1)))
        self.bits = FIRST_BITS
        self._exact = True
        self._result: Result | None = None

    def use(self, ask: Callable[[Result], Outcome]) -> Outcome:
        while True:
            try:
                with precision(self.bits, self.bits >= self._cap):
                    if self._result is None:
                        self._result = self._build(self._exact)
                    return ask(self._result)
            except Unwieldy:
                assert self._exact
                self._exact = False
            except Imprecise as doubt:
                # One try beyond the cap, for a pivot that was too small to tell from zero there.
                if self.bits > self._cap:
                    why = str(doubt) or "The problem is too ill-conditioned to certify its digits."
                    raise UndecidedError(f"{why} (Precision tried: {self.bits:,} bits.)") from None
                wider = self.bits * _GROWTH
                self.bits = wider if self.bits == self._cap else min(wider, self._cap)
            self._result = None
