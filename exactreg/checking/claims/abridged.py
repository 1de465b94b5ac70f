"""Sums and matrices that are shortened with dots. They have no value, but the numbers that they show can be checked."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from exactreg.algebra.matrices import transpose
from exactreg.checking.claims.figures import is_numeric
from exactreg.checking.ledger import Ledger
from exactreg.checking.names.candidates import candidates
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, Operand
from exactreg.checking.numbers.values import Typed, outcome_of
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.maths.tree import DOTS, Matrix, Node, walk
from exactreg.reading.homework.statements import Side

_Item = TypeVar("_Item")
# The numbers of a matrix by their row and column. After the dots, these count back from the end: −1 is the last.
_Shown = dict[tuple[int, int], Typed]


def only_restates(ledger: Ledger, side: Side) -> bool:
    """Whether the side is shortened with dots, and shows only what is known: entries in their places, or numbers."""
    if side.abridged is None:
        return False
    placed: list[Node] = []
    for matrix in side.shortened:
        if shown := _shown(ledger, matrix):
            if not _is_cut_from_a_result(ledger, shown):
                return False
            placed += walk(matrix)
    counts = range(ledger.task.height + 1)
    return all(each in counts or each in placed or ledger.figures.holds(each) for each in side.abridged)


def why_unread(side: Side) -> CannotCheck:
    return CannotCheck(Obstacle.UNREADABLE if side.abridged is None else Obstacle.ABRIDGED)


def _is_cut_from_a_result(ledger: Ledger, shown: _Shown) -> bool:
    wholes = (each for candidate in candidates(ledger) if candidate.shape for each in _both_ways(candidate.value))
    return any(_holds(whole, shown) for whole in wholes)


def _both_ways(value: Operand) -> tuple[Operand, Operand]:
    return value, transpose(value)


def _holds(whole: Operand, shown: _Shown) -> bool:
    with suppress(IndexError):
        return all(outcome_of(typed, whole[i][j].number) != "wrong" for (i, j), typed in shown.items())
    return False


def _shown(ledger: Ledger, matrix: Matrix) -> _Shown:
    """Nothing if it has only zeros and ones, as a general formula does, or if its dots leave their places open."""
    rows: list[Sequence[Node] | None] = [None if all(each is DOTS for each in row) else row for row in matrix.rows]
    entries = {
        (i, j): entry
        for i, row in _by_place(rows)
        for j, entry in _by_place([None if each is DOTS else each for each in row])
        if is_numeric(entry)
    }
    with suppress(*CANNOT_EVALUATE):
        if any(entry not in (0, 1) for entry in entries.values()):
            return {place: plain_scope(ledger).typed(entry) for place, entry in entries.items()}
    return {}


def _by_place(items: Sequence[_Item | None]) -> list[tuple[int, _Item]]:
    """Those before the first gap and after the last, each with its index in the whole. None is a gap."""
    gaps = [k for k, item in enumerate(items) if item is None] or [len(items)]
    places = [*range(gaps[0]), *range(gaps[-1] + 1 - len(items), 0)]
    return [(k, item) for k in places if (item := items[k]) is not None]
