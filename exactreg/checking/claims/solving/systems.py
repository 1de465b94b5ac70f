"""Which system a student goes on with, after they write an equation that is rounded, wrong or chosen freely."""

from __future__ import annotations

from collections.abc import Iterator

from exactreg.checking.ledger import Ledger
from exactreg.checking.names.student_values import student_values
from exactreg.checking.numbers.beliefs import Belief, leading, rank_of
from exactreg.checking.numbers.values import ValueRow, ValueRows, track
from exactreg.structs import replace

_MOST_BELIEFS = 32
_MOST_PASSED_OVER = 4


def preferring(ledger: Ledger, belief: Belief) -> Ledger:
    others = (each for each in student_values(ledger).beliefs[:-1] if each is not belief)
    return replace(ledger, systems=(belief, *others))


def _from_latest_equations(ledger: Ledger, row: ValueRow, base: Belief) -> Iterator[ValueRows]:
    """The new equation with those written just before it. It may take the place of any one of them."""
    recent = ledger.equations[::-1][: 2 * ledger.task.width + _MOST_PASSED_OVER]
    for passed_over in range(-1, min(len(recent), _MOST_PASSED_OVER) if recent else -1):
        rows: ValueRows = (row,)
        for other in (*(each for k, each in enumerate(recent) if k != passed_over), *base.rows):
            if rank_of(track([each[:-1] for each in (*rows, other)], "shadow")) > len(rows):
                rows += (other,)
        yield rows


def adopting(ledger: Ledger, belief: Belief, row: ValueRow, slipped: bool) -> Ledger:
    """The student goes on with this equation in place of one of the system's, though we cannot tell which."""
    others = student_values(ledger).beliefs[:-1]
    # A rounded value may be used together with any mix of earlier rounded ones, and most likely with them all.
    bases = [belief] if slipped else [*others[1:], others[0]]
    adopted = [(belief, rows) for rows in _from_latest_equations(ledger, row, belief)] if slipped else []
    adopted += [(base, tuple(row if leading(old) == leading(row) else old for old in base.echelon)) for base in bases]
    for base in bases:
        if slipped or not base.in_echelon_form:
            adopted += [(base, (*base.rows[:k], row, *base.rows[k + 1 :])) for k in range(len(base.rows))]
    kept = []
    for base, rows in adopted[: 2 * _MOST_BELIEFS]:
        new = Belief(rows, slipped or base.slipped, base.restricted)
        if any(each is row for each in rows) and len(new.free) <= len(base.free) and new.consistent:
            kept.append(new)
    systems = (*kept, *others) if slipped else (*others[:1], *kept, *others[1:])
    return replace(ledger, systems=systems[:_MOST_BELIEFS])


def restricted(ledger: Ledger, row: ValueRow, afresh: bool) -> Ledger:
    """Members of the family, picked by one more equation: `afresh` in place of those picked before."""
    others = [each for each in student_values(ledger).beliefs[:-1] if not (afresh and each.restricted)]
    picked = (
        Belief((*each.echelon, row), each.slipped, True) for each in others if each.restricted == others[0].restricted
    )
    return replace(ledger, systems=(*picked, *others))


def unrestricted(ledger: Ledger) -> Ledger:
    """The whole family again, with no member picked."""
    systems = tuple(each for each in student_values(ledger).beliefs[:-1] if not each.restricted)
    return replace(ledger, systems=systems).with_answer(chosen=frozenset(), solved={}, pick=None, latest=None)
