"""Finding the one wrong number in an equation that does not hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from flint import fmpq

from exactreg.algebra.matrices import add_multiple
from exactreg.checking import mistakes
from exactreg.checking.ledger import Ledger
from exactreg.checking.mistakes import Discrepancy, Mistake
from exactreg.checking.names.student_values import student_values
from exactreg.checking.numbers.operands import truly_equal
from exactreg.checking.numbers.polynomials import CONSTANT
from exactreg.checking.numbers.values import NOUGHT, Typed, ValueRow, is_nil, outcome_of, value_rows
from exactreg.maths.tree import ONE, Name
from exactreg.reading.homework.statements import Side

_USUAL_SCALES = (ONE, -ONE, fmpq(2), fmpq(-2))
_MOST_RECENT = 6


def miscopied(ledger: Ledger, row: ValueRow, sides: Sequence[Side]) -> Mistake | None:
    """The mistake, if the equation is otherwise one of the system's."""
    scales = _USUAL_SCALES if ledger.task.fit else (ONE,)
    meant = (tuple(value * scale for value in own) for own in student_values(ledger).system for scale in scales)
    return _one_wrong_number(ledger, row, sides, meant, "normal" if ledger.task.fit else "elimination")


def miscopied_by_luck(ledger: Ledger, row: ValueRow, sides: Sequence[Side]) -> Mistake | None:
    """The mistake, if a copied equation has one wrong coefficient, and holds only because that unknown is 0."""
    given = (*student_values(ledger).system, *(value_rows(ledger.task.rows) if not ledger.shown - {"model"} else ()))
    zeros = [is_nil(value.shadow) for value in row]
    # The last matrix of a homogeneous system may have no right-hand side.
    latest = [(*own, NOUGHT)[: len(row)] for own in ledger.elimination.matrix or () if len(row) - len(own) in (0, 1)]
    latest = [] if not latest or any(truly_equal((row,), (each,)) for each in _eliminations(ledger, row)) else latest
    for rows, stage in ((given, "normal" if ledger.task.fit else "elimination"), (latest, "substitution")):
        same_terms = (own for own in rows if [is_nil(value.shadow) for value in own] == zeros)
        if mistake := _one_wrong_number(ledger, row, sides, same_terms, stage):
            return mistake
    return None


def miscopied_point(ledger: Ledger, row: ValueRow, sides: Sequence[Side]) -> Mistake | None:
    """The mistake, if the equation is that of one of the points but for its target."""
    points = (own for own in value_rows(ledger.task.rows) if truly_equal((own[:-1],), (row[:-1],)))
    return _one_wrong_number(ledger, row, sides, points, "design")


def miscombined(ledger: Ledger, row: ValueRow, sides: Sequence[Side]) -> Mistake | None:
    """The mistake, if the equation is otherwise what two earlier ones give when an unknown is eliminated."""
    return _one_wrong_number(ledger, row, sides, _eliminations(ledger, row), "elimination")


def _eliminations(ledger: Ledger, row: ValueRow) -> Iterator[ValueRow]:
    """Each way in which one would, by hand, remove from two equations an unknown that this row lacks."""
    earlier = (*ledger.equations[::-1][:_MOST_RECENT], *student_values(ledger).system[:_MOST_RECENT])
    for first, second in combinations(earlier, 2):
        for k in range(ledger.task.width):
            if is_nil(row[k].shadow) and not is_nil(first[k].shadow) and not is_nil(second[k].shadow):
                less = add_multiple(first, -first[k] / second[k], second)
                for factor in (ONE, second[k], second[k] / first[k]):
                    yield from (tuple(value * factor * sign for value in less) for sign in (ONE, -ONE))


def _one_wrong_number(
    ledger: Ledger, row: ValueRow, sides: Sequence[Side], meant: Iterator[ValueRow], stage: str
) -> Mistake | None:
    task = ledger.task
    if sides[2:] or sum(not is_nil(value.shadow) for value in row[:-1]) < 2:
        return None
    for own in meant:
        wrong = [k for k, (a, b) in enumerate(zip(row, own, strict=True)) if outcome_of(Typed(a), b) == "wrong"]
        agreeing = sum(not is_nil(value.shadow) for k, value in enumerate(own) if k not in wrong)
        if len(wrong) == 1 and agreeing >= 2:
            (k,) = wrong
            sign = -1 if k == task.width and sides[-1].node == 0 else 1
            values = Discrepancy({CONSTANT: row[k].written * sign}, {CONSTANT: own[k].shadow * sign})
            fault = mistakes.WrongCoefficient(Name(task.unknowns[k])) if k < task.width else mistakes.WrongValue()
            return Mistake(fault, stage, sides[0 if k < task.width else -1].line, values=values)
    return None
